"""Listening for browsers."""

import asyncio
import errno
import gc
import ipaddress
import logging
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import uvicorn
from a2wsgi import WSGIMiddleware
from flask import Flask
from uvicorn.protocols.http.h11_impl import H11Protocol

from arena.errors import ArenaError, InputError
from arena.web.body_gate import BodyGate
from arena.web.guards import body_allowance

_THREADS = 8
_MOST_CONNECTIONS = 500  # Each open tab keeps a few, and a class has many tabs.
_KEEP_ALIVE_SECONDS = 30
_SILENCE_SECONDS = 120  # Longer than any page takes to make, since its reader is silent meanwhile.
_STOPPING_SECONDS = 5


@dataclass(frozen=True)
class Listener:
    socket: socket.socket

    @classmethod
    def bind(cls, host: str, port: int) -> "Listener":
        try:
            found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
            ipv4 = [entry for entry in found if entry[0] == socket.AF_INET]
            family, _, _, _, address = (ipv4 or found)[0]
            return cls(socket.create_server(address[:2], family=family))
        except (OSError, UnicodeError) as error:
            code = getattr(error, "errno", None)
            if code == errno.EADDRINUSE:
                cure = "Stop what is using it, or choose another with --port (0 picks a free one)."
                raise ArenaError(f"Port {port} on {host} is already in use. {cure}") from None
            if code == errno.EACCES:
                raise InputError(f"You may not listen on port {port}. Choose a --port above 1023.") from None
            cure = "--host takes an address of this machine, such as 127.0.0.1, or 0.0.0.0 for all of them."
            raise InputError(f"Cannot listen on '{host}'. {cure}") from None

    @property
    def private(self) -> bool:
        return ipaddress.ip_address(self.socket.getsockname()[0]).is_loopback

    @property
    def url(self) -> str:
        host, port = self.socket.getsockname()[:2]
        host = "localhost" if ipaddress.ip_address(host).is_unspecified else host
        return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"

    def serve(self, app: Flask, proxy: str | None = None) -> None:
        """Serve until interrupted. A `proxy` at that address is believed about who a visitor is, and about TLS."""
        threaded = WSGIMiddleware(app, workers=_THREADS)  # type: ignore[arg-type]
        config = uvicorn.Config(
            BodyGate(threaded, partial(body_allowance, app.config["LADDER"])),
            interface="asgi3",
            http=_Connection,
            loop="asyncio",
            ws="none",
            lifespan="off",
            proxy_headers=proxy is not None,
            forwarded_allow_ips=proxy,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_STOPPING_SECONDS,
            log_config=None,
            log_level=logging.ERROR,
            access_log=False,
        )
        gc.freeze()  # Or a large page pays for collections that walk everything imported.
        with suppress(KeyboardInterrupt):  # uvicorn raises the signal again once it has stopped.
            uvicorn.Server(config).run([self.socket])


class _Connection(H11Protocol):
    """uvicorn's, with two limits that it lacks. Without them, idle sockets could use up the files that games need."""

    _all_open: ClassVar[set["_Connection"]] = set()
    _silence: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._hang_up = transport.abort
        self._time_the_silence()
        self._all_open.add(self)
        if len(self._all_open) > _MOST_CONNECTIONS:
            self._hang_up()

    def data_received(self, data: bytes) -> None:
        self._silence.cancel()
        self._time_the_silence()
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._silence.cancel()
        self._all_open.discard(self)
        super().connection_lost(exc)

    def _time_the_silence(self) -> None:
        self._silence = asyncio.get_running_loop().call_later(_SILENCE_SECONDS, self._hang_up)
