"""The figures of docs/authors/review.md, and those of the engine's luck: `python -m benchmarks.review [PART]...`

Games are played in this process, on seeded deals. The part `house` also rewrites the figures that `arena review` shows.
"""

import argparse
import json
from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import correlation, fmean, variance
from time import process_time

from arena import engine
from arena.env.opponents import house_bot
from arena.referee.dealing import Deals, new_secret
from arena.referee.records import GameRecord
from arena.referee.table import ScheduledGame
from arena.results.engine_luck import pair_luck
from arena.results.luck import luck_of, points_of
from arena.results.review.choosing import Played
from arena.results.review.findings import Kind, Review, points
from arena.results.review.judging import judge_seat
from arena.results.review.reviews import HOUSE_FIGURES, summed_up
from arena.rules import PRESETS
from arena.sdk import Bot
from arena.statistics.intervals import Sample
from arena.statistics.luck import REACH
from arena.statistics.sequential import Plan
from benchmarks import flawed_bots
from benchmarks.in_process import play_game, play_pairs
from benchmarks.studies import comparisons

RULES = PRESETS["standard"]
Pairs = Sequence[Sequence[GameRecord]]


def against_patient(bot: type[Bot], games: float, seed: str) -> Pairs:
    return play_pairs(bot, house_bot("patient"), max(1, round(games / 2)), seed)


def review_of(pairs: Pairs) -> Review:
    """Of the first bot."""
    games = [game for pair in pairs for game in pair]
    chosen = [Played(number, game, RULES, game.leg) for number, game in enumerate(games)]
    return summed_up("", chosen, [judge_seat(game.packed_hands, RULES, game.leg) for game in games])


def share_of(count: int, total: int) -> str:
    low, high = Sample(total, count, count * (total - count) / max(1, total) - 1).interval()
    return f"{count:,} of {total:,}, {count / max(1, total):.1%} ({low:.1%} to {high:.1%})"


