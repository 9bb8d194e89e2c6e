import csv
import io
import json

import pandas
import pytest

from arena.api import Arena as Library
from tests.harness import Arena, sdk_bot

# It writes down what it is shown, and resigns once it is far behind.
WITNESS = """
import json
cards = [" ".join(map(str, cards)) for cards in (view.hand, view.pile)]
print(json.dumps([cards, view.stock_count, view.scores[0], len(view.legal), len(view.history)]))
if view.scores[1] > 60 and len(view.history) > 6:
    return Move(Action.RESIGN)
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("flat"))
    bot = arena.bot("witness", sdk_bot(WITNESS))
    (bot / "bot.toml").write_text('name = "=zoë"\nrun = "python bot.py"')
    arena("match", bot, "simple", "--games", 6, "--seed", "flat")
    return arena


def rows(arena, kind):
    return list(Library(arena.home).rows(kind))


def test_games_and_hands_agree_with_the_full_export(played):
    games, hands = played.games(), rows(played, "hands")
    assert [(row.game, row.bot_1, row.score_0, row.winner, row.payout) for row in rows(played, "games")] == [
        (game["id"], game["bots"][1], game["scores"][0], game["winner"], game["payout"]) for game in games
    ]
    for game in games:
        own = [row for row in hands if row.game == game["id"]]
        assert [[row.points_0, row.points_1] for row in own] == [hand["points"] for hand in game["hands"]]
        assert own[-1].score_1 + own[-1].points_1 == game["scores"][1]
        assert (own[-1].outcome == "unfinished") == (game["ending"] == "resigned")
        assert set(own[0].dealt_0.split()) == set(game["hands"][0]["deck"].split()[:10])
    assert {"unfinished", "knock"} <= {row.outcome for row in hands}


def test_a_decision_is_what_the_bot_was_shown_and_what_it_did(played):
    decisions, games = rows(played, "decisions"), {game["id"]: game for game in played.games()}
    shown = [json.loads(line) for line in played("logs", "=zoë").stdout.splitlines() if line.startswith("[[")]
    own = [row for row in decisions if row.bot == "=zoë@0"]
    assert len(own) == len(shown) - sum(game["ending"] == "resigned" for game in games.values()) > 100
    for row in own:
        assert [[row.cards, row.pile], row.stock_count, row.my_score, row.legal.count(",") + 1, row.move - 1] in shown
    for row in decisions:
        move = f"{row.action} {row.card or ''}".strip()
        assert move == games[row.game]["hands"][row.hand - 1]["moves"][row.move - 1] and move in row.legal.split(",")
        unseen = set(row.hidden_opponent_cards.split())
        assert set(row.opponent_known.split()) == unseen & set(row.history.replace(",", " ").split())
    assert any(row.opponent_known for row in decisions)
    cut_short = {(row.game, row.hand) for row in rows(played, "hands") if row.outcome == "unfinished"}
    assert {(row.game, row.hand) for row in decisions if row.hand_points is None} == cut_short


@pytest.mark.parametrize("kind", ["games", "hands", "decisions"])
def test_every_table_says_what_is_void(played, kind):
    assert {row.counted for row in rows(played, kind)} == {True}
    played("void", 1, "--reason", "a trial")
    counted = {row.counted for row in rows(played, kind)}
    played("void", 1, "--undo")
    assert counted == {False}


def test_verify_says_that_a_flat_table_is_not_for_it(played):
    played("export", "--rows", "games", "--output", "flat.jsonl")
    assert "flat table" in played.refuses("verify", "flat.jsonl")


@pytest.mark.parametrize("kind", ["games", "decisions"])
def test_csv_and_parquet_hold_the_same_table(played, kind):
    expected = pandas.DataFrame(rows(played, kind))
    played("export", "--rows", kind, "--output", "table.parquet")
    pandas.testing.assert_frame_equal(pandas.read_parquet(played.folder / "table.parquet"), expected)
    text = played("export", "--rows", kind, "--format", "csv").stdout
    assert text.startswith("\ufeff")
    header, *lines = csv.reader(io.StringIO(text[1:]))
    assert header == list(expected) and len(lines) == len(expected)
    assert "'=zoë@0" in lines[0] and {"true", "false"} & set(lines[0])


def test_a_refused_export_leaves_the_file_as_it_was(played):
    (kept := played.folder / "kept.csv").write_text("mine")
    assert "no tournament 9" in played.refuses("export", "--tournament", 9, "--output", kept)
    assert "Did you mean 'decisions'" in played.refuses("export", "--rows", "decisons", "--output", kept)
    assert "Cannot write" in played.refuses("export", "--output", "absent/games.csv")
    assert kept.read_text() == "mine" and not list(played.folder.glob(".export*"))


def test_a_private_file_is_still_private_when_it_is_written_over(played):
    (private := played.folder / "private.csv").touch(0o600)
    played("export", "--output", private)
    assert len(private.read_text().splitlines()) == 7 and private.stat().st_mode & 0o777 == 0o600
