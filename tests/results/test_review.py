"""Review: what is marked, what it is called, what it may depend on, and what is kept."""

import json
import os
from dataclasses import asdict
from functools import cache as remembered
from random import Random

import pytest

from arena import engine
from arena.api import Arena as Library
from arena.errors import ArenaError, InputError
from arena.home import Home
from arena.results.replays.positions import every_turn
from arena.results.replays.steps import replay_game
from arena.results.review import cache
from arena.results.review.findings import Kind
from arena.results.review.habits import kind_of
from arena.results.review.judging import judge_move, judge_seat
from arena.results.review.reviews import HOUSE_FIGURES, review_game
from arena.results.thinkers import Thinkers
from arena.rules import PRESETS
from arena.rules.cards import mask_of, numbers_in
from arena.sdk import View
from arena.store.database import Store
from benchmarks import flawed_bots
from benchmarks.review import with_planted
from tests.harness import sdk_bot
from tests.results.recorded import recorded_game

RULES = PRESETS["first-to-knock"]  # One hand to a game keeps these quick.
TWO_MELDS_SHOWN = {
    "stock_count": 8,
    "pile": "Qc Jc 2c 3d",
    "history": "opponent take 4h, opponent discard Qc, opponent take 5h, opponent discard Jc, "
    "opponent take 6s, opponent discard 2c, opponent take 6c, opponent discard 3d",
}


@remembered
def game(number=0, **forfeit):
    return recorded_game(RULES, number, **forfeit)[1]


@pytest.mark.parametrize(
    ("cards", "position", "move", "kind"),
    [
        ("As 2s 3s Kc Kd Kh 7d 8d 9d Td Qs", {"stock_count": 2}, "discard Qs", Kind.KNOCKS_LATE),
        ("As 2s 3s Kc Kd Kh 7d 8d 9d 9c Qs", TWO_MELDS_SHOWN, "knock Qs", Kind.KNOCKS_INTO_UNDERCUTS),
        ("As 2s 3s Kc Kd Kh 7d 8d 9d Ac 9c", {"stock_count": 2}, "knock Ac", Kind.KNOCKS_WITH_WRONG_CARD),
        ("As 2s 3s Kc Kd Kh 7d 8d 4h 5c", {"pile": "Js"}, "take Js", Kind.TAKES_USELESS_UPCARDS),
        ("As 2s 3s Kc Kd Qh 7d 8d 4h 5c", {"pile": "Ks"}, "draw", Kind.LEAVES_USEFUL_UPCARDS),
        ("As 2s 3s Kc Kd Kh 7d 8c 4h 5c Js", {}, "discard Kc", Kind.BREAKS_MELDS),
        ("As 2s 3s 6c 6d 6h Ad 8c 4h 5d Ks", {}, "discard Ad", Kind.KEEPS_HIGH_CARDS),
        (
            "As 2s 3s 6c 6d 6s Ad 4c Th Qs Kd",
            {
                "pile": "2d 5d",
                "history": "opponent take 8h, opponent discard 2d, opponent take 9h, opponent discard 5d",
            },
            "discard Th",
            Kind.FEEDS_OPPONENT,
        ),
    ],
)
def test_a_mistake_is_named_as_a_player_would(cards, position, move, kind):
    view = View.from_text(cards, **position)
    ranked = engine.evaluate(view)
    (played,) = [found for found in ranked if repr(found.move) == move]
    assert played.loss > 0 and kind_of(view, played, ranked) is kind


def test_a_move_is_judged_the_same_whatever_the_hidden_cards_are():
    rng, marks = Random(1), []
    for number in range(2):
        for turn in every_turn(game(number).hands, RULES):
            hand = turn.hand.copy()
            taken = mask_of(card for action, card in zip(hand.actions, hand.cards_moved(), strict=True) if action == 2)
            hidden = [*numbers_in(hand.other & ~taken), *hand.stock]
            rng.shuffle(hidden)
            count = len(hand.stock)
            hand.stock, hand.other = bytearray(hidden[:count]), hand.other & taken | mask_of(hidden[count:])
            judged, again = judge_move(turn), judge_move(turn._replace(hand=hand))
            assert judged == again
            marks.append(judged[1])
    assert any(marks)


