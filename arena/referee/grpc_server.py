"""The gRPC server that a bot connects to. Each bot process has its own, which accepts one token."""

import asyncio
import hmac
import secrets
from typing import Any

import grpc
from grpc import aio

from arena.protocol import codec
from arena.referee.conditions import MIB

Stream = aio.ServicerContext[bytes, bytes]


class SeatServer:
    """Waits for the call that carries the token, and hands its stream over in `seated`."""

    def __init__(self, message_size: int) -> None:
        self.token = secrets.token_hex(16)
        self.seated: asyncio.Future[tuple[Stream, int]] = asyncio.get_running_loop().create_future()
        """The stream, and the tables that the bot offered."""
        self.refusals = 0
        self.last_refusal = ""
        self._released = asyncio.Event()
        play: Any = grpc.stream_stream_rpc_method_handler(self._play)
        self.server = aio.server(
            handlers=[grpc.method_handlers_generic_handler(codec.SERVICE, {codec.METHOD: play})],
            options=[
                ("grpc.so_reuseport", 0),
                # gRPC reports an oversized message as a dropped stream, so the real limit is checked after it.
                ("grpc.max_receive_message_length", message_size + 16 * MIB),
                ("grpc.http2.bdp_probe", 0),  # Keeps what a flooding bot can have buffered small.
                ("grpc.http2.max_ping_strikes", 0),  # A bot's library may send keepalive pings as often as it likes.
            ],
            maximum_concurrent_rpcs=4,
        )

    def release(self) -> None:
        """End the seated stream with status OK."""
        self._released.set()

    async def _play(self, _requests: object, stream: Stream) -> None:
        try:
            data = await stream.read()
            hello = codec.read_hello(data if isinstance(data, bytes) else b"")
        except codec.MalformedError as error:
            await self._refuse(stream, grpc.StatusCode.INVALID_ARGUMENT, str(error))
        else:
            if self.seated.done() or not hmac.compare_digest(hello.token.encode(), self.token.encode()):
                await self._refuse(stream, grpc.StatusCode.UNAUTHENTICATED, "sent a wrong or used token")
            else:
                self.seated.set_result((stream, hello.tables or 1))
                await self._released.wait()

    async def _refuse(self, stream: Stream, code: grpc.StatusCode, reason: str) -> None:
        self.refusals += 1
        self.last_refusal = reason
        await stream.abort(code, f"the bot {reason}")
