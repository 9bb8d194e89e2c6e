"""A stored game, told turn by turn."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.cli.output.cards import Names, Painter, result_line, score_line, sheet_lines, showdown_lines
from arena.cli.output.console import say
from arena.cli.output.review import better, chance_lines, luck_line
from arena.results.replays.finding import ViewedGame
from arena.results.replays.steps import Forfeit, HandReplay, Position, Replay, ReplayedMove
from arena.results.review.findings import GameReview, Mark, points
from arena.text import aligned, one_line, plural

_VERBS = {"pass": "passes", "take": "takes", "draw": "draws", "discard": "discards", "knock": "knocks with"}


def print_replay(found: ViewedGame, viewer: int | None, hand: int | None, review: GameReview | None = None) -> None:
    game, tournament, names, forfeit = found.game, found.tournament, found.names, found.replay.forfeit
    printer = ReplayPrinter(found.replay, names, Painter.for_stdout(), found.reason_shown_to(viewer), viewer, review)
    lines = list(printer.game() if hand is None else printer.hand(found.hand(hand)))
    where = f"{tournament.kind} {tournament.id}, {tournament.rules.name} rules"
    say(f"Game {game.id}: {names[0]} against {names[1]}, {where}.")
    seen = "All cards are up." if viewer is None else f"As {names[viewer]} saw it."
    say(f"{seen} {_mirror(found, hand)}" if tournament.mirrored else seen)
    print("", *lines, sep="\n")
    if review and hand is None:
        print("", *printer.review_lines(review, found.command), sep="\n")
    if forfeit and forfeit.on_turn and hand in (None, forfeit.hand) and printer.reason_shown:
        place = f"--hand {forfeit.hand} --move {forfeit.move}"
        say(f"\nTo put that decision again: {found.command} {place} --ask BOT")


def print_judgement(review: GameReview, hand: int, move: int) -> None:
    """What the review says of one decision, if that was made."""
    for seat in review.seats.values():
        for mark in seat.marks:
            if (mark.hand, mark.move) == (hand, move):
                print(f"\nA mistake, which {_verdict(mark, Painter.for_stdout())}")


def _verdict(mark: Mark, paint: Painter) -> str:
    return f"lost {points(mark.loss)} points of win chance: {mark.kind.words.lower()}. {better(mark, paint)}."


def _mirror(found: ViewedGame, hand: int | None) -> str:
    record = found.game.record
    twin = found.tournament.game_id(record.pairing, record.pair, 1 - record.leg)
    if hand is None:
        return f"Game {twin} has the same deals with the seats swapped."
    if hand in found.twins:
        return f"Hand {found.twins[hand]} of game {twin} has the same deal with the seats swapped."
    return f"Its mirror, game {twin}, never had this deal."


@dataclass(frozen=True)
class ReplayPrinter:
    replay: Replay
    names: Names
    paint: Painter
    reason_shown: bool
    viewer: int | None
    """The seat whose knowledge it keeps to, or None for all cards up."""
    review: GameReview | None = None

    def game(self) -> Iterator[str]:
        for hand in self.replay.hands:
            yield from self.hand(hand)
            yield ""
        yield self.paint.bold("Score sheet")
        yield from sheet_lines(self.replay, self.names)
        yield ""
        yield result_line(self.replay, self.names)

    def hand(self, hand: HandReplay) -> Iterator[str]:
        names, paint = self.names, self.paint
        upcard, limit = paint.card(hand.first_upcard), hand.knock_limit
        yield f"{paint.bold(f'Hand {hand.number}')}: {names[hand.dealer]} deals. Upcard {upcard}, knock limit {limit}."
        rows = [["Move", "", "", "Cards held", "Deadwood"]]
        rows += [["", names[seat], "is dealt", *self._held(hand.deal, seat)] for seat in (1 - hand.dealer, hand.dealer)]
        turns = list(_turns(hand.moves))
        for turn in turns:
            first, last = turn[0], turn[-1]
            numbers = str(first.number) if first is last else f"{first.number}-{last.number}"
            held = ["", ""] if last.action == "pass" else self._held(last.after, last.seat)
            rows.append([numbers, names[last.seat], ", ".join(map(self._move, turn)), *held])
        lines = aligned(rows, right=(0, 4), indent=2)
        yield from lines[:3]
        for turn, line in zip(turns, lines[3:], strict=True):
            yield line
            for mark in self._marks(turn[0].seat):
                if mark.hand == hand.number and turn[0].number <= mark.move <= turn[-1].number:
                    yield f"{'?':>7}  Move {mark.move} {_verdict(mark, paint)}"
        yield ""
        if hand.showdown is not None:
            yield from showdown_lines(hand.showdown, names, paint)
            yield score_line(hand.scores_after, names)
        elif self.replay.forfeit is not None:
            yield paint.bold(f"  {self._forfeit(self.replay.forfeit)}")

    def review_lines(self, review: GameReview, command: str) -> Iterator[str]:
        known = "with all cards known" if self.viewer is None else "by what it could see"
        yield self.paint.bold(f"Win chance of {self.names[self.viewer or 0]}, {known}")
        yield from chance_lines(review.chances_seen_by(self.viewer), self.paint)
        if self.viewer is None:  # Luck is worked out from both hands.
            yield luck_line(review, self.replay.winner or 0, self.names)
        for seat in review.seats if self.viewer is None else [self.viewer]:
            marks, loss = self._marks(seat), points(review.seats[seat].loss)
            yield f"{self.names[seat]} gave away {loss} points, with {plural(len(marks), 'mistake')}."
            if marks:
                worst = max(marks, key=lambda mark: mark.loss)
                yield f"  The costliest lost {points(worst.loss)}: {command} --hand {worst.hand} --move {worst.move}"

    def _marks(self, seat: int) -> list[Mark]:
        """A seat's mistakes, if the viewer may see them. A mark names cards that only its own seat saw."""
        return self.review.seats[seat].marks if self.review and self.viewer in (None, seat) else []

    def _move(self, move: ReplayedMove) -> str:
        card = move.card_seen_by(self.viewer)
        verb = "must draw" if move.forced else _VERBS.get(move.action, "declares Big Gin")
        return f"{verb} {self.paint.card(card)}" if card else verb

    def _held(self, position: Position, seat: int) -> list[str]:
        holding = position.holdings[seat]
        if self.viewer in (None, seat):
            return [self.paint.holding(holding), str(holding.deadwood)]
        hidden = f"{len(holding.cards) - len(holding.known)} hidden"
        return [f"{self.paint.cards(holding.known)} and {hidden}" if holding.known else hidden, ""]

    def _forfeit(self, forfeit: Forfeit) -> str:
        who = f"{self.names[forfeit.seat]} forfeits{f' at move {forfeit.move}' if forfeit.on_turn else ''}"
        if self.reason_shown:
            return f"{who}: it {one_line(forfeit.reason)}."
        return f"{who} ({forfeit.ending.replace('_', ' ')})."


def _turns(moves: tuple[ReplayedMove, ...]) -> Iterator[list[ReplayedMove]]:
    turn: list[ReplayedMove] = []
    for move in moves:
        turn.append(move)
        if move.action not in ("take", "draw") or move is moves[-1]:
            yield turn
            turn = []
