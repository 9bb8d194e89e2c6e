"""A term's store: long names, stakes, teams, a late entry, a seed used twice, a void and a disqualification."""

from dataclasses import replace

from arena.context import Context
from arena.home import Home
from arena.referee.dealing import new_secret
from arena.results import corrections
from arena.rules.presets import PRESETS
from arena.runs.scheduling.pairings import head_to_head, round_robin
from arena.store import teams, versions
from arena.store.database import Store
from tests.synthetic import forfeited
from tests.web.contest import hold

STAKES = replace(PRESETS["moneyplay"], target=30)
PREFIX = "Wolfeschlegelsteinhausenbergerdorff_assignment3_final_"
TEAM = "The <b>Undercutters</b> of Lecture Hall 7"
VOID_REASON, OUT_REASON = "Ann's <i>laptop</i> slept", "copied from <u>Bo</u>"
WEEK_1, REPLACEMENT, RETRY, FRIENDLY, SELF_PLAY, VOID, SEEDED, RESEEDED, PLAIN = range(1, 10)
OLD, RIVAL, RETIRED, CHEAT, NEW, EXPERT, SNAPSHOT, OTHER_SNAPSHOT = range(1, 9)


def build(home: Home):
    with Store(home, create=True) as store, store.writing():
        team = teams.ensure(store, TEAM).id
        old = versions.submit(store, f"{PREFIX}alpha", "a1" * 32, team=team)
        rival, retired, cheat = (
            versions.submit(store, name, name * 9) for name in (f"{PREFIX}omega", "zoë", "copycat")
        )
        new = versions.submit(store, old.name, "a2" * 32)
        expert = versions.submit(store, "expert", "e0" * 32, house=True)
        snapshots = [versions.snapshot(store, old.name, digest * 32) for digest in ("b1", "b2")]

        def mishap(game, pairing):
            if rival in pairing.bots and (game.pair, game.leg) == (1, 0):
                return forfeited(game, pairing.bots.index(rival), "timeout", "spent its 30 s clock")
            return game

        staked = {"rules": STAKES, "pairs": 2, "change": mishap}
        hold(store, round_robin([old, rival, retired, cheat]), name="week 1 <i>", **staked)
        for field in ([rival, retired, expert], [rival]):
            hold(store, round_robin([new, *field], new), kind="gauntlet", extends=WEEK_1, **staked)
        hold(store, [head_to_head(*snapshots), head_to_head(old, new)], kind="match", **staked)
        hold(store, [head_to_head(new, new)], kind="match", **staked)
        hold(store, round_robin([new, rival, retired]), name="week 2", **staked)
        for pairs in (1, 3):
            hold(store, round_robin([new, rival]), secret=new_secret("again"), seeded=True, **staked | {"pairs": pairs})
        hold(store, round_robin([new, rival]))
        versions.set_retired(store, retired.name, True)
    corrections.void(Context(home), VOID, VOID_REASON)
    corrections.disqualify(Context(home), cheat.name, OUT_REASON)
