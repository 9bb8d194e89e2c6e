"""The main job, through the real command."""

import csv
import io
import os
import shutil
import sys
from collections import Counter

import pytest
import trueskill

from arena.referee.dealing import commitment
from arena.rules import PRESETS, replay_hand
from tests.harness import Arena, sdk_bot

BOTS = ("random", "simple", "patient")
QUICK = ("--rules", "first-to-knock", "--jobs", 1)
TERMS = ("--games", 4, "--rules", "matchplay", "--seed", "one")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("played"))
    arena.run = arena("tournament", *BOTS, *TERMS, "--jobs", 2)
    arena.exported, arena.ratings = arena.games(), arena.json("ratings")
    return arena


@pytest.fixture
def later(played, arena):
    shutil.copytree(played.home, arena.home)
    return arena


def test_results_go_to_stdout_and_progress_and_the_secret_to_stderr(played):
    table, progress = played.run.stdout, played.run.stderr
    assert all(word in table for word in ("simple@1", "Rating", "Lost", "Forfeits", "Net winnings"))
    secret = played.exported[0]["secret"]
    assert progress.index(commitment(bytes.fromhex(secret))) < progress.index("12/12 games") < progress.index(secret)


def test_the_export_is_in_schedule_order_and_replays(played):
    games = played.exported
    assert [game["id"] for game in games] == list(range(1, 13))
    order = [(pair, pairing, leg) for pair in (0, 1) for pairing in (0, 1, 2) for leg in (0, 1)]
    assert [(game["pair"], game["pairing"], game["leg"]) for game in games] == order
    for game in games:
        points = [hand.pop("points") for hand in map(dict, game["hands"])]
        assert [list(replay_hand(hand, PRESETS["matchplay"]).points) for hand in game["hands"]] == points
        assert game["scores"] == [sum(seat) for seat in zip(*points, strict=True)]
        assert (game["ending"], game["scores"][game["winner"]] >= 50) == ("played", True)


def test_legs_swap_seats_over_the_same_cards_and_each_seat_meets_the_same_draws(played):
    def draws(hand):
        stock, seat, drawn = iter(hand["deck"].split()[21:]), 0, ([], [])
        for move in hand["moves"]:
            if move == "draw":
                drawn[seat].append(next(stock))
            seat ^= move.startswith(("pass", "discard"))
        return drawn

    for first, second in zip(played.exported[::2], played.exported[1::2], strict=True):
        assert first["bots"] == second["bots"][::-1]
        one, other = first["hands"][0], second["hands"][0]
        assert one["deck"].split()[:21] == other["deck"].split()[:21]
        assert all(a[: len(b)] == b[: len(a)] for a, b in zip(draws(one), draws(other), strict=True))
    assert len({game["hands"][0]["deck"][:62] for game in played.exported}) == 6


def test_ratings_are_the_trueskill_packages_fold_of_the_export(played):
    env = trueskill.TrueSkill(tau=0, draw_probability=0.001)
    skill, wins = {f"{name}@1": env.create_rating() for name in BOTS}, Counter()
    for game in played.exported:
        winner, loser = game["bots"][game["winner"]], game["bots"][1 - game["winner"]]
        skill[winner], skill[loser] = trueskill.rate_1vs1(skill[winner], skill[loser], env=env)
        wins[winner] += 1
    assert [row["rank"] for row in played.ratings] == [1, 2, 3] and played.ratings[-1]["bot"] == "random"
    for row in played.ratings:
        label = f"{row['bot']}@{row['version']}"
        mu, sigma = skill[label]
        assert (row["mu"], row["sigma"], row["rating"]) == pytest.approx((mu, sigma, mu - 3 * sigma))
        assert (row["games"], row["wins"], row["losses"]) == (8, wins[label], 8 - wins[label])
        assert (row["winnings"], row["forfeits"], row["provisional"]) == (2 * wins[label] - 8, 0, True)


def test_one_seed_gives_the_same_games_whatever_the_jobs_tables_and_order(played, arena):
    rows = arena.json("tournament", *reversed(BOTS), *TERMS, "--jobs", 1, "--tables", 1, "--sandbox", "off")
    assert (rows, arena.games()) == (played.ratings, played.exported)


