"""Class downloads as each platform writes them: who sent what, which attempt plays, and what is passed over."""

from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from arena.bots.intake.batch import open_all
from arena.bots.intake.classes import split_class
from arena.bots.intake.platforms import GroupMember, Sender, parse_time
from arena.bots.intake.staging import received_at
from arena.errors import InputError
from tests.uploads import BOT, SOURCE, contents, under, write, zipped

UUID = "3f2b8c1e-77aa-4d0e-9b1c-0123456789ab"
ENVIRONMENT = {"pyvenv.cfg": "", "bin/activate": "", "lib/python3.11/site-packages/six.py": ""}
METADATA = """---
submission_71:
  :submitters:
  - :name: Zoë Smith
    :sid: '007'
    :email: zs@example.edu
  :created_at: 2026-03-03 17:05:00.250000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: 0.0
submission_72:
  :submitters:
  - {":name": Bo Birch, ":email": bb@example.edu}
  - {":name": Ann Ash, ":email": aa@example.edu}
submission_73:
  :submitters:
  - :name: Cy Cedar
"""


def bot(mark):
    return f"{SOURCE}# {mark}\n"


class Download(dict):
    """Arrivals by name."""

    def files(self, name):
        return {path: data.decode() for path, data in contents(self[name].result.folder).items() if path != "bot.toml"}

    def said(self, name):
        return " ".join(self[name].notes)


@pytest.fixture(params=[dict, zipped])
def download(request, tmp_path):
    def read(files):
        found, notes, workspace = Download(), [], write(tmp_path / "workspace", {})
        with ExitStack() as stack:
            top = received_at(write(tmp_path / "class", request.param(files)), workspace)
            arrivals = open_all(split_class(top, workspace, stack, notes.append), workspace, [], students=True)
        found.update({one.name: one for one in arrivals})
        found.notes = " ".join(notes)
        assert len(found) == len(arrivals)
        return found

    return read


@pytest.mark.parametrize("entry", ["main.py", "player.py", "src/bot.py"])
def test_a_student_whose_folder_is_also_an_environment_plays(download, entry):
    files = under("bo", ENVIRONMENT | {entry: bot("bo")}) | under("venv", ENVIRONMENT) | {"ann/bot.py": bot("ann")}
    found = download(files)
    assert list(found) == ["ann", "bo"] and found.files("bo") == {"bot.py": bot("bo")}
    assert "environment" in found.notes and "venv." in found.notes


def test_an_environment_does_not_take_the_students_own_lib_with_it(download):
    found = download(under("bo", ENVIRONMENT | BOT | {"lib/mine.py": ""}) | under("ann", BOT))
    assert set(found.files("bo")) == {"bot.py", "lib/mine.py"}


@pytest.mark.parametrize("top", [".", "lab", "term/lab"])
@pytest.mark.parametrize("handout", [{"bot.py": SOURCE}, {"main.py": SOURCE, "notes.txt": ""}, BOT])
def test_a_handout_beside_the_students_is_passed_over(download, top, handout):
    found = download(under(top, handout | {"ann/bot.py": bot("ann"), "bo.zip": zipped(BOT)}) | {"marks.csv": ""})
    assert list(found) == ["ann", "bo"]
    assert all(name in found.notes for name in (*handout, "marks.csv"))


def test_a_class_of_one_project_is_not_split_into_its_folders(download):
    assert list(download({"ann/src/bot.py": SOURCE, "ann/data/a.json": ""})) == ["ann"]


def test_every_entry_that_is_passed_over_is_named(download):
    names = [f"report{number}.pdf" for number in range(80)]
    found = download(dict.fromkeys(names, "") | under("ann", BOT) | under("bo", BOT))
    assert all(name in found.notes for name in names)


@pytest.mark.parametrize(
    ("code", "sent", "meant"),
    [
        ("'layer-1.json', 'layer-2.json'", ["layer-1.json", "layer-2.json"], ["layer-1.json", "layer-2.json"]),
        ("glob('*.json')", ["layer-1.json", "layer-2.json"], ["layer-1.json", "layer-2.json"]),
        ("'layer-1.json'", ["layer-1.json"], ["layer-1.json"]),
        ("f'layer-{n}.json'", ["layer-1-3.json", "layer-2.json"], ["layer-1.json", "layer-2.json"]),
        ("'weights.json'", ["weights-1.json", "helper-7.py"], ["weights.json", "helper.py"]),
        ("", [f"helper-{UUID}.py", f"table-{UUID}.npy.gz"], ["helper.py", "table.npy.gz"]),
        ("'WEIGHTS', 'net.pt.gz'", ["WEIGHTS-2", "net-2.pt.gz", "Makefile-2"], ["WEIGHTS", "net.pt.gz", "Makefile"]),
    ],
)
def test_only_the_suffix_that_canvas_added_is_removed(download, code, sent, meant):
    files = {f"ashann_1001_{5002 + at}_{name}": f"{at}" for at, name in enumerate(sent)}
    found = download(files | {"ashann_1001_5001_bot-1.py": bot(code), "birchbo_LATE_1002_5009_bot.py": bot("bo")})
    assert found.files("ashann") == {"bot.py": bot(code), **{name: f"{at}" for at, name in enumerate(meant)}}
    assert "bot-1.py to bot.py" in found.said("ashann")
    assert found["ashann"].sender == Sender("ashann", "canvas", "1001")
    assert found["birchbo"].sender == Sender("birchbo", "canvas", "1002", late=True)


