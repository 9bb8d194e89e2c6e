import re
import sqlite3
import subprocess
import sys
from functools import partial

import pytest

from arena.cli.output.narration import print_replay
from arena.context import Context
from arena.errors import InputError
from arena.home import Home
from arena.results.export.games import export_games
from arena.results.replays import finding
from arena.store import tournaments
from arena.store.database import Store
from tests.harness import ROOT, Arena, sdk_bot

# It gives its prompt's seed away in the reason for its forfeit, in the second hand.
QUITTER = sdk_bot(
    """
    if view.hand_number == 2 and view.decision is Decision.DISCARD:
        print("giving up")
        raise ValueError(f"\\x1b[2J seed {view.seed}")
    """
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Games 1 and 2 are forfeited, and games 3 and 4 are self-play."""
    arena = Arena(tmp_path_factory.mktemp("replay"))
    arena("match", arena.bot("quitter", QUITTER), "simple", "--games", 2, "--seed", 1, "--jobs", 1)
    arena("match", "simple", "simple", "--games", 2, "--seed", 1, "--jobs", 1)
    with Store(Home(arena.home)) as store:
        return arena, [
            game for match in tournaments.every(store) for game in export_games(store, match, withheld=False)
        ]


@pytest.fixture
def load(played):
    return partial(finding.load, Context(Home(played[0].home)))


def place_of_forfeit(game):
    return "--hand", len(game["hands"]), "--move", len(game["hands"][-1]["moves"]) + 1


def test_a_game_is_told_from_the_deal_to_the_score_sheet(played):
    arena, games = played
    game, out = games[2], arena("replay", 3).stdout
    moves = [move.split() for hand in game["hands"] for move in hand["moves"]]
    assert re.findall(r"(?:discards|knocks with) (\w\w)", out) == [move[1] for move in moves if move[1:]]
    assert re.search(r"Total +{} +{}\n".format(*game["totals"]), out)
    assert f"Winner: simple@1 ({game['winner']})" in out and "Game 4 has the same deals" in out


@pytest.mark.parametrize("seat", [0, 1])
def test_a_seat_sees_no_hidden_card_before_the_showdown(played, load, capsys, seat):
    for number, hand in enumerate(played[1][2]["hands"], 1):
        print_replay(load(3), seat, number)
        table = capsys.readouterr().out.split("\n\n")[1]
        deck, mover = hand["deck"].split(), 1 - hand["dealer"]
        seen, stock = {deck[20], *(deck[:10] if seat == mover else deck[10:20])}, iter(deck[21:])
        for move in hand["moves"]:
            if move == "draw" and (card := next(stock)) and mover == seat:
                seen.add(card)
            seen.update(move.split()[1:])
            mover ^= move not in ("draw", "take")
        assert set(re.findall(r"\b[A2-9TJQK][cdhs]\b", table)) == seen


def test_only_the_bot_at_fault_sees_the_reason_and_it_stays_text(load, capsys):
    game = load(1)
    print_replay(game, game.seat_of("quitter"), None)
    assert "it resigned: ValueError: \\x1b[2J seed" in capsys.readouterr().out
    print_replay(game, game.seat_of("simple@1"), None)
    assert (out := capsys.readouterr().out).count("(resigned)") == 1 and "ValueError" not in out


def test_the_decision_that_was_forfeited_is_asked_with_the_same_seed(played):
    arena, games = played
    out = arena("replay", 2, *place_of_forfeit(games[1]), "--ask", "bots/quitter", code=1).stdout
    assert f"Fault:   quitter {games[1]['reason']}\n" in out and "| giving up" in out


def test_a_bot_answers_its_own_decision_as_it_did(played):
    moves = played[1][3]["hands"][1]["moves"]
    out = played[0]("replay", 4, "--hand", 2, "--move", len(moves), "--ask", "simple", code=0).stdout
    assert f"Answer:  {moves[-1]}  (from simple@1: legal, and what was played)" in out


def test_a_decision_can_be_put_to_a_bot_started_by_hand(played):
    arena, games = played
    with arena.start("replay", 1, *place_of_forfeit(games[0]), "--attach") as asking:
        try:
            invitation = "".join(asking.stderr.readline() for _ in range(3))
            env = dict(re.findall(r"(ARENA_\w+)=(\S+)", invitation))
            subprocess.run([sys.executable, ROOT / "sample_bots/simple/bot.py"], env=env, check=True, timeout=60)
            assert asking.wait(60) == 0 and "from the attached bot: legal" in asking.stdout.read()
        finally:
            asking.kill()


def test_a_place_that_is_no_decision_is_explained(load):
    game = load(3)
    forced = next(hand.number for hand in game.replay.hands if hand.moves[2].forced)
    last = len(game.replay.hands[0].moves)
    for hand, move, message in [
        (0, 1, "There is no hand 0"),
        (99, 1, f"has {len(game.replay.hands)} hands"),
        (1, 0, "There is no move 0"),
        (1, last + 1, f"from 1 to {last}"),
        (forced, 3, "forced draw"),
    ]:
        with pytest.raises(InputError, match=message):
            game.mover(hand, move)


def test_a_seat_must_be_one_of_the_two(load):
    assert [load(1).seat_of("simple"), load(2).seat_of("simple"), load(3).seat_of("1")] == [1, 0, 1]
    with pytest.raises(InputError, match="simple has both seats"):
        load(3).seat_of("simple")
    with pytest.raises(InputError, match="'random' did not play"):
        load(1).seat_of("random")
    with pytest.raises(InputError, match="There is no game 5"):
        load(5)


def test_an_unfinished_tournament_keeps_its_cards(played, arena):
    arena.home.mkdir()
    source, copy = sqlite3.connect(played[0].home / "arena.db"), sqlite3.connect(arena.home / "arena.db")
    source.backup(copy)
    copy.executescript("UPDATE tournaments SET finished_at = NULL")
    source.close()
    copy.close()
    with pytest.raises(InputError, match=r"is unfinished.*arena resume 2"):
        finding.load(Context(Home(arena.home)), 3)
