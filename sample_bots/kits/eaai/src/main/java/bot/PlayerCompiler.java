package bot;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles player/ into target/player. It runs from source before Maven, so it uses no other file here. */
public final class PlayerCompiler {
    private PlayerCompiler() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Path.of("player"));
        List<Path> jars = files(folder, ".jar");
        if (!hasFramework(folder, jars)) {
            System.err.println("The EAAI framework is missing: player/ holds no GinRummyPlayer.java. Copy the ginrummy"
                    + " folder of https://github.com/tneller/gin-rummy-eaai into player/, with your player's files.");
            System.exit(1);
        }
        List<JavaFileObject> sources = new ArrayList<>();
        for (Path file : files(folder, ".java")) {
            if (!file.endsWith("module-info.java")) {
                sources.add(new Source(file));
            }
        }
        Path classes = Files.createDirectories(Path.of("target", "player"));
        for (Path stale : files(classes, ".class")) {
            Files.delete(stale);
        }
        String classPath = Stream.concat(Stream.of(folder), jars.stream())
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        List<String> options = List.of("-g", "-nowarn", "-proc:none", "-d", classes.toString(), "-cp", classPath);
        if (!sources.isEmpty()
                && !ToolProvider.getSystemJavaCompiler().getTask(null, null, null, options, null, sources).call()) {
            System.exit(1);
        }
    }

    /** The files under a folder whose names end so, without the `._` twins that macOS adds to archives. */
    static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(path -> path.toString().endsWith(ending) && Files.isRegularFile(path))
                    .filter(path -> !path.getFileName().toString().startsWith("._"))
                    .sorted()
                    .toList();
        }
    }

    private static boolean hasFramework(Path folder, List<Path> jars) throws IOException {
        for (Path jar : jars) {
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                if (zip.stream().anyMatch(entry -> ("/" + entry.getName()).endsWith("/GinRummyPlayer.class"))) {
                    return true;
                }
            } catch (IOException error) {
                System.err.println(jar + " is not a readable jar: " + error.getMessage());
                System.exit(1);
            }
        }
        return !files(folder, "/GinRummyPlayer.java").isEmpty() || !files(folder, "/GinRummyPlayer.class").isEmpty();
    }

    /** A source file as editors save them: UTF-8 with or without a byte-order mark, or else Windows-1252. */
    private static final class Source extends SimpleJavaFileObject {
        private final Path file;

        Source(Path file) {
            super(file.toUri(), Kind.SOURCE);
            this.file = file;
        }

        @Override
        public String getName() {
            return file.toString();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            try {
                String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
                return text.startsWith("\uFEFF") ? text.substring(1) : text;
            } catch (CharacterCodingException notUtf8) {
                return new String(bytes, Charset.forName("windows-1252"));
            }
        }
    }
}
