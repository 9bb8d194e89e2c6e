"""Runs an untrusted command so that none of its processes outlives the arena."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from arena.bots.runtime.log import CappedLog
from arena.bots.runtime.presence import Presence
from arena.bots.runtime.temporary import temporary_folder
from arena.bots.runtime.usage import ProcessTree
from arena.errors import ArenaError

# The guard outlives us: when our end of its pipe closes, as it does even on SIGKILL, it cleans up.
_GUARD = """
if read pid && ! read already_dead; then kill -s KILL -- "-$pid"; pkill -KILL -s "$pid"; fi
rm -rf -- "$1" || { chmod -R u+rwx "$1"; rm -rf -- "$1"; }
"""
# Runs first inside the sandbox. The dot shows that the sandbox came up, so what follows is the bot's own doing.
_PRELUDE = 'printf .; ulimit -c 0; { echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null; exec /bin/sh -c "$1"'
_LONGEST_FOLDER = 56  # A socket's path must fit in about 100 bytes.


class GuardedProcess:
    """A temporary folder and one command. `end` removes both, and so does the death of this process."""

    def __init__(self, log: CappedLog, home: Path) -> None:
        self._presence = Presence(home)
        base = tempfile.gettempdir()
        self._held = ExitStack()
        self.workspace = Path(
            self._held.enter_context(temporary_folder(base if len(base) < _LONGEST_FOLDER else "/tmp"))
        )
        self.tree: ProcessTree | None = None
        self.output = -1
        """The descriptor to watch, calling `pump` when it can be read."""
        self.printed = 0
        """How many bytes `pump` has read."""
        self._log = log
        self._child: subprocess.Popen[bytes] | None = None
        self._began: bool | None = None
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "guard", str(self.workspace)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def start(
        self, wrapper: list[str], command: str, folder: Path, environment: dict[str, str], inherit: Sequence[int] = ()
    ) -> None:
        self.output, writer = os.pipe()
        os.set_blocking(self.output, False)
        try:
            self._child = subprocess.Popen(
                [*wrapper, "/bin/sh", "-c", _PRELUDE, "sh", command],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=writer,
                stderr=writer,
                pass_fds=inherit,
                start_new_session=True,
            )
        finally:
            os.close(writer)
        self._tell_guard(str(self._child.pid))
        self.tree = ProcessTree(self._child.pid, self._presence.add)

    def pump(self) -> bool:
        """Move some output to the log. False when there is none to be had now."""
        try:
            data = os.read(self.output, 1 << 16)
        except BlockingIOError:
            return False
        self.printed += len(data)
        if data and self._began is None:
            self._began = data.startswith(b".")
            self._log.add(data[self._began :])
        else:
            self._log.add(data)
        return bool(data)

    def exit_status(self) -> int | None:
        """Negative for a signal. Raises if it was the sandbox that failed, which is no fault of the bot's."""
        status = None if self._child is None else self._child.poll()
        if status is None:
            return None
        self.pump()
        if not self._began:
            said = bytes(self._log).decode(errors="replace").strip()[-500:]
            raise ArenaError(f"The arena could not start a bot's process: {said or f'status {status}'}.")
        return 128 - status if 128 < status < 128 + signal.NSIG else status  # As shells and bubblewrap report it.

    def end(self) -> None:
        child, self._child = self._child, None
        if child is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            if self.tree is not None:
                self.tree.kill()
            child.wait()
            self._tell_guard("dead")
            for _ in range(32):
                if not self.pump():
                    break
        if self.output >= 0:
            os.close(self.output)
            self.output = -1
        assert self._guard.stdin is not None
        self._guard.stdin.close()
        self._guard.wait()
        self._held.close()
        self._presence.leave()

    def _tell_guard(self, line: str) -> None:
        assert self._guard.stdin is not None
        with suppress(BrokenPipeError):
            self._guard.stdin.write(f"{line}\n".encode())
