"""Ratings outside a season: TrueSkill's update after each rated game, in schedule order. This keeps their cache."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from arena.results.ratings import season
from arena.results.ratings.skill import NEW, Skill, rate
from arena.store import locks, ratings, tournaments
from arena.store.database import Store
from arena.store.ratings import SkillAfter
from arena.store.tallies import Totals
from arena.store.tournaments import Tournament


def refresh(store: Store, rule_set: int, *, rebuild: bool = False) -> None:
    """Fold the rule set again from its first tournament that has new games, or with `rebuild` from its very first."""
    if rule_set == season.season_rule_set(store):  # Nothing shows these.
        return
    with store.writing():
        stale = [number for its_rule_set, number in ratings.stale(store) if its_rule_set == rule_set]
        if not stale and not rebuild:
            return
        start = 0 if rebuild else stale[0]
        todo = tournaments.in_pool(store, rule_set, start)
        latest = ratings.latest(store, rule_set, start)
        rows: list[SkillAfter] = []
        for tournament in todo:
            if tournament.rated:
                played = _fold(store, tournament, latest)
                latest |= played
                rows += played.values()
        ratings.replace(store, rule_set, todo, rows)


def refresh_all(store: Store) -> None:
    """After a decision, bring every rating into line with it: a season's table too."""
    season.catch_up(store)
    for rule_set in {rule_set for rule_set, _ in ratings.stale(store)}:
        refresh(store, rule_set)


def catch_up(store: Store) -> None:
    """Take in the last games of runs that were killed. A live run does this for itself every few seconds."""
    of_season = season.season_rule_set(store)
    stale = [(rule_set, number) for rule_set, number in ratings.stale(store) if rule_set != of_season]
    behind = {rule_set for rule_set, number in stale if not locks.is_running(store.home, number)}
    for rule_set in behind:
        with store.caching():
            refresh(store, rule_set)


def _fold(store: Store, tournament: Tournament, before: Mapping[int, SkillAfter]) -> dict[int, SkillAfter]:
    """By id, where each version that has a rated game in the tournament stands after it."""
    skills: dict[int, Skill] = {}
    outcomes: Counter[tuple[int, int, bool, bool]] = Counter()
    winnings: dict[int, int] = defaultdict(int)
    for first, second, winning_seat, forfeit, payout in ratings.results(store, tournament):
        for version in (first, second):
            if version not in skills:
                skills[version] = (before[version].mu, before[version].sigma) if version in before else NEW
        winner, loser = (second, first) if winning_seat else (first, second)
        drawn = winning_seat is None
        skills[winner], skills[loser] = rate(skills[winner], skills[loser], drawn=drawn)
        outcomes[winner, loser, drawn, forfeit] += 1  # Totals are made once, below: this loop is hot.
        winnings[winner] += payout
        winnings[loser] -= payout
    totals = {version: Totals(winnings=winnings[version]) for version in skills}
    for (winner, loser, drawn, forfeit), games in outcomes.items():
        if drawn:
            totals[winner] += Totals(games, draws=games)
            totals[loser] += Totals(games, draws=games)
        else:
            totals[winner] += Totals(games, wins=games)
            totals[loser] += Totals(games, losses=games, forfeits=games if forfeit else 0)
    for version in skills.keys() & before.keys():
        totals[version] += before[version].totals
    return {version: SkillAfter(version, tournament.id, *skills[version], totals[version]) for version in skills}
