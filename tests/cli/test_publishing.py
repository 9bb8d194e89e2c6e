"""Tables as LaTeX, figures, and the interval that a match prints."""

import re
from xml.etree import ElementTree

import pytest

from arena.cli.output import plots
from arena.cli.output.tables import latex_escaped
from arena.context import Context
from arena.errors import InputError
from arena.home import Home
from arena.results import standings
from arena.results.ratings.leaderboard import ratings_table
from tests.web import course


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("term"))
    course.build(home)
    return Context(home)


def drawn(file):
    return " ".join(node.text for node in ElementTree.parse(file).iterfind(".//{*}text") if node.text)


def test_standings_as_latex_have_a_cell_for_each_column_and_no_live_markup(arena, context):
    arena.env["ARENA_HOME"] = str(context.home.root)
    text = arena("standings", "--tournament", course.WEEK_1, "--format", "latex").stdout
    tables = re.findall(r"\\begin{tabular}{(\w+)}(.*?)\\end{tabular}", text, re.DOTALL)
    assert len(tables) == 2
    for columns, body in tables:
        assert [row.count(" & ") + 1 for row in body.splitlines() if row.endswith(r"\\")] == [len(columns)] * 5
    assert r"final\_omega@1" in text and r"58.3\%" in text and "disqualified" in text
    assert not re.search(r"(?<!\\)[_%#<>~]", text)


def test_a_name_cannot_run_a_latex_command():
    assert latex_escaped(r"[\input{x}] $a^b$ & --") == (
        r"{[}\textbackslash{}input\{x\}{]} \$a\textasciicircum{}b\$ \& -{}-"
    )


@pytest.mark.slow
def test_figures_tell_bots_apart_and_say_what_they_leave_out(context, tmp_path):
    file = tmp_path / "figure.svg"
    plots.plot_cross_table(file, standings.standings(context, course.FRIENDLY))
    assert all(f"alpha@{tag}" in drawn(file) for tag in ("0-b1b1b1", "0-b2b2b2", "1", "2"))
    table = ratings_table(context, course.STAKES)
    plots.plot_ratings(file, table.rows, "$x^$", table.left_out)
    assert all(text in drawn(file) for text in ("expert@1 (4 games, no rank)", "$x^$", "copycat, disqualified"))


@pytest.mark.slow
def test_each_command_writes_its_figure_in_the_format_of_the_files_name(arena):
    arena("compare", "simple", "random", "--jobs", 1, "--seed", "plot", "--plot", "verdict.svg")
    assert "simple@1 against random@1: better" in drawn(arena.folder / "verdict.svg")
    arena("tournament", "simple", "random", "--games", 2, "--jobs", 1)
    for command, name, start in (("ratings", "a.PDF", b"%PDF"), ("standings", "b.png", b"\x89PNG")):
        assert "simple@1" in arena(command, "--plot", name).stdout
        assert (arena.folder / name).read_bytes().startswith(start)


@pytest.mark.parametrize(("file", "message"), [("a.gif", "ending in .svg"), ("nowhere/a.png", "Cannot write")])
def test_a_figure_that_cannot_be_written_is_refused_before_any_game(arena, file, message):
    assert message in arena.refuses("compare", "simple", "random", "--plot", file)
    assert not arena.home.exists()


def test_the_extra_is_named_when_matplotlib_is_missing(monkeypatch, tmp_path):
    monkeypatch.setattr(plots, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install '\.\[plot\]'"):
        plots._checked(tmp_path / "a.png")


@pytest.mark.slow
def test_a_match_prints_the_interval_that_its_standings_give(arena):
    text = arena("match", "simple", "random", "--games", 6, "--jobs", 1).stdout
    for row in arena.json("standings"):
        assert re.search(rf"{row['title']} .* {100 * row['interval_low']:.1f}-{100 * row['interval_high']:.1f} ", text)
