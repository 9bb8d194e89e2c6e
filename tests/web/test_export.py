"""The site as files."""

import re
from os.path import normpath
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from arena.errors import InputError
from arena.home import Home
from arena.results.visibility import Viewer
from arena.runs.scheduling.pairings import round_robin
from arena.store import versions
from arena.store.database import Store
from arena.web.export import export, write_replays
from arena.web.folder import MANIFEST, replacing_export
from arena.web.pages import edition, tournament
from tests.synthetic import fill
from tests.web.contest import addresses, hold, words


def reachable(folder, start="index.html"):
    """The files that links lead to from the front page. A dead link, or one out of the folder, fails."""
    found, todo = set(), [folder / start]
    while todo:
        file = todo.pop()
        if file not in found:
            assert file.is_file() and file.is_relative_to(folder), file
            found.add(file)
            paths = {urlsplit(one).path for one in addresses(file.read_text())} if file.suffix == ".html" else []
            todo += [Path(normpath(file.parent / path)) for path in paths if path]
    return found


def replays_in(folder):
    return sorted(int(file.stem) for file in folder.glob("games/*.html"))


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_text() for file in folder.rglob("*") if file.is_file()}


def write(folder, *names):
    with replacing_export(folder) as staging:
        for name in names:
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text("new")


def test_an_export_has_the_replays_that_it_states_and_no_dead_link(home, tmp_path):
    assert export(home, tmp_path, replays=7).replays == len(replays_in(tmp_path)) == 7
    assert "with 7 replays of 161 games" in words((tmp_path / "index.html").read_text())
    assert reachable(tmp_path) >= set(tmp_path.rglob("*.html"))
    assert "Qh is not" not in "".join(contents(tmp_path).values())
    assert "Content-Security-Policy" in (tmp_path / "index.html").read_text()


def test_asking_for_every_replay_leaves_out_only_the_unfinished(tmp_path, monkeypatch):
    home, folder = Home(tmp_path / "home"), tmp_path / "site"
    with Store(home, create=True) as store:
        meetings = round_robin([versions.submit(store, name, name) for name in "ab"])
        hold(store, meetings, pairs=2)
        hold(store, meetings, finish=False)
    monkeypatch.setattr(tournament, "_EXPORTED_ROWS", 2)
    export(home, folder, replays=10**8)
    assert replays_in(folder) == [1, 2, 3, 4]
    assert (folder / "tournaments/1/pairings/0.html").read_text().count("../games/") == 4
    assert reachable(folder) >= set(folder.glob("games/*"))


def test_a_large_store_is_cut_to_size_and_a_few_replays_reach_every_bot(tmp_path, monkeypatch):
    home, folder = Home(tmp_path / "home"), tmp_path / "site"
    fill(home, bots=6, games=120)
    monkeypatch.setattr(edition, "MOST_TOURNAMENTS", 2)
    monkeypatch.setattr(edition, "MOST_PAIRINGS", 20)
    export(home, folder, replays=6)
    assert sorted(path.name for path in folder.glob("tournaments/*")) == ["3.html", "4", "4.html"]
    assert "holds 2 of 4" in (folder / "tournaments.html").read_text()
    bots = [file for file in reachable(folder) if file.parent.name == "bots"]
    assert len(bots) == 6
    assert all("../games/" in re.search("<tr data-opponent.*", file.read_text())[0] for file in bots)


@pytest.mark.parametrize(("own", "worded"), [({1}, False), ({2}, True)])
def test_replays_for_one_team_hold_only_its_own_faults_wording_and_no_dead_link(home, tmp_path, own, worded):
    files = write_replays(home, tmp_path, [13, 14], Viewer(own=frozenset(own)))
    assert {file for file in reachable(tmp_path, files[13]) if file.suffix == ".html"} == set(files.values())
    assert ("injected" in "".join(contents(tmp_path).values())) == worded
    assert "resigned" in files[13].read_text()


def test_a_folder_that_is_not_an_export_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="not from an export"):
        write(tmp_path, "index.html")
    with pytest.raises(InputError, match="a file is in the way"):
        write(tmp_path / "index.html", "index.html")
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
    assert contents(tmp_path) == {"index.html": "mine"}


def test_edition_again_removes_the_old_pages_and_nothing_else(tmp_path):
    folder = tmp_path / "site"
    (folder / ".git").mkdir(parents=True)
    write(folder, "index.html", "bots/1.html")
    for path in (folder / "CNAME", tmp_path / "outside"):
        path.write_text("mine")
    with (folder / MANIFEST).open("a") as manifest:
        manifest.write("../outside\n")
    write(folder, "index.html")
    assert sorted(path.name for path in folder.iterdir()) == [MANIFEST, ".git", "CNAME", "index.html"]
    assert (tmp_path / "outside").exists()
    with pytest.raises(InputError, match="CNAME is not from an export"):
        write(folder, "CNAME")
    assert (folder / "CNAME").read_text() == "mine"


def test_an_export_that_fails_leaves_the_last_one(tmp_path):
    write(tmp_path, "index.html")
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt), replacing_export(tmp_path) as staging:
        Path(staging, "index.html").write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == before
