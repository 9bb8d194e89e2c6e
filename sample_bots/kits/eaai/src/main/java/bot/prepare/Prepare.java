package bot.prepare;

import bot.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The build's first step: finds and compiles the player, and writes the Plan. It uses nothing that Maven provides. */
public final class Prepare {
    private static final int MOST_TABLES = 512;
    /** Java compiles each copy of a class anew, so more would be slower. */
    private static final int MOST_COPIES = 16;

    private Prepare() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try {
            Plan plan = plan();
            plan.write();
            System.err.println(plan.summary());
        } catch (Refusal refusal) {
            System.err.println(refusal.getMessage());
            System.exit(1);
        }
    }

    private static Plan plan() throws IOException, InterruptedException {
        Settings settings = Settings.read();
        Sources sources = new Sources();
        Libraries libraries = new Libraries();
        PlayerFinder finder = new PlayerFinder(sources, libraries);
        String framework = finder.framework();
        if (libraries.isEmpty()) { // A compiled player cannot be known until the framework is compiled too.
            finder.player(settings.player());
        }
        libraries.fetch();
        sources.importFramework(framework);
        sources.compile(libraries.classPath(List.of(Sources.FOLDER)));
        String player = finder.player(settings.player());
        sources.require(List.of(player));

        List<String> classPath = libraries.classPath(folders(sources, player));
        String maker = Maker.compile(player, settings.arguments(), classPath);
        List<String> own = new ArrayList<>(Libraries.classesIn(Sources.CLASSES));
        own.addAll(libraries.loose);
        Sharing sharing = new Sharing(maker, Set.copyOf(own), libraries.inJars, classPath);
        sources.require(sharing.reached());
        if (!sources.leftOut().isEmpty()) {
            System.err.println("Left out, since they do not compile and the player does not name them: "
                    + sources.leftOut());
        }

        List<Source> used = new ArrayList<>(sources.declaring(List.of(player)));
        used.addAll(sources.declaring(sharing.reached()));
        DataFiles.link(used);

        if (settings.tables() > 0) {
            return new Plan(maker, classPath, settings.tables(), false, false, List.of(), "as eaai.properties says");
        }
        Optional<String> alone = sharing.reasonForOneTable();
        Optional<String> apart = alone.isPresent() ? Optional.empty() : sharing.reasonForCopies();
        int tables = alone.isPresent() ? 1 : apart.isPresent() ? MOST_COPIES : MOST_TABLES;
        String reason = "since " + alone.or(() -> apart).orElse("they share nothing that changes");
        return new Plan(maker, classPath, tables, true, apart.isPresent(), sharing.shared(framework), reason);
    }

    /** The compiled classes, and then wherever the player's resources may be, likeliest first. */
    private static List<Path> folders(Sources sources, String player) {
        Set<Path> folders = new LinkedHashSet<>(List.of(Sources.CLASSES));
        sources.declaring(List.of(player)).stream().findFirst().ifPresent(source -> {
            Path root = source.root();
            Stream.of(root.resolveSibling("resources"), root)
                    .filter(folder -> folder.startsWith(Sources.FOLDER) && Files.isDirectory(folder))
                    .forEach(folders::add);
        });
        folders.add(Sources.FOLDER);
        return List.copyOf(folders);
    }
}
