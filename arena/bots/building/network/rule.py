"""Which hosts and addresses a confined build may reach. Nothing here touches the network."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Self
from urllib.parse import urlsplit

from arena.errors import InputError
from arena.text import one_line

_WEB_PORTS = (80, 443)
_NAME = re.compile(r"(\*\.)?([a-z0-9_-]+\.)*[a-z_][a-z0-9_-]*")
_NAT64 = IPv6Network("64:ff9b::/96")
_ROUTED_IPV6 = IPv6Network("2000::/3")


@dataclass(frozen=True)
class HostEntry:
    """One entry of --build-mirror or --build-hosts."""

    host: str | IPv4Network | IPv6Network
    """A name, which may begin with `*.`, or addresses."""
    port: int | None = None
    """None stands for 80 and 443."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """From an address, a network, or a host with or without a port, a scheme and a path. Raises ValueError."""
        with suppress(ValueError):
            return cls(ip_network(text, strict=False))
        url = urlsplit(text if "://" in text else f"//{text}")
        host = (url.hostname or "").rstrip(".")
        if url.port == 0 or re.fullmatch(r"/[0-9]+", url.path):
            raise ValueError(text)
        return cls(host if _NAME.fullmatch(host) else ip_network(host), url.port)

    def __str__(self) -> str:
        if isinstance(self.host, str) or self.port is None:
            return f"{self.host}:{self.port}" if self.port else str(self.host)
        return _joined(str(self.host.network_address), self.port)

    def covers(self, name: str, port: int, address: IPv4Address | IPv6Address | None) -> bool:
        if port not in ((self.port,) if self.port else _WEB_PORTS):
            return False
        if isinstance(self.host, str):
            return name.endswith(self.host[1:]) if self.host.startswith("*") else name == self.host
        return address is not None and address in self.host


def checked_places(flag: str, value: object) -> str:
    """A list, or text with commas or spaces between its entries, in the form that `NetworkRule` takes."""
    entries = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(entry, str) for entry in entries):
        raise InputError(f"{flag} must be hosts in quotes, not {value!r}.")
    places = set()
    for word in re.findall(r"[^\s,;]+", " ".join(map(str, entries))):
        try:
            places.add(str(HostEntry.parse(word)))
        except ValueError:
            raise InputError(
                f"{flag} takes hosts such as mirror.example.edu:8080, *.example.org or 10.0.0.0/8,"
                f" not '{one_line(word.rpartition('@')[2], 80)}'."
            ) from None
    if not places:
        raise InputError(f"{flag} names no host. Name one, or leave it out.")
    return ",".join(sorted(places))


def places_in(text: str) -> set[str]:
    """The one host and port of each web address in `text`."""
    places = set()
    for address in re.findall(r"https?://[^\s,|]+", text, re.IGNORECASE):
        with suppress(ValueError):
            url = urlsplit(address)
            place = place_of(url.hostname or "", url.port or (443 if url.scheme == "https" else 80))
            if "*" not in place and HostEntry.parse(place):
                places.add(place)
    return places


def place_of(host: str, port: int) -> str:
    return _joined(host.lower().rstrip("."), port)


class NetworkRule:
    """With no `hosts`, every public address may be reached, except this machine's `own`.

    The indexes that this machine's settings have `named` count as mirrors. `indexes` gives those and the tools' own,
    each as a host and port, and `resolve` gives one's addresses. A network that mirrors the public indexes gives them
    private addresses, and serves their files there under other names, so any name may lead to those.
    """

    def __init__(
        self,
        mirrors: str = "",
        hosts: str = "",
        own: Collection[str] = (),
        named: Collection[str] = (),
        indexes: Callable[[], Iterable[str]] = tuple,
        resolve: Callable[[str], Iterable[str]] = lambda place: (),
    ) -> None:
        self._named = named
        self._resolve = resolve
        self._indexes = indexes
        self._mirrors = [HostEntry.parse(text) for text in mirrors.split(",") if text]
        self._hosts = [HostEntry.parse(text) for text in hosts.split(",") if text]
        self._own = set(map(_plain, own))

    def refusal(self, host: str, port: int, addresses: Sequence[str]) -> str | None:
        """Why `host` may not be reached at the `addresses` that it resolves to, with the cure; None if it may."""
        name, shown = host.lower().rstrip("."), _joined(host, port)
        found: list[IPv4Address | IPv6Address | None] = [*map(_plain, addresses)]
        for address in found or [None]:
            if address is not None and address.is_link_local:  # A cloud machine is handed its keys there.
                return f"{shown}, which is a link-local address"
            if place_of(host, port) in self._named or any(place.covers(name, port, address) for place in self._mirrors):
                continue
            if self._hosts and not any(place.covers(name, port, address) for place in self._hosts):
                return f"{shown}, which --build-hosts does not list"
            if address is None and not self._hosts and place_of(host, port) not in self._indexes():
                return (
                    f"{shown}, which has no address that can be checked (the organiser's --build-mirror can allow it)"
                )
            if address is not None and self._is_private(address) and not self.is_private_index(str(address), port):
                return f"{shown}, which is private or on this machine (the organiser's --build-mirror can allow it)"
        return None

    def is_private_index(self, address: str, port: int) -> bool:
        """A public address says nothing, since one that serves an index may serve many other sites."""
        wanted = _plain(address)
        on_that_port = (place for place in self._indexes() if place.endswith(f":{port}"))
        return self._is_private(wanted) and any(wanted in map(_plain, self._resolve(place)) for place in on_that_port)

    def _is_private(self, address: IPv4Address | IPv6Address) -> bool:
        return address in self._own or not _is_public(address)

    def may_look_up(self, host: str, port: int) -> bool:
        """False if the name alone rules it out. Even asking for its address would carry a message outside."""
        places = [*self._hosts, *self._mirrors]
        if not self._hosts or any(not isinstance(place.host, str) for place in places):
            return True
        return self.refusal(host, port, []) is None


def _plain(text: str) -> IPv4Address | IPv6Address:
    """An IPv6 address that only wraps an IPv4 one is judged as that."""
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    return address.is_global and not address.is_multicast and (address.version == 4 or address in _ROUTED_IPV6)


def _joined(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
