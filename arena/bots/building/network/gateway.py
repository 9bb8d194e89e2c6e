"""Joins a build that has no network to the proxy.

The sandbox's first program listens on the sandbox's own loopback, and hands its sockets to the proxy's process outside.
One is the proxy's. The others stand for indexes on this machine's loopback, for which Go and Java would use no proxy.
"""

import fcntl
import json
import os
import re
import shlex
import socket
import sys
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from arena.bots.building.network.settings import PackageSettings
from arena.bots.runtime.interpreters import python_path
from arena.bots.runtime.log import CappedLog
from arena.bots.runtime.process import GuardedProcess
from arena.referee.conditions import Conditions

REACHED = "reached.jsonl"
MOST_LISTENERS = 32
_HOST, _PORT = "127.0.0.1", 3128
_LOOPBACK = re.compile(r"(localhost|127\.[0-9./]+)(:[0-9]+)?")
_FIRST_FREE_PORT = 1024  # Nothing in a sandbox may listen below this.
_HAND_OVER = """
import json, os, signal, socket, sys
listeners = [socket.create_server(tuple(address), backlog=512) for address in json.loads(sys.argv[2])]
with socket.socket(fileno=int(sys.argv[1])) as channel:
    socket.send_fds(channel, [b"."], [listener.fileno() for listener in listeners])
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execv(sys.argv[3], sys.argv[3:])
"""
_PROXY_VARIABLES = ("http_proxy", "https_proxy", "pip_proxy", "npm_config_proxy", "npm_config_https_proxy")
_FIRST_FREE_DESCRIPTOR = 10  # The shell that starts a sandbox uses one below this.


@dataclass(frozen=True, order=True)
class Reached:
    place: str
    """A host and port."""
    is_index: bool
    """Whether it is a package index: one that this machine's settings name, or a package manager's own."""


class Gateway:
    """The proxy for one build, which must inherit `descriptor` and begin with `first_program`."""

    def __init__(self, conditions: Conditions, settings: PackageSettings, home: Path) -> None:
        local = sorted(filter(_LOOPBACK.fullmatch, settings.indexes))
        relayed = [place for place in local if _address(place)[1] >= _FIRST_FREE_PORT][: MOST_LISTENERS - 1]
        relays = sorted(set(map(_address, relayed)))
        self._port = next(port for port in count(_PORT) if (_HOST, port) not in relays)
        # Its own loopback is the build's, unless a mirror there can be reached only through the proxy.
        unrelayed = {*local, *conditions.build_mirror.split(",")} - set(relayed)
        self._direct = [] if any(map(_LOOPBACK.fullmatch, unrelayed)) else ["localhost", _HOST]
        self._log = CappedLog(2000)
        self._process = GuardedProcess(self._log, home)
        outer, inner = socket.socketpair()
        with outer, inner:
            self.descriptor = fcntl.fcntl(inner, fcntl.F_DUPFD_CLOEXEC, _FIRST_FREE_DESCRIPTOR)
            server = [sys.executable, "-P", "-m", f"{__package__}.server", str(outer.fileno())]
            server += [conditions.build_mirror, conditions.build_hosts, ",".join(settings.indexes)]
            variables = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
            variables |= settings.proxies | {"PYTHONPATH": ":".join(map(str, python_path()))}
            self._process.start([], shlex.join(["exec", *server]), self._process.workspace, variables, [outer.fileno()])
        listeners = json.dumps([(_HOST, self._port), *relays])
        self.first_program = [sys.executable, "-I", "-S", "-c", _HAND_OVER, str(self.descriptor), listeners]

    def variables(self) -> dict[str, str]:
        """They point each package manager at the proxy."""
        settings = dict.fromkeys(_PROXY_VARIABLES, f"http://{_HOST}:{self._port}")
        settings["no_proxy"] = ",".join(self._direct)
        java = [f"-D{scheme}.proxyHost={_HOST} -D{scheme}.proxyPort={self._port}" for scheme in ("http", "https")]
        java += [f"-Daether.{part}.useSystemProperties=true" for part in ("connector.http", "transport.apache")]
        java.append(f"-Dhttp.nonProxyHosts={'|'.join(self._direct)}")
        settings |= {name.upper(): value for name, value in settings.items()}
        return settings | {"JAVA_TOOL_OPTIONS": " ".join(java)}

    def reached(self) -> list[Reached]:
        """Every place that the build has been connected to."""
        listed = self._process.workspace / REACHED
        lines = listed.read_text(encoding="utf-8").splitlines() if listed.exists() else []
        return sorted({Reached(*json.loads(line)) for line in lines})

    def refusals(self) -> str:
        """Sentences on what the build asked for and did not get."""
        self._process.pump()
        return " ".join(bytes(self._log).decode(errors="replace").split())

    def close(self) -> None:
        os.close(self.descriptor)
        self._process.end()


def _address(place: str) -> tuple[str, int]:
    host, _, port = place.rpartition(":")
    return _HOST if host == "localhost" else host, int(port)
