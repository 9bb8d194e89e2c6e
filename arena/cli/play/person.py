"""A person at the table. All that is shown comes from the messages that a bot would get."""

import sys
from collections.abc import Iterator, Sequence

from arena.cli.output.cards import Painter, score_line, showdown_lines
from arena.cli.output.console import say
from arena.cli.play.typed_moves import HELP, SlipError, aside, read_move
from arena.protocol.v1 import referee_pb2 as pb
from arena.results.replays.steps import Arrangement, Showdown, holding
from arena.rules.cards import mask_of
from arena.rules.explain import explain
from arena.rules.presets import Rules
from arena.sdk.client import Send
from arena.sdk.moves import Action, Decision, Event, Move
from arena.sdk.notices import HandEnd, hand_end_from
from arena.sdk.view import View
from arena.text import aligned

YOU = "you"
_VERBS = {Action.PASS: "passes", Action.TAKE: "takes", Action.DRAW: "draws", Action.DISCARD: "discards"}


class Person:
    """Sits in seat 0. Leaving the table, by `quit` or the end of input, raises EOFError."""

    def __init__(self, opponent: str, rules: Rules, paint: Painter) -> None:
        self._names = YOU, opponent
        self._rules = rules
        self._paint = paint
        self._hand_number = 0
        self._moves_told = 0

    def play(self, responses: Iterator[pb.PlayResponse], send: Send) -> None:
        for response in responses:
            for notice in response.update.hand_ends:
                end = hand_end_from(notice)
                self._catch_up(notice.hand_number, notice.dealer, end.history)
                print("", *showdown_lines(_showdown(end), self._names, self._paint), sep="\n")
                print(score_line(end.scores, self._names))
            for prompt in response.update.prompts:
                move = self._decide(View(prompt, self._rules))
                answer = pb.Answer(prompt_id=prompt.id, action=pb.Action.ValueType(move.action))
                answer.card = pb.Card.ValueType(move.card or 0)
                send(pb.PlayRequest(reply=pb.Reply(answers=[answer])))

    def _catch_up(self, hand_number: int, dealer: bool, history: Sequence[Event]) -> None:
        """Tell what has happened since the person's last move."""
        paint, opponent = self._paint, self._names[1]
        if hand_number != self._hand_number:
            self._hand_number, self._moves_told = hand_number, 0
            print("\n" + paint.bold(f"Hand {hand_number}: {'you deal' if dealer else f'{opponent} deals'}."))
        news, self._moves_told = history[self._moves_told :], len(history)
        if theirs := [self._deed(event) for event in news if not event.mine]:
            print(f"{opponent} {', '.join(theirs)}.")
        if news and news[-1].mine and news[-1].action is Action.DRAW and news[-1].card:
            forced = "You both passed, so you" if len(history) == 3 and history[1].action is Action.PASS else "You"
            print(f"{forced} draw {paint.card(news[-1].card)}.")

    def _deed(self, event: Event) -> str:
        verb = _VERBS.get(event.action) or ("knocks with" if event.card else "declares Big Gin")
        return f"{verb} {self._paint.card(event.card)}" if event.card else verb

    def _decide(self, view: View) -> Move:
        self._catch_up(view.hand_number, view.dealer, view.history)
        print("", *aligned(self._table(view), indent=2), sep="\n")
        while True:
            typed = _read_line(_question(view))
            match aside(typed, view):
                case "quit":
                    raise EOFError
                case "help":
                    say(HELP)
                case "pile":
                    print(f"  Pile, from the bottom: {self._paint.cards(view.pile) or 'empty'}")
                case "rules":
                    say("\n".join(f"  {topic}: {text}" for topic, text in explain(self._rules)))
                case _:
                    try:
                        return read_move(typed, view, self._paint.card)
                    except SlipError as slip:
                        print(f"  {slip}")

    def _table(self, view: View) -> list[list[str]]:
        paint, held = self._paint, holding(mask_of(view.hand))
        rows = [["Your hand", f"{paint.holding(held)}   deadwood {held.deadwood}"]]
        if view.decision is not Decision.DISCARD:
            known = f"; {self._names[1]} holds {paint.cards(view.opponent_cards)}" if view.opponent_cards else ""
            facts = f"stock {view.stock_count}, knock limit {view.knock_limit}{known}"
            rows.append(["Upcard", f"{paint.card(view.upcard)}   {facts}"])
        elif view.knocks:
            best = view.knocks[0]
            leaves = f"leaves {best.deadwood}" if best.deadwood else "is gin"
            rows.append(["You can end it", f"k {best.card} {leaves}" if best.card else "type big gin"])
        elif view.stock_count <= self._rules.dead_stock:
            rows.append(["Stock", "spent: this discard ends the hand with no score"])
        return rows


def wants_review() -> bool:
    """Ask whether the person wants a review. A program that pipes its moves in is not asked."""
    if not sys.stdin.isatty():
        return False
    try:
        return _read_line("\nReview your game? (Y/n)> ").strip().lower() in ("", "y", "yes")
    except EOFError:
        return False


def _question(view: View) -> str:
    if view.decision is Decision.DISCARD:
        return "Discard or knock> " if view.knocks else "Discard> "
    return "Take (t) or pass (p)> " if view.decision is Decision.OFFER else "Take (t) or draw (d)> "


def _read_line(question: str) -> str:
    try:
        typed = input(question)
    except (EOFError, KeyboardInterrupt):
        print()
        raise
    if not sys.stdin.isatty():
        say(typed)  # Nothing else echoes it.
    return typed


def _showdown(end: HandEnd) -> Showdown:
    def scored(seat: int) -> Arrangement:
        return holding(mask_of(end.hands[seat]) & ~mask_of(end.layoffs), tuple(map(mask_of, end.melds[seat])))

    knocker = None if end.outcome == "dead" else int(not end.knocker)
    winner = None if knocker is None else knocker ^ (end.outcome == "undercut")
    return Showdown(end.outcome, knocker, winner, (scored(0), scored(1)), end.layoffs, end.points)
