"""A season's table: ratings fitted to the games between the versions that play now, and then its published final."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt

from arena.results.official import Final, final_board, published_final
from arena.results.ratings.budget import budget_of
from arena.results.ratings.fit import fit
from arena.results.ratings.skill import Skill, rating_of
from arena.statistics.ranks import rank_ranges
from arena.store import rounds, season, tournaments, versions
from arena.store.database import Store
from arena.store.rounds import Meeting
from arena.store.season import SeasonRow
from arena.store.tallies import Totals
from arena.store.versions import Version

_MOST_BESIDE = 200  # Versions that are rated beside the table each time that it is fitted.


@dataclass(frozen=True)
class _Lineup:
    """Who is on the ladder at one moment, and what they have played."""

    entries: dict[int, Version]
    """By team, its active version."""
    listed: dict[int, int]
    """By team, the id of the version that the table shows: its old one, until the new one has played enough."""
    meetings: list[Meeting]


def season_rule_set(store: Store) -> int | None:
    """The rule set whose ratings are the season's. None with no season, or before any run under its rules."""
    rules = season.rules(store)
    return tournaments.rule_set_of(store, rules) if rules else None


def entries(store: Store) -> list[Version]:
    """The active version of each team that is neither retired nor disqualified."""
    return [bot.version for bot in versions.entries(store) if not (bot.retired or bot.version.disqualified)]


def _read_lineup(store: Store) -> _Lineup:
    with store.reading():
        active = {version.team: version for version in entries(store) if version.team}
        listed = {team: version for team, version in season.listed(store).items() if team in active}
        known = {*listed.values(), *(version.id for version in active.values())}
        meetings = rounds.meetings(store, season_rule_set(store), known)
        return _Lineup(active, listed, meetings)


def catch_up(store: Store) -> None:
    """Fit the table, if a decision or a publication has outdated it. It may take a second, so no request calls it."""
    if season.rules(store) and not season.table_is_current(store):
        with store.caching():
            keep_table(store)


def keep_table(store: Store) -> None:
    """Work the table out and store it, so that showing it costs nothing. It is the final's once that is published."""
    with store.reading():
        final, publication, after = published_final(store), season.published(store), season.last_decision(store)
        rows = final_table(store, final) if final else _live_table(store, _read_lineup(store))
        known = versions.by_id(store, [row.version for row in rows])
        beside = _rate_beside(store, rows, season.longest_unrated(store, known, _MOST_BESIDE))
    places = []
    for row in rows:
        version = known[row.version]
        if version.team:
            places.append((version.team, row.rank, rating_of(row.mu, row.sigma), version.number))
    with store.writing():
        if (season.published(store), season.last_decision(store)) == (publication, after):  # Or it is outdated already.
            season.keep_table(store, rows, publication.id if publication else None, after)
            season.keep_beside(store, beside)
            if not final:  # The history is of the ladder's own ranks.
                season.note_ranks(store, places)


def _live_table(store: Store, lineup: _Lineup) -> list[SeasonRow]:
    """In order of rating. A team's first version is shown from its first game."""
    shown = {team: lineup.listed.get(team, entry.id) for team, entry in lineup.entries.items()}
    counted = {*shown.values(), *(entry.id for entry in lineup.entries.values())}
    meetings = [meeting for meeting in lineup.meetings if meeting.first in counted and meeting.second in counted]
    scores, totals = _added_up(meetings)
    skills = fit(scores)
    if budget := budget_of(len(lineup.entries), season.ladder_games(store) or 0):
        skills = {version: _as_if_from(budget, skill, totals[version].games) for version, skill in skills.items()}
    ratings = {team: rating_of(*skills[version]) for team, version in shown.items() if version in skills}
    best_first = sorted(ratings, key=lambda team: (-ratings[team], lineup.entries[team].team_name))
    earlier = season.earlier_ratings(store)
    ranges = rank_ranges(
        [skills[shown[team]][0] for team in best_first], [skills[shown[team]][1] for team in best_first]
    )
    rows = []
    for rank, (team, (best, worst)) in enumerate(zip(best_first, ranges, strict=True), 1):
        version, before = shown[team], earlier.get(team)
        change = None if before is None else ratings[team] - before
        rows.append(
            SeasonRow(version, rank, *skills[version], change, totals[version], min(best, rank), max(worst, rank))
        )
    return rows


def _as_if_from(budget: int, skill: Skill, games: int) -> Skill:
    """Games past the budget do not narrow sigma, or a version's rating would rise just for being there longer."""
    mu, sigma = skill
    return mu, sigma * sqrt(max(1, games / budget))


def final_table(store: Store, final: Final) -> list[SeasonRow]:
    """The final's scoreboard, which ranks by games won, with skills fitted to its games alone."""
    board = final_board(store, final)
    scores = {
        (row.version.id, other.version.id): cell.tally.score
        for row in board.rows
        for other, cell in zip(board.rows, row.against, strict=True)
        if cell
    }
    skills = fit(scores)
    return [
        SeasonRow(
            row.version.id,
            row.rank,
            *skills[row.version.id],
            None,
            Totals(*row.record.tally.results),
            row.best_rank,
            row.worst_rank,
        )
        for row in board.rows
        if row.version.id in skills
    ]


def beside_table(store: Store, table: Sequence[SeasonRow], wanted: Collection[int]) -> list[SeasonRow]:
    """Rows with no rank for versions that the table does not show, such as replaced ones. Best first."""
    rows = season.beside(store, set(wanted) - {row.version for row in table})
    return sorted(rows, key=lambda row: -rating_of(row.mu, row.sigma))


def _rate_beside(store: Store, table: Sequence[SeasonRow], others: Collection[int]) -> dict[int, SeasonRow | None]:
    """Each is rated on the table's scale, from its rounds against the versions in it. With none, it has no row."""
    known, rule_set = {row.version: row.mu for row in table}, season_rule_set(store)
    meetings_of = defaultdict(list)
    for meeting in rounds.meetings_of(store, rule_set, others) if rule_set else []:
        if meeting.first in known:
            meetings_of[meeting.second].append(meeting)
        elif meeting.second in known:
            meetings_of[meeting.first].append(meeting)
    rows: dict[int, SeasonRow | None] = dict.fromkeys(others)
    for version, meetings in meetings_of.items():
        scores, totals = _added_up(meetings)
        if skill := fit(scores, {other: known[other] for other in totals if other != version}).get(version):
            rows[version] = SeasonRow(version, None, *skill, None, totals[version])
    return rows


def _added_up(meetings: Iterable[Meeting]) -> tuple[Mapping[tuple[int, int], float], Mapping[int, Totals]]:
    """Each version's score against each other, as `fit` takes them, and each version's totals."""
    scores: dict[tuple[int, int], float] = defaultdict(float)
    totals: dict[int, Totals] = defaultdict(Totals)
    for meeting in meetings:
        if meeting.games:
            firsts, seconds = meeting.totals
            scores[meeting.first, meeting.second] += firsts.score
            scores[meeting.second, meeting.first] += seconds.score
            totals[meeting.first] += firsts
            totals[meeting.second] += seconds
    return scores, totals
