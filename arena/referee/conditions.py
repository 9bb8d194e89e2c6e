"""The time control and limits that every bot in a tournament plays under."""

from dataclasses import dataclass

MIB = 1 << 20


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """Times are in seconds and sizes in bytes. A tournament stores these, so a new field needs a default."""

    clock: float = 30
    move_time: float = 10
    start_time: float = 30
    tables: int = 512
    memory: int = 1024 * MIB
    processes: int = 256
    """Processes and threads together."""
    scratch: int = 64 * MIB
    message_size: int = MIB
    log_size: int = MIB
    sandboxed: bool = False
    most_memory: int = 0
    """This and the next two: how far a bot's stated needs may raise that limit. Zero if they may not."""
    most_scratch: int = 0
    most_start_time: float = 0
    sandbox_waived: bool = False
    """Whether the user said `--sandbox off`, which alone lets a sent bot run without the sandbox and its filter."""
    filtered: bool = False
    """Whether the sandbox filters system calls."""
    builds_confined: bool = True
    """A key of the ladder's API: whether a sandboxed build's only network is the arena's proxy. It always is."""
    build_time: float = 1200
    build_disk: int = 8192 * MIB
    build_mirror: str = ""
    """This and the next: hosts, with commas between them, for a sandboxed build."""
    build_hosts: str = ""
    build_credentials: bool = False


def format_size(size: int) -> str:
    for unit, name in ((1 << 30, "GiB"), (MIB, "MiB"), (1024, "KiB")):
        if size >= unit:
            return f"{size / unit:.4g} {name}"
    return f"{size} bytes"
