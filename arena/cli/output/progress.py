"""Shows a command's progress on stderr: a bar in a terminal, and an occasional line in a log."""

import os
import signal
import sys
from contextlib import ExitStack, suppress
from threading import Event
from time import monotonic

from arena.cli.output.console import duration, note
from arena.context import Context, GameRead, Note, PlayBegan, PlayEnded, Progress, Reviewed, Update
from arena.home import Home
from arena.text import one_line, plural

_LOG_SECONDS = 10


def terminal_context() -> Context:
    stop, home = Event(), Home.from_environment()
    if above := home.overlooked():
        folder = one_line(os.path.relpath(above.parent))
        where = "one level up" if folder == ".." else f"in {folder}"
        note(f"This folder has no arena yet, but there is a home {where}. To use it, cd {folder} or set ARENA_HOME.")
    return Context(home, _Display(stop), stop, may_be_new=True)


class _Display:
    """Shows a command's updates on stderr. While games are played, it also turns a signal into a request to stop."""

    def __init__(self, stop: Event) -> None:
        self._stop = stop
        self._playing = ExitStack()
        self._bar: _Bar | None = None
        self._began = self._logged = monotonic()
        self._seen: list[Progress] = []  # The first and the latest.
        self._read = 0

    def __call__(self, update: Update) -> None:
        match update:
            case Note(text):
                note(text)
            case GameRead():
                self._read += 1
                self._now_and_then(f"Read {self._read:,} games so far.")
            case Reviewed(games, planned):
                self._show_review(Progress(0, games, planned, None))
            case PlayBegan():
                self._began, self._logged, self._seen = monotonic(), monotonic(), []
                self._stop_on_signals()
                self._bar = _Bar(self._playing) if sys.stderr.isatty() else None
            case Progress():
                self._seen[1:] = [update]
                if self._bar:
                    self._bar.show(update)
                else:
                    self._now_and_then(_in_words(update))
            case PlayEnded():
                self._playing.close()
                self._sum_up()

    def _show_review(self, now: Progress) -> None:
        if now.games == now.planned:
            self._playing.close()
            self._bar = None
        elif sys.stderr.isatty():
            self._bar = self._bar or _Bar(self._playing)
            self._bar.show(now)
        else:
            self._now_and_then(f"Reviewed {_in_words(now)}")

    def _now_and_then(self, line: str) -> None:
        if monotonic() - self._logged > _LOG_SECONDS:
            self._logged = monotonic()
            note(line)

    def _stop_on_signals(self) -> None:
        numbers = [signal.SIGINT, signal.SIGTERM]
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # Under nohup, a hangup stays ignored.
            numbers.append(signal.SIGHUP)
        for number in numbers:
            before = signal.signal(number, lambda *_: None if self._stop.is_set() else self._stop.set())
            self._playing.callback(signal.signal, number, before)

    def _sum_up(self) -> None:
        if len(self._seen) < 2:
            return
        first, last = self._seen
        played = last.games - first.games
        if played and last.detail is None:
            seconds = monotonic() - self._began
            note(f"{last.games:,}/{last.planned:,} games in {duration(seconds)} ({played / seconds:,.1f} a second)")


class _Bar:
    def __init__(self, playing: ExitStack) -> None:
        from rich import console, progress  # Slow to import, and only a terminal needs it.

        columns = progress.BarColumn(24), progress.TextColumn("{task.description}", markup=False)
        stderr = console.Console(stderr=True, soft_wrap=True)
        self._bar = progress.Progress(*columns, console=stderr, transient=True, refresh_per_second=4)
        self._task = self._bar.add_task("", total=None)
        self._bar.start()
        playing.callback(self._close)

    def show(self, now: Progress) -> None:
        total = None if now.detail else now.planned
        self._bar.update(self._task, description=_in_words(now), completed=now.games, total=total)

    def _close(self) -> None:
        with suppress(OSError):  # The terminal may have been closed.
            self._bar.stop()


def _in_words(now: Progress) -> str:
    if now.detail:
        return f"{plural(now.games, 'game')}  {now.detail}"
    left = f", about {duration(now.seconds_left)} left" if now.seconds_left and now.games < now.planned else ""
    return f"{now.games:,}/{now.planned:,} games{left}"