@pytest.mark.parametrize(
    ("first", "second", "senders"),
    [
        ("anon_aB3dE", "LATE_anon_Zx9Qk", [("anon_aB3dE", "", False), ("anon_Zx9Qk", "", True)]),
        ("team_blue_1001", "team_red_LATE_1002", [("team_blue", "1001", False), ("team_red", "1002", True)]),
        ("group_1_1001", "group_2_1002", [("group_1", "1001", False), ("group_2", "1002", False)]),
        ("7up_1001", "ashann_12", [("7up", "1001", False), ("ashann", "12", False)]),
        ("team_101_1001", "zed_1002", [("team_101", "1001", False), ("zed", "1002", False)]),
    ],
)
def test_canvas_groups_and_anonymous_students_keep_their_files_together(download, first, second, senders):
    files = {"bot.py": bot("one"), "helper.py": "", "WEIGHTS": "1"}
    sent = {f"{first}_{5001 + at}_{name}": text for at, (name, text) in enumerate(files.items())}
    found = download(sent | {f"{second}_5009_bot.py": bot("two")})
    assert [(name, one.sender.id, one.sender.late) for name, one in found.items()] == senders
    assert [found.files(name) for name in found] == [files, {"bot.py": bot("two")}]


def test_a_student_who_sent_only_a_link_fails_by_name(download):
    found = download({"ashann_1001_link.html": "<html>", "birchbo_1002_5004_bot.py": SOURCE})
    assert isinstance(found["ashann"].result, InputError) and found.files("birchbo")


@pytest.mark.parametrize("joint", ["/", " - "])
def test_the_last_attempt_on_brightspace_plays(download, joint):
    times = ["Feb 27, 2026 1159 PM", "Mar 3, 2026 905 AM", "Mar 12, 2026 1215 AM", "Mar 12, 2026 100 PM"]
    files = {f"2001-77 - Ann Ash - {time}{joint}bot.py": bot(time) for time in times}
    found = download(files | {f"2002-77 - Bo Birch - Mar 4, 2026 100 PM{joint}bot.py": SOURCE, "index.html": ""})
    assert list(found) == ["Ann Ash", "Bo Birch"] and found.files("Ann Ash") == {"bot.py": bot(times[-1])}
    assert found["Ann Ash"].sender == Sender("Ann Ash", "brightspace", "2001", sent=datetime(2026, 3, 12, 13))
    assert all(time in found.said("Ann Ash") for time in times) and "index.html" in found.notes


@pytest.mark.parametrize("joint", ["/", " - "])
def test_a_file_sent_by_itself_completes_the_bot_and_an_old_entry_does_not(download, joint):
    last = f"import helper\nopen('weights.json')\n{SOURCE}"
    attempts = [{"bot.py": SOURCE, "weights.json": "1"}, {"main.py": last, "helper.py": "old"}, {"helper.py": "new"}]
    found = download(
        {
            f"2001-77 - Ann Ash - Mar {day}, 2026 905 AM{joint}{name}": text
            for day, files in enumerate(attempts, 1)
            for name, text in files.items()
        }
    )
    assert found.files("Ann Ash") == {"main.py": last, "helper.py": "new", "weights.json": "1"}


def test_attempts_whose_order_is_unknown_fail_only_their_student(download):
    names = ["2001-77 - Ann - 3 août 2026 0905", "2001-77 - Ann - 9 févr. 2026 0905", "2002-77 - Bo - 3 août 2026 0905"]
    found = download({f"{name}/bot.py": bot(name) for name in names})
    assert "does not say which is the last" in str(found["Ann"].result) and found.files("Bo")


@pytest.mark.parametrize(
    "text", ["Sep 3, 2026 905 PM", "Sept. 3, 2026 9_05 p.m.", "03 September, 2026 2105", "2026-09-03-21-05-00"]
)
def test_spellings_of_a_time(text):
    assert parse_time(text) == datetime(2026, 9, 3, 21, 5)