@pytest.mark.parametrize("forfeit", [{}, {"forfeit_after": 0}, {"forfeit_after": 7}])
def test_a_review_has_a_chance_for_each_step_of_the_replay_and_its_shares_add_up(tmp_path, forfeit):
    record = game(1, **forfeit)
    review, story = review_game(Home(tmp_path / "none"), record, RULES), replay_game(record, RULES)
    for viewer in (None, 0, 1):
        chances = review.chances_seen_by(viewer)
        assert [len(hand) for hand in chances] == [len(hand.moves) + 2 for hand in story.hands]
        assert chances[-1][-1] == (record.winner == (viewer or 0))
    assert sum(review.shares(record.winner)) == pytest.approx(0.5)
    assert not (tmp_path / "none").exists()


def test_a_game_is_judged_once_by_each_engine(tmp_path, monkeypatch):
    home, asked = Home(tmp_path), []
    Store(home, create=True).close()

    def counted(*arguments):
        asked.append(arguments)
        return judge_seat(*arguments)

    monkeypatch.setattr(cache, "judge_seat", counted)
    first = review_game(home, game(), RULES, [0])
    assert review_game(home, game(), RULES, [0]) == first and len(asked) == 1
    cache.about_seat(game(), RULES, 0).file(home).write_text('{"loss": ')
    assert review_game(home, game(), RULES, [0]) == first and len(asked) == 2
    monkeypatch.setattr(cache, "JUDGE", "another")
    assert cache.kept_review(home, game(), RULES, [0]) is None
    assert review_game(home, game(), RULES, [0]) == first and len(asked) == 3


@pytest.mark.slow  # On a busy machine.
def test_idle_thinkers_work_at_the_lowest_priority_and_their_loss_is_an_error():
    with Thinkers(1, idle=True) as thinkers:
        assert list(thinkers.map(os.nice, [(0,)])) == [19] != [os.nice(0)]
        with pytest.raises(ValueError, match="invalid literal"):
            list(thinkers.map(int, [("x",)]))
        with pytest.raises(ArenaError, match="was lost"):
            list(thinkers.map(os._exit, [(1,)]))


def test_the_house_bots_figures_are_this_engines():
    assert json.loads(HOUSE_FIGURES.read_text())["engine"] == engine.VERSION, "Run: python -m benchmarks.review house"


@pytest.mark.slow
@pytest.mark.parametrize("kind", flawed_bots.BLUNDERS)
def test_a_planted_blunder_is_the_top_habit(kind):
    review, marked, made = with_planted(kind, 8)
    assert review.habits[0].kind is kind and marked > made / 2


@pytest.mark.slow
def test_from_a_match_to_the_decisive_move(arena):
    breaks_melds = "if view.discards and view.seed % 8 == 0: return max(view.discards, key=lambda move: move.deadwood)"
    bot = arena.bot("clumsy", sdk_bot(breaks_melds))
    assert "arena match" in arena.refuses("review", bot)
    arena("match", bot, "simple", "--games", 6, "--seed", "review")
    found = arena.json("review", bot)
    assert found["games"] == 6 and found["habits"][0]["kind"] == "breaks_melds"
    assert found["interval_low"] < found["loss_per_game"] < found["interval_high"]
    losses = [mistake["loss"] for mistake in found["mistakes"]]
    assert losses == sorted(losses, reverse=True) and sum(losses) <= 6 * found["loss_per_game"]
    assert json.loads(json.dumps(asdict(Library(arena.home).review(bot)))) == found
    with pytest.raises(InputError, match="--games"):
        Library(arena.home).review(bot, games=0)

    screen, worst = arena("review", bot).stdout, found["mistakes"][0]
    assert len(screen.splitlines()) <= 30 and "Breaks melds" in screen
    command = next(line.split()[1:] for line in screen.splitlines() if "arena replay" in line)
    opened = arena(*command).stdout
    assert worst["played"] in opened
    assert f"Better: {worst['best']}" in opened
    mark = f"Move {worst['move']} lost {100 * worst['loss']:.1f} points"
    for seat in (0, 1):
        assert (mark in arena("replay", worst["game"], "--as", seat).stdout) == (seat == worst["seat"])
    assert arena.json("review", "--game", worst["game"], "--as", "clumsy")["mistakes"][0] == worst

    arena.bot("clumsy", sdk_bot())
    assert "has changed since" in arena("review", bot).stderr
