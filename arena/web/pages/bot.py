"""One version of a bot."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from arena.results.bot_stats import Style, style_of
from arena.results.ratings.skill import rating_of
from arena.results.scoreboard import Record
from arena.store import ratings, season, tournaments, versions
from arena.store.browse import Result
from arena.store.tallies import PairingSide
from arena.web.pages import leaderboard, listing, selection
from arena.web.pages.listing import ListedGame, Listing
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import Site
from arena.web.pages.selection import Scope, Selection

_MOST_POINTS = 24
_FORFEITS_SHOWN = 5
_EXPORTED_ROWS = 200


@dataclass(frozen=True)
class GameFilter:
    opponent: str = ""
    """A bot's slug."""
    tournament: int | None = None
    result: str = ""
    before: int | None = None
    """Count only tournaments with a lower id, in the figures too."""


@dataclass(frozen=True)
class RatingPoint:
    bot: ShownBot
    tournament: int
    rating: float
    mu: float

    @property
    def ceiling(self) -> float:
        return 2 * self.mu - self.rating


@dataclass(frozen=True)
class Career:
    """How a bot's versions have been rated under one rule set."""

    rule_set: int
    of_season: bool
    points: list[RatingPoint]
    """After each tournament. A season has none: its teams' pages show their ranks over time."""
    versions: list[leaderboard.LeaderboardRow]
    """Newest first."""
    rank: int | None
    """This version's, if it is the one on the leaderboard."""
    field: int


@dataclass(frozen=True)
class BotPage:
    bot: ShownBot
    versions: list[ShownBot]
    successor: ShownBot | None
    """The version that plays for its team now, if that is another."""
    disqualified: dict[str, str]
    rule_sets: dict[int, str]
    scopes: list[Scope]
    scope: Scope | None
    """None if it has no games that count."""
    earlier: int | None
    career: Career | None
    flags: list[str]
    style: Style
    opponents: list[tuple[ShownBot, Record]]
    forfeits: list[ListedGame]
    filter: GameFilter
    games: Listing


def page(
    site: Site,
    slug: str,
    scope: Scope | None,
    chosen: GameFilter,
    page: int = 1,
    replays: Mapping[int, int] | None = None,
) -> BotPage:
    """For an export, `replays` has the number of each pairing's first games that must be listed, by its id."""
    number = site.version_id(slug)
    bot, version, scopes = site.bots[number], site.versions[number], selection.scopes(site, number)
    if scope is None:
        scope = Scope("alone", chosen.tournament) if chosen.tournament is not None else next(iter(scopes), None)
    selected = selection.select(site, number, scope, chosen.before) if scope else Selection([])
    sides = [meeting.side for meeting in selected.meetings]
    sides.sort(key=lambda side: (-side.tournament, site.bots[side.opponent].order))
    figures = style_of(version, selected.meetings)
    opponents = [(site.bots[other.id], record) for other, record in figures.opponents]
    team = versions.of_team(site.store, version.team) if version.team else []
    entry = next((other for other in team if not other.replaced), None)
    withdrawn = sides and number in tournaments.withdrawals(site.store, sides[0].tournament)
    if replays is None:
        games = listing.one_page(site, _filtered(site, sides, chosen), listing.result_named(chosen.result), page)
    else:
        games = listing.sample(site, sides, replays, _EXPORTED_ROWS)
    rows = [replace(row, winnings=None) if row.opponent == bot else row for row in games.rows]
    namesakes = [site.bots[other] for other in site.namesakes(number)]
    return BotPage(
        bot=bot,
        versions=sorted(namesakes, key=lambda other: other.number),
        successor=site.bots[entry.id] if version.replaced and entry else None,
        disqualified=site.disqualifications([version]),
        rule_sets=site.rule_sets,
        scopes=scopes,
        scope=scope,
        earlier=selected.earlier,
        career=_career(site, bot, scope.number) if scope and scope.kind == "rated" else None,
        flags=["withdrawn", *bot.flags] if withdrawn else list(bot.flags),
        style=figures,
        opponents=sorted(opponents, key=lambda entry: (entry[1].sample.rate, entry[0].order)),
        forfeits=listing.one_page(site, sides, Result.FORFEITED, 1, _FORFEITS_SHOWN).rows,
        filter=chosen,
        games=replace(games, rows=rows),
    )


def _career(site: Site, bot: ShownBot, rule_set: int) -> Career | None:
    own = site.namesakes(site.version_id(bot.slug))
    of_season = rule_set == site.season_rule_set
    if of_season:  # A season may have hundreds of a team's versions.
        own = [*own[-_MOST_POINTS:], site.version_id(bot.slug)]
    rated = leaderboard.rows(site, rule_set, only=own)
    if not rated:
        return None
    if of_season and not site.anonymize:  # Its own rows have their ranks, and a season's table may be long.
        board, field = rated, len(season.last_table(site.store))
    else:
        board = [row for row in leaderboard.rows(site, rule_set) if row.rank]
        field = len(board)
    return Career(
        rule_set=rule_set,
        of_season=of_season,
        points=[] if of_season else _points(site, own, rule_set),
        versions=sorted(rated, key=lambda row: -row.bot.number),
        rank=next((row.rank for row in board if row.bot == bot), None),
        field=field,
    )


def _points(site: Site, own: list[int], rule_set: int) -> list[RatingPoint]:
    skills = []
    for version in own:
        skills += ratings.history(site.store, rule_set, version, site.rated_until, _MOST_POINTS)
    skills.sort(key=lambda skill: (skill.tournament, skill.version))
    return [
        RatingPoint(site.bots[skill.version], skill.tournament, rating_of(skill.mu, skill.sigma), skill.mu)
        for skill in skills[-_MOST_POINTS:]
    ]


def _filtered(site: Site, sides: list[PairingSide], chosen: GameFilter) -> list[PairingSide]:
    if chosen.opponent:
        opponent = site.version_id(chosen.opponent)
        sides = [side for side in sides if side.opponent == opponent]
    if chosen.tournament is not None:
        tournament = site.tournament(chosen.tournament)
        sides = [side for side in sides if side.tournament == tournament.id]
    return sides
