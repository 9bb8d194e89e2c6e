from dataclasses import replace

import pytest

from arena.errors import ArenaError
from arena.protocol import wire
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.table import Seat
from arena.results.replays.decision import StoredDecision
from arena.results.replays.steps import replay_game
from arena.rules import PRESETS
from arena.sdk import View
from tests.results.recorded import recorded_game

STANDARD = PRESETS["standard"]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_story_agrees_with_the_export_and_adds_up(preset):
    for number in range(2):
        _, record, _ = recorded_game(PRESETS[preset], number)
        story = replay_game(record, PRESETS[preset])
        for hand, exported in zip(story.hands, (hand.to_json() for hand in record.hands), strict=True):
            told = [f"{m.action} {m.card}" if m.action in ("discard", "knock") else m.action for m in hand.moves]
            assert told == exported["moves"]
            assert [move.number for move in hand.moves] == list(range(1, len(told) + 1))
            assert list(hand.showdown.points) == exported["points"]
            shown = [*hand.showdown.layoffs, *(card for held in hand.showdown.holdings for card in held.cards)]
            assert sorted(shown) == sorted(card for held in hand.moves[-1].after.holdings for card in held.cards)
        assert story.hands[-1].scores_after == record.scores
        for seat in (0, 1):
            assert story.scores[seat] + sum(bonus.points[seat] for bonus in story.bonuses) == record.totals[seat]


def test_each_position_is_the_one_that_the_bot_was_shown():
    _, record, asked = recorded_game(STANDARD, 0)
    story, known_cards = replay_game(record, STANDARD), 0
    for (hand, move), (seat, update) in asked.items():
        view = View(pb.PlayResponse.FromString(update).update.prompts[0], STANDARD)
        told = story.hands[hand - 1]
        position = told.position(move - 1)
        assert told.moves[move - 1].seat == seat
        assert tuple(sorted(position.holdings[seat].cards)) == view.hand
        assert (position.pile, position.stock_count) == (view.pile, view.stock_count)
        assert position.holdings[1 - seat].known == view.opponent_cards
        assert [m.card_seen_by(seat) for m in told.moves[: move - 1]] == [event.card for event in view.history]
        known_cards += len(view.opponent_cards)
    forced = {(hand.number, move.number) for hand in story.hands for move in hand.moves if move.forced}
    every = {(hand.number, move.number) for hand in story.hands for move in hand.moves}
    assert known_cards and forced and forced == every - asked.keys()
    for hand, move in forced:
        assert story.hands[hand - 1].position(move - 1) == story.hands[hand - 1].deal


def test_a_shutout_is_a_line_of_its_own():
    rules = replace(STANDARD, target=1)
    story = replay_game(recorded_game(rules, 0)[1], rules)
    winner = story.winner
    lines = [(bonus.name, bonus.points[winner]) for bonus in story.bonuses]
    assert lines == [("Shutout", story.scores[winner]), ("Line bonus", 25), ("Game bonus", 100)]


@pytest.mark.parametrize("loser", [0, 1])
def test_a_forfeit_has_its_place(loser):
    _, record, asked = recorded_game(STANDARD, 0, forfeit_after=70, loser=loser)
    story = replay_game(record, STANDARD)
    place, (mover, _) = list(asked.items())[-1]
    forfeit = story.forfeit
    assert (forfeit.hand, forfeit.move) == place
    assert (forfeit.seat, forfeit.on_turn, forfeit.reason) == (loser, mover == loser, "exited with status 3")
    assert story.hands[-1].showdown is None and not story.bonuses


def test_a_question_is_byte_for_byte_the_update_of_the_game():
    deals, record, asked = recorded_game(STANDARD, 1, forfeit_after=120)
    assert len(record.hands) > 1
    for (hand, move), (seat, update) in asked.items():
        sitter = Seat(0, [])
        table = StoredDecision(record, STANDARD, deals, hand, move, seat).table(sitter)
        assert wire.update(sitter.notices, [table.prompt(1)]) == update


def test_a_game_that_was_not_dealt_from_the_secret_is_not_asked():
    deals, record, _ = recorded_game(STANDARD, 1)
    with pytest.raises(ArenaError, match="does not follow from the tournament's secret"):
        StoredDecision(record, STANDARD, replace(deals, pair=2), 1, 1, 0).prompt()
