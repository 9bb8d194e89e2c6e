"""The real builder, with real builds: one team's disk and time are its own, and the machine's trouble is nobody's."""

import io
import shutil
from contextlib import contextmanager
from dataclasses import replace
from threading import Event, Thread

from arena.bots.building import pruning
from arena.ladder import builder, disk, season, uploads
from arena.ladder.hosting import ladder_settings
from arena.results import corrections
from arena.settings import Settings
from arena.store import teams, tournaments, versions
from tests.harness import wait_for
from tests.ladder.hosted import archive
from tests.ladder.simulated import Simulation

MB = 10**6


class Building(Simulation):
    def send(self, team, build="true", mark=""):
        content = archive(mark=mark or team, manifest=f'run = "python bot.py"\nbuild = """{build}"""\n')
        member = self.member(team)
        number = uploads.receive(self.context, member, io.BytesIO(content), "bot.zip").id
        return lambda: uploads.upload(self.context, member, number)

    @contextmanager
    def building(self):
        stop = Event()
        made = builder.Builder(replace(self.context, stop=stop), ladder_settings(Settings()))
        (thread := Thread(target=made.run)).start()
        try:
            yield replace(self.ladder, builder=made)
        finally:
            stop.set()
            thread.join()

    def builds(self, team):
        """The numbers of its versions whose builds are there."""
        with self.context.store() as store:
            own = versions.of_team(store, teams.named(store, team).id)
        return [version.number for version in own if (self.context.home.root / "builds" / version.build).exists()]


def decided(upload):
    wait_for(lambda: upload().exit_code is not None)
    return upload()


def test_large_builds_cost_only_their_own_team(tmp_path):
    ladder = Building(tmp_path, ladder_disk=4 * MB, team_disk=8 * MB, ladder_games=2)
    ladder.enter("a"), ladder.enter("b"), ladder.rounds()
    with ladder.building():
        filler = ladder.send("filler", "head -c 9000000 /dev/zero > table.bin")
        for mark in "123":
            assert decided(ladder.send("large", "head -c 3000000 /dev/zero > table.bin", mark)).status == "accepted"
        assert "what is left of your team's disk quota" in decided(filler).summary
    assert ladder.builds("large") == [2, 3]
    with ladder.context.store() as store:
        assert not disk.look(store) and ladder.builds("large") == [3]
        assert not any(run.pruned for run in tournaments.every(store))
        pruning.prune(store, 100 * MB, teams.every(store))
        assert ladder.builds("large") == [3] and not list((tmp_path / "cache").glob("*/"))
    built = [row for row in corrections.audit_rows(ladder.context) if row.action == "built"]
    assert sorted(row.team for row in built) == ["filler", "large", "large", "large"]
    assert all("ran from 20" in row.reason and "reached no host" in row.reason for row in built)


def test_a_full_disk_postpones_an_upload_and_shows_in_health(tmp_path, monkeypatch):
    ladder, usage, free = Building(tmp_path), shutil.disk_usage, [900 * MB]
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage(folder)._replace(free=free[0]))
    monkeypatch.setattr(builder, "_RETRY_SECONDS", 0.5)
    # Its first try meets a full device, and leaves a mark in its cache.
    upload = ladder.send("ann", "test -e ~/tried || { touch ~/tried; cat bot.py > /dev/full; }")
    season.freeze(ladder.context)
    monkeypatch.setattr(pruning, "make_room_to_build", lambda store: None)
    with ladder.building() as served:
        wait_for(served.problem)
        free[0] = 300 * MB
        wait_for(lambda: served.builder.trouble == "the disk is nearly full")
        assert upload().status == "queued" and "no fault of yours" in upload().summary
        free[0] = 5000 * MB
        assert decided(upload).status == "accepted"
        wait_for(lambda: not served.problem())
    assert "failed" not in [row.action for row in corrections.audit_rows(ladder.context)]


def test_nobody_waits_for_builds_that_stall(tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "_FRESH_SECONDS", 0.2)
    ladder = Building(tmp_path)
    stalled = [ladder.send(team, "sleep 500") for team in "abc"]
    with ladder.building():
        assert decided(ladder.send("quick")).status == "accepted"
        assert [upload().status for upload in stalled] == ["building"] * 3
    assert [upload().status for upload in stalled] == ["queued"] * 3
