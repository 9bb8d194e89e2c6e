"""The list of tournaments, one tournament, and one of its pairings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from arena.referee.conditions import format_size
from arena.results.scoreboard import Record, Scoreboard, record_of, side_of
from arena.store import browse, tallies, tournaments
from arena.store.tallies import Tally
from arena.store.tournaments import Tournament
from arena.web.pages import listing, selection
from arena.web.pages.listing import Listing, Paging
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import NoSuchPageError, Site

_EXPORTED_ROWS = 20


class PairingAddress(NamedTuple):
    tournament: int
    number: int
    """As shown."""
    reverse: bool = False
    """Whether it is seen from the side of the bot that is shown second."""


@dataclass(frozen=True)
class CrossTableCell:
    record: Record
    pairing: PairingAddress
    """The page that lists its games."""


@dataclass(frozen=True)
class CrossTableRow:
    bot: ShownBot
    rank: int | None
    could_be: tuple[int | None, int | None]
    record: Record
    cells: list[CrossTableCell | None]
    suspect_order: bool

    @property
    def only_pairing(self) -> PairingAddress | None:
        """If it met one opponent, the page of their games."""
        met = [cell.pairing for cell in self.cells if cell]
        return met[0] if len(met) == 1 else None


@dataclass(frozen=True)
class TournamentsPage:
    rows: list[tuple[Tournament, str, list[ShownBot]]]
    """Each with its status and its entrants."""
    paging: Paging


@dataclass(frozen=True)
class TournamentPage:
    tournament: Tournament
    status: str
    table: Scoreboard
    others: list[Tournament]
    """Those that its table also counts."""
    rows: list[CrossTableRow]
    withdrawn: dict[ShownBot, str]
    disqualified: dict[str, str]
    has_leaderboard: bool
    secret: str | None
    memory_limit: str


@dataclass(frozen=True)
class PairingPage:
    """The games of two bots in all the tournaments of one table, from the first bot's side."""

    address: PairingAddress
    tournaments: list[Tournament]
    bots: list[ShownBot]
    disqualified: dict[str, str]
    record: Record
    theirs: Tally
    result: str
    games: Listing


def index(site: Site, page: int = 1, only: Sequence[int] | None = None) -> TournamentsPage:
    """One page of the list of tournaments, newest first. With `only`, just those tournaments, all on one page."""
    last, withheld = site.tournament_count, site.viewer.withheld
    paging = Paging(page, last - sum(number <= last for number in withheld))
    if only is None:
        newest_first = (number for number in range(last, 0, -1) if number not in withheld)
        only = list(islice(newest_first, paging.start, paging.stop))
    shown = [site.tournament(number) for number in sorted(only, reverse=True)]
    return TournamentsPage([(run, tournaments.status(site.store, run), site.entrants(run)) for run in shown], paging)


def page(site: Site, number: int) -> TournamentPage:
    tournament = site.tournament(number)
    table = site.table(tournament)
    withdrawn = {
        site.bots[version]: site.viewer.fault_words(run, version, *fault)
        for run in table.tournaments
        for version, fault in tournaments.withdrawals(site.store, run.id).items()
    }
    return TournamentPage(
        tournament=tournament,
        status=tournaments.status(site.store, tournament),
        table=table,
        others=[run for run in table.tournaments if run.id != number],
        rows=_rows(site, table),
        withdrawn=dict(sorted(withdrawn.items(), key=lambda item: item[0].order)),
        disqualified=site.disqualifications(table.disqualified),
        has_leaderboard=bool(tournament.rated) and tournament.rule_set in site.last_rated,
        secret=site.viewer.secret(tournament),
        memory_limit=format_size(tournament.conditions.memory),
    )


def _rows(site: Site, table: Scoreboard) -> list[CrossTableRow]:
    addresses = {}
    for run in table.tournaments:
        numbering = site.numbering(run)
        for number, pairing_id in enumerate(browse.pairing_ids(site.store, run.id)):
            for side in (0, 1):
                reverse = side != numbering.first_side(number)
                addresses[pairing_id, side] = PairingAddress(run.id, numbering.shown[number], reverse)
    bots = [site.bots[row.version.id] for row in table.rows]
    order = sorted(range(len(bots)), key=lambda at: (table.rows[at].rank or len(bots) + 1, bots[at].order))
    rows = []
    for at in order:
        row = table.rows[at]
        against = [row.against[other] for other in order]
        cells = [CrossTableCell(record, addresses[record.parts[0]]) if record else None for record in against]
        could_be = row.best_rank, row.worst_rank
        rows.append(CrossTableRow(bots[at], row.rank, could_be, row.record, cells, row.suspect_order is not None))
    return rows


def pairing(
    site: Site, address: PairingAddress, result: str = "", page: int = 1, replays: Mapping[int, int] | None = None
) -> PairingPage:
    """For an export, `replays` has the number of each pairing's first games that must be listed, by its id."""
    tournament = site.tournament(address.tournament)
    if address.number >= tournament.pairing_count:
        raise NoSuchPageError(f"Tournament {tournament.id} has no pairing {address.number}.")
    numbering = site.numbering(tournament)
    stored = numbering.stored[address.number]
    side = numbering.first_side(stored) ^ address.reverse
    bot, opponent = (site.opponents(tournament.id)[stored][at] for at in (side, 1 - side))
    met = [
        meeting
        for counted in site.counted_with(tournament)
        for meeting in selection.meetings(site, bot, counted)
        if meeting.side.opponent == opponent and (bot != opponent or meeting.side.side == side)
    ]
    sides = [meeting.side for meeting in met]
    if replays is None:
        games = listing.one_page(site, sides, listing.result_named(result), page)
    else:
        games = listing.sample(site, sides, replays, _EXPORTED_ROWS)
    return PairingPage(
        address=address,
        tournaments=[meeting.tournament for meeting in met] or [tournament],
        bots=[site.bots[bot], site.bots[opponent]],
        disqualified=site.disqualifications([site.versions[bot], site.versions[opponent]]),
        record=record_of(
            [side_of(meeting.tournament, meeting.pairing, meeting.side.side, meeting.side.mine) for meeting in met]
        ),
        theirs=tallies.total(side.theirs for side in sides),
        result=result,
        games=games,
    )
