"""The figures of docs/authors/engine.md, from games played in this process: `python -m benchmarks.engine [PART]...`"""

import argparse
import json
import re
import subprocess
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean
from time import process_time

from arena import engine
from arena.engine.judge import Judge
from arena.engine.options import EVIDENCE, PLAYER_INPUTS
from arena.env.opponents import house_bot
from arena.referee.dealing import Deals, new_secret
from arena.referee.records import GameRecord
from arena.referee.table import ScheduledGame
from arena.rules import PRESETS, Rules, deadwood
from arena.rules.cards import numbers_in
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import DRAWING
from arena.sdk import Bot, Move, Simulator, View
from arena.sdk.position import position_of, view_of
from arena.statistics.intervals import of_pairs
from benchmarks.in_process import play_game

ROOT = Path(__file__).resolve().parent.parent
EAAI = PRESETS["eaai"]
STAGES = {"early": range(25, 32), "midway": range(16, 25), "late": range(16)}  # By the cards in the stock.


class Unsearched(Bot):
    def decide(self, view: View) -> Move:
        return engine.best_move(view, 0)


class FirstMaster(Bot):
    """`master@1`'s weights, run by the engine's code. That is ten times as quick as its own, and rounds differently."""

    def decide(self, view: View) -> Move:
        options, (game, hand) = _first_judge().options, position_of(view)
        options.look(game, hand)
        if options.sensible > 1:
            options.believe()
        made = hand.moves
        options.moves.play(hand, options.best_rated())
        action, card = hand.actions[made], hand.cards_moved()[made]
        return next(move for move in view.legal if move.action == action and (move.card or 0) == card)


@cache
def _first_judge() -> Judge:
    first = json.loads(subprocess.check_output(["git", "show", "8c2eac0:sample_bots/master/weights.json"], cwd=ROOT))
    for name, inputs in (("reader", EVIDENCE), ("player", PLAYER_INPUTS)):  # It gives the newer inputs no weight.
        *rows, biases = first[name][0]
        first[name][0] = [*rows, *[[0] * len(biases)] * (inputs - len(rows)), biases]
    return Judge(json.loads(engine.WEIGHTS.read_bytes()) | first)


def searcher_of(page: str) -> type[Bot]:
    """The example in a page of the manual."""
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/authors" / page).read_text(), re.S)
    names: dict[str, type[Bot]] = {}
    exec(next(text for text in examples if "class Searcher" in text).replace("run(Searcher)", ""), names)
    return names["Searcher"]


