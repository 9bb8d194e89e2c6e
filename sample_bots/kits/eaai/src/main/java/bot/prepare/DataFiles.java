package bot.prepare;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lets the player open its data files from player/, whichever folder its author ran it in.
 *
 * <p>Java has one working directory, so what the other likely folders hold is linked into that one.
 */
final class DataFiles {
    private static final List<String> CODE = List.of(".java", ".class", ".jar", "pom.xml");

    private DataFiles() {}

    /** Where two folders have a file of one name, the first keeps it: player/ itself, and then those given earlier. */
    static void link(List<Source> sources) throws IOException {
        for (Path folder : likelyFolders(sources)) {
            link(folder, Sources.FOLDER);
        }
    }

    /** For each source, the folders from the project's top down to its own, and then its resources. */
    private static Collection<Path> likelyFolders(List<Source> sources) {
        Set<Path> folders = new LinkedHashSet<>();
        for (Source source : sources) {
            for (int depth = 2; depth < source.file.getNameCount(); depth++) {
                folders.add(source.file.subpath(0, depth));
            }
            Path resources = source.root().resolveSibling("resources");
            if (resources.startsWith(Sources.FOLDER) && Files.isDirectory(resources)) {
                folders.add(resources);
            }
        }
        return folders;
    }

    private static void link(Path from, Path into) throws IOException {
        for (Path original : dataIn(from)) {
            Path place = into.resolve(original.getFileName());
            if (!Files.isDirectory(original, NOFOLLOW_LINKS)) {
                if (!Files.exists(place, NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(place, into.relativize(original));
                }
            } else if (!Files.exists(place, NOFOLLOW_LINKS) || Files.isDirectory(place, NOFOLLOW_LINKS)) {
                link(original, Files.createDirectories(place));
            }
        }
    }

    private static List<Path> dataIn(Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.filter(path -> CODE.stream().noneMatch(path.toString()::endsWith))
                    .filter(path -> !path.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        }
    }
}