def test_repeated_deals_and_matches_are_stored_but_not_rated(played, later):
    later("match", "simple", "simple", "--games", 2, "--rules", "matchplay", "--jobs", 1)
    again = later("tournament", "simple", "patient", *TERMS[2:], "--games", 6, "--jobs", 1)
    assert "4 games repeated deals already rated" in again.stderr
    assert [(row["games"], row["rated"]) for row in later.json("tournaments")] == [(12, 12), (2, 0), (6, 2)]
    rows = later.json("ratings")
    assert {row["bot"]: row["games"] for row in rows} == {"simple": 10, "patient": 10, "random": 8}
    assert [row["change"] == 0 for row in rows] == [False, False, True]
    assert later.json("ratings", "--rebuild") == rows and later.json("ratings", "--rules", "eaai") == []


def test_a_gauntlet_plays_only_the_late_entry_on_the_same_terms(later):
    rows = later.json("tournament", "random", "simple", "--gauntlet", later.bot("=late", sdk_bot()), "--jobs", 1)
    assert {row["bot"]: row["games"] for row in rows} == {"=late": 8, "simple": 12, "random": 12, "patient": 8}
    assert all("=late@1" in game["bots"] for game in later.games("--tournament", 2))
    assert "'=late" in [row["bot"] for row in csv.DictReader(io.StringIO(later("ratings", "--format", "csv").stdout))]


def test_broken_bots_lose_for_their_reasons_and_the_tournament_finishes(arena):
    bots = arena.bot("raises", sdk_bot("raise KeyError('oops')")), arena.bot("dud", run="exit 4")
    done = arena("tournament", "simple", *bots, "--games", 4, *QUICK)
    endings = Counter((game["bots"][1 - game["winner"]], game["ending"]) for game in arena.games())
    assert endings == {("dud@1", "crash"): 8, ("raises@1", "resigned"): 4}
    assert "withdrawn" in next(line for line in done.stdout.splitlines() if "dud@1" in line)
    assert "could not start" in done.stderr
    assert "resigned: KeyError: 'oops'" in done.stderr and "arena logs raises@1" in done.stderr


def test_a_bot_that_never_starts_is_tried_in_one_unit_only(arena):
    duds = [arena.bot(f"dud{number}", run="echo tried; exit 1") for number in range(8)]
    rows = arena.json("tournament", *duds, "--games", 20, *QUICK)
    assert all(row["withdrawn"] and row["wins"] == row["forfeits"] == 70 for row in rows)
    assert [log.read_text().count("tried") for log in arena.home.glob("logs/1/*")] == [2] * 8


def test_an_attached_bot_gets_unmirrored_deals_and_no_clock(arena):
    bot = arena.bot("mine", sdk_bot("assert view.time_left == float('inf'); time.sleep(0.7 * (not view.history))"))
    options = "--attach", "mine", "--games", 2, "--move-time", 0.5, *QUICK
    with arena.start("match", "mine", "simple", *options) as process:
        lines = iter(process.stderr.readline, "")
        given = dict(next(line for line in lines if "export" in line).split()[1].split("=") for _ in range(2))
        assert given["ARENA_ADDRESS"].startswith("127.0.0.1:")
        Arena(bot, given, (arena.program[0], "bot.py"))()
        assert process.wait() == 0
    first, second = arena.games()
    assert (first["ending"], second["ending"]) == ("played", "played")
    assert first["hands"][0]["deck"][:30] != second["hands"][0]["deck"][:30]


@pytest.mark.skipif(sys.platform != "linux", reason="The batch policy is Linux's.")
def test_bots_run_under_the_batch_policy_on_every_core(arena):
    report = "print(os.sched_getscheduler(0), sorted(os.sched_getaffinity(0)))"
    arena("match", arena.bot("reporter", sdk_bot(prelude=report)), "simple", "--games", 2, *QUICK)
    assert f"{os.SCHED_BATCH} {sorted(os.sched_getaffinity(0))}\n" in arena("logs", "reporter").stdout


@pytest.mark.slow
def test_independent_deals_are_never_dealt_twice_and_a_gauntlet_keeps_to_them(arena):
    terms = ("--games", 4, "--rules", "first-to-knock", "--seed", "apart", "--jobs", 1)
    arena("tournament", "simple", "random", *terms)
    arena("tournament", "simple", "random", *terms, "--deals", "independent")
    arena("tournament", "--gauntlet", "patient", "simple", "--jobs", 1)
    games = arena.games()
    dealt = [game["hands"][0]["deck"][:62] for game in games]
    assert (len(set(dealt[:4])), len(set(dealt))) == (2, 10)
    assert [(game["mirrored"], game["rated"]) for game in games] == [(True, True)] * 4 + [(False, True)] * 8
    assert "not mirrored" in arena("standings").stdout
    arena("verify")
    assert "Did you mean 'independent'" in arena.refuses("match", "simple", "random", "--deals", "independant")
