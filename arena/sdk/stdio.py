"""`python -m arena.sdk.stdio COMMAND...` plays any program that answers one JSON line with another.

Every fault must belong to a known game. So the program is asked one decision at a time, unless its answers name their
tables: then it is sent many lines ahead. docs/authors/stdio.md is the guide.
"""

import codecs
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import islice
from math import inf
from time import monotonic

from arena.protocol.packed import response_reader
from arena.protocol.v1 import referee_pb2 as pb
from arena.sdk import output
from arena.sdk import stdio_lines as lines
from arena.sdk.client import Send, connect
from arena.sdk.stdio_lines import BadLineError
from arena.sdk.stdio_program import Program, ProgramEndedError
from arena.sdk.tables import FLUSH_SECONDS

_TABLES = 512
_AHEAD = 64  # Lines written at once to a program whose answers name their tables.
_GATHER = 30e-6  # Seconds to let answers gather, for each line that is unanswered.
_PATIENCE = 0.85  # Of the time allowed, before a silent program is looked into. The rest is for finding the cause.
_SHORT_PATIENCE = 0.1  # Seconds, for a program that seems not to flush.
_PROMPTLY = 0.5  # Seconds from the end of its input within which a program's output was already written.
_HOPELESS = 10  # Faults from a program that has never given an answer, after which it is not asked again.
_HINT_AFTER = 5.0
_UNFLUSHED = (
    "the program went back to reading, but no answer reached stdout. Flush stdout after each answer"
    " (Perl: $| = 1; Ruby: $stdout.sync = true; C: fflush(stdout))"
)
_UNFINISHED = "the program went back to reading with half a line on stdout. End each answer with a newline, then flush"


