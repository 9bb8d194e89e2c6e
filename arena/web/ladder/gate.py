"""Serves the ladder with waitress, which would otherwise read a whole body before the application saw the request.

Here the headers decide how much will be read. A request past that goes to the application without its body, to be
refused.
"""

import socket
from contextlib import suppress
from copy import copy
from threading import BoundedSemaphore, Thread
from time import monotonic
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from arena.errors import ArenaError
from arena.ladder import members
from arena.ladder.hosting import Ladder
from arena.web.ladder.app import create_ladder_app
from arena.web.ladder.requests import SMALL_BODY, largest_body, token_in
from arena.web.server import Listener

_THREADS = 8
_LINGER_SECONDS = 5
_lingering = BoundedSemaphore(16)


def serve(listener: Listener, ladder: Ladder, proxy: str | None) -> None:
    """Until interrupted. The `proxy` at that address is believed about who a visitor is, and taken to give TLS."""
    trust: dict[str, Any] = {}
    if proxy:
        trust = {"trusted_proxy": proxy, "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"}}
    listener.serve(create_ladder_app(ladder, https=bool(proxy)), _channel(ladder), threads=_THREADS, **trust)


def _allowance(ladder: Ladder, path: str, headers: dict[str, str]) -> int:
    largest, token = largest_body(ladder, path), token_in(path, headers.get("AUTHORIZATION"), headers.get("COOKIE"))
    with suppress(ArenaError):
        if largest > SMALL_BODY and members.member_with(ladder.context, token):
            return largest
    return SMALL_BODY


def _channel(ladder: Ladder) -> type[HTTPChannel]:
    class Parser(HTTPRequestParser):
        path: str
        unread = False

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if self.body_rcv is not None:
                self.adj = copy(self.adj)
                self.adj.max_request_body_size = _allowance(ladder, self.path, dict(self.headers)) + 1

        def received(self, data: bytes) -> int:
            used = super().received(data)
            if not isinstance(self.error, RequestEntityTooLarge):
                return used
            self.close()
            self.error = self.body_rcv = None
            self.unread, self.expect_continue, self.version = (
                True,
                False,
                "1.0",
            )  # Which closes the connection after it.
            too_much = max(self.content_length, self.body_bytes_received)
            self.headers = {**self.headers, "CONTENT_LENGTH": str(too_much), "CONNECTION": "close"}
            return len(data)

    class Channel(HTTPChannel):
        parser_class = Parser
        unread = False

        def service(self) -> None:
            self.unread = getattr(self.requests[0], "unread", False)
            super().service()

        def handle_close(self) -> None:
            if self.unread and self.connected and self.socket and _lingering.acquire(blocking=False):
                Thread(target=_linger, args=(self.socket.dup(),), daemon=True).start()
            super().handle_close()

    return Channel


def _linger(connection: socket.socket) -> None:
    """Drop what is still arriving, for a moment. Closing at once would reset the sender before it read the refusal."""
    until = monotonic() + _LINGER_SECONDS
    with connection, suppress(OSError):
        connection.settimeout(1)
        connection.shutdown(socket.SHUT_WR)
        while monotonic() < until and connection.recv(1 << 18):
            pass
    _lingering.release()