def with_planted(kind: Kind, games: int) -> tuple[Review, int, int]:
    """The review of a bot with this blunder, how many of those were marked, and how many were made."""
    played, planted = [], set()
    for number in range(games):  # One game at a time, to know which game each blunder is in.
        made: list[tuple[int, int]] = []
        bots = [flawed_bots.with_blunder(kind, made), house_bot("patient")]
        deals = Deals(new_secret(f"planted {kind}"), "study", number // 2)
        played.append(play_game(bots[:: 1 - 2 * (number % 2)], RULES, ScheduledGame(0, number // 2, number % 2, deals)))
        planted |= {(number, *place) for place in made}
    review = review_of([played])
    marked = planted & {(mistake.game, mistake.hand, mistake.move) for mistake in review.mistakes}
    return review, len(marked), len(planted)


def planted(share: float) -> None:
    all_marked = all_made = 0
    for kind in flawed_bots.BLUNDERS:
        review, marked, made = with_planted(kind, round(20 * share))
        top = ", ".join(f"{habit.kind} {points(habit.loss_per_game)}" for habit in review.habits[:2])
        print(f"{kind}: marked {share_of(marked, made)}; top habits: {top}", flush=True)
        all_marked, all_made = all_marked + marked, all_made + made
    print(f"All planted blunders: marked {share_of(all_marked, all_made)}")


def house(share: float) -> None:
    figures, games = {}, 2 * round(20 * share)
    for name in ("simple", "patient", "expert", "master"):
        pairs, began = against_patient(house_bot(name), games, "house"), process_time()
        review = review_of(pairs)
        figures[name] = round(review.loss_per_game, 4)
        marked = share_of(len(review.mistakes), review.decisions)
        print(
            f"{name}: gives away {points(review.loss_per_game)} ({points(review.interval_low)} to"
            f" {points(review.interval_high)}) in {games} games; marked {marked};"
            f" {(process_time() - began) / games:.2f} s a game",
            flush=True,
        )
    kept = {"engine": engine.VERSION, "games": games, "loss_per_game": figures}
    HOUSE_FIGURES.write_text(json.dumps(kept, indent=2) + "\n")


def ranks(values: Sequence[float]) -> list[float]:
    """Ties share the mean of their places."""
    return [sum(other < value for other in values) + values.count(value) / 2 for value in values]


def rank_correlation(rows: Sequence[Sequence[float]], column: int) -> float:
    return correlation(ranks([row[0] for row in rows]), ranks([row[column] for row in rows]))


def measure_style(number: int, share: float) -> dict[str, float]:
    """Its true win rate against `patient`, from many games with their luck out, and figures from 20 other games."""
    bot = flawed_bots.styled(number)
    many = against_patient(bot, 300 * share, "truth")
    figures = {"true": fmean(points_of(pair) - luck_of(pair, RULES) for pair in many) / 2}
    for opponent in ("patient", "expert"):
        few = play_pairs(bot, house_bot(opponent), 10, f"reviewed {number}")
        figures[f"review's loss against {opponent}"] = -review_of(few).loss_per_game
        figures[f"the same games' results against {opponent}"] = fmean(map(points_of, few)) / 2
    print(f"  bot {number}:", *(f"{figure:.3f}" for figure in figures.values()), flush=True)
    return figures


def ranking(share: float) -> None:
    styles, rng = [measure_style(number, share) for number in range(20)], Random(1)
    rows = [list(figures.values()) for figures in styles]
    for column, name in list(enumerate(styles[0]))[1:]:
        again = sorted(rank_correlation(rng.choices(rows, k=len(rows)), column) for _ in range(1000))
        print(f"Rank correlation of {name}: {rank_correlation(rows, column):.2f} ({again[25]:.2f} to {again[974]:.2f})")


def saving(results: Sequence[tuple[float, float]]) -> float:
    return variance(edge for edge, _ in results) / variance(edge - luck for edge, luck in results)


def luck(share: float) -> None:
    luck_between("expert", "patient", round(150 * share))
    luck_between("master", "expert", round(80 * share))


def luck_between(first: str, second: str, count: int) -> None:
    began = process_time()
    pairs = play_pairs(house_bot(first), house_bot(second), count, "engine's luck")
    playing = (process_time() - began) / len(pairs) / 2
    won = fmean(map(points_of, pairs)) / 2
    print(f"{first} v {second}: won {won:.1%} of {len(pairs)} pairs, {playing:.3f} s a game")
    for name, luck_in in (
        ("features", lambda pair: luck_of(pair, RULES)),
        ("engine", lambda pair: pair_luck(pair[0].packed_hands, pair[1].packed_hands, RULES)),
    ):
        began = process_time()
        results = [(points_of(pair) / 2 - 0.5, luck_in(pair) / 2) for pair in pairs]
        report_luck(name, results, playing, (process_time() - began) / len(pairs) / 2)


def report_luck(name: str, results: list[tuple[float, float]], playing: float, cost: float) -> None:
    rng, lucks = Random(1), [luck for _, luck in results]
    again = sorted(saving(rng.choices(results, k=len(results))) for _ in range(200))
    mean = f"{100 * fmean(lucks):+.2f} ± {100 * sqrt(variance(lucks) / len(lucks)):.2f}"
    saved = f"{saving(results):.2f}x ({again[5]:.2f} to {again[194]:.2f})"
    print(f"  {name}: saves {saved}, mean luck {mean}, {cost:.4f} s a game")
    for edge in (0, 0.05):
        games = fmean(2 * test.count for test in comparisons(results, edge, Plan(luck_reach=REACH), 100))
        print(
            f"    at a true {0.5 + edge:.0%}: {games:,.0f} games to a verdict, {games * (playing + cost):.0f} s of CPU"
        )
    wide = Plan(margin=0.05, luck_reach=REACH)
    level, ahead = (list(comparisons(results, edge, wide, 1000)) for edge in (0, 0.05))
    false_alarms, misses = sum(t.verdict != "equal" for t in level), sum(t.verdict == "equal" for t in ahead)
    print(
        f"    margin 5: better or worse at 50%, {share_of(false_alarms, 1000)}; equal at 55%, {share_of(misses, 1000)}"
    )


PARTS = {part.__name__: part for part in (planted, house, ranking, luck)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Of {', '.join(PARTS)}. Default: all.")
    parser.add_argument("--share", type=float, default=1, help="Play this many times as many games.")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {', '.join(unknown)}")
    for name in arguments.parts or PARTS:
        PARTS[name](arguments.share)
