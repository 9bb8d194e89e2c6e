"""Codes, quotas, the season's steps, the queue's order and the disk, through the API, with no builder."""

import os
import shutil
from dataclasses import replace

import pytest

from arena import backup
from arena.errors import ArenaError, InputError
from arena.ladder import disk, members, season, terms
from arena.ladder.final import play_final, publish
from arena.results import corrections, history
from arena.results.replays import finding
from arena.results.verify.verification import verify_stored
from arena.settings import Settings
from arena.store import season as stored_season
from arena.store import tournaments, uploads
from arena.web.app import create_app
from tests.ladder.simulated import BARE, Simulation


class Served(Simulation):
    def __init__(self, folder, **quotas):
        super().__init__(folder / "home", **quotas)
        self.client = create_app(self.context.home, ladder=self.ladder).test_client()
        self.tokens = {team: self.join(team) for team in "ab"}

    def call(self, method, path, team="a", **options):
        headers = {"Authorization": f"Bearer {self.tokens[team]}"}
        return self.client.open(f"/api/v1/{path}", method=method, headers=headers, **options)

    def send(self, content, team="a"):
        return self.call("POST", "submissions", team, data=content)

    def redeem(self, code, address="127.0.0.1"):
        return self.client.post("/api/v1/join", json={"code": code}, environ_base={"REMOTE_ADDR": address})

    def end_builds(self, status="failed"):
        with self.context.store() as store:
            for one in uploads.pending(store):
                uploads.mark(store, one, status, code=1)


@pytest.fixture
def ladder(tmp_path):
    return Served(tmp_path)


def refused(answer, status, words):
    assert (answer.status_code, words in answer.json["message"]) == (status, True), answer.json


def test_a_code_is_read_however_it_is_typed_and_nothing_secret_is_stored(ladder):
    (invited,) = members.invite(ladder.context, [" A "])
    typed = f" {invited.code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')}\n"
    joined = ladder.redeem(typed).json
    assert joined["team"] == "a" and len(bytes.fromhex(joined["token"])) == 32
    stored = b"".join(path.read_bytes() for path in ladder.context.home.root.glob("arena.db*"))
    assert not any(one.encode() in stored for one in (joined["token"], invited.code.replace("-", "")))


@pytest.mark.parametrize("name", ["Simple", "a/b", "", "x" * 200, "bell\a"])
def test_one_bad_name_invites_nobody(ladder, name):
    with pytest.raises(InputError, match="name"):
        members.invite(ladder.context, ["c", name])
    assert [one.team for one in members.invite(ladder.context, [], roster=True)] == ["a", "b"]


def test_codes_and_tokens_are_revoked_apart_or_together(ladder):
    (invited,) = members.invite(ladder.context, ["a"])
    assert "2 codes and 0 tokens" in members.revoke(ladder.context, "a", codes=True)
    assert (ladder.redeem(invited.code).status_code, ladder.call("GET", "team").status_code) == (401, 200)
    with pytest.raises(InputError, match="no token 2"):
        members.revoke(ladder.context, "a", token=2)
    members.revoke(ladder.context, "A")
    assert [ladder.call("GET", "team", team).status_code for team in "ab"] == [401, 200]


def test_only_wrong_codes_count_as_guesses(tmp_path):
    ladder = Served(tmp_path, guesses_a_minute=3)
    (invited,) = members.invite(ladder.context, ["a"])
    codes = [invited.code] * 5 + ["wrong"] * 3
    assert [ladder.redeem(code).status_code for code in codes] == [200] * 5 + [401] * 3
    refused(ladder.redeem(invited.code), 429, "Too many wrong codes")
    assert ladder.redeem(invited.code, "127.0.0.2").status_code == 200


def test_history_only_grows_and_the_latest_upload_sent_again_keeps_its_id(ladder):
    first, again = (ladder.call("POST", "submissions?filename=one.zip", data=b"1").json for _ in range(2))
    assert first == again
    ladder.end_builds()
    assert ladder.call("POST", "submissions?filename=one.zip", data=b"1").json == first  # It is tried once more.
    ladder.end_builds()
    before = ladder.call("GET", "submissions/1").json
    assert [ladder.send(content).json["id"] for content in (b"2", b"1")] == [2, 3]
    assert ladder.call("GET", "submissions/1").json == before and before["filename"] == "one.zip"
    assert ladder.context.home.upload(3).read_bytes() == b"1"


def test_a_team_has_one_upload_building_and_one_waiting_behind_the_other_teams(ladder):
    ladder.send(b"1")
    with ladder.context.store() as store:
        uploads.mark(store, uploads.get(store, 1), "building")
    ladder.send(b"2")
    assert "takes the place of submission 2" in ladder.send(b"3").json["summary"]
    ladder.send(b"4", "b")
    replaced = ladder.call("GET", "submissions/2").json
    assert (replaced["status"], replaced["exit_code"]) == ("failed", 1) and "3 took its place" in replaced["summary"]
    assert [one["team"] for one in ladder.call("GET", "queue").json["builds"]] == list("aba")
    assert sorted(os.listdir(ladder.context.home.upload(1).parent)) == ["1.archive", "3.archive", "4.archive"]


def test_an_upload_may_be_just_as_large_as_the_limit(tmp_path):
    ladder = Served(tmp_path, upload_size=2048)
    assert ladder.send(bytes(2048)).status_code == 202
    refused(ladder.send(bytes(2049)), 413, "2 KiB at most")
    refused(ladder.send(b""), 400, "empty")
    assert os.listdir(ladder.context.home.upload(1).parent) == ["1.archive"]


