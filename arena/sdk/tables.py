"""Keeps one bot object for each game in play, and turns its moves into replies."""

import traceback
from collections.abc import Callable, Iterator
from time import monotonic
from typing import Any

from arena.protocol import wire
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.presets import Rules
from arena.sdk.bot import Bot
from arena.sdk.moves import Move
from arena.sdk.notices import game_end_from, hand_end_from
from arena.sdk.output import IN_HAND
from arena.sdk.view import View

FLUSH_SECONDS = 0.05  # A wait is split among the moves of a reply, so a slow game must not share one with many.


class Tables:
    """The games that one process is playing."""

    def __init__(self, new_bot: Callable[[], Bot], rules: Rules) -> None:
        self._new_bot = new_bot
        self._rules = rules
        self._bots: dict[int, Bot] = {}
        self._failures: dict[int, str] = {}

    def replies(self, update: pb.Update) -> Iterator[bytes]:
        """Pass on the notices and answer every prompt, in as many PlayRequests as the thinking calls for."""
        for hand_end in update.hand_ends:
            self._notify(hand_end.table, "hand_ended", hand_end_from, hand_end)
        for game_end in update.game_ends:
            self._notify(game_end.table, "game_ended", game_end_from, game_end)
            self._bots.pop(game_end.table, None)
            self._failures.pop(game_end.table, None)
        answers, due = [], monotonic() + FLUSH_SECONDS
        for prompt in update.prompts:
            answers.append(self._answer(prompt))
            if monotonic() >= due:
                yield wire.reply(answers)
                answers, due = [], monotonic() + FLUSH_SECONDS
        IN_HAND[0] = None
        if answers:
            yield wire.reply(answers)

    def _bot(self, table: int) -> Bot:
        bot = self._bots.get(table)
        if bot is None:
            bot = self._bots[table] = self._new_bot()
        return bot

    def _answer(self, prompt: pb.Prompt) -> bytes:
        table, IN_HAND[0] = prompt.table, prompt
        if table not in self._failures:
            view = View(prompt, self._rules)
            try:
                move: object = (self._bots.get(table) or self._bot(table)).decide(view)
                if not isinstance(move, Move):
                    raise TypeError(f"the bot returned {move!r}, not a Move such as Move.discard(card)")
                if not move.melds:
                    return wire.answer(prompt.id, move.action, move.card or 0)
                melds = [{"cards": meld} for meld in move.melds]
                return _entry(prompt_id=prompt.id, action=move.action, card=move.card, melds=melds)
            except Exception as error:
                self._fail(table, error, repr(view))
        return _entry(prompt_id=prompt.id, action=pb.ACTION_RESIGN, reason=self._failures[table])

    def _notify(self, table: int, method: str, decode: Callable[[Any], object], notice: object) -> None:
        if table in self._failures:
            return
        IN_HAND[0] = notice
        try:
            bot = self._bot(table)
            if getattr(type(bot), method) is not getattr(Bot, method):  # Decode only for a bot that listens.
                getattr(bot, method)(decode(notice))
        except Exception as error:
            self._fail(table, error, method)

    def _fail(self, table: int, error: Exception, where: str) -> None:
        """An exception resigns that game, at this prompt or the next, and no other."""
        error.add_note(f"in {where}")
        traceback.print_exception(error)
        self._failures[table] = f"{type(error).__name__}: {error}"[:200].encode(errors="replace").decode()


def _entry(**fields: Any) -> bytes:
    return pb.Reply(answers=[pb.Answer(**fields)]).SerializeToString()
