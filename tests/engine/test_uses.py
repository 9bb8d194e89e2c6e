"""The engine with the rest of the arena: the manual's examples, exports, `master` in a home, and `similar`."""

import csv
import io
import re
from dataclasses import replace

import pandas
import pytest

from arena import engine
from arena.api import Arena as Library
from arena.course.engine_likeness import EngineAnswers
from arena.course.likeness import ALIKE
from arena.course.questions import questions
from arena.env.opponents import house_bot
from arena.referee.table import Seat
from arena.rules import PRESETS
from arena.rules.game import Game
from arena.rules.moves import DISCARD, KNOCK
from arena.rules.presets import Rules
from arena.rules.record import HandRecord
from arena.sdk import View
from arena.sdk.position import view_of
from benchmarks.engine import match, searcher_of
from tests.compatibility.contest import RELEASE
from tests.harness import ROOT, Arena, sdk_bot
from tests.sdk.positions import facts

FIRST_EXAMPLE, _, STUDYING = re.findall(r"```python\n(.*?)```", (ROOT / "docs/authors/engine.md").read_text(), re.S)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("played"))
    arena.folder.joinpath("house.toml").write_text('preset = "oklahoma"\ntarget = 60\nspade_doubles = true\n')
    arena("match", "master", "patient", "--games", 2, "--rules", "house.toml", "--seed", 1, "--jobs", 1)
    return arena


def true_views(arena):
    for exported in arena.games():
        game = Game(Rules(**exported["rules"]))
        for record in map(HandRecord.from_json, exported["hands"]):
            hand = game.deal(record.deck)
            for index, move in enumerate(record.moves):
                if index == hand.moves:
                    yield view_of(game, hand, hand.turn, 1)
                    hand.play(*move)
            game.score(hand.result)


def test_every_exported_decision_loads_back_however_it_is_read(played):
    text = played("export", "--rows", "decisions", "--format", "csv").stdout
    table = pandas.read_csv(io.StringIO(text))
    expected = list(map(facts, true_views(played)))
    readers = [csv.DictReader(io.StringIO(text)), (row for _, row in table.iterrows()), table.itertuples()]
    for rows in [*readers, Library(played.home).rows("decisions")]:
        assert [facts(View.from_row(row)) for row in rows] == expected
    assert len(expected) > 50 and {game["ending"] for game in played.games()} == {"played"}


def test_a_row_that_cannot_have_happened_is_refused(played):
    rows = [row._asdict() for row in Library(played.home).rows("decisions")]
    row = next(row for row in rows if row["decision"] == "draw" and row["history"].count("opponent draw") > 2)
    wrong = {
        "cannot follow": {"history": row["history"].replace("opponent draw,", "", 1)},
        "does not lead to its pile": {"pile": " ".join(row["pile"].split()[::-1])},
        "stock_count does not fit": {"stock_count": row["stock_count"] - 1},
        "legal moves": {"legal": "draw"},
        "true or false": {"is_dealer": "perhaps"},
    }
    for message, change in wrong.items():
        with pytest.raises(ValueError, match=message):
            View.from_row(row | change)
    with pytest.raises(ValueError, match="no column 'cards'"):
        View.from_row({"game": 1})
    older = {column: cell for column, cell in row.items() if "rules" not in column}
    with pytest.raises(ValueError, match="what its rules were"):
        View.from_row(older)
    rules = replace(PRESETS["oklahoma"], target=60, spade_doubles=True)
    assert facts(View.from_row(older, rules=rules)) == facts(View.from_row(row))


def test_the_manuals_examples_run(played, capsys):
    exec(FIRST_EXAMPLE, {})
    assert capsys.readouterr().out.count("%, losing ") == 3
    names = {}
    exec(STUDYING, names)
    row = next(Library(played.home).rows("decisions"))._asdict()
    move, chance = names["second_opinion"](row)
    assert move in View.from_row(row).legal and 0 < chance < 1


@pytest.mark.slow
@pytest.mark.parametrize(("page", "opponent"), [("engine.md", "patient"), ("training.md", "simple")])
def test_the_manuals_searchers_win(page, opponent):
    records = match(page, searcher_of(page), house_bot(opponent), 30)
    assert sum(record.winner == record.leg for record in records) > 15


def test_the_engine_at_any_effort_is_told_from_a_strong_bot_of_its_own():
    rules = PRESETS["standard"]
    asked = questions(rules)[:150]
    tables = [question.table(1, rules, Seat(0, [])) for question in asked]
    views = [view_of(table.game, table.hand, table.hand.turn, seed) for seed, table in enumerate(tables, 2)]
    answers = EngineAnswers(asked, rules)

    def likeness(decide):
        moves = map(decide, views)
        return answers.likeness([(move.action, move.card if move.action in (DISCARD, KNOCK) else 0) for move in moves])

    assert likeness(lambda view: engine.best_move(view, 200)) >= ALIKE
    assert likeness(lambda view: engine.evaluate(view, 8)[0].move) >= ALIKE
    assert likeness(house_bot("expert")().decide) < ALIKE


@pytest.mark.slow
def test_similar_lists_an_entry_that_calls_the_engine(arena):
    caller = sdk_bot("return engine.evaluate(view)[0].move", prelude="from arena import engine")
    arena("submit", arena.bot("caller", caller))
    arena("submit", arena.bot("honest", sdk_bot()))
    listed = [row for row in arena.json("similar") if row["second"] == "engine"]
    assert [(row["first"], row["reason"]) for row in listed] == [("caller@1", "plays as the engine")]


@pytest.mark.release
def test_the_first_master_still_plays_in_the_home_that_stored_it(tmp_path):
    Arena(tmp_path, program=RELEASE)("match", "master", "random", "--games", 2)
    arena = Arena(tmp_path)
    arena("match", "master@1", "master", "--games", 2, "--rules", "matchplay")
    games = arena.games("--tournament", 2)
    assert {(game["ending"], *sorted(game["bots"])) for game in games} == {("played", "master@1", "master@2")}
