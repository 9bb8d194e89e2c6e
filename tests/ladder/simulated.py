"""A ladder whose store, planning and table are real, and whose games are drawn from each version's true strength."""

from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from math import exp
from random import Random
from statistics import NormalDist
from threading import Event, Thread

from numpy.random import default_rng

from arena.bots.intake import content_hash
from arena.context import Context
from arena.home import Home
from arena.ladder import members, playing, table
from arena.ladder.field import Field
from arena.ladder.hosting import Ladder
from arena.ladder.scheduler import Scheduler
from arena.ladder.terms import LadderTerms, Quotas, keep_terms
from arena.referee.records import GameRecord
from arena.results.ratings import fold
from arena.runs.scheduling.pairings import round_robin
from arena.store import games, season, teams, tournaments, versions
from arena.store.database import now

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

    def new_content(self):
        """The hash of some frozen files, which are never run."""
        (folder := self.context.home.root / "bots" / "new").mkdir(parents=True)
        (folder / "bot.toml").write_text(f'run = "true"  # {next(self._contents)}\n')
        return folder.rename(folder.with_name(content_hash(folder))).name

    def enter(self, team, strength=0.0, think=0.001):
        """A new version. One that is stronger by 1 wins 84% of its games."""
        digest = self.new_content()
        with self.context.store() as store:
            version = versions.submit(store, team, digest, team=teams.ensure(store, team).id)
        self.strength[version.id], self.think[version.id] = strength, think
        return version

    def chance(self, first, second):
        return NormalDist().cdf(self.strength[first] - self.strength[second])

    def record(self, seats, leg):
        """A game between the versions in these seats."""
        chance = self.chance(seats[0].id, seats[1].id)
        think = tuple(round(1000 * self.think[bot.id]) for bot in seats)
        return BARE._replace(winner=int(self.rng.random() > chance), think_ms=think)

    def play(self, context, number, machines=None, without=(), finish=True):
        """Stands in for the coordinator and its bots."""
        with context.store() as store, store.writing():
            tournament, pairings = tournaments.get(store, number), tournaments.pairings(store, number)
            self.store_games(
                store,
                tournament,
                pairings,
                [one for one in pairings if not {bot.id for bot in one.bots} & set(without)],
            )
            fold.refresh(store, tournament.rule_set)
            if finish and not without:
                tournaments.finish(store, number)

    def store_games(self, store, tournament, pairings, chosen):
        records = [
            self.record(one.bots[:: 1 - 2 * leg], leg)._replace(pairing=one.number, pair=pair, leg=leg)
            for pair in range(tournament.pairs)
            for one in chosen
            for leg in (0, 1)
        ]
        games.add(store, tournament, pairings, records)

    def rounds(self, most=None):
        """Play rounds one at a time until none is left, or `most` of them. Returns their plans."""
        plans = []
        with self.context.store() as store:
            field = Field(store)
            while True:
                field.refresh()
                plan = field.planner.next_round(lambda bot: True, {})
                if plan is None or len(plans) == most:
                    table.refit(store)
                    return plans
                plans.append(plan)
                bots = [versions.get(store, one.version) for one in (plan.bot, *plan.opponents)]
                made = playing.create(
                    store, "round", plan.bot.team, round_robin(bots, bots[0]), plan.games, mirrored=False
                )
                self.play(self.context, made.id)
                field.read_round(made.id)

    @contextmanager
    def scheduled(self, lanes, scheduler=Scheduler):
        """The real scheduler, and the table's keeper."""
        context = replace(self.context, stop=Event())
        made = scheduler(context, lanes, lambda context, number, without: self.play(context, number, without=without))
        threads = [Thread(target=made.run), Thread(target=table.keep, args=(context,))]
        for thread in threads:
            thread.start()
        try:
            yield made
        finally:
            context.stop.set()
            for thread in threads:
                thread.join()

    def table(self):
        return {row.bot: row for row in table.leaderboard(self.context)}


class InBulk(Simulation):
    """For large fields: a pairing's result is drawn at once, and only its totals stored. Strengths are log-odds."""

    def __init__(self, folder, seed=1, **quotas):
        super().__init__(folder, seed, **quotas)
        self.draws = default_rng(seed)
        self.bullies = set()
        """Versions that beat those within 0.1 of their own strength far more often than they should."""

    def enter_all(self, strengths):
        """By team's name. Returns each one's new version id."""
        entered, digest = {}, self.new_content()
        with self.context.store() as store, store.writing():
            known = {team.name: team.id for team in teams.every(store)}
            for name, strength in strengths.items():
                team = known.get(name) or store.execute("INSERT INTO teams (name) VALUES (?)", (name,))
                (number,) = store.row("SELECT count(*) + 1 FROM versions WHERE team = ?", (team,))
                sql = "INSERT INTO versions (name, number, digest, house, created_at, team) VALUES (?, ?, ?, 0, ?, ?)"
                entered[name] = store.execute(sql, (name, number, digest, now(), team))
                teams.set_entry(store, team, entered[name])
                self.strength[entered[name]] = strength
        return entered

    def chance(self, first, second):
        lead = self.strength[first] - self.strength[second]
        if abs(lead) < 0.1:
            lead += 0.5 * ((first in self.bullies) - (second in self.bullies))
        return 1 / (1 + exp(-lead))

    def store_games(self, store, tournament, pairings, chosen):
        columns = [name for _, name, *_ in store.rows("PRAGMA table_info(tallies)")]
        for pairing in chosen:
            chance, played = self.chance(*(bot.id for bot in pairing.bots)), 2 * tournament.pairs
            odds = [(1 - chance) ** 2, 2 * chance * (1 - chance), chance**2]
            lost, split, won = map(int, self.draws.multinomial(tournament.pairs, odds))
            sql = "UPDATE pairings SET pairs_0 = ?, pairs_2 = ?, pairs_4 = ? WHERE id = ?"
            store.execute(sql, (lost, split, won, pairing.id))
            for side, wins in enumerate((2 * won + split, 2 * lost + split)):
                row = {"pairing": pairing.id, "side": side, "games": played, "wins": wins, "losses": played - wins}
                sql = f"REPLACE INTO tallies VALUES ({', '.join('?' * len(columns))})"
                store.execute(sql, [row.get(name, 0) for name in columns])
        sql = "UPDATE tournaments SET stored = ?1, rated = ?1 WHERE id = ?2"
        store.execute(sql, (tournament.games, tournament.id))
