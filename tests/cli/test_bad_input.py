"""Bad input gets one clear message and exit 2, and nothing is stored."""

import sys
from pathlib import Path

import pytest

from arena import __version__, compiled
from arena.cli import main
from arena.rules import PRESETS
from arena.rules.explain import explain
from arena.settings import load_rules


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command in this process, since these cases end before any game starts."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_HOME", "home")
    monkeypatch.setattr(main.signal, "signal", lambda *_: None)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["arena", *line.split()])
        return main.run(), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tournament simple patinet", "Did you mean 'patient'?"),
        ("tournament simple", "at least two bots"),
        ("tournament simple simple", "entered twice"),
        ("tournament simple ./nowhere", "nowhere"),
        ("tournament simple patient --games 7", "Try 6 or 8"),
        ("tournament simple patient --games 0", "positive even number"),
        ("tournament simple patient --games -2", "positive even number"),
        ("tournament simple patient --rules oklahama", "Did you mean 'oklahoma'?"),
        ("tournament simple patient --rules missing.toml", "Cannot read missing.toml"),
        ("tournament simple patient --rules ~missing.toml", "Cannot read ~missing.toml"),
        ("ratings --plot ~absent/ratings.svg", "Cannot write ~absent/ratings.svg"),
        ("export --output ~absent/games.csv", "Cannot write ~absent/games.csv"),
        ("tournament simple patient --rules misspelt.toml", "Did you mean 'target'?"),
        ("tournament simple patient --rules impossible.toml", "knock_limit must be a whole number from 0"),
        ("tournament simple patient --rules broken.toml", "not valid TOML"),
        ("tournament simple ./typo", "Did you mean 'run'?"),
        ("tournament simple patient --jobs 0", "--jobs must be from 1"),
        ("tournament simple patient --tables 0", "--tables must be from 1"),
        ("tournament simple patient --clock nan", "--clock must be more than 0"),
        ("tournament simple patient --memory 512", "with its unit"),
        ("tournament --gauntlet nobody", "no bot or folder called 'nobody'"),
        ("match simple random --attach simpel", "Did you mean 'simple'?"),
        ("match simple random --listen 0.0.0.0", "Add --attach"),
        ("match a random --attach a --tls-key k", "both --tls-cert and --tls-key"),
        ("export --tournament 99999999999999999999", "no tournament"),
        ("resume 3", "no tournament 3"),
        ("rules moneyplan", "Did you mean 'moneyplay'?"),
    ],
)
def test_bad_input_names_the_cure(run, line, message):
    Path("misspelt.toml").write_text("targte = 50")
    Path("impossible.toml").write_text("knock_limit = -1")
    Path("broken.toml").write_text("preset = eaai")
    Path("typo").mkdir()
    Path("typo/bot.toml").write_text('rnu = "python bot.py"')
    code, out, err = run(line)
    assert (code, out, err.count("\n")) == (2, "", 1) and message in err
    assert not Path("home").exists()


def test_a_missing_argument_is_named(run):
    code, out, err = run("match simple")
    assert (code, out) == (2, "") and "Missing argument" in err


@pytest.mark.parametrize("home", ["file", "file/home"])
def test_an_unwritable_home_is_named(run, monkeypatch, home):
    Path("file").write_text("")
    monkeypatch.setenv("ARENA_HOME", home)
    code, _, err = run("tournament simple random")
    assert code == 2 and "Set ARENA_HOME" in err


@pytest.mark.parametrize("command", ["ratings", "tournaments", "export", "resume"])
def test_reading_an_empty_home_says_so_and_makes_nothing(run, command):
    code, out, err = run(command)
    assert (code, out) == (0, "") and err.startswith("No")
    assert not Path("home").exists()


def test_a_tilde_that_names_no_user_is_part_of_the_name(run):
    assert run("export --output ~games.csv")[0] == 0
    assert Path("~games.csv").read_text().startswith("game,tournament,")


def test_version(run):
    core = "compiled" if compiled.in_use() else "interpreted"
    assert run("--version")[:2] == (0, f"gin-arena {__version__}\ncore: {core}\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rules_file_is_read_however_it_was_saved(run, encoding):
    Path("club.toml").write_bytes('preset = "oklahoma"\r\ntarget = 150\r\nspade_doubles = true\r\n'.encode(encoding))
    rules = load_rules("club.toml")
    assert (rules.name, rules.oklahoma, rules.target) == ("club", True, 150)
    assert all(words in run("rules club.toml")[1] for words in ("reaches 150", "is a spade", "upcard's value"))


def test_no_two_presets_are_explained_alike():
    assert len({tuple(explain(rules)) for rules in PRESETS.values()}) == 6
