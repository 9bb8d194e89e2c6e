"""Takes in a request's body before the application sees it, but no more of it than its headers have earned.

So a slow sender holds no thread, an upload counts from when its last byte came, and a stranger cannot fill the disk.
A request that is too large goes to the application with its size and without its body, to be refused in words.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

# As ASGI defines them.
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

Allowance = Callable[[str, Mapping[str, str]], tuple[int, int | None]]
"""How many bytes a request may send, given its path and its headers, and the team whose upload it is, if it is one."""

_UPLOADS_AT_ONCE = 3  # For a team. Others wait unread, so that one team cannot fill the disk.
_CHUNK = 256 * 1024
_LINGER_SECONDS, _SILENCE_SECONDS = 5, 1


@dataclass(frozen=True)
class BodyGate:
    """An ASGI application in front of another."""

    app: Callable[..., Awaitable[None]]
    allowance: Allowance
    _turns: defaultdict[int, asyncio.Semaphore] = field(
        default_factory=lambda: defaultdict(lambda: asyncio.Semaphore(_UPLOADS_AT_ONCE))
    )

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        size = int(headers.get("content-length", 0))
        if not size and "transfer-encoding" not in headers:
            await self.app(scope, receive, send)
            return
        allowed, team = await asyncio.to_thread(self.allowance, scope["path"], headers)
        async with nullcontext() if team is None else self._turns[team]:
            await self._pass_on(scope, receive, send, size, allowed)

    async def _pass_on(self, scope: Message, receive: Receive, send: Send, size: int, allowed: int) -> None:
        with SpooledTemporaryFile(_CHUNK) as body:
            if size <= allowed:
                try:
                    size = await _save(receive, body, allowed)
                except ConnectionError:
                    return
            if size > allowed:
                send = partial(_send_refusal, receive, send)
            body.seek(0)
            await self.app(_with_size(scope, size), partial(_read_saved, body), send)


async def _save(receive: Receive, body: IO[bytes], allowed: int) -> int:
    """Write the body to a file until it ends or passes `allowed`. Returns how many bytes came."""
    size, more = 0, True
    while more and size <= allowed:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ConnectionError
        size += body.write(message["body"])
        more = message["more_body"]
    return size


async def _read_saved(body: IO[bytes]) -> Message:
    chunk = body.read(_CHUNK)
    return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}


def _with_size(scope: Message, size: int) -> Message:
    """The request as if it had declared its size, which one sent in chunks does not."""
    others = [
        (name, value) for name, value in scope["headers"] if name not in (b"content-length", b"transfer-encoding")
    ]
    return scope | {"headers": [*others, (b"content-length", b"%d" % size)]}


async def _send_refusal(receive: Receive, send: Send, message: Message) -> None:
    """Pass on a part of the answer to a request whose body was not read, and close the connection after the last."""
    if message["type"] == "http.response.start":
        message = message | {"headers": [*message["headers"], (b"connection", b"close")]}
    elif not message.get("more_body"):
        await _linger(receive)
    await send(message)


async def _linger(receive: Receive) -> None:
    """Drop what is still arriving, for a moment. Closing at once would reset the sender before it read the refusal."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_LINGER_SECONDS):
            more = True
            while more:
                message = await asyncio.wait_for(receive(), _SILENCE_SECONDS)
                more = message.get("more_body", False)
