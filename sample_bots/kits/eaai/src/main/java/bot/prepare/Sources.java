package bot.prepare;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** The Java files of player/. Those that compile go to target/player, and the others matter only if they are needed. */
final class Sources {
    static final Path FOLDER = Path.of("player");
    static final Path CLASSES = Path.of("target", "player");
    private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
    private static final int ERRORS_SHOWN = 20;

    final List<Source> all = new ArrayList<>();
    /** The files left out, with their errors. A cause comes before its effects. */
    private final Map<Source, List<String>> broken = new LinkedHashMap<>();

    Sources() throws IOException {
        Set<String> texts = new HashSet<>();
        Map<URI, Source> byUri = new HashMap<>();
        for (Path file : files(FOLDER, ".java")) {
            Source source = new Source(file, Source.textOf(file));
            if (!file.toString().endsWith("-info.java") && texts.add(source.text)) {
                all.add(source);
                byUri.put(source.toUri(), source);
            }
        }
        if (!all.isEmpty()) {
            JavacTask task = (JavacTask) JAVAC.getTask(null, null, error -> {}, null, null, all);
            for (CompilationUnitTree unit : task.parse()) {
                byUri.get(unit.getSourceFile().toUri()).parsedAs(unit);
            }
        }
    }

    /** The files under a folder whose names end so, without the `._` twins that macOS adds to archives. */
    static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> paths = Files.walk(Files.createDirectories(folder))) {
            return paths.filter(path -> path.toString().endsWith(ending) && Files.isRegularFile(path))
                    .filter(path -> !path.getFileName().toString().startsWith("._"))
                    .sorted()
                    .toList();
        }
    }

    static void empty(Path folder) throws IOException {
        for (Path stale : files(folder, "")) {
            Files.delete(stale);
        }
    }

    /** Lets files without a package use the framework as they did when it had none. Line numbers stay the same. */
    void importFramework(String prefix) {
        for (Source source : all) {
            if (source.prefix.isEmpty() && !prefix.isEmpty()) {
                source.text = "import " + prefix + "*; " + source.text;
            }
        }
    }

    /** Compiles again and again, each time without the files that had errors. */
    void compile(List<String> classPath) throws IOException {
        List<Source> rest = new ArrayList<>(all);
        while (true) {
            empty(CLASSES);
            Map<Source, List<String>> errors = errorsIn(rest, classPath);
            if (errors.isEmpty()) {
                return;
            }
            broken.putAll(errors);
            rest.removeAll(errors.keySet());
        }
    }

    /** Compiles these into target/player, and returns the errors of each that has any. */
    static Map<Source, List<String>> errorsIn(List<Source> sources, List<String> classPath) {
        Map<Source, List<String>> errors = new LinkedHashMap<>();
        if (sources.isEmpty()) {
            return errors;
        }
        List<String> options = List.of(
                "-g", "-nowarn", "-proc:none", "-Xmaxerrs", "100000", "-sourcepath", CLASSES.toString(),
                "-d", CLASSES.toString(), "-cp", String.join(File.pathSeparator, classPath));
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        JAVAC.getTask(null, null, found, options, null, sources).call();
        for (Diagnostic<? extends JavaFileObject> problem : found.getDiagnostics()) {
            if (problem.getKind() == Diagnostic.Kind.ERROR) {
                if (!(problem.getSource() instanceof Source source)) {
                    throw new Refusal(problem.toString());
                }
                errors.computeIfAbsent(source, unused -> new ArrayList<>()).add(problem.toString());
            }
        }
        return errors;
    }

    List<Source> declaring(Collection<String> classes) {
        return all.stream().filter(source -> classes.stream().anyMatch(source::declares)).toList();
    }

    List<Path> leftOut() {
        return broken.keySet().stream().map(source -> source.file).toList();
    }

    /** Refuses if one of these classes is in a file that was left out, even where an old or a second copy exists. */
    void require(Collection<String> needed) {
        List<Source> causes = broken.keySet().stream()
                .filter(source -> needed.stream().anyMatch(source::declares))
                .collect(Collectors.toList());
        for (int next = 0; next < causes.size(); next++) {
            Source user = causes.get(next);
            for (Source other : broken.keySet()) {
                if (!causes.contains(other) && mentions(user, other)) {
                    causes.add(other);
                }
            }
        }
        if (!causes.isEmpty()) {
            String errors = broken.keySet().stream()
                    .filter(causes::contains)
                    .flatMap(source -> broken.get(source).stream())
                    .limit(ERRORS_SHOWN)
                    .collect(Collectors.joining("\n"));
            String cure = errors.contains("duplicate class") ? " Where two files hold the same class, remove one." : "";
            throw new Refusal(errors + "\nThe player, or a file that it needs, does not compile." + cure);
        }
    }

    private static boolean mentions(Source user, Source other) {
        return other.classes.stream()
                .filter(declared -> !declared.name().contains("$"))
                .map(declared -> Pattern.compile("\\b" + Pattern.quote(Source.simple(declared.name())) + "\\b"))
                .anyMatch(name -> name.matcher(user.text).find());
    }
}
