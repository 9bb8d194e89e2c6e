"""Access follows the class list, and a ladder shows only what is its own."""

import io
from pathlib import Path

import pytest

from arena.bots import registry
from arena.bots.resolve import resolve
from arena.bots.runtime.temporary import temporary_folder
from arena.course.roster import roster
from arena.errors import InputError
from arena.ladder import members, playing, season, team, uploads
from arena.ladder.final import play_final
from arena.ladder.refusals import ForbiddenError, NotMemberError
from arena.results import corrections
from arena.runs import entrants
from arena.runs.scheduling.pairings import head_to_head
from arena.settings import Settings
from arena.store import teams, versions
from arena.store.season import extensions
from arena.web.app import create_app
from arena.web.export import export
from arena.web.visit import COOKIE
from tests.ladder.simulated import Simulation
from tests.uploads import BOT, SOURCE, write
from tests.web.contest import hold

CLASS = "Name,ID,Team\nAnn Ash,1001,Team Ann\nBo Birch,1002,Team Ann\nCy Cole,1003,Blue\n"


@pytest.fixture
def ladder(tmp_path, monkeypatch):
    made = Simulation(tmp_path / "home", ladder_games=2)
    monkeypatch.setattr(playing, "play", made.play)
    made.read = lambda text: roster(made.context, write(tmp_path / "class.csv", text))
    made.client = create_app(made.context.home, ladder=made.ladder).test_client()
    return made


def everyone_joins(ladder):
    ladder.read(CLASS)
    invited = members.invite(ladder.context, [], roster=True)
    return {one.student: members.join(ladder.context, one.code, "someone else").token for one in invited}


def test_a_students_token_follows_the_list(ladder):
    context, token = ladder.context, everyone_joins(ladder)["Bo Birch"]
    (spare,) = members.invite(context, ["Birch, Bo"])
    assert (members.member_with(context, token).name, spare.team) == ("Bo Birch", "Team Ann")
    ladder.read(CLASS.replace("1002,Team Ann", "1002,Blue"))
    assert members.member_with(context, token).team_name == members.join(context, spare.code, "").team == "Blue"
    ladder.read(CLASS.replace("Bo Birch", "Di Dunn"))
    assert members.member_with(context, token) is None
    with pytest.raises(NotMemberError):
        members.join(context, spare.code, "")
    roster(context, undo=True)
    assert members.member_with(context, token).team_name == "Blue"


def test_only_listed_teams_are_invited_however_their_names_are_spaced(ladder):
    assert {one.team for one in members.invite(ladder.context, ["Team  Ann", "Team Ann"])} == {"Team Ann"}
    ladder.read(CLASS)
    assert [one.student for one in members.invite(ladder.context, ["team  ann"])] == ["Ann Ash", "Bo Birch"]
    with pytest.raises(InputError, match=r"not on the class list.*Blue"):
        members.invite(ladder.context, ["Bleu"])


def test_revoking_a_student_cancels_only_their_uploads(ladder):
    context = ladder.context
    ann, bo, cy = (members.member_with(context, token) for token in everyone_joins(ladder).values())
    sent = [uploads.receive(context, member, io.BytesIO(b"zip")) for member in (bo, cy)]
    assert [upload.sender for upload in sent] == ["Bo Birch", "Cy Cole"]
    assert "cancelled 1 queued upload" in members.revoke(context, "Team Ann", student="Bo Birch")
    assert [team.status(context, member).submissions[0].status for member in (ann, cy)] == ["failed", "queued"]
    assert [row.name for row in members.tokens(context)] == ["Ann Ash", "Cy Cole"]


def test_signing_out_keeps_an_upload_which_the_organiser_can_still_cancel(ladder):
    context = ladder.context
    ann, bo, _ = (members.member_with(context, token) for token in everyone_joins(ladder).values())
    sent = uploads.receive(context, bo, io.BytesIO(b"zip"))
    members.revoke_own(context, bo, bo.token_id)
    assert uploads.upload(context, ann, sent.id).status == "queued" and context.home.upload(sent.id).exists()
    assert "cancelled 1 queued upload" in members.revoke(context, "Team Ann", student="Bo Birch")


def test_a_cancelled_file_that_a_teammate_sends_again_is_the_teammates(ladder):
    context = ladder.context
    ann, bo, _ = (members.member_with(context, token) for token in everyone_joins(ladder).values())
    first = uploads.receive(context, bo, io.BytesIO(b"zip"))
    members.revoke_own(context, ann, bo.token_id)
    again = uploads.receive(context, ann, io.BytesIO(b"zip"))
    assert (again.sender, uploads.upload(context, ann, first.id).status) == ("Ann Ash", "failed")
    assert "cancelled 1 queued upload" in members.revoke(context, "Team Ann", student="Ann Ash")


