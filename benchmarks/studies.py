"""The seeded studies behind docs/reference/statistics.md: `python -m benchmarks.studies [FOLDER]`.

The house bots play in this process, on deals that the luck weights were not fitted to. FOLDER keeps those games, so
that a second run need not play them. The tests run the same studies at a small size.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import ceil, sqrt
from pathlib import Path
from random import Random
from statistics import fmean, median, variance

from arena.results.luck import luck_of, points_of, without_luck
from arena.rules import PRESETS
from arena.statistics import intervals, leg_order
from arena.statistics.leg_order import LegOrder
from arena.statistics.luck import REACH
from arena.statistics.ranks import places
from arena.statistics.sequential import Plan, SequentialTest
from benchmarks.in_process import play_pairs

Match = tuple[str, str, int, str]
Results = list[tuple[float, float]]
Played, Legs = dict[Match, Results], dict[Match, list[list[float]]]

MATCHES = (
    ("simple", "patient", 600, "standard"),
    ("tweaked", "simple", 1000, "standard"),
    ("random", "simple", 800, "standard"),
    ("expert", "simple", 12, "standard"),
    ("simple", "patient", 150, "matchplay"),
    ("simple", "patient", 200, "first-to-knock"),
)


def chances(rate: float, unsplit: float) -> tuple[float, float, float]:
    """Of a pair being lost twice, split and won twice, when mirroring leaves this share of the unsplit pairs."""
    split = 1 - unsplit * (1 - 2 * rate * (1 - rate))
    split = min(split, 2 * rate, 2 - 2 * rate)
    return 1 - rate - split / 2, split, rate - split / 2


def draw_sample(random: Random, odds: Sequence[float], pairs: int) -> intervals.Sample:
    return intervals.of_pairs(Counter(random.choices((0, 1, 2), odds, k=pairs)).items())


def covers(interval: tuple[float, float], truth: float) -> bool:
    return interval[0] <= truth <= interval[1]


def coverage(rate: float, unsplit: float, pairs: int, runs: int) -> float:
    random, odds = Random(f"coverage {rate} {unsplit} {pairs}"), chances(rate, unsplit)
    return fmean(covers(draw_sample(random, odds, pairs).interval(), rate) for _ in range(runs))


def resampled_coverage(results: Results, pairs: int, runs: int) -> tuple[float, float]:
    """Of the raw and the luck-adjusted interval, on real pairs whose luck is centred to make its true mean zero."""
    random, truth = Random(f"resampled {pairs}"), fmean(points for points, _ in results) / 2
    drift = fmean(luck for _, luck in results)
    results = [(points, luck - drift) for points, luck in results]
    raw = adjusted = 0
    for _ in range(runs):
        drawn = random.choices(results, k=pairs)
        raw += covers(intervals.of_pairs(Counter(points for points, _ in drawn).items()).interval(), truth)
        adjusted += covers(without_luck(drawn).interval(), truth)
    return raw / runs, adjusted / runs


def round_robins(bots: int, spread: float, pairs: int, runs: int) -> tuple[float, float]:
    """How often a bot's interval holds its true win rate, and its range its true rank."""
    random, everyone = Random(f"round robin {bots} {spread} {pairs}"), range(bots)
    rate = {(a, b): 1 / (1 + 3 ** (spread * (a - b) / bots)) for a in everyone for b in everyone if a != b}
    truth = [fmean(rate[a, b] for b in everyone if b != a) for a in everyone]
    rates = ranks = 0
    for _ in range(runs):
        met = {pair: draw_sample(random, chances(rate[pair], 0.7), pairs) for pair in combinations(everyone, 2)}
        met |= {(b, a): sample.reversed() for (a, b), sample in met.items()}
        totals = [intervals.combined([met[a, b] for b in everyone if b != a]) for a in everyone]
        order = sorted(everyone, key=lambda bot, totals=totals: -totals[bot].rate)
        shared = {(a, b): met[order[a], order[b]] for a, b in combinations(everyone, 2)}
        for bot, place in zip(order, places([totals[bot] for bot in order], shared), strict=True):
            rates += covers(totals[bot].interval(), truth[bot])
            ranks += place.best <= bot + 1 <= place.worst
    return rates / runs / bots, ranks / runs / bots


