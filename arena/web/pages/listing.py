"""Lists of games, a page at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from arena.results.losses import fault_in, result_of
from arena.store import browse
from arena.store.browse import Result
from arena.store.games import StoredGame
from arena.store.tallies import PairingSide
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import NoSuchPageError, Site

PAGE_SIZE = 40
RESULTS = browse.RESULTS


@dataclass(frozen=True)
class ListedGame:
    """A game from one bot's side. Pairs hold its figure and then its opponent's."""

    id: int
    tournament: int
    pair: int
    opponent: ShownBot
    moved_first: bool
    result: Result
    totals: tuple[int, int]
    winnings: int | None
    """None where there are no stakes."""
    note: str
    """How it ended, unless it was played out."""
    open: bool
    """Whether its cards may be shown."""


@dataclass(frozen=True)
class Paging:
    page: int
    total: int
    size: int = PAGE_SIZE

    def __post_init__(self) -> None:
        if not 1 <= self.page <= self.pages:
            raise NoSuchPageError(f"There is no page {self.page} of this list. The last is page {self.pages}.")

    @property
    def pages(self) -> int:
        return max(1, ceil(self.total / self.size))

    @property
    def start(self) -> int:
        return (self.page - 1) * self.size

    @property
    def stop(self) -> int:
        return min(self.total, self.page * self.size)


@dataclass(frozen=True)
class Listing:
    rows: list[ListedGame]
    paging: Paging


def result_named(text: str) -> Result | None:
    """The result that a URL's query names. Empty text gives None, which stands for any result."""
    if text and text not in RESULTS:
        raise NoSuchPageError(f"A result is one of {', '.join(RESULTS)}.")
    return Result(text) if text else None


def one_page(
    site: Site, sides: Sequence[PairingSide], result: Result | None, page: int, size: int = PAGE_SIZE
) -> Listing:
    counts = [browse.count(side, result) for side in sides]
    paging = Paging(page, sum(counts), size)
    rows: list[ListedGame] = []
    before = 0
    for side, count in zip(sides, counts, strict=True):
        if before < paging.stop and before + count > paging.start:
            rows += slice_of(site, side, result, max(0, paging.start - before), paging.stop - before)
        before += count
    return Listing(rows, paging)


def sample(site: Site, sides: Sequence[PairingSide], replays: Mapping[int, int], size: int) -> Listing:
    """For an export. First each game that has a replay, so that it is found, and then some `size` others.

    `replays` has the number of each pairing's first games that have one, by its id.
    """
    share = 2 * max(1, size // 2 // max(1, len(sides)))
    linked: list[ListedGame] = []
    others: list[ListedGame] = []
    for at, side in enumerate(sides):
        replayed = replays.get(side.pairing, 0)
        if count := max(replayed, share if at * share < size else 0):
            rows = slice_of(site, side, None, 0, count)
            linked += rows[:replayed]
            others += rows[replayed:]
    return Listing(linked + others, Paging(1, sum(side.mine.games for side in sides)))


def slice_of(site: Site, side: PairingSide, result: Result | None, start: int, stop: int) -> list[ListedGame]:
    """A slice of a pairing side's games, in the order of their shown ids."""
    margin = min(1, start)  # Renumbering can swap a pair's legs, so read one more game at each end.
    games = browse.games_with(site.store, side, result, start - margin, stop + 1)
    return sorted(_rows(site, side, games), key=lambda row: row.id)[margin : margin + stop - start]


def _rows(site: Site, side: PairingSide, games: list[StoredGame]) -> Iterator[ListedGame]:
    tournament = site.tournament(side.tournament)
    for game in games:
        record = game.record
        seat = side.side ^ record.leg
        result = result_of(record, seat)
        note = fault_in(game, seat, tournament, site.viewer) or ""
        if record.ending == "capped":
            note = "Stopped at the cap on hands"
        winnings = record.payout if result == Result.WON else -record.payout
        yield ListedGame(
            id=site.numbering(tournament).shown_game(record.pairing, record.pair, record.leg),
            tournament=tournament.id,
            pair=record.pair,
            opponent=site.bots[side.opponent],
            moved_first=seat == 0,
            result=result,
            totals=(record.totals[seat], record.totals[1 - seat]),
            winnings=None if tournament.rules.payout == "none" else winnings,
            note=note,
            open=site.viewer.sees_cards(tournament),
        )