def test_a_frozen_season_bends_for_an_extension_and_for_the_organiser(ladder):
    context = ladder.context
    ann, _, cy = (members.member_with(context, token) for token in everyone_joins(ladder).values())
    ladder.enter("Blue"), ladder.enter("Blue")
    season.freeze(context)
    season.extend(context, "Team Ann", "2099-01-01")
    season.set_notice(context, "Final on <b>Friday</b>")
    assert uploads.receive(context, ann, io.BytesIO(b"zip")).status == "queued"
    with pytest.raises(ForbiddenError):
        team.activate(context, cy, 1)
    assert team.activate_for(context, "Blue", 1).version == 1
    assert [version.active for version in team.status(context, cy).versions] == [False, True]
    assert team.status(context, cy).notice and "Final on &lt;b&gt;Friday" in ladder.client.get("/").text


def test_an_extension_survives_a_merge_and_its_undoing(ladder):
    def extended():
        with ladder.context.store() as store:
            return [team.name for team in teams.every(store) if team.id in extensions(store)]

    everyone_joins(ladder)
    ladder.enter("Blue")
    season.extend(ladder.context, "Blue", "2099-01-01")
    ladder.read(CLASS.replace("Blue", "Team Ann"))
    assert extended() == ["Team Ann"]
    ladder.read(CLASS)
    assert extended() == ["Blue"]


def test_a_refusal_names_the_later_of_an_extension_and_the_deadline(ladder):
    ann = members.member_with(ladder.context, everyone_joins(ladder)["Ann Ash"])
    season.extend(ladder.context, "Team Ann", "2098-01-01 12:00Z")
    season.set_deadline(ladder.context, "2099-01-01 12:00Z")
    with ladder.context.store() as store, pytest.raises(ForbiddenError, match="deadline was 2099-01-01"):
        season.check_may_change(store, ann.team, "2099-06-01T00:00:00Z")


def test_the_audit_has_a_deadline_that_opening_drops(ladder):
    season.set_deadline(ladder.context, "2020-01-01 12:00Z")
    season.reopen(ladder.context)
    last = corrections.audit_rows(ladder.context)[-1]
    assert (last.action, last.reason) == ("deadline", "none")


def test_the_organisers_own_play_is_not_on_the_ladder(ladder):
    ann = ladder.enter("ann")
    with ladder.context.store() as store:
        model = versions.snapshot(store, "model-answer", "ab" * 32)
        hold(store, [head_to_head(model, ann)], kind="match")
    for address in ("/tournaments/1", "/games/1", f"/bots/{model.id}"):
        assert ladder.client.get(address).status_code == 404
        assert create_app(ladder.context.home).test_client().get(address).status_code == 200
    for address in ("/", "/tournaments", f"/bots/{ann.id}"):
        assert "model-answer" not in ladder.client.get(address).text


def test_a_bot_that_the_organiser_enters_by_its_path_stays_off_the_ladder_however_often(ladder, tmp_path):
    ladder.enter("ann"), ladder.enter("bo")
    for edit in ("", "", "# Better."):
        folder = write(tmp_path / "model-answer", BOT | {"bot.py": SOURCE + edit})
        with ladder.context.store() as store, temporary_folder() as workspace:
            model = entrants._admit(store, resolve(store, str(folder)).entrant(Path(workspace)))
        ladder.rounds()
        assert set(ladder.table()) == {"ann", "bo"}
    for address in (f"/bots/{model.id}", f"/teams/{model.team}"):
        assert ladder.client.get(address).status_code == 404


def test_a_match_with_master_does_not_put_it_on_the_table(ladder, tmp_path):
    ladder.enter("ann"), ladder.enter("bo")
    with ladder.context.store() as store:
        found = [resolve(store, name).entrant(tmp_path) for name in ("master", "simple")]
        master, simple = registry.snapshots(store, found)
        hold(store, [head_to_head(master, simple)], kind="match")
    ladder.strength[simple.id], ladder.think[simple.id] = 0, 0.001
    ladder.rounds()
    assert set(ladder.table()) == {"ann", "bo", "simple"}
    assert ladder.client.get(f"/teams/{master.team}").status_code == 404


def test_no_page_has_an_unpublished_final_or_another_teams_reason(ladder, tmp_path):
    context, bots = ladder.context, [ladder.enter(name) for name in "abc"]
    ladder.rounds()
    corrections.disqualify(context, "c", "PLAGIARISM")
    void = play_final(context, Settings()).id
    corrections.void(context, void, "UNSEEN")
    final = play_final(context, Settings()).id
    export(context.home, tmp_path / "site", replays=0)
    pages = [file.read_text() for file in (tmp_path / "site").rglob("*.html")]
    for client in (ladder.client, create_app(context.home).test_client()):
        assert [client.get(f"/tournaments/{number}").status_code for number in (void, final)] == [404, 404]
        pages += [client.get(address).text for address in ("/", "/tournaments", f"/bots/{bots[2].id}")]
        assert "disqualified" in pages[-3]
    assert not [word for page in pages for word in ("PLAGIARISM", "UNSEEN", "(final", "final 2") if word in page]
    ladder.client.set_cookie(COOKIE, ladder.join("c"))
    assert "PLAGIARISM" in ladder.client.get("/team").text
