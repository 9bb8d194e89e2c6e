"""Which bot a text means."""

import pytest

from arena.bots.resolve import resolve
from arena.errors import InputError
from arena.home import Home
from arena.store import teams, versions
from arena.store.database import Store
from tests.uploads import write


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Team Aces has entered `old`, and then `ace`."""
    monkeypatch.chdir(tmp_path)
    with Store(Home(tmp_path / "home"), create=True) as store:
        team = teams.add(store, "Aces").id
        versions.submit(store, "old", "0ld", team=team)
        versions.submit(store, "ace", "ace", team=team)
        yield store


@pytest.mark.parametrize("text", ["ace", "ace@1", "Aces", "aces"])
def test_a_bot_its_version_and_its_team_agree_in_every_answer(store, tmp_path, text):
    meaning = resolve(store, text)
    assert meaning.entrant(tmp_path).label == meaning.stored_versions()[-1].label == "ace@1"
    assert (meaning.entry_name(), meaning.team().name) == ("ace", "Aces")


def test_a_name_that_a_team_gave_up_still_plays_and_leads_to_the_team(store, tmp_path):
    meaning = resolve(store, "old")
    assert (meaning.entrant(tmp_path).label, meaning.entry_name(), meaning.team().name) == ("old@1", "ace", "Aces")


def test_a_submitted_bot_wins_over_a_folder_unless_the_folder_is_asked_for(store, tmp_path):
    write(tmp_path / "ace", {"bot.toml": 'run = "true"\n'})
    assert resolve(store, "ace").entrant(tmp_path).digest == "ace"
    for meaning in (resolve(store, "./ace"), resolve(store, "ace", prefer_folder=True)):
        assert len(meaning.entrant(tmp_path).digest) == 64
    assert resolve(store, "ace/").entry_name() == "ace"
    with pytest.raises(InputError, match="not the path"):
        resolve(store, "./ace").entry_name()
