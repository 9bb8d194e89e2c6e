package bot;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Properties;
import java.util.Queue;

/** Starts the wrapper, from inside player/. With --find-player it only checks the settings. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Path root = Path.of("").toAbsolutePath().getParent();
        if (root == null || !Files.exists(root.resolve("eaai.properties"))) {
            Client.quit("There is no ../eaai.properties. Start the wrapper from inside player/, as bot.toml does.");
        }
        Properties settings = new Properties();
        String text = new String(Files.readAllBytes(root.resolve("eaai.properties")), StandardCharsets.UTF_8);
        settings.load(new StringReader(text.replace("\uFEFF", "")));
        for (String key : settings.stringPropertyNames()) {
            if (!key.equals("player") && !key.equals("tables")) {
                Client.quit("eaai.properties has an unknown setting '" + key + "'. It takes player and tables.");
            }
        }
        String tables = settings.getProperty("tables", "1").strip();
        if (!tables.matches("[1-9][0-9]{0,3}")) {
            Client.quit("In eaai.properties, tables must be a number such as 1 or 128, not '" + tables + "'.");
        }
        Framework framework = new Framework(PlayerFinder.find(root, settings.getProperty("player", "").strip()));
        if (List.of(args).contains("--find-player")) {
            return;
        }
        // Making the first player now keeps its static set-up off the clock.
        Queue<Object> ready = new ArrayDeque<>(List.of(framework.newPlayer()));
        Client.run(
                Integer.parseInt(tables),
                rules -> new Adapter(framework, ready.isEmpty() ? framework.newPlayer() : ready.remove()));
    }
}
