"""After a decision, every table is what it would have been without those games."""

import io
import json
from dataclasses import replace

import pytest

from arena.api import Arena, InputError
from arena.context import Context
from arena.home import Home
from arena.results import standings
from arena.results.verify.audit import NotVerifiedError
from arena.results.verify.verification import verify_export, verify_stored
from arena.runs.scheduling.pairings import round_robin
from arena.store import teams, versions
from arena.store.database import Store
from tests.results.contests import add, begin, bots, contest, played


@pytest.fixture
def homes(tmp_path):
    with Store(Home(tmp_path / "a"), create=True) as first, Store(Home(tmp_path / "b"), create=True) as second:
        yield first, second


def arena_of(store):
    return Arena(store.home.root)


def tables(store):
    return arena_of(store).ratings(), [replace(row, tournaments=[]) for row in arena_of(store).standings()]


def test_a_disqualified_teams_games_count_for_nothing_until_that_is_undone(homes):
    with_cheat, without = homes
    contest(with_cheat, "abc", "WL WW", "LL LL", "LL LW")
    contest(without, "ab", "WL WW")
    before, home = tables(with_cheat), arena_of(with_cheat)
    assert before[1][0].bot == "c" and home.disqualify("c", reason="copied").changed
    assert tables(with_cheat) == tables(without)
    versions.submit(with_cheat, "new name", "other", team=teams.named(with_cheat, "c").id)
    assert {row.bot: row.status for row in home.bots()}["new name"] == "disqualified"
    with pytest.raises(InputError, match=r"team c is disqualified \(copied\)"):
        home.tournament(["a", "new name"])
    home.disqualify("new name", undo=True)
    assert [[(row.bot, row.rank, row.wins) for row in table] for table in tables(with_cheat)] == [
        [(row.bot, row.rank, row.wins) for row in table] for table in before
    ]
    assert [(row.action, row.team, row.reason) for row in home.audit()] == [
        ("disqualify", "c", "copied"),
        ("undo disqualify", "c", ""),
    ]


def test_a_void_tournament_is_not_the_default_and_gives_up_its_name(homes):
    with_mistake, without = homes
    for store in homes:
        contest(store, "ab", "WL WW", name="week 1")
    contest(with_mistake, "ab", "LL", name="Week 2", rules="eaai")
    before, home = tables(with_mistake), arena_of(with_mistake)
    with pytest.raises(InputError, match="already called"):
        home.tournament(name="week 2")
    with pytest.raises(InputError, match="--reason"):
        home.void("week 2")
    home.void("week  2", reason="wrong rules")
    assert tables(with_mistake) == tables(without)
    home.void(2, undo=True)
    assert tables(with_mistake) == before
    home.void(2, reason="wrong rules")
    contest(with_mistake, "ab", "WW", name="week 2")
    assert home.standings("week 2")[0].tournaments == [3]


def test_rounds_are_combined_by_team_and_say_how_they_differ(homes):
    store, _ = homes
    contest(store, "ab", "WW WL", name="one")
    versions.submit(store, "z", b"z".hex(), team=teams.named(store, "a").id)
    contest(store, "bz", "WL LL", name="two", rules="eaai")
    contest(store, "bz", "WW WW", name="three")
    arena_of(store).void("three", reason="a slip")
    table = standings.standings(Context(store.home), ["two", 1, "one", "three"])
    assert [(row.team, row.bot, row.wins, row.games) for row in table.rows] == [("a", "z", 6, 8), ("b", "b", 2, 8)]
    assert table.rows[0].interval_low < 0.75 < table.rows[0].interval_high
    assert "void (a slip)" in table.caveats[0] and "different rules" in table.caveats[1]


def test_an_export_carries_the_decisions_and_verifies(homes):
    store, _ = homes
    for name in ("one", "two"):
        begun = begin(store, round_robin(bots(store, "a", "b", "c")), 1, rules="first-to-knock", name=name)
        add(store, begun, played(store, begun))
    home, context = arena_of(store), Context(store.home)
    home.void("one", reason="a slip")
    home.disqualify("c", reason="copied")

    def verified(games, wanted=(), excerpt=False):
        lines = io.BytesIO("\n".join(map(json.dumps, games)).encode())
        return verify_export(context, lines, "export", wanted, (), excerpt)

    games = [vars(game) for game in home.games()]
    assert [game["rated"] for game in games] == [False] * 6 + [True] * 2 + [False] * 4
    assert [(one.void, one.disqualified) for one in verified(games)] == [
        ("a slip", {"c@1": "copied"}),
        (None, {"c@1": "copied"}),
    ]
    assert verified(games, ["Two"]) == verify_stored(context, "two", ())
    for edit in ({"rated": True}, {"disqualified": [None, None]}, {"void": "made up"}):
        with pytest.raises(NotVerifiedError, match="Game 12 is wrong"):
            verified([*games[:-1], games[-1] | edit])
    own = [vars(game) for game in home.games("two", bot="a")]
    assert own == games[6:10] and verified(own, excerpt=True)[0].games == 4
