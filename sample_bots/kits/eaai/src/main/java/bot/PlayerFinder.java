package bot;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the class to play. */
final class PlayerFinder {
    /** These come with the framework, so they play only when named. */
    private static final Set<String> SAMPLES = Set.of("SimpleGinRummyPlayer", "SimpleFileGinRummyPlayer");

    private PlayerFinder() {}

    /** The class of that name, or with no name the only player there is. Otherwise quits, saying why. */
    static Class<?> find(Path root, String name) throws IOException {
        List<Path> folders = List.of(root.resolve("target/player"), root.resolve("player"));
        ClassLoader loader = loader(folders, PlayerCompiler.files(root.resolve("player"), ".jar"));
        Class<?> named = name.isEmpty() ? null : load(loader, name);
        if (isPlayer(named)) {
            return named;
        }
        List<Class<?>> all = players(loader, folders);
        List<Class<?>> wanted = all.stream()
                .filter(type -> name.isEmpty()
                        ? !SAMPLES.contains(type.getSimpleName())
                        : type.getSimpleName().equals(name))
                .toList();
        if (wanted.size() != 1) {
            String problem;
            if (named != null) {
                problem = name + " cannot play: it is abstract, or does not implement GinRummyPlayer.";
            } else if (wanted.size() > 1) {
                problem = "player/ holds several players.";
            } else if (name.isEmpty()) {
                problem = "player/ holds no player of yours. Copy its source files there.";
            } else {
                problem = "player/ holds no class " + name + ".";
            }
            String found = all.isEmpty() ? "none" : String.join(", ", all.stream().map(Class::getName).toList());
            Client.quit(problem + " Name the one to play in eaai.properties, as in `player = mybots.MyPlayer`."
                    + " Players found outside jars: " + found + ".");
        }
        return wanted.get(0);
    }

    /** The player sees none of the wrapper's libraries, so it may bring other versions of them. */
    private static ClassLoader loader(List<Path> folders, List<Path> jars) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (List<Path> paths : List.of(folders, jars)) {
            for (Path path : paths) {
                urls.add(path.toUri().toURL());
            }
        }
        ClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }

    private static List<Class<?>> players(ClassLoader loader, List<Path> folders) throws IOException {
        Set<String> names = new TreeSet<>();
        for (Path folder : folders) {
            for (Path file : PlayerCompiler.files(folder, ".class")) {
                names.add(folder.relativize(file).toString().replaceFirst("\\.class$", "").replace('/', '.'));
            }
        }
        List<Class<?>> players = new ArrayList<>();
        for (String name : names) {
            Class<?> type = load(loader, name);
            if (isPlayer(type) && !type.isAnonymousClass()) {
                players.add(type);
            }
        }
        return players;
    }

    private static Class<?> load(ClassLoader loader, String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException | NoClassDefFoundError absent) {
            return null;
        }
    }

    private static boolean isPlayer(Class<?> type) {
        return Framework.playerInterface(type) != null && !Modifier.isAbstract(type.getModifiers());
    }
}