@pytest.mark.parametrize("title", ["Bot contest", "hw_3"])
def test_blackboard_usernames_keep_their_underscores_and_the_last_attempt_plays(download, title):
    sent = [("a_smith", "03"), ("a_smith", "12"), ("j_smith", "04")]
    found = download({f"{title}_{who}_attempt_2026-03-{day}-09-05-00_bot.py": bot(day) for who, day in sent})
    assert {name: found.files(name)["bot.py"] for name in found} == {"a_smith": bot("12"), "j_smith": bot("04")}
    assert (found["a_smith"].sender.id, found["a_smith"].sender.sent) == ("a_smith", datetime(2026, 3, 12, 9, 5))


@pytest.mark.parametrize(("later", "day"), [("weights.json", 12), ("notes.pdf", 3)])
def test_a_bot_is_as_late_as_the_newest_file_that_plays(download, later, day):
    first, second = (f"2001-77 - Ann - Mar {sent}, 2026 905 AM" for sent in (3, 12))
    source = f"{SOURCE}open('weights.json')\n"
    found = download({f"{first}/bot.py": source, f"{first}/weights.json": "1", f"{second}/{later}": "2"})
    assert found["Ann"].sender.sent == datetime(2026, 3, day, 9, 5)


def test_blackboards_receipt_tells_a_lone_username_from_the_title(download):
    start = "hw_3_a_smith_attempt_2026-03-03-09-05-00"
    found = download({f"{start}.txt": "Name: Ann Smith (a_smith)\nAssignment: hw_3\n", f"{start}_bot.py": SOURCE})
    assert found.files("a_smith") == {"bot.py": SOURCE} and f"{start}.txt" in found.said("a_smith")


@pytest.mark.parametrize("joint", ["_/", "_"])
def test_an_older_moodles_copies_for_each_member_are_one_bot(download, joint):
    sent = {"Team-1-Ann Ash": "x", "Team-1-Bo Birch-Li": "x", "Team-2-Cy": "x", "Team-2-Di": "x", "Team-3-Ed": "y"}
    found = download(
        {f"{who}_{at}_assignsubmission_file{joint}bot.py": bot(mark) for at, (who, mark) in enumerate(sent.items())}
    )
    assert list(found) == ["Team-1", "Team-2", "Team-3-Ed"]
    assert found["Team-1"].sender == Sender(
        "Team-1", "moodle", members=(GroupMember("Ann Ash"), GroupMember("Bo Birch-Li"))
    )
    assert "Cy, Di" in found.said("Team-2")


def test_students_with_like_names_and_the_same_starter_are_no_group(download):
    names = ["Al Li", "Mary-Ann Ash", "Mary-Jo Birch"]
    assert list(download({f"{who}_{at}_assignsubmission_file/bot.py": SOURCE for at, who in enumerate(names)})) == names


def test_a_moodle_number_is_kept_apart_from_ids_that_last(download):
    assert download({"Al_4_assignsubmission_file/a.py": SOURCE})["Al"].sender == Sender("Al", "moodle", number="4")


def test_one_name_that_looks_like_canvass_does_not_make_a_download(download):
    assert list(download({"team_1_100_bot.py": SOURCE, "zed.py": SOURCE})) == ["team_1_100_bot", "zed"]


def test_moodles_default_group_has_no_number(download):
    files = {"Default group_assignsubmission_file/bot.py": SOURCE, "Red_4_assignsubmission_file/bot.py": SOURCE}
    assert list(download(files)) == ["Default group", "Red"]


def test_gradescope_names_each_folder_by_its_submitters(download):
    files = {f"submission_{number}/bot.py": bot(number) for number in (71, 72, 74)}
    found = download(under("assignment_5_export", files | {"submission_metadata.yml": METADATA}))
    marks = {"Ann Ash & Bo Birch": 72, "submission_74": 74, "Zoë Smith": 71}
    assert {name: found.files(name)["bot.py"] for name in found} == {name: bot(n) for name, n in marks.items()}
    zoe, sent = GroupMember("Zoë Smith", "zs@example.edu", "007"), datetime(2026, 3, 3, 17, 5, 0, 250_000, UTC)
    assert found["Zoë Smith"].sender == Sender("Zoë Smith", "gradescope", "007", (zoe,), sent=sent)
    assert "not there: Cy Cedar (submission_73)" in found.notes


@pytest.mark.parametrize("text", ["", "a: [", "submission_1: 3", "- a"])
def test_damaged_gradescope_metadata_is_refused_with_the_cure(download, text):
    with pytest.raises(InputError, match="Export the submissions again"):
        download({"submission_1/bot.py": SOURCE, "submission_metadata.yml": text})
