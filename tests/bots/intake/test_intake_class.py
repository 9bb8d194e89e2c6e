"""A class's submissions are split by student, and no student's bot can take another's name."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from arena.bots.intake import batch
from arena.bots.intake.classes import split_class
from arena.bots.intake.staging import received_at
from arena.errors import InputError
from tests.uploads import BOT, MANIFEST, SOURCE, Link, contents, tarred, under, write, zipped


def bot(mark, name=""):
    return {"bot.toml": f'name = "{name}"\n{MANIFEST}', "bot.py": f"{SOURCE}# {mark}"}


@pytest.fixture
def opened(tmp_path):
    """Each arrival's name, with the mark in its bot.py or else its error."""
    workspace = write(tmp_path / "workspace", {})

    def open_all(things, students=True, notes=None):
        with ExitStack() as stack:
            parcels = [received_at(write(tmp_path / name, content), workspace) for name, content in things.items()]
            if students:
                parcels = split_class(parcels[0], workspace, stack, ([] if notes is None else notes).append)
            arrivals = batch.open_all(parcels, workspace, ["simple"], students=students)
        return [(one.name, outcome(one.result)) for one in arrivals]

    def outcome(result):
        if isinstance(result, InputError):
            return str(result)
        return contents(result.folder)["bot.py"].decode().partition("# ")[2]

    return open_all


@pytest.mark.parametrize("pack", [dict, zipped, tarred])
@pytest.mark.parametrize("top", [".", "export/Assignment 3"])
def test_every_form_in_one_class(opened, pack, top):
    files = {
        "ann/bot.py": f"{SOURCE}# a",
        "bob/bot.py": f"{SOURCE}# b",
        "cy.py": f"{SOURCE}# c",
        "di.zip": zipped(under("bot", bot("d"))),
        "ed/final.tar.gz": tarred(bot("e", "Knocker"), "gz"),
        "fay.zip": zipped(BOT | {"../x": ""}),
        **under("gil", BOT | {"theirs.py": Link("../ann/bot.py")}),
        "hal/report.pdf": "",
        **under("Zoë Smith/bot 2", bot("z")),
        "grades.csv": "",
        "__MACOSX/._cy.py": "",
    }
    notes = []
    found = dict(opened({"class": pack(under(top, files))}, notes=notes))
    assert "leads outside its folder" in found.pop("fay")
    assert "leads outside the bot's folder" in found.pop("gil")
    assert "it holds report.pdf" in found.pop("hal")
    assert found == {"ann": "a", "bob": "b", "cy": "c", "di": "d", "Knocker": "e", "Zoë Smith": "z"}
    assert len(notes) == 1 and "grades.csv" in notes[0]


@pytest.mark.parametrize(
    ("names", "student"),
    [
        (["Zoë Smith_4711_assignsubmission_file_/bot.py", "Zoë Smith_4711_assignsubmission_file_/a.py"], "Zoë Smith"),
        (["Zoë Smith_4711_assignsubmission_file_bot.py", "Zoë Smith_4711_assignsubmission_file_a.py"], "Zoë Smith"),
        (["smithzoe_LATE_4711_90001_bot-2.py", "smithzoe_LATE_4711_90002_a.py"], "smithzoe"),
        (["HW 3_zs_attempt_2025-03-01-10-00-00_bot.py", "HW 3_zs_attempt_2025-03-01-10-00-00.txt"], "zs"),
        (["4711-22 - Zoë Smith-Li - Mar 1, 2025 1000 AM/bot.py"], "Zoë Smith-Li"),
    ],
)
def test_a_platforms_export_is_named_by_student(opened, names, student):
    files = dict.fromkeys(names[1:], "") | {names[0]: f"{SOURCE}# z"}
    assert opened({"class.zip": zipped(files)}) == [(student, "z")]


def test_namesakes_are_told_apart_by_the_platforms_id(opened):
    files = {f"Al Li_{number}_assignsubmission_file/bot.py": f"{SOURCE}# {number}" for number in (1, 2)}
    assert opened({"class": files}) == [("Al Li 1", "1"), ("Al Li 2", "2")]


@pytest.mark.parametrize(
    ("first", "second"),
    [(bot("a", "ace"), bot("b", "ace")), (bot("a", "bob"), bot("b")), (bot("a", "simple"), bot("b", "mybot"))],
)
def test_a_name_that_is_not_one_students_own_gives_way_to_the_students(opened, first, second):
    assert opened({"class": under("ann", first) | under("bob", second)}) == [("ann", "a"), ("bob", "b")]


def test_two_untouched_starters_are_two_bots(opened):
    assert opened({"class": under("ann", bot("x", "ace")) | under("bob", bot("x", "ace"))}) == [
        ("ann", "x"),
        ("bob", "x"),
    ]


def test_a_student_whose_archive_is_broken_keeps_the_name(opened):
    assert dict(opened({"class": under("ann", bot("a", "bob")) | {"bob.zip": b""}}))["ann"] == "a"


def test_a_folder_that_cannot_be_listed_fails_only_its_student(opened):
    found = dict(opened({"class": under("ann", bot("a")) | under("bob", BOT | {"\u00e9": "", "e\u0301": ""})}))
    assert found["ann"] == "a" and "two spellings" in found["bob"]


def test_archives_inside_a_class_count_towards_its_limit(opened, monkeypatch):
    monkeypatch.setattr(batch, "A_CLASS", replace(batch.A_CLASS, size=15_000))
    with pytest.raises(InputError, match="limit for a class"):
        opened({"class": zipped(dict.fromkeys(("a.zip", "b.zip"), zipped(BOT | {"weights": bytes(10_000)})))})


def test_a_class_of_one_is_named_by_the_student(opened):
    assert opened({"class": under("Zoë Smith/bot 2", bot("z"))}) == [("Zoë Smith", "z")]


def test_paths_that_end_alike_are_named_by_their_folders(opened):
    things = {"ann/bot 2": bot("a"), "bob/bot 2": bot("b"), "cy/bot.py": f"{SOURCE}# c", "di/main": bot("d")}
    assert opened(things, students=False) == [("ann", "a"), ("bob", "b"), ("cy", "c"), ("main", "d")]


def test_two_bots_with_no_other_name_are_both_refused(opened):
    found = opened({"class": under("ann", bot("a")) | {"ann.zip": zipped(bot("b"))}})
    assert ["also called 'ann'" in error for _, error in found] == [True, True]


@pytest.mark.parametrize(
    ("content", "cause"), [(BOT, "Leave out --all"), ({}, "no submissions"), (zipped({"../a.py": ""}), "outside")]
)
def test_what_is_not_a_class_is_refused_whole(opened, content, cause):
    with pytest.raises(InputError, match=cause):
        opened({"class": content})


@pytest.mark.parametrize("path", ["bo/gin.ipynb", "birchbo_1002_5002_gin.ipynb"])
def test_a_student_who_sends_a_notebook_is_told_to_export_it(opened, path):
    other = "ashann_1001_5001_bot.py" if "_" in path else "ann.py"
    notes = []
    found = opened({"class.zip": zipped({other: f"{SOURCE}# a", path: "{}"})}, notes=notes)
    assert found[0][1] == "a"
    assert len(found) == 2, notes
    assert "is a notebook" in found[1][1] and "send that file" in found[1][1]


def test_a_notebook_that_is_in_no_students_folder_is_named_and_passed_over(opened):
    notes = []
    assert opened({"class": {"ann.py": f"{SOURCE}# a", "handout.ipynb": "{}"}}, notes=notes) == [("ann", "a")]
    assert "handout.ipynb" in notes[0]