def match(title: str, first: type[Bot], second: type[Bot], games: int, rules: Rules = EAAI) -> list[GameRecord]:
    """Prints how `first` does in mirrored pairs, on deals of this title's own."""
    thought = 0.0

    class Timed(first):
        def decide(self, view: View) -> Move:
            nonlocal thought
            began, move = process_time(), super().decide(view)
            thought += process_time() - began
            return move

    records, scores = [], []
    for pair in range(max(1, games // 2)):
        deals = Deals(new_secret(f"engine {engine.VERSION} {title}"), "study", pair)
        there = play_game([Timed, second], rules, ScheduledGame(0, pair, 0, deals))
        back = play_game([second, Timed], rules, ScheduledGame(0, pair, 1, deals))
        assert not there.reason and not back.reason, "a game was forfeited"
        records += there, back
        scores.append(_result(there, 0) + _result(back, 1))
        if len(records) % 1000 == 0 or len(records) >= games - 1:
            sample = of_pairs((score, 1) for score in scores)
            low, high = sample.interval()
            speed = f"thinking {1000 * thought / len(records):.1f} ms a game"
            print(f"{title}: {sample.rate:.1%} of {len(records):,} ({low:.1%} to {high:.1%}), {speed}", flush=True)
    return records


def _result(record: GameRecord, seat: int) -> float:
    return 0.5 if record.winner is None else float(record.winner == seat)


def positions(record: GameRecord) -> Iterator[tuple[Game, Hand]]:
    """Before each decision of a game under `eaai`. The objects are played on."""
    game = Game(EAAI)
    for played in record.hands:
        hand = game.deal(played.deck)
        for index, (action, card) in enumerate(played.moves):
            if index == hand.moves:
                yield game, hand
                hand.play(action, card)
        game.score(hand.result)


def calibration(records: list[GameRecord]) -> None:
    """At one decision in 40, the chance that `evaluate` gives the seat to move, against how the game ended."""
    rng, bins = Random(1), [[] for _ in range(10)]
    for record in records:
        for game, hand in positions(record):
            if rng.random() < 1 / 40:
                chance = engine.evaluate(view_of(game, hand, hand.turn, rng.getrandbits(32)))[0].chance
                bins[min(int(10 * chance), 9)].append((chance, _result(record, hand.turn)))
    for found in filter(None, bins):
        predicted, actual = (fmean(column) for column in zip(*found, strict=True))
        print(f"  predicted {predicted:.1%}, won {actual:.1%} of {len(found):,}: {100 * (actual - predicted):+.1f}")


def against_expert(share: float) -> None:
    calibration(match("master against expert", house_bot("master"), house_bot("expert"), round(3000 * share)))


def without_search(share: float) -> None:
    match("without search, against master@1", Unsearched, FirstMaster, round(4000 * share))


def with_search(share: float) -> None:
    match("master against itself without search", house_bot("master"), Unsearched, round(2000 * share))


def presets(share: float) -> None:
    for name, rules in PRESETS.items():
        games = round((2000 if rules.first_knock_wins else 500) * share)
        if rules != EAAI:
            match(f"master against master@1, {name}", house_bot("master"), FirstMaster, games, rules)


def examples(share: float) -> None:
    match("engine.md's searcher against patient", searcher_of("engine.md"), house_bot("patient"), round(100 * share))
    match("training.md's searcher against simple", searcher_of("training.md"), house_bot("simple"), round(100 * share))


def hidden_hands(share: float) -> None:
    """The mean deadwood of the opponent's hand, before each draw of the engine's."""
    for name in ("simple", "patient", "expert"):
        records = match(f"hidden hands of {name}", Unsearched, house_bot(name), round(100 * share))
        found: dict[str, list[tuple[int, int, int]]] = {stage: [] for stage in STAGES}
        for record in records:
            for game, hand in positions(record):
                if hand.turn == record.leg and hand.phase == DRAWING:
                    view = view_of(game, hand, hand.turn, hand.held % 2**32)
                    hands = numbers_in(hand.other), engine.sample(view).hands[1], Simulator(view).hands[1]
                    stage = next(stage for stage, stocks in STAGES.items() if view.stock_count in stocks)
                    found[stage].append(tuple(map(deadwood, hands)))
        for stage, rows in found.items():
            true, sampled, even = (fmean(column) for column in zip(*rows, strict=True))
            print(f"  {stage}: true {true:.1f}, sampled {sampled:.1f}, dealt evenly {even:.1f}, in {len(rows):,}")


def speed(share: float) -> None:
    """CPU time for each call, over every decision of a few games."""
    records = match("games to time", Unsearched, Unsearched, round(6 * share))
    calls: dict[str, Callable[[View, Game, Hand], object]] = {
        "evaluate": lambda view, game, hand: engine.evaluate(view),
        "evaluate, 8 samples": lambda view, game, hand: engine.evaluate(view, 8),
        "evaluate, no samples": lambda view, game, hand: engine.evaluate(view, 0),
        "best_move": lambda view, game, hand: engine.best_move(view),
        "beliefs": lambda view, game, hand: engine.beliefs(view),
        "sample": lambda view, game, hand: engine.sample(view),
        "value_of_hand": lambda view, game, hand: engine.value_of_hand(game, hand, 0),
        "values_of_draws, the whole stock": lambda view, game, hand: engine.values_of_draws(game, hand, hand.stock),
    }
    for name, call in calls.items():
        spent = []
        for game, hand in (position for record in records for position in positions(record)):
            if hand.phase == DRAWING or "draws" not in name:
                view, began = view_of(game, hand, hand.turn, 1), process_time()
                call(view, game, hand)
                spent.append(process_time() - began)
        print(f"  {name}: {1000 * fmean(spent):.2f} ms, {sum(spent) / len(records):.3f} s for both seats of a game")


_PARTS = against_expert, without_search, with_search, presets, examples, hidden_hands, speed
PARTS = {part.__name__: part for part in _PARTS}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(PARTS)}. Default: all.")
    parser.add_argument("--share", type=float, default=1, help="Play this many times as many games.")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}")
    for name in arguments.parts or PARTS:
        PARTS[name](arguments.share)
