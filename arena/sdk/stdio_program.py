"""The program behind the stdio bridge: its two pipes, and what can be learned from them.

A program that is thinking and one whose answer sits in a buffer are equally silent. What tells them apart is
whether it is reading. So the bridge can write the `{` of the next line ahead of time and watch it leave the pipe.
"""

import fcntl
import os
import select
import subprocess
import sys
import termios
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import sleep

LONGEST_LINE = 1 << 16


class ProgramEndedError(Exception):
    """The program has exited, or can no longer answer. `status` is as a shell would give it."""

    def __init__(self, how: str, status: int) -> None:
        super().__init__(how)
        self.status = status


class Program:
    """One run of the command. Nothing here blocks for longer than it is told to.

    Its stderr goes to `on_stderr` if that is given, and otherwise straight to ours.
    """

    def __init__(self, command: Sequence[str], on_stderr: Callable[[bytes], None] | None = None) -> None:
        self._on_stderr = on_stderr
        self.output = bytearray()
        """What it has printed and nobody has taken."""
        self.cued = False
        """Whether the `{` of the next line has been written."""
        # We keep the reading end too: it is the one that every system will say the unread bytes of.
        self._their_input, self._input = os.pipe()
        try:
            stderr = subprocess.PIPE if on_stderr else None
            self._process = subprocess.Popen(
                command, stdin=self._their_input, stdout=subprocess.PIPE, stderr=stderr, bufsize=0
            )
        except OSError as error:
            missing = isinstance(error, FileNotFoundError)
            how = f"cannot be started ({error.strerror}): install it, or correct `run` in bot.toml"
            raise ProgramEndedError(how, 127 if missing else 126) from None
        assert self._process.stdout is not None
        self._stdout = self._process.stdout
        self._stderr = [self._process.stderr] if self._process.stderr else []
        for stream in self._stderr:
            os.set_blocking(stream.fileno(), False)
        self._unsent = b""
        self._closing = False
        os.set_blocking(self._input, False)

    def write(self, line: bytes) -> None:
        self._unsent += line[self.cued :]
        self.cued = False
        self._push()

    def wants_a_line(self) -> bool:
        """Whether it has read all it was sent and come back for more. The first call only finds out."""
        if self._unsent or int.from_bytes(fcntl.ioctl(self._their_input, termios.FIONREAD, bytes(4)), sys.byteorder):
            return False
        if self.cued:
            return True
        self._unsent, self.cued = b"{", True
        self._push()
        return False

    def close_input(self) -> None:
        """Let it see the end of its input, after anything still to be written."""
        self._closing = True
        self._push()

    def wait(self, seconds: float) -> None:
        """Wait up to that long for more output. Raises ProgramEndedError if none can come."""
        to_write = [self._input] if self._unsent else []
        readable, writable, _ = select.select([self._stdout, *self._stderr], to_write, [], seconds)
        if writable:
            self._push()
        if any(stream in readable for stream in self._stderr):  # First, since it was printed before the answer.
            self._pass_on_stderr()
        if self._stdout in readable:
            data = self._stdout.read(LONGEST_LINE)
            if not data:
                raise self._ended()
            self.output += data
        elif self._process.poll() is not None and not select.select([self._stdout], [], [], 0)[0]:
            raise self._ended()  # Something that it started still holds the pipe open.

    def let_gather(self, seconds: float) -> None:
        """Pause if it is answering more slowly than we read, since waking for every line is costly."""
        if b"\n" not in self.output:
            self.wait(0)
            if b"\n" not in self.output:
                sleep(seconds)

    def take_line(self) -> bytes | None:
        """The next line that is not blank, if a whole one has come, or too much to be one."""
        line, newline, rest = self.output.lstrip().partition(b"\n")
        if not newline and len(line) < LONGEST_LINE:
            self.output = line
            return None
        self.output = rest.lstrip()
        return bytes(line)

    def stop(self, grace: float = 0) -> None:
        """End it, after up to `grace` seconds to exit by itself. One that holds half a line would only complain."""
        if grace and not self.cued:
            self.close_input()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(grace)
        self._process.kill()
        self._process.wait()
        self._unsent = b""
        self.close_input()
        os.close(self._their_input)
        self._stdout.close()
        self._pass_on_stderr()
        for stream in self._stderr:
            stream.close()

    def _pass_on_stderr(self) -> None:
        if self._on_stderr and self._stderr:
            printed = self._stderr[0].read(LONGEST_LINE)
            if printed:
                self._on_stderr(printed)
            elif printed is not None:  # It has closed it.
                self._stderr.pop().close()

    def _push(self) -> None:
        if self._unsent:
            with suppress(BlockingIOError):
                self._unsent = self._unsent[os.write(self._input, self._unsent) :]
        if self._closing and not self._unsent and self._input >= 0:
            os.close(self._input)
            self._input = -1

    def _ended(self) -> ProgramEndedError:
        try:
            status = self._process.wait(0.2)
        except subprocess.TimeoutExpired:
            return ProgramEndedError("closed its stdout, which is where its answers must go", 1)
        self._pass_on_stderr()
        if status < 0:
            return ProgramEndedError(f"was killed by signal {-status}", 128 - status)
        hint = "" if status else ": it must go on reading lines until its stdin ends"
        return ProgramEndedError(f"exited with status {status}{hint}", status)
