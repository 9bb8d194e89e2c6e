"""Cards, showdowns and score sheets in the terminal.

These lines hold colour codes of our own, so they are printed as they are: pass names through `one_line` first.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from arena.results.replays.steps import Arrangement, Replay, Showdown
from arena.rules.cards import Card
from arena.text import aligned

Names = tuple[str, str]
"""By seat."""

_SYMBOLS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
_COLOURS = {"c": "32", "d": "94", "h": "91", "s": "39"}  # A four-colour deck that suits light and dark terminals.


@dataclass(frozen=True)
class Painter:
    """Writes cards for a terminal or a pipe. A suit always has its symbol or letter, so colour is never needed."""

    symbols: bool = False
    colour: bool = False

    @classmethod
    def for_stdout(cls) -> "Painter":
        """A pipe gets the plain text of an export, such as `Th`."""
        terminal = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        return cls(terminal and sys.stdout.encoding.lower() == "utf-8", terminal and not os.environ.get("NO_COLOR"))

    def card(self, card: Card) -> str:
        text = str(card)[0].replace("T", "10") + _SYMBOLS[card.suit] if self.symbols else str(card)
        return self._styled(_COLOURS[card.suit], text)

    def cards(self, cards: Iterable[Card]) -> str:
        return " ".join(map(self.card, cards))

    def holding(self, holding: Arrangement) -> str:
        return " ".join([*(f"[{self.cards(meld)}]" for meld in holding.melds), *map(self.card, holding.loose)])

    def bold(self, text: str) -> str:
        return self._styled("1", text)

    def _styled(self, code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour else text


def showdown_lines(showdown: Showdown, names: Names, paint: Painter) -> Iterator[str]:
    knocker, winner = showdown.knocker, showdown.winner
    if knocker is None or winner is None:
        yield paint.bold("  A dead hand: nobody scores, and the same dealer deals again.")
    else:
        how = {"knock": "Knock", "undercut": "Undercut", "gin": "Gin", "big_gin": "Big Gin"}[showdown.outcome]
        yield paint.bold(f"  {how}: {showdown.points[winner]} to {names[winner]}.")
    rows = []
    for seat in (1, 0) if knocker else (0, 1):
        held = showdown.holdings[seat]
        laid = f", after laying off {paint.cards(showdown.layoffs)}" if showdown.layoffs and seat != knocker else ""
        rows.append([names[seat], paint.holding(held), f"deadwood {held.deadwood}{laid}"])
    yield from aligned(rows, indent=2)
    if showdown.why:
        yield f"  {' '.join(showdown.why)}"


def score_line(scores: Sequence[int], names: Names) -> str:
    return f"  Score: {names[0]} {scores[0]}, {names[1]} {scores[1]}."


def sheet_lines(replay: Replay, names: Names) -> list[str]:
    """Hand by hand, then the bonuses and the totals."""
    rows = [["", *names]]
    for hand in replay.hands:
        if hand.showdown is not None:
            outcome = hand.showdown.outcome.replace("big_gin", "Big Gin")
            rows.append([f"Hand {hand.number}, {outcome}", *(str(points or "") for points in hand.showdown.points)])
    if replay.bonuses:
        rows.append(["Hand points", *map(str, replay.scores)])
        rows += [[bonus.name, *(str(points or "") for points in bonus.points)] for bonus in replay.bonuses]
    return aligned([*rows, ["Total", *map(str, replay.totals)]], right=(1, 2), indent=2)


def result_line(replay: Replay, names: Names) -> str:
    capped = "The game reached its limit of hands, so no bonuses count. " if replay.ending == "capped" else ""
    if replay.winner is None:
        return f"{capped}A draw, at {replay.totals[0]} each."
    winner = replay.winner
    how = "by forfeit" if replay.forfeit else f"{replay.totals[winner]} to {replay.totals[1 - winner]}"
    if replay.rules.first_knock_wins and replay.ending == "played":
        how = "by knocking first"
    chips = f" Play chips won: {replay.payout}." if replay.payout else ""
    return f"{capped}Winner: {names[winner]}, {how}.{chips}"
