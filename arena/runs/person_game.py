"""One game, not stored, between a bot and a person whose client is in this process."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial

from arena.bots.checks.describe import log_tail
from arena.bots.runtime.attach import AttachedBot
from arena.bots.runtime.endpoint import Endpoint
from arena.bots.runtime.launch import LaunchedBot
from arena.bots.runtime.log import CappedLog
from arena.context import Context
from arena.errors import ArenaError
from arena.referee.dealing import Deals, new_secret
from arena.referee.player import Player
from arena.referee.records import GameRecord
from arena.referee.referee import Referee, Series
from arena.referee.table import ScheduledGame
from arena.results.replays.steps import Replay, replay_game
from arena.results.review.findings import GameReview
from arena.results.review.reviews import review_game
from arena.rules.presets import Rules
from arena.runs.entrants import make_ready
from arena.settings import Settings
from arena.text import one_line

_DEAL_KEY = "play"  # No pairing has this key, and a seed deals the same cards against every bot.


class PersonGame:
    """The person connects inside `running`, as an attached bot would, and so has seat 0 and no clock.

    The referee has a thread of its own, so the person may take as long as they like.
    """

    def __init__(self, context: Context, opponent: str, settings: Settings) -> None:
        ready = make_ready(context, opponent, settings)
        conditions = ready.built.needs.granted(ready.conditions)
        self._home = context.home
        self.opponent = one_line(ready.label)
        self.rules: Rules = settings.value("rules")
        self.log = CappedLog(conditions.log_size)
        self._invitation: Future[tuple[str, str]] = Future()
        self._leaving: Future[None] = Future()
        self._records: list[GameRecord] = []
        person = Player(partial(AttachedBot, Endpoint(), self._invite), self.rules, conditions)
        bot = Player(partial(LaunchedBot, ready.built, conditions, self.log), self.rules, conditions)
        games = iter([ScheduledGame(0, 0, 0, Deals(new_secret(settings.seed), _DEAL_KEY, 0))])
        self._referee = Referee(self.rules, [Series((person, bot), games)], self._records.append)

    @contextmanager
    def running(self) -> Iterator[tuple[str, str]]:
        """Yield the person's address and token. Leaving the block, in any way, ends the game and the bot."""
        with ThreadPoolExecutor(1) as thread:
            refereeing = thread.submit(lambda: asyncio.run(self._play()))
            try:
                yield self._invitation.result()
            finally:
                self._leaving.set_result(None)
                refereeing.result()

    @property
    def record(self) -> GameRecord | None:
        """The game, if it was played to its end or forfeited."""
        return self._records[0] if self._records else None

    def result(self) -> tuple[Replay, str | None]:
        """The finished game, and how the bot forfeited if it did. Raises ArenaError if that was before any move."""
        assert self.record is not None
        replay = replay_game(self.record, self.rules)
        if replay.forfeit is None:
            return replay, None
        fault = "\n".join([f"{self.opponent} {one_line(replay.forfeit.reason)}.", *log_tail(bytes(self.log))])
        if not any(hand.moves for hand in replay.hands):
            raise ArenaError(f"{fault}\n`arena check` helps to mend it.")
        return replay, fault

    def review(self) -> GameReview:
        """The engine's review of the person's moves in the finished game."""
        assert self.record is not None
        return review_game(self._home, self.record, self.rules, [0], keep=False)

    def _invite(self, address: str, token: str) -> None:
        if not self._invitation.done():  # A person who has left is invited again, for a moment.
            self._invitation.set_result((address, token))

    async def _play(self) -> None:
        playing = asyncio.create_task(self._referee.play())
        try:
            while not playing.done():
                if self._leaving.done() and not self._records:  # After a whole game, the bot is let end in peace.
                    break
                await asyncio.wait([playing], timeout=0.05)
            playing.cancel()
            with suppress(asyncio.CancelledError):
                await playing
        finally:
            self._invitation.cancel()  # If it never came, nobody must wait for it.