def test_failed_builds_count_for_the_hour_and_only_versions_for_the_day(tmp_path):
    ladder = Served(tmp_path, builds_an_hour=3, versions_a_day=2)
    ladder.enter("a")
    assert ladder.send(b"1").status_code == 202
    with ladder.context.store() as store:
        uploads.mark(store, uploads.get(store, 1), "building")
    refused(ladder.send(b"2"), 429, "2 versions a day. Try again in 24 hours")
    for content in (b"2", b"3"):
        ladder.end_builds()
        assert ladder.send(content).status_code == 202
    refused(answer := ladder.send(b"4"), 429, "3 builds an hour")
    assert 3000 < int(answer.headers["Retry-After"]) <= 3600
    assert (ladder.send(b"3").status_code, ladder.send(b"4", "b").status_code) == (202, 202)
    ladder.end_builds()
    with ladder.context.store() as store, store.writing():
        store.execute("UPDATE receipts SET time = ?", (terms.ago(terms.HOUR),))
    assert ladder.send(b"4").status_code == 202


def test_a_challenge_needs_two_bots_and_has_a_quota(tmp_path):
    ladder = Served(tmp_path, challenges_a_day=1)

    def challenge(team):
        return ladder.call("POST", "challenges", json={"team": team})

    refused(challenge("b"), 409, "no bot on the ladder yet")
    ladder.enter("a"), ladder.enter("bravo")
    refused(challenge("brav"), 404, "Did you mean 'bravo'?")
    refused(challenge("a"), 409, "your own team")
    assert challenge("Bravo").json["status"] == "queued"
    refused(challenge("bravo"), 429, "1 challenge a day")


def test_a_freeze_a_deadline_and_a_disqualification_each_stop_uploads_and_going_back(ladder):
    context = ladder.context
    ladder.enter("a"), ladder.enter("a")
    for close, words in [
        (lambda: season.freeze(context), "organiser has closed"),
        (lambda: season.set_deadline(context, "2020-05-17 23:59+02:00"), "2020-05-17 21:59 UTC"),
        (lambda: corrections.disqualify(context, "a", "copied"), "disqualified (copied)"),
    ]:
        assert ladder.call("PUT", "team/active", json={"version": 1}).status_code == 200
        close()
        refused(ladder.send(b"1"), 403, words)
        refused(ladder.call("PUT", "team/active", json={"version": 2}), 403, words)
        season.reopen(context)
    assert "Left out: team a, disqualified (the reason is for that team" in ladder.client.get("/").text


def test_going_back_waits_for_the_teams_queue(ladder):
    ladder.enter("a"), ladder.enter("a"), ladder.send(b"1")
    refused(ladder.call("PUT", "team/active", json={"version": 1}), 409, "in the queue")


def test_steps_out_of_order_are_refused_and_change_nothing(ladder):
    with pytest.raises(InputError, match="with the year first"):
        season.set_deadline(ladder.context, "5/6/2030")
    with pytest.raises(InputError, match="There is no final"):
        publish(ladder.context)
    with pytest.raises(InputError, match="Too few teams"):
        play_final(ladder.context, Settings())
    assert ladder.call("GET", "season").json["state"] == "open"


def test_the_oldest_replays_are_pruned_first_and_no_result_ever(ladder):
    ladder.record = lambda seats, leg: BARE._replace(packed_hands=(bytes(9) + bytes(range(1, 53))) * 40)
    ladder.enter("a"), ladder.enter("b"), ladder.enter("c")
    ladder.rounds()
    before, home = ladder.table(), ladder.context.home

    def fits_in(size):
        with ladder.context.store() as store:
            terms.keep_terms(store, replace(ladder.terms, quotas=terms.Quotas(ladder_disk=size)))
            disk.look(store)
            return not stored_season.get(store).disk_full, [one.pruned for one in tournaments.every(store)]

    size = disk.size_of(home.root)  # With no connection open, the journal has been written back.
    fits, pruned = fits_in(size - 300_000)
    assert fits and pruned[0] and not pruned[-1] and pruned == sorted(pruned, reverse=True)
    with pytest.raises(InputError, match="deleted"):
        finding.load(ladder.context, 1)
    refused(ladder.call("GET", "games/1"), 404, "deleted")
    assert "deleted" in ladder.client.get("/games/1").text
    assert fits_in(1000) == (False, [True] * len(pruned))
    with pytest.raises(ArenaError, match="has pruned"):
        verify_stored(ladder.context, None, [])
    refused(ladder.send(b"1"), 507, "disk is full")
    assert ladder.call("GET", "health").status_code == 503
    assert ladder.rounds() == [] and ladder.table() == before
    assert [game.hands for game in history.games(ladder.context)] == [[]] * 600
    assert fits_in(size)[0] and ladder.send(b"1").status_code == 202


def test_one_teams_lost_files_do_not_stop_a_backup(tmp_path):
    simulated, notes = Simulation(tmp_path / "home"), []
    lost, kept = simulated.enter("Lost"), simulated.enter("Kept")
    shutil.rmtree(simulated.context.home.root / "bots" / lost.digest)
    copy = backup.back_up(replace(simulated.context, report=notes.append), tmp_path / "copy")
    assert [folder.name for folder in (copy / "bots").iterdir()] == [kept.digest]
    assert "The files of Lost@1 are missing" in notes[0].text


def test_a_backup_never_writes_over_anything(ladder, tmp_path):

    for folder, words in [(tmp_path, "not an empty folder"), (ladder.context.home.root / "copy", "inside the home")]:
        with pytest.raises(InputError, match=words):
            backup.back_up(ladder.context, folder)
    ladder.send(b"queued")
    assert (backup.back_up(ladder.context, tmp_path / "a/b") / "uploads/1.archive").read_bytes() == b"queued"
