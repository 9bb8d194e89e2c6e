import pytest

from arena.home import Home
from arena.referee.records import Fault
from arena.results.bot_stats import style
from arena.results.luck import adjusted_samples
from arena.results.scoreboard import counted_together, scoreboard
from arena.runs.scheduling.pairings import head_to_head, round_robin
from arena.store import students, tournaments, versions
from arena.store.database import Store
from tests.results.contests import add, begin, bots, contest, dictated, played


@pytest.fixture
def store(tmp_path):
    with Store(Home(tmp_path), create=True) as store:
        yield store


def table(store, number=None):
    return scoreboard(store, counted_together(store, number))


def test_equal_bots_share_a_rank_and_a_clear_loser_has_its_own(store):
    contest(store, "abc", "WL WW LL " * 10, "WW " * 30, "WW " * 30)
    found = table(store)
    assert [(r.version.name, r.rank, r.best_rank, r.worst_rank, r.close_to_next) for r in found.rows] == [
        ("a", 1, 1, 2, True),
        ("b", 1, 1, 2, False),
        ("c", 3, 3, 3, False),
    ]
    assert [cell and cell.win_rate for cell in found.rows[1].against] == [0.5, None, 1]
    assert found.even and found.finished


def test_the_interval_is_over_pairs(store):
    contest(store, "ab", "WL " * 50)
    contest(store, "ab", "WW LL " * 25)
    split, swung = (table(store, number).rows[0].record for number in (1, 2))
    assert split.win_rate == swung.win_rate == 0.5
    assert split.interval[1] < 0.53 and swung.interval[1] > 0.63


def test_gauntlets_join_their_round_robin_whichever_id_is_asked_for(store):
    contest(store, "xy", "WW")
    main = contest(store, "ab", "WW WL")
    late = contest(store, "abc", "LL LL", "LL LW", gauntlet="c", extends=main.id)
    begin(store, [head_to_head(*bots(store, "a", "b"))], 1, kind="match")
    for number in (None, main.id, late.id):
        found = table(store, number)
        assert [(row.version.name, row.record.tally.wins) for row in found.rows] == [("c", 7), ("a", 3), ("b", 2)]
        assert found.even
    assert [row.version.name for row in table(store, 1).rows] == ["x", "y"]


def test_with_no_round_robin_the_newest_of_any_kind_is_shown_and_self_play_has_two_rows(store):
    assert counted_together(store) == []
    add(
        store,
        begin(store, [head_to_head(*bots(store, "a", "a"))], 2, kind="match", mirrored=False),
        dictated(0, "WW WL"),
    )
    assert [row.record.win_rate for row in table(store).rows] == [0.75, 0.25]


def test_an_unfinished_tournament_counts_half_played_pairs_and_lists_bots_yet_to_play(store):
    contest(store, "abc", "WW W- -L D-", "--", "--")
    found = table(store)
    assert [(row.version.name, row.record.win_rate) for row in found.rows] == [("a", 0.7), ("b", 0.3), ("c", None)]
    assert all((row.best_rank, row.worst_rank) == (1, 3) for row in found.rows)
    assert not found.finished and not found.even


def test_forfeits_withdrawals_and_winnings_are_shown(store):
    tournament = contest(store, "ab", "WL FF")
    tournaments.withdraw(store, tournament.id, bots(store, "a")[0].id, Fault("crash", "kept dying"))
    winner, loser = table(store).rows
    assert (loser.record.tally.forfeits, loser.record.tally.winnings, loser.withdrawn) == (2, -6, "kept dying")
    assert (winner.record.tally.forfeits, winner.record.tally.winnings, winner.withdrawn) == (0, 6, None)


@pytest.fixture
def match(store):
    tournament = begin(store, [head_to_head(*bots(store, "a", "b"))], 6, kind="match")
    records = played(store, tournament)[:-1]
    add(store, tournament, records)
    return records


def test_one_bots_good_luck_is_the_others_bad_luck(store, match):
    found = scoreboard(store, counted_together(store), lambda one: adjusted_samples(store, one, lambda: None))
    first, second = found.rows
    assert first.adjusted.games == 11 and first.adjusted.rate + second.adjusted.rate == pytest.approx(1)
    assert first.adjusted.rate != pytest.approx(first.record.win_rate)


