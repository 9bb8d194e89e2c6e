"""EAAI entries in the shapes that their authors published, and how many tables each is given."""

import os
import shutil
import subprocess
import tomllib

import pytest

from tests.harness import ROOT

pytestmark = pytest.mark.kits

STANDIN = ROOT / "tests/kits/eaai_standin"
GREEDY = (STANDIN / "Greedy.java").read_text()
POM = """<project>
  <modelVersion>4.0.0</modelVersion><groupId>team</groupId><artifactId>entry</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>com.google.code.gson</groupId><artifactId>gson</artifactId><version>2.11.0</version>
  </dependency></dependencies>
</project>"""
# It unpacks a library and its padding, as the jars of numerical libraries do, and then calls it.
NATIVE = """
    private static native int answer();
    static {
        try (var packed = Entry.class.getResourceAsStream("/libanswer.so")) {
            var folder = java.nio.file.Files.createTempDirectory("native");
            java.nio.file.Files.copy(packed, folder.resolve("libanswer.so"));
            try (var padding = java.nio.file.Files.newOutputStream(folder.resolve("padding"))) {
                for (int i = 0; i < 80; i++) padding.write(new byte[1 << 20]);
            }
            System.load(folder.resolve("libanswer.so").toString());
        } catch (java.io.IOException error) { throw new IllegalStateException(error); }
    }
    public Entry(int expected, String json, Card card) {
        if (answer() != expected || !new com.google.gson.Gson().fromJson(json, String.class).equals(card.toString()))
            throw new IllegalArgumentException(json);
    }
"""


@pytest.fixture(scope="module")
def language():
    return "eaai"


def entry(members="", name="Entry"):
    return f"public class {name} extends Greedy {{ {members} }}"


def write(folder, files, settings=None):
    for name, text in files.items():
        path = folder / "player" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink() if text is None else path.write_text(text)
    if settings is not None:
        (folder / "eaai.properties").write_text(settings)
    return folder


@pytest.fixture
def prepare(workshop, tmp_path):
    """Runs the build's first step alone, with no Maven to start."""
    classes = workshop.arena.folder / "prepare"
    if not classes.exists():
        path = ROOT / "sample_bots/kits/eaai/src/main/java"
        subprocess.run(["javac", "-d", classes, "-sourcepath", path, path / "bot/prepare/Prepare.java"], check=True)
    shutil.copytree(STANDIN, tmp_path / "player")

    def run(files, settings="player = Entry"):
        command = [shutil.which("java"), "-XX:TieredStopAtLevel=1", "-cp", classes, "bot.prepare.Prepare"]
        folder = write(tmp_path, files, settings)
        return subprocess.run(command, cwd=folder, env={"LANG": "C.UTF-8"}, capture_output=True, text=True)

    return run


def test_a_player_with_no_imports_in_a_misnamed_file_plays_beside_broken_files_with_its_own_statics(workshop):
    # The hand is static, and Greedy throws if its hand is ever not the one that the referee shows.
    player = GREEDY.replace("import ginrummy.", "// ").replace("private final List", "private static final List")
    files = {
        "Greedy.java": None,
        "Greedy_v5-1.java": player,
        "old/Trainer.java": "import org.absent.Network; class Trainer { Network network; }",
        "old/Report.java": "class Report { Trainer trainer; }",
        "Notes.java": "to do: everything",
    }
    folder = write(workshop.new("published"), files)
    assert {game["ending"] for game in workshop.match(folder, "simple", "--rules", "eaai", games=60)} == {"played"}

    # That the games did overlap: they disturb each other once they are made to share the class.
    write(folder, {}, "tables = 16")
    assert {game["ending"] for game in workshop.match(folder, "simple", "--rules", "eaai", games=60)} != {"played"}


def test_a_maven_project_with_arguments_and_a_large_native_library_plays(workshop):
    files = {
        "Greedy.java": None,
        "pom.xml": POM,
        "src/main/java/team/Greedy.java": f"package team; {GREEDY}",
        "src/main/java/team/Entry.java": f"package team; import ginrummy.*; {entry(NATIVE)}",
        "src/main/resources/answer.c": "int Java_team_Entry_answer(void) { return 42; }",
    }
    folder = write(workshop.new("maven"), files, r'player = Entry(42, "\"AC\"", Card.allCards[0])')
    resources = folder / "player/src/main/resources"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "libanswer.so", "answer.c"], cwd=resources, check=True)
    with open(folder / "bot.toml", "a") as manifest:
        manifest.write('scratch = "200M"\n')
    games = workshop.match(folder, "simple", "--rules", "eaai", games=2)
    assert [game["ending"] for game in games] == ["played", "played"]


