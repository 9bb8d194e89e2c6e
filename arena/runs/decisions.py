"""Putting one decision of a stored game to a bot."""

from dataclasses import dataclass, replace
from functools import partial

from arena.bots.checks import describe
from arena.bots.runtime.attach import AttachedBot
from arena.bots.runtime.endpoint import Endpoint
from arena.bots.runtime.launch import LaunchedBot
from arena.bots.runtime.log import CappedLog
from arena.context import Context
from arena.errors import InputError
from arena.referee.client import Client
from arena.referee.conditions import Conditions
from arena.referee.records import BotFailedError
from arena.results.replays.decision import StoredDecision
from arena.results.replays.finding import ViewedGame
from arena.results.visibility import FAULT_WORDS
from arena.runs.attaching import invite
from arena.runs.entrants import ReadyBot
from arena.text import one_line


@dataclass(frozen=True)
class Answered:
    legal: bool
    lines: list[str]
    """The answer, any fault in it, and what the bot printed."""


class GameDecision:
    def __init__(self, found: ViewedGame, hand: int, move: int, viewer: int | None = None) -> None:
        mover = found.mover(hand, move)
        if viewer not in (None, mover):
            raise InputError(f"That decision is {found.names[mover]}'s, and shows its cards. Leave out --as.")
        self._found = found
        self._stored = StoredDecision(found.game.record, found.replay.rules, found.deals, hand, move, mover)
        moves, forfeit = found.hand(hand).moves, found.replay.forfeit
        if move <= len(moves):
            made = moves[move - 1]
            self._played = f"{made.action} {made.card}" if made.action in ("discard", "knock") else made.action
        else:
            assert forfeit is not None
            reason = one_line(forfeit.reason) if found.reason_shown_to(viewer) else FAULT_WORDS[forfeit.ending]
            self._played = f"forfeit: {found.names[forfeit.seat]} {reason}"

    def position(self) -> list[str]:
        """What the bot was shown and what it played, as lines of text."""
        found, stored = self._found, self._stored
        place = f"Game {found.game.id}, hand {stored.hand}, move {stored.move}"
        heading = f"{place}, as {found.names[stored.seat]} saw it under {stored.rules.name} rules:"
        shown = describe.aligned(describe.position(stored.prompt()))
        return [heading, *shown, "", *describe.aligned([("Played", self._played)])]

    def ask(self, bot: ReadyBot) -> Answered:
        """Put the decision to `bot`, under the limits that the game had."""
        conditions = replace(
            self._found.tournament.conditions, sandboxed=bot.conditions.sandboxed, filtered=bot.conditions.filtered
        )
        conditions = bot.built.needs.granted(conditions)
        log = CappedLog(conditions.log_size)
        answered = self._put(LaunchedBot(bot.built, conditions, log), conditions, bot.label)
        return replace(answered, lines=[*answered.lines, "", *describe.log_tail(bytes(log), lines=None)])

    def ask_attached(self, context: Context, endpoint: Endpoint) -> Answered:
        client = AttachedBot(endpoint, partial(invite, context, "a bot"))
        return self._put(client, self._found.tournament.conditions, "the attached bot")

    def _put(self, client: Client, conditions: Conditions, name: str) -> Answered:
        try:
            exchange = self._stored.ask(client, conditions)
            answer, fault = describe.answer_text(exchange.answer), exchange.fault and exchange.fault.reason
        except BotFailedError as error:
            answer, fault = "none", f"could not start: it {error.fault.reason}"
        if fault:
            return Answered(False, describe.aligned([("Answer", answer), ("Fault", f"{name} {fault}")]))
        same = "and" if answer.partition(" [")[0] == self._played else "but not"
        return Answered(True, describe.aligned([("Answer", f"{answer}  (from {name}: legal, {same} what was played)")]))