def test_style_agrees_with_the_hands_themselves(store, match):
    found = style(store, bots(store, "b")[0])
    hands = [(hand, 1 - game.leg) for game in match for hand in game.hands]
    for play, flip in ((found.mine, 0), (found.theirs, 1)):
        won = [hand.outcome for hand, seat in hands if hand.points[seat ^ flip]]
        assert play.knock_rate == won.count("knock") / len(hands)
        assert play.undercut_rate == won.count("undercut") / len(hands)
        assert play.gin_rate == won.count("gin") / len(hands)
        assert play.points_per_hand == sum(hand.points[seat ^ flip] for hand, seat in hands) / len(hands)
    assert found.mine.undercut_rate > found.theirs.undercut_rate


def test_style_can_be_narrowed_to_rules_a_tournament_or_an_opponent(store):
    contest(store, "abc", "WW", "FL", "WW")
    second = contest(store, "ab", "WL WL", rules="eaai")
    a, b = bots(store, "a", "b")
    whole = style(store, a)
    assert [(bot.name, record.tally.games) for bot, record in whole.opponents] == [("c", 2), ("b", 6)]
    assert (whole.mine.faults["crash"], whole.theirs.faults["crash"], whole.mine.think_ms_per_move) == (1, 0, 3)
    narrowed = {"rule_set": second.rule_set}, {"within": [1]}, {"opponent": b.id}
    assert [style(store, a, **only).record.tally.wins for only in narrowed] == [2, 2, 4]


def orders(store):
    return {row.version.name: row.suspect_order for row in table(store).rows if row.suspect_order}


def test_a_bot_that_wins_its_later_legs_is_named_and_its_victim_is_not(store):
    """Leg 1 is the later one in the first half of the pairs, and leg 0 in the rest."""
    contest(store, "abc", "LW " * 10 + "WL " * 10, "WW LL " * 10, "WL LW " * 10)
    assert orders(store) == {"a": (20, 0)}
    contest(store, "ab", "WL " * 10 + "LL " + "LW " * 10)
    assert orders(store) == {"b": (20, 0)}


@pytest.mark.parametrize(
    ("results", "terms"),
    [
        ("LW " * 40, {}),
        ("FW " * 20 + "WF " * 20, {}),
        ("LW " * 20 + "-L " * 20, {}),
        ("LW " * 20 + "WL " * 20, {"mirrored": False}),
    ],
    ids=["a better seat", "forfeits in one half", "unfinished", "independent deals"],
)
def test_what_is_no_sign_of_cheating_gives_no_warning(store, results, terms):
    contest(store, "ab", results, **terms)
    assert not orders(store)


def test_deals_that_are_played_again_add_no_evidence_of_leg_order(store):
    for _ in range(4):
        contest(store, "ab", "LW " * 3 + "WL " * 3, seed="again")
    assert not any(row.suspect_order for row in scoreboard(store, tournaments.every(store)).rows)


def wins(board):
    return {row.version.label: (row.rank, row.record.tally.wins, row.record.tally.games) for row in board.rows}


def enter_late(store, main, late, opponents):
    """A gauntlet of one pair of games against each opponent, all of which the late bot wins."""
    meetings = round_robin([late, *opponents], late)
    run = begin(store, meetings, 1, kind="gauntlet", extends=main.id)
    results = ["WW" if first == late else "LL" for first, *_ in meetings]
    add(store, run, [game for at, text in enumerate(results) for game in dictated(at, text)])


def test_a_changed_entrys_pairings_replace_the_old_ones_once_it_has_met_everyone(store):
    main = contest(store, "abc", "LL", "LL", "WW")
    _, b, c = bots(store, "a", "b", "c")
    newer = versions.submit(store, "a", "aa")
    enter_late(store, main, newer, [b])
    assert wins(table(store))["a@1"] == (4, 0, 4)
    enter_late(store, main, newer, [c])
    assert wins(table(store)) == {"a@2": (1, 4, 4), "b@1": (2, 2, 4), "c@1": (3, 0, 4)}
    assert table(store).even


def test_of_two_teams_one_may_change_its_entry(store):
    main = contest(store, "ab", "LL")
    enter_late(store, main, versions.submit(store, "a", "aa"), bots(store, "b"))
    assert wins(table(store)) == {"a@2": (1, 2, 2), "b@1": (2, 0, 2)}


@pytest.mark.parametrize(("options", "expected"), [({}, (1, 2, 2)), ({"named": True}, (2, 2, 4))])
def test_in_a_course_a_house_bot_counts_only_if_it_was_named(store, options, expected):
    field = [*bots(store, "a", "b"), versions.submit(store, "simple", "55", house=True)]
    students.remember(store, students.KnownSender("a", "", field[0].team))
    run = begin(store, round_robin(field), 1, options=options)
    add(store, run, [game for at, text in enumerate(["WW", "LL", "LL"]) for game in dictated(at, text)])
    assert wins(table(store))["a@1"] == expected
