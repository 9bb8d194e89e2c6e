"""The interface through which the referee starts, watches and stops a bot."""

from typing import Protocol

from grpc import aio

from arena.referee.clock import Usage
from arena.referee.records import Fault


class Client(Protocol):
    """One life of a bot: a process that the arena starts, or a program that someone attaches by hand."""

    timed: bool
    """Whether the clocks and the start-up allowance apply."""

    def listen(self, server: aio.Server) -> None:
        """Add the port that this client will call."""

    def start(self, token: str) -> None:
        """Start the program, or say how to. The server is up."""

    def exit_status(self) -> int | None:
        """Negative for a signal, and None while it runs or if that cannot be known."""

    def inspect(self) -> tuple[Usage, Fault | None]:
        """Its usage so far, and the limit it has broken, if any."""

    def work_if_asleep(self) -> int | None:
        """A count that changes whenever it works or a message of its moves. None if it may be awake now."""

    async def stop(self, grace: float) -> None:
        """End the program, after up to `grace` seconds for it to end by itself, and clean up."""
