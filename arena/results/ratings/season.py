"""A season's table: ratings fitted to the games between the versions that play now, and then its published final."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from arena.results.official import Final, final_board, published_final
from arena.results.ratings.fit import fit
from arena.results.ratings.skill import rating_of
from arena.store import rounds, season, tournaments, versions
from arena.store.database import Store
from arena.store.rounds import Meeting
from arena.store.season import SeasonRow
from arena.store.tallies import Totals
from arena.store.versions import Version


@dataclass(frozen=True)
class Lineup:
    """Who is on the ladder at one moment, and what they have played."""

    entries: dict[int, Version]
    """By team, its active version."""
    listed: dict[int, int]
    """By team, the id of the version that the table shows: its old one, until the new one has met everyone."""
    versions: dict[int, Version]
    """Both of those, by id."""
    meetings: list[Meeting]
    after: int
    """The last decision that it obeys."""


def season_rule_set(store: Store) -> int | None:
    """The rule set whose ratings are the season's. None with no season, or before any run under its rules."""
    rules = season.rules(store)
    return tournaments.rule_set_of(store, rules) if rules else None


def entries(store: Store) -> list[Version]:
    """The active version of each team that is neither retired nor disqualified."""
    return [bot.version for bot in versions.entries(store) if not (bot.retired or bot.version.disqualified)]


def read_lineup(store: Store) -> Lineup:
    with store.reading():
        active = {version.team: version for version in entries(store) if version.team}
        listed = {team: version for team, version in season.listed(store).items() if team in active}
        known = versions.by_id(store, {*listed.values(), *(version.id for version in active.values())})
        meetings = rounds.meetings(store, season_rule_set(store), known)
        return Lineup(active, listed, known, meetings, season.last_decision(store))


def season_table(store: Store) -> list[SeasonRow]:
    """Best first. It is the final's once that is published, and until then the live one."""
    if (kept := season.kept_table(store)) is not None:
        return kept
    if final := published_final(store):
        return final_table(store, final)
    return _live_table(store, read_lineup(store))


def keep_table(store: Store, lineup: Lineup) -> None:
    """Work the table out and store it, so that showing it costs nothing."""
    with store.reading():
        final, publication = published_final(store), season.published(store)
    rows = final_table(store, final) if final else _live_table(store, lineup)
    known = versions.by_id(store, [row.version for row in rows])
    places = []
    for row in rows:
        version = known[row.version]
        if version.team:
            places.append((version.team, row.rank, rating_of(row.mu, row.sigma), version.number))
    with store.writing():
        season.keep_table(store, rows, publication.id if publication else None, lineup.after)
        season.note_ranks(store, places)


def _live_table(store: Store, lineup: Lineup) -> list[SeasonRow]:
    """In order of rating. A team's first version is shown from its first game."""
    shown = {team: lineup.listed.get(team, entry.id) for team, entry in lineup.entries.items()}
    counted = {*shown.values(), *(entry.id for entry in lineup.entries.values())}
    meetings = [meeting for meeting in lineup.meetings if meeting.first in counted and meeting.second in counted]
    scores, totals = _added_up(meetings)
    skills = fit(scores)
    ratings = {team: rating_of(*skills[version]) for team, version in shown.items() if version in skills}
    best_first = sorted(ratings, key=lambda team: (-ratings[team], lineup.entries[team].team_name))
    earlier = season.earlier_ratings(store)
    rows = []
    for rank, team in enumerate(best_first, 1):
        version, before = shown[team], earlier.get(team)
        change = None if before is None else ratings[team] - before
        rows.append(SeasonRow(version, rank, *skills[version], change, totals[version]))
    return rows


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
        SeasonRow(row.version.id, row.rank, *skills[row.version.id], None, row.record.tally)
        for row in board.rows
        if row.version.id in skills
    ]


def beside_table(store: Store, rule_set: int, table: Sequence[SeasonRow], wanted: Collection[int]) -> list[SeasonRow]:
    """Rows with no rank for versions that the table does not show, such as replaced ones. Best first.

    Each is rated on the table's scale, from its rounds against the versions in the table. With none, it has no row.
    """
    known = {row.version: row.mu for row in table}
    meetings_of = defaultdict(list)
    others = set(wanted) - known.keys()
    for meeting in rounds.meetings_of(store, rule_set, others) if others else []:
        if meeting.first in known:
            meetings_of[meeting.second].append(meeting)
        elif meeting.second in known:
            meetings_of[meeting.first].append(meeting)
    rows = []
    for version, meetings in meetings_of.items():
        scores, totals = _added_up(meetings)
        if skill := fit(scores, known).get(version):
            rows.append(SeasonRow(version, None, *skill, None, totals[version]))
    return sorted(rows, key=lambda row: -rating_of(row.mu, row.sigma))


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
