"""The proxy's process: proxy.py speaks HTTP, and every connection that it makes is made here, under the rule.

Its arguments are the descriptor that its listening sockets will arrive on, the mirrors, the hosts and the indexes.
It prints one line for each place that it refuses or cannot reach, and lists those that it reaches in a file.
"""

import base64
import json
import re
import resource
import socket
import string
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from http.client import HTTPConnection, HTTPException
from itertools import chain
from urllib.parse import SplitResult, quote, unquote, urlsplit
from urllib.request import getproxies_environment, proxy_bypass

import psutil
from proxy.common.flag import FlagParser
from proxy.common.types import Descriptors
from proxy.core.connection import TcpServerConnection
from proxy.http.connection import HttpClientConnection
from proxy.http.exception import HttpRequestRejected
from proxy.http.handler import HttpProtocolHandler
from proxy.http.parser import HttpParser, httpParserTypes
from proxy.http.proxy import HttpProxyPlugin

from arena.bots.building.network.defaults import default_indexes
from arena.bots.building.network.gateway import MOST_LISTENERS, REACHED
from arena.bots.building.network.rule import NetworkRule, place_of
from arena.text import one_line

_MOST_CONNECTIONS = 128
_MOST_MEMORY = 1 << 30
_MOST_REPORTS = 3
_CONNECT_SECONDS = 15
_IDLE_SECONDS = 120
_HOST = re.compile(r"[\w.:-]{1,255}", re.ASCII)
_HEADERS_FORWARDED = ("Accept", "Accept-Encoding", "Authorization", "Range", "User-Agent")
_reported: set[str] = set()


class _Upstream(TcpServerConnection):
    def __init__(self, host: str, port: int, connection: socket.socket) -> None:
        super().__init__(host, port)
        connection.setblocking(False)
        self._conn, self.closed = connection, False


class _Unread(HttpParser):
    """The library would keep a whole download in memory, for the sake of its access log."""

    def parse(self, *_: object, **__: object) -> None:
        pass


class _Outside:
    """Makes the connections that the rule allows, and lists where they went."""

    def __init__(self, mirrors: str, hosts: str, indexes: str) -> None:
        interfaces = [interface for addresses in psutil.net_if_addrs().values() for interface in addresses]
        own = [found.address for found in interfaces if found.family in (socket.AF_INET, socket.AF_INET6)]
        self.named = [place for place in indexes.split(",") if place]
        self._rule = NetworkRule(mirrors, hosts, own, self.named, self._indexes, _addresses_of)
        self._reached: set[str] = set()

    def connect(self, host: str, port: int, proxy: SplitResult | None = None, tunnel: bool = False) -> socket.socket:
        """Through this machine's `proxy` if it has one. Without `tunnel`, it is that proxy which then listens."""
        if not _HOST.fullmatch(host):  # A proxy might read another host in it than the rule did.
            raise _rejection(403, f"It was refused {host}, which is no host's name.")
        addresses = _resolve(host, port) if self._rule.may_look_up(host, port) else []
        if why := self._rule.refusal(host, port, addresses):
            raise _rejection(403, f"It was refused {why}.")
        try:
            connection = _through(proxy, host, port, tunnel) if proxy else _connect(addresses, port)
        except (OSError, HTTPException, ValueError) as error:
            raise _rejection(502, f"It could not reach {host}:{port} ({error}).") from None
        if (place := place_of(host, port)) not in self._reached:
            at_an_index = any(self._rule.is_private_index(address, port) for address in addresses)
            is_index = at_an_index or place in self._indexes()
            with open(REACHED, "a", encoding="utf-8") as file:
                file.write(json.dumps([place, is_index]) + "\n")
            self._reached.add(place)
        return connection

    def _indexes(self) -> Iterator[str]:
        return chain(self.named, default_indexes())