def comparisons(noise: Results, edge: float, plan: Plan, runs: int) -> Iterator[SequentialTest]:
    """Yields finished tests. Pairs are drawn from `noise` and its mirror image, with won pairs added to give `edge`."""
    random = Random(f"compare {edge} {plan}")
    rounds = [[(sign * result, sign * luck)] for result, luck in noise for sign in (1, -1)]
    won, win_chance = [(0.5 if edge > 0 else -0.5, 0.0)], abs(2 * edge)
    for _ in range(runs):
        test = SequentialTest(plan)
        while not test.verdict and test.count < plan.most_pairs:
            test.add(won if random.random() < win_chance else rounds[int(random.random() * len(rounds))])
        yield test


def leg_order_warnings(
    bots: int, pairs: int, runs: int, *, gain: float = 0.0, seat: float = 0.0, spread: float = 0.0, unsplit: float = 0.7
) -> tuple[float, float]:
    """The share of round robins in which bot 0 is named, and in which any other is.

    Bot 0 wins `gain` more of its later legs. The bot in seat 0 turns `seat` more than half of the split pairs its way.
    """
    random, named, wronged = Random(f"leg order {bots} {pairs} {gain} {seat} {spread}"), 0, 0
    for _ in range(runs):
        orders = [[] for _ in range(bots)]
        for a, b in combinations(range(bots), 2):
            rate = 1 / (1 + 3 ** (spread * (a - b) / bots))
            lost, split, _ = chances(rate, unsplit)
            turned = gain / (1 - rate) if a == 0 else 0  # Of the later legs that it would have lost.
            for lean in (seat, -seat):  # The later leg is in each seat for half of the pairs.
                later, earlier = split * (0.5 + lean) + lost * turned, split * (0.5 - lean) * (1 - turned)
                drawn = random.choices("le=", (later, earlier, 1 - later - earlier), k=pairs // 2)
                orders[a].append(order := LegOrder(drawn.count("l"), drawn.count("e")))
                orders[b].append(order.reversed())
        first, *others = (leg_order.total(some).suspect(bots) for some in orders)
        named, wronged = named + first, wronged + any(others)
    return named / runs, wronged / runs


def report_leg_order() -> None:
    print("The leg-order warning: false alarms in a table, level and with uneven bots and seats; then its power")
    for bots, pairs, runs in ((2, 50, 20_000), (2, 500, 10_000), (10, 50, 4000), (30, 50, 2000)):
        false = [sum(leg_order_warnings(bots, pairs, runs, **field)) for field in ({}, {"seat": 0.1, "spread": 2})]
        power = [leg_order_warnings(bots, pairs, runs // 10, gain=gain)[0] for gain in (0.05, 0.1, 0.2, 0.4)]
        print(
            f"  {bots} bots, {pairs} pairs, {runs} runs: false alarms {false[0]:.2%}, {false[1]:.2%};"
            f" caught at 5, 10, 20 and 40 points, {runs // 10} runs: {', '.join(f'{share:.1%}' for share in power)}"
        )


def report_coverage(played: Played) -> None:
    print("Coverage of 95% intervals, 2,000 runs each, at 10, 25, 50 and 200 pairs")
    for rate, unsplit in ((0.5, 1), (0.5, 0.7), (0.6, 0.7), (0.8, 1), (0.52, 0.35), (0.97, 1)):
        found = "  ".join(f"{coverage(rate, unsplit, pairs, 2000):.1%}" for pairs in (10, 25, 50, 200))
        print(f"  win rate {rate:.0%}, {chances(rate, unsplit)[1]:.0%} of pairs split: {found}")
    for match in MATCHES[:2]:
        for pairs in (50, 200):
            raw, adjusted = resampled_coverage(played[match], pairs, 2000)
            print(f"  {match[0]} v {match[1]}, {pairs} real pairs, 2,000 runs: raw {raw:.1%}, luck out {adjusted:.1%}")
    for bots, spread, pairs, runs in ((3, 0.01, 50, 1000), (10, 2, 50, 200), (30, 0.01, 10, 50), (30, 2, 10, 50)):
        rates, ranks = round_robins(bots, spread, pairs, runs)
        print(f"  {bots} bots, spread {spread}, {pairs} pairs, {runs} runs: rates {rates:.1%}, ranks {ranks:.1%}")


def report_luck(played: Played, legs: Legs) -> None:
    print("Luck, and games needed for a 95% interval of 2 points either way: independent, mirrored, both")
    for match, results in played.items():
        lucks, wins = [luck / 2 for _, luck in results], legs[match]
        independent = sum(variance(leg) for leg in wins)
        mirrored, both = variance(points for points, _ in results), without_luck(results).variance / len(results)
        needed = [ceil(intervals.Z_95**2 * spread / 2 / 0.02**2) for spread in (independent, mirrored, both)]
        gains = f"mirroring {independent / mirrored:.2f}, luck {mirrored / both:.2f}" if mirrored else "no variance"
        print(
            f"  {match}: won {fmean(map(fmean, wins)):.1%}, luck {100 * fmean(lucks):+.2f}"
            f" +- {100 * sqrt(variance(lucks) / len(lucks)):.2f} points; games {needed}; {gains}"
        )


def report_comparisons(played: Played, legs: Legs) -> None:
    print("Comparisons with the defaults: verdicts, and mean (median) games")
    for match in MATCHES[:2]:
        noise = [(points / 2 - 0.5, luck / 2) for points, luck in played[match]]
        first, second = legs[match]
        apart = [((a + b) / 2 - 0.5, 0.0) for a, b in zip(first, second[1:] + second[:1], strict=True)]
        for method, pairs, reach in (("independent", apart, 0), ("mirrored", noise, 0), ("both", noise, REACH)):
            for edge in (0, 0.02, 0.05):
                runs, verdicts, games = 500 if reach and edge < 0.05 else 100, Counter(), []
                for test in comparisons(pairs, edge, Plan(luck_reach=reach, most_pairs=20_000), runs):
                    verdicts[test.verdict or "undecided"] += 1
                    games.append(2 * test.count)
                shares = ", ".join(f"{verdict} {count / runs:.1%}" for verdict, count in sorted(verdicts.items()))
                print(
                    f"  like {match[0]} v {match[1]}, {method}, true {0.5 + edge:.0%}, {runs} runs: {shares};"
                    f" {fmean(games):.0f} ({median(games):.0f})"
                )


def report_errors(played: Played) -> None:
    print("Errors with a margin of 5 points, 3,000 runs each: better or worse at a true 50%, and equal at 55%")
    for match in MATCHES[:2]:
        noise = [(points / 2 - 0.5, luck / 2) for points, luck in played[match]]
        for reach in (0, REACH):
            plan = Plan(margin=0.05, luck_reach=reach)
            level, ahead = (fmean(t.verdict == "equal" for t in comparisons(noise, e, plan, 3000)) for e in (0, 0.05))
            print(f"  like {match[0]} v {match[1]}, {'luck out' if reach else 'raw'}: {1 - level:.1%}, {ahead:.1%}")


def play_matches(cache: Path | None) -> tuple[Played, Legs]:
    """For each match, its pairs' points and luck, and each leg's points."""
    played, legs = {}, {}
    for match in MATCHES:
        first, second, count, rules = match
        pairs = play_pairs(first, second, count, "test", rules, cache)
        played[match] = [(points_of(pair), luck_of(pair, PRESETS[rules])) for pair in pairs]
        legs[match] = [[points_of([pair[leg]]) for pair in pairs] for leg in (0, 1)]
    return played, legs


def main(cache: Path | None = None) -> None:
    played, legs = play_matches(cache)
    report_luck(played, legs)
    report_coverage(played)
    report_leg_order()
    report_errors(played)
    report_comparisons(played, legs)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
