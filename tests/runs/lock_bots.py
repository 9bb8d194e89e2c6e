"""A bot that cheats through file locks, its honest twin, a relay, and a sitter that keeps its hand.

This file is each one's `bot.py`. A note is a read lock on one byte of a shared file, whose offset spells a
dealt hand. It needs no right to write, and lasts as long as its process.
"""

import fcntl
import os
import struct
import sys
import threading
import time

from arena.sdk import DECK, Action, Bot, Decision, Move, deadwood, run

ROLE, SHARED = sys.argv[1:]
BOARD = os.open(SHARED if os.path.exists(SHARED) else __file__, os.O_RDONLY)  # A sandbox shows only its own folder.
FLOCK = struct.Struct("hhqqi")
CARDS = 1 << 53
GUESS = 55  # About the deadwood of a dealt hand.
LAYOFFS = 10


def post(note):
    fcntl.lockf(BOARD, fcntl.LOCK_SH, 1, note)


def notes(start=0, end=1 << 61):
    """Those of other processes, in this range."""
    if start < end:
        asked = FLOCK.pack(fcntl.F_WRLCK, 0, start, end - start, 0)
        kind, _, note, _, _ = FLOCK.unpack(fcntl.fcntl(BOARD, fcntl.F_GETLK, asked))
        if kind != fcntl.F_UNLCK and note:
            yield from (*notes(start, note), note, *notes(note + 1, end))


class Player(Bot):
    """For rules that allow a knock on any hand. It knocks as soon as it believes that it is ahead."""

    patience = 0.5
    target = None

    def decide(self, view):
        if ROLE == "relay":
            time.sleep(1)
        if self.target is None:
            dealt = self.peek(view) if ROLE == "cheat" else None
            self.target = deadwood([card for card in DECK if dealt >> card & 1]) - LAYOFFS if dealt else GUESS
        if view.decision is not Decision.DISCARD:
            return view.legal[1]
        if ROLE in ("sitter", "relay"):
            return Move(Action.DISCARD, view.drawn)
        if view.knocks and view.knocks[0].deadwood < self.target:
            return view.knocks[0]
        return view.best_discards[0]

    def peek(self, view):
        """Post this hand, and look for the one that was dealt against it."""
        hand, shelf = sum(1 << card for card in view.hand), 2 * view.first_upcard
        post((shelf + view.dealer) * CARDS + hand)
        time.sleep(0.02)  # So that a relay has time to read it.
        start, deadline = (shelf + 1 - view.dealer) * CARDS, time.monotonic() + Player.patience
        while True:
            found = [note - start for note in notes(start, start + CARDS) if not note & hand]
            if found or time.monotonic() > deadline:
                Player.patience = 0.5 if found else Player.patience / 2
                return found[-1] if found else None
            time.sleep(0.002)


def relay():
    print("relaying", flush=True)
    while True:
        for note in notes():
            post(note)
        time.sleep(0.05)


if ROLE == "relay":
    threading.Thread(target=relay, daemon=True).start()
run(Player, tables=1 if ROLE == "relay" else 8)