class _RuledProxy(HttpProxyPlugin):
    _forwarded = False
    """Whether the connection is to this machine's own proxy, which would fetch whatever it was asked for."""

    def on_request_complete(self) -> socket.socket | bool:
        proxy = None if self.request.is_https_tunnel else _own_proxy("http", *self._target())
        if proxy is None:
            return super().on_request_complete()
        self._forward(proxy)  # Most proxies grant a tunnel only to port 443.
        return False

    def connect_upstream(self) -> None:
        if self.request.is_https_tunnel:
            self._open(_own_proxy("https", *self._target()))
        else:
            self._open(None)
            self.request.add_header(b"Connection", b"close")  # The library would send any later request here too.

    def _target(self) -> tuple[str, int]:
        return (self.request.host or b"").decode(errors="replace").strip("[]"), self.request.port or 0

    def _open(self, proxy: SplitResult | None) -> _Upstream:
        host, port = self._target()
        upstream = _Upstream(host, port, self.flags.outside.connect(host, port, proxy, self.request.is_https_tunnel))
        self.upstream, self.response = upstream, _Unread(httpParserTypes.RESPONSE_PARSER)
        return upstream

    def _forward(self, proxy: SplitResult) -> None:
        """Ask for the one file, in a request written here, so that nothing in it can name another host."""
        self._forwarded, place = True, place_of(*self._target())
        if self.request.method not in (b"GET", b"HEAD"):
            raise _rejection(403, f"It was refused {place}, where it may only download.")
        path = quote((self.request.path or b"").removeprefix(b"/"), safe=string.punctuation)
        headers = {"Host": place, "Connection": "close", **_login(proxy)}
        for name in _HEADERS_FORWARDED:
            if self.request.has_header(name.encode()):
                headers[name] = quote(self.request.header(name.encode()), safe=f" {string.punctuation}")
        lines = [f"{self.request.method.decode()} http://{place}/{path} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        self._open(proxy).queue(memoryview("\r\n".join([*lines, "", ""]).encode()))

    def on_client_data(self, raw: memoryview) -> None:
        if not self._forwarded:
            super().on_client_data(raw)

    async def get_descriptors(self) -> Descriptors:
        """Download no faster than the build reads."""
        readable, writable = await super().get_descriptors()
        return [] if self.client.has_buffer() else readable, writable


def _resolve(host: str, port: int) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (OSError, ValueError):
        return []


@cache
def _addresses_of(place: str) -> list[str]:
    host, _, port = place.rpartition(":")
    return _resolve(host.strip("[]"), int(port))


def _connect(addresses: list[str], port: int) -> socket.socket:
    """To an address that was checked, since the name may resolve otherwise a second time."""
    failure = OSError("it has no address")
    for address in addresses:
        try:
            return socket.create_connection((address, port), _CONNECT_SECONDS)
        except OSError as error:
            failure = error
    raise failure


def _own_proxy(scheme: str, host: str, port: int) -> SplitResult | None:
    """The organiser's, whose password the build never sees."""
    url = getproxies_environment().get(scheme)
    return urlsplit(url) if url and not proxy_bypass(place_of(host, port)) else None


def _through(proxy: SplitResult, host: str, port: int, tunnel: bool) -> socket.socket:
    link = HTTPConnection(proxy.hostname or "", proxy.port, timeout=_CONNECT_SECONDS)
    if tunnel:
        link.set_tunnel(host, port, _login(proxy))
    link.connect()
    connection: socket.socket = link.sock
    return connection


def _login(proxy: SplitResult) -> dict[str, str]:
    if not proxy.username:
        return {}
    login = unquote(f"{proxy.username}:{proxy.password or ''}").encode()
    return {"Proxy-Authorization": f"Basic {base64.b64encode(login).decode()}"}


def _rejection(status: int, sentence: str) -> HttpRequestRejected:
    if (sentence := one_line(sentence, 400)) not in _reported and len(_reported) < _MOST_REPORTS:
        _reported.add(sentence)
        print(sentence, flush=True)
    return HttpRequestRejected(
        status, b"Refused by the arena" if status == 403 else b"Bad Gateway", body=sentence.encode()
    )


def _relay(client: socket.socket, outside: _Outside) -> None:
    """Join a connection on the sandbox's loopback to the index that has the same port on this machine's."""
    address, port = client.getsockname()
    host = address if place_of(address, port) in outside.named else "localhost"
    with suppress(HttpRequestRejected), outside.connect(host, port) as index:
        index.settimeout(_IDLE_SECONDS)
        threading.Thread(target=_copy, args=(client, index), daemon=True).start()
        _copy(index, client)


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def _accept(listener: socket.socket, room: threading.Semaphore, attend: Callable[[socket.socket], None]) -> None:
    def attend_and_leave(client: socket.socket) -> None:
        try:
            with client:
                attend(client)
        finally:
            room.release()

    while room.acquire():
        threading.Thread(target=attend_and_leave, args=(listener.accept()[0],), daemon=True).start()


def serve(channel: socket.socket, mirrors: str, hosts: str, indexes: str) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))  # A request may be endless.
    threading.stack_size(1 << 19)
    flags = FlagParser.initialize(["--threaded", "--log-level", "CRITICAL"], data_dir=".", timeout=_IDLE_SECONDS)
    flags.plugins = {b"HttpProtocolHandlerPlugin": [_RuledProxy]}
    flags.outside = outside = _Outside(mirrors, hosts, indexes)
    room = threading.Semaphore(_MOST_CONNECTIONS)
    proxy, *relays = (socket.socket(fileno=number) for number in socket.recv_fds(channel, 1, MOST_LISTENERS)[1])
    for relay in relays:
        threading.Thread(target=_accept, args=(relay, room, partial(_relay, outside=outside)), daemon=True).start()
    _accept(proxy, room, lambda client: HttpProtocolHandler(HttpClientConnection(client, ("", 0)), flags=flags).run())


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])), *sys.argv[2:])