def test_a_player_opens_data_files_from_any_folder_that_its_author_may_have_run_it_in(workshop):
    reads = """static {
        for (String name : "x.txt top.txt src/x.txt data/a data/b own.txt aid.txt kept.txt packed.txt".split(" ")) {
            try (var text = new java.util.Scanner(new java.io.File(name))) {
                if (!text.next().equals("right")) throw new IllegalStateException(name);
            } catch (java.io.IOException error) { throw new IllegalStateException(error); }
        }
    }
    aids.Aid aid = new aids.Aid();"""
    right = ["src/x.txt", "top.txt", "data/a", "src/data/b", "src/team/own.txt", "src/aids/aid.txt"]
    files = {f"entry/{name}": "right" for name in [*right, "resources/packed.txt"]} | {
        "kept.txt": "right",
        "entry/src/kept.txt": "wrong",
        "entry/src/top.txt": "wrong",
        "entry/old/aid.txt": "wrong",
        "entry/old/Unused.java": "class Unused {}",
        "Greedy.java": None,
        "entry/src/team/Greedy.java": f"package team; {GREEDY}",
        "entry/src/team/Entry.java": f"package team; {entry(reads)}",
        "entry/src/aids/Aid.java": "package aids; public class Aid {}",
    }
    folder = write(workshop.new("data"), files, "player = team.Entry")
    assert {game["ending"] for game in workshop.match(folder, "simple", games=2)} == {"played"}


def test_a_slow_player_keeps_the_optimising_compiler(workshop):
    slow = """public Card getDiscard() {
        var clock = java.lang.management.ManagementFactory.getThreadMXBean();
        for (long end = clock.getCurrentThreadCpuTime() + 2_000_000; clock.getCurrentThreadCpuTime() < end; ) {}
        return super.getDiscard();
    }"""
    folder = write(workshop.new("slow"), {"Slow.java": entry(slow, "Slow")}, "player = Slow")
    assert {game["ending"] for game in workshop.match(folder, "simple", games=2)} == {"played"}
    (compiled,) = workshop.arena.home.glob("builds/*/target/player/Slow.class")
    assert (compiled.parent.parent / "java.flags").read_text() == ""


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ("static double WEIGHT = 0.5; double weight = WEIGHT; Card ace = Card.allCards[0];", "512 games at once"),
        ("static int turns; void count() { turns++; }", "16 games at once, since the static field Entry.turns"),
        ("static class Seen { static final int[] ALL = {0}; } int n = Seen.ALL[0]++;", "field Entry$Seen.ALL"),
        ("{ Base.Child.turns = 1; }", "16 games at once, since the static field Base$Child.turns"),
        ('Object other() throws Exception { return Class.forName("Base"); }', "16 games at once, since Entry uses"),
        (
            'void save() throws Exception { new java.io.FileWriter("x"); }',
            "1 game at once, since Entry uses FileWriter",
        ),
    ],
    ids=["constants", "counter", "array", "inherited", "reflection", "file"],
)
def test_tables_are_as_many_as_is_safe(prepare, members, words):
    base = "class Base { static int turns; static class Child extends Base {} }"
    done = prepare({"Entry.java": entry(members), "Base.java": base})
    assert done.returncode == 0 and words in done.stderr


def test_a_player_and_framework_in_a_jar_get_one_table(prepare, tmp_path):
    assert prepare({}, "").returncode == 0
    shutil.rmtree(tmp_path / "player")
    (tmp_path / "target/player/ArenaPlayerMaker.class").unlink()
    (tmp_path / "player").mkdir()
    subprocess.run(["jar", "cf", "player/all.jar", "-C", "target/player", "."], cwd=tmp_path, check=True)
    done = prepare({}, "player = Greedy")
    assert done.returncode == 0 and "1 game at once, since it uses Greedy, from a jar" in done.stderr


@pytest.mark.parametrize(
    ("files", "settings", "words"),
    [
        ({"Entry.java": entry("nonsense")}, "", "several players. Name the one to play in eaai.properties"),
        ({}, "player = Gredy", "no class Gredy"),
        ({}, "player = ginrummy.Card", "does not implement GinRummyPlayer"),
        ({}, "tables = many", "tables must be a number"),
        ({}, "players = Greedy", "unknown setting 'players'"),
        ({"Greedy.java": None, "pom.xml": POM}, "", "no player of yours"),
        ({"Entry.java": entry("Entry(int depth) {}")}, "player = Entry", "Its constructors: [Entry(int)]"),
        ({"Entry.java": entry("Entry(int depth) {}")}, 'player = Entry("x")', "String cannot be converted to int"),
        ({"Entry.java": entry("Aid aid;"), "Aid.java": "class Aid { int x = y; }"}, "player = Entry", "Aid.java:1"),
        ({"v2/Greedy.java": GREEDY + "// Better."}, "", "duplicate class: Greedy"),
    ],
)
def test_what_cannot_play_is_explained(prepare, files, settings, words):
    done = prepare(files, settings)
    assert done.returncode == 1 and words in done.stderr and "\tat " not in done.stderr


@pytest.mark.parametrize(
    ("missing", "words"), [("ginrummy/GinRummyPlayer.java", "framework is missing"), ("Greedy.java", "no player")]
)
def test_a_missing_framework_or_player_is_explained_before_maven_starts(workshop, tmp_path, missing, words):
    folder = write(workshop.new("missing"), {missing: None, "pom.xml": POM})
    command = tomllib.loads((folder / "bot.toml").read_text())["build"]
    env = os.environ | {"HOME": str(tmp_path)}
    done = subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 1 and words in done.stderr and "\x1b" not in done.stdout + done.stderr
    assert not (tmp_path / ".m2").exists()
