"""A bot that someone starts by hand, in a debugger or on another machine."""

from collections.abc import Callable
from dataclasses import dataclass

import grpc
from grpc import aio

from arena.bots.runtime.endpoint import Endpoint
from arena.errors import ArenaError
from arena.referee.clock import Usage
from arena.referee.records import Fault


@dataclass
class AttachedBot:
    """The referee's `Client` for such a bot. `invite` is given the address and the token to pass on."""

    endpoint: Endpoint
    invite: Callable[[str, str], None]
    timed: bool = False
    _port: int = 0

    def listen(self, server: aio.Server) -> None:
        where, tls = f"{self.endpoint.host}:{self.endpoint.port}", self.endpoint.tls
        try:
            if tls is None:
                self._port = server.add_insecure_port(where)
            else:
                self._port = server.add_secure_port(where, grpc.ssl_server_credentials([(tls.key, tls.certificate)]))
        except RuntimeError:
            raise ArenaError(
                f"Cannot listen on {where}. Give --listen a free port and one of this machine's addresses."
            ) from None

    def start(self, token: str) -> None:
        self.invite(f"{self.endpoint.advertised_host()}:{self._port}", token)

    def exit_status(self) -> int | None:
        return None

    def inspect(self) -> tuple[Usage, Fault | None]:
        return Usage(0, 0), None

    def work_if_asleep(self) -> int | None:
        return None

    async def stop(self, grace: float) -> None:
        """It is not ours to stop: it sees its stream end."""
