"""A ladder whose store, planning and table are real, and whose games are drawn from each version's true strength."""

import hashlib
from itertools import count
from random import Random
from statistics import NormalDist

from arena.context import Context
from arena.home import Home
from arena.ladder import members, playing, table
from arena.ladder.hosting import Ladder
from arena.ladder.planning import next_round
from arena.ladder.terms import LadderTerms, Quotas, keep_terms
from arena.referee.records import GameRecord
from arena.results.ratings import fold
from arena.runs.scheduling.pairings import round_robin
from arena.store import games, season, teams, tournaments, versions

BARE = GameRecord(0, 0, 0, 0, "played", "", (0, 0), (0, 0), 0, (0, 0), (0, 0), b"")


class Simulation:
    def __init__(self, folder, seed=1, **quotas):
        self.context = Context(Home(folder))
        self.rng = Random(seed)
        self.strength, self.think = {}, {}
        self.terms = LadderTerms(quotas=Quotas(**quotas))
        self._contents = count()
        with Context(self.context.home, may_be_new=True).store(create=True) as store:
            keep_terms(store, self.terms)
            self.ladder = Ladder(self.context, self.terms, season.form_key(store), set())

    def join(self, team, name="ann"):
        """A token of the team's."""
        (invitation,) = members.invite(self.context, [team])
        return members.join(self.context, invitation.code, name).token

    def member(self, team):
        return members.member_with(self.context, self.join(team))

    def enter(self, team, strength=0.0, think=0.001):
        """A new version. One that is stronger by 1 wins 84% of its games."""
        digest = hashlib.sha256(b"%d" % next(self._contents)).hexdigest()
        with self.context.store() as store:
            version = versions.submit(store, team, digest, team=teams.ensure(store, team).id)
        self.strength[version.id], self.think[version.id] = strength, think
        return version

    def record(self, seats, leg):
        """A game between the versions in these seats."""
        chance = NormalDist().cdf(self.strength[seats[0].id] - self.strength[seats[1].id])
        think = tuple(round(1000 * self.think[bot.id]) for bot in seats)
        return BARE._replace(winner=int(self.rng.random() > chance), think_ms=think)

    def play(self, context, number, machines=None, finish=True):
        """Stands in for the coordinator and its bots."""
        with context.store() as store, store.writing():
            tournament, pairings = tournaments.get(store, number), tournaments.pairings(store, number)
            records = [
                self.record(one.bots[:: 1 - 2 * leg], leg)._replace(pairing=one.number, pair=pair, leg=leg)
                for pair in range(tournament.pairs)
                for one in pairings
                for leg in (0, 1)
            ]
            games.add(store, tournament, pairings, records)
            fold.refresh(store, tournament.rule_set)
            if finish:
                tournaments.finish(store, number)

    def rounds(self, most=None):
        """Play rounds one at a time until none is left, or `most` of them. Returns their plans."""
        plans = []
        with self.context.store() as store:
            while True:
                table.keep_listed(store, field := table.read_field(store))
                free = {one.version for one in field.contenders}
                plan = next_round(field.contenders, field.played, self.terms.quotas.ladder_games, free, {})
                if plan is None or len(plans) == most:
                    table.keep_table(store, field)
                    return plans
                plans.append(plan)
                bots = [field.lineup.versions[one.version] for one in (plan.bot, *plan.opponents)]
                made = playing.create(
                    store, "round", plan.bot.team, round_robin(bots, bots[0]), plan.games, mirrored=False
                )
                self.play(self.context, made.id)

    def table(self):
        return {row.bot: row for row in table.leaderboard(self.context)}