class Bridge:
    """Puts the referee's prompts to the program, and starts it afresh when its output is out of step."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._on_stderr = self._print if output.wanted() else None
        self._prints = False  # Whether it has printed during a decision.
        self._program = Program(command, self._on_stderr)
        self._hand_ends: defaultdict[int, list[pb.HandEnd]] = defaultdict(list)
        self._lines: deque[bytes] = deque()  # One for each open prompt.
        self._written = 0  # How many of those the program has been sent.
        self._names_tables = False
        self._answers: list[pb.Answer] = []
        self._since = monotonic()  # When the referee's present wait began.
        self._move_time = inf
        self._started = False
        self._in_step = True
        self._suspected = False
        self._has_answered = False
        self._faults: list[str] = []

    def __enter__(self) -> "Bridge":
        return self

    def __exit__(self, *_: object) -> None:
        self._program.stop(grace=0.3)

    def play(self, responses: Iterable[pb.PlayResponse], send: Send) -> None:
        self._send = send
        for response in responses:
            if response.HasField("welcome"):
                self._rules = lines.rules_json(response.welcome.rules)
                self._move_time = response.welcome.move_time_ms / 1000 or inf
            else:
                self._update(response.update)

    def await_start(self, deadline: float = inf) -> None:
        """Wait until the program first reads. What it prints before then cannot be mistaken for an answer."""
        program, hint_at = self._program, monotonic() + _HINT_AFTER
        while monotonic() < deadline:
            reading = program.wants_a_line()
            program.wait(0 if reading else 0.005)
            if program.output.strip():
                _log(f"ignored at start-up: {lines.stray(bytes(program.output))}")
            program.output.clear()
            if reading:
                self._started = True
                return
            if monotonic() > hint_at:
                _log("still waiting for the program to start reading its stdin")
                hint_at = inf

    def _update(self, update: pb.Update) -> None:
        self._since = monotonic()
        for hand_end in update.hand_ends:
            self._hand_ends[hand_end.table].append(hand_end)
        for game_end in update.game_ends:
            self._hand_ends.pop(game_end.table, None)
        prompts = update.prompts[:]
        for prompt in prompts:
            self._lines.append(lines.decision_line(prompt, self._rules, self._hand_ends.pop(prompt.table, ())))
        for prompt in prompts:
            answer = self._answer(prompt)
            self._lines.popleft()
            answer.prompt_id = prompt.id
            self._answers.append(answer)
            self._flush_if_due()
        output.IN_HAND[0] = None
        self._flush()

    def _print(self, printed: bytes) -> None:
        self._prints |= self._started and bool(self._lines)
        sys.stderr.write(self._decoder.decode(printed))

    def _answer(self, prompt: pb.Prompt) -> pb.Answer:
        if len(self._faults) >= _HOPELESS and not self._has_answered:
            return lines.resignation(self._faults[-1])
        if not self._started:
            self._flush()
            self.await_start()
        if self._written:
            self._program.let_gather(self._written * _GATHER)
        else:
            # What it prints can be told to belong to a decision only while it has no other.
            batch = list(islice(self._lines, _AHEAD if self._names_tables and not self._prints else 1))
            output.IN_HAND[0] = prompt if len(batch) == 1 else None
            self._program.write(b"".join(batch))
            self._written = len(batch)
        self._written -= 1
        try:
            reply = self._program.take_line() or self._await_reply(prompt)
            answer, self._names_tables = lines.read_answer(reply, prompt.table)
            if self._program.output and not self._written:
                raise lines.stray(bytes(self._program.output))
            self._has_answered |= self._in_step
            self._in_step &= lines.is_listed(answer, prompt)  # It may have been meant for another decision.
        except BadLineError as error:
            output.IN_HAND[0] = prompt
            _log(f"resigning the game at table {prompt.table}: {error}")
            self._faults = [*self._faults[-_HOPELESS:], str(error)]
            self._in_step = False
            answer = lines.resignation(str(error))
        if not self._in_step:
            self._restart()
        return answer

    def _await_reply(self, prompt: pb.Prompt) -> bytes:
        program, asked = self._program, monotonic()
        allowed = min(self._move_time, max(1, prompt.time_left_ms / 1000 or inf))
        while (reply := program.take_line()) is None:
            program.wait(FLUSH_SECONDS / 2)
            if b"\n" in program.output:
                continue
            self._flush_if_due()
            if allowed == inf:  # Someone may be stepping through it in a debugger, so only hint.
                if monotonic() - asked > _HINT_AFTER and program.wants_a_line():
                    _log(f"still waiting: {_UNFLUSHED}")
                    asked = inf
            elif self._is_overdue(asked, allowed) and program.wants_a_line():
                program.wait(0)
                if b"\n" not in program.output:
                    return self._look_into_silence(self._lines[0], min(_PROMPTLY, allowed * (1 - _PATIENCE) / 2))
        return reply

    def _is_overdue(self, asked: float, allowed: float) -> bool:
        now = monotonic()
        return now - self._since > allowed * _PATIENCE or (self._suspected and now - asked > _SHORT_PATIENCE)

    def _look_into_silence(self, line: bytes, promptly: float) -> bytes:
        """It is reading, yet has not answered. Ending its input makes it exit, and so empty its buffers.

        One that reads ahead while it thinks goes on thinking instead, and its answer counts when it comes. It might
        happen to finish just then, so it takes a second such answer, after a much shorter wait, to accuse it.
        """
        program, self._in_step = self._program, False
        problem = _UNFINISHED if program.output else _UNFLUSHED
        program.write(line)  # It has the `{`, and must not be left to choke on it.
        program.close_input()
        deadline = monotonic() + promptly
        try:
            while (reply := program.take_line()) is None:
                program.wait(FLUSH_SECONDS)
        except ProgramEndedError:
            if monotonic() > deadline:
                raise
            self._suspected = bool(program.output) or not self._has_answered
            raise BadLineError(problem) from None
        was_suspected, self._suspected = self._suspected, monotonic() <= deadline
        if self._suspected:
            if was_suspected or problem is _UNFINISHED:
                raise BadLineError(problem)
            _log("an answer came only when stdin was closed, so the next silence will be looked into sooner")
        program.output.clear()  # Its answer to the repeated line.
        return reply

    def _restart(self) -> None:
        """Start-up goes on the clock of the game at fault, as far as the move time allows."""
        self._flush()
        program, self._program = self._program, Program(self._command, self._on_stderr)
        program.stop()
        output.IN_HAND[0] = None
        self._started, self._in_step = False, True
        self._written, self._names_tables = 0, False
        self.await_start(self._since + self._move_time / 2)

    def _flush_if_due(self) -> None:
        if monotonic() - self._since >= FLUSH_SECONDS:
            self._flush()

    def _flush(self) -> None:
        if self._answers:
            self._send(pb.PlayRequest(reply=pb.Reply(answers=self._answers)))
            self._answers, self._since = [], monotonic()


def _log(message: str) -> None:
    print(f"stdio bridge: {message}", file=sys.stderr, flush=True)


def main(command: Sequence[str]) -> int:
    if not command or command[0].startswith("-"):
        _log('name the program to play, as in: run = "python -m arena.sdk.stdio perl bot.pl"')
        return 2
    output.mark_printing()
    try:
        with Bridge(command) as bridge:
            bridge.await_start()  # The clocks start at hello.
            with connect(_TABLES, read=response_reader()) as (responses, send):
                bridge.play(responses, send)
    except ProgramEndedError as ended:
        # Dying with it lets the referee record a crash, and restart both of us off the clock.
        _log(f"`{' '.join(command)}` {ended}")
        return ended.status
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
