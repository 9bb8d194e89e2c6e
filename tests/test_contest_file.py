import pytest

from arena.errors import InputError
from arena.home import Home
from arena.settings import SETTINGS, Settings, settings_for
from arena.store import tournaments
from arena.store.database import Store


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **flags):
        (tmp_path / "contest.toml").write_bytes(text.encode(encoding))
        return settings_for(Home(tmp_path), None, flags)

    return read


@pytest.mark.slow
def test_a_class_is_checked_played_and_extended_under_one_file(arena):
    arena.home.mkdir()
    (arena.home / "club.toml").write_text('preset = "eaai"\ntarget = 30')
    (arena.home / "contest.toml").write_text('rules = "club.toml"\ngames = 4\nclock = 17\nmemory = "700M"')
    assert "on a 17 s clock" in arena("check", "simple").stdout
    arena("tournament", "simple", "random", "--games", 2)
    arena("tournament", "--gauntlet", "patient", "simple")
    (arena.folder / "mine.toml").write_text("games = 6")
    arena("match", "simple", "random", "--contest", "mine.toml")
    with Store(Home(arena.home)) as store:
        played = [
            (t.rules.target, t.games, t.conditions.clock, t.conditions.memory >> 20) for t in tournaments.every(store)
        ]
    assert played == [(30, 2, 17, 700), (30, 2, 17, 700), (100, 6, 30, 1024)]
    assert "Cannot read gone.toml" in arena.refuses("submit", "x", "--contest", "gone.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line", ["move-time = 2", "Move_Time = 2.0", '--move-time = "2 s"'])
def test_it_is_read_however_it_was_typed_and_saved(read, line, encoding):
    settings = read(f'# Week 1\r\n\r\n{line}\r\nsandbox = "Require"\r\n[rules]\r\ntarget = 50\r\n', encoding)
    assert (settings.move_time, settings.sandbox, settings.rules.target) == (2, "require", 50)


def test_a_flag_wins_even_when_it_is_the_usual_value(read):
    settings = read('clock = 5\nscheduler = "tcp://127.0.0.1:1"\nluck = true', clock=30, jobs=2, luck=False, games=None)
    assert (settings.clock, settings.jobs, settings.scheduler, settings.luck) == (30, 2, None, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("move-tme = 2", "no setting 'move-tme'. Did you mean 'move-time'?"),
        ("colour = 2", "The settings: rules, games"),
        ("games = 7", "games must be a positive even number"),
        ("memory = 512", "with its unit"),
        ("clock = true", "clock must be more than 0"),
        ("[limits]\nclock = 3", r"no \[limits\] above them"),
        ("move-time = 1\nmove_time = 2", "twice"),
        ('rules = "oklahama"', "Did you mean 'oklahoma'"),
    ],
)
def test_a_mistake_names_the_file_and_the_cure(read, text, message):
    with pytest.raises(InputError, match=rf"contest\.toml: .*{message}"):
        read(text)


@pytest.mark.parametrize("name", [name for name, setting in SETTINGS.items() if setting.default is not None])
def test_a_default_as_it_is_shown_can_be_typed_and_means_the_default(name):
    setting = SETTINGS[name]
    typed = {"off": "false"}.get(setting.shown_default, setting.shown_default.replace(",", ""))
    assert Settings.of({name: typed}).value(name) == Settings().value(name) == setting.default
