"""The limits on connections, through a real server on loopback."""

import asyncio
import socket
import subprocess
import sys
from contextlib import contextmanager

from arena.web.body_gate import BodyGate

SERVE = """
import sys
from flask import Flask
from arena.web import server
setattr(server, sys.argv[1], int(sys.argv[2]))
app = Flask("empty")
app.config["LADDER"] = None
listener = server.Listener.bind("127.0.0.1", 0)
print(listener.socket.getsockname()[1], flush=True)
listener.serve(app)
"""


@contextmanager
def connecting(limit, value):
    """Yields a function that opens a connection to a server with this limit lowered."""
    with subprocess.Popen([sys.executable, "-c", SERVE, limit, str(value)], stdout=subprocess.PIPE) as process:
        try:
            port = int(process.stdout.readline())
            yield lambda: socket.create_connection(("127.0.0.1", port), timeout=30)
        finally:
            process.kill()


def test_a_silent_connection_is_closed():
    with connecting("_SILENCE_SECONDS", 0) as connect, connect() as silent:
        assert silent.recv(1) == b""


def test_a_connection_past_the_limit_is_closed_and_the_earlier_ones_are_served():
    with connecting("_MOST_CONNECTIONS", 1) as connect, connect() as first, connect() as second:
        assert second.recv(1) == b""
        first.sendall(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n")
        assert first.recv(100).startswith(b"HTTP/1.1 404")


def test_a_team_has_only_a_few_uploads_read_at_once_and_other_teams_do_not_wait():
    reading = []

    async def upload(gate, team):
        async def never_ends():
            reading.append(team)
            await asyncio.Event().wait()

        await gate({"path": team, "headers": [(b"content-length", b"9")]}, never_ends, None)

    async def rush():
        gate = BodyGate(None, lambda path, headers: (10, path))
        senders = [asyncio.create_task(upload(gate, team)) for team in "aaaaaaaab"]
        while "b" not in reading or len(reading) < 4:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.1)
        for sender in senders:
            sender.cancel()

    asyncio.run(rush())
    assert sorted(reading) == ["a", "a", "a", "b"]
