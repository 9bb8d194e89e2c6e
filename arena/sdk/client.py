"""The bot's end of the gRPC stream."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue

import grpc

from arena.protocol.codec import METHOD, SERVICE, rules_from
from arena.protocol.packed import response_reader
from arena.protocol.v1 import referee_pb2 as pb
from arena.sdk.bot import Bot
from arena.sdk.output import mark_printing
from arena.sdk.tables import Tables

Send = Callable[[pb.PlayRequest | bytes], None]
_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1), ("grpc.enable_retries", 0)]


def run(bot: Callable[[], Bot], *, tables: int = 128) -> None:
    """Play until the referee has no more games. `bot` is your class, which is called once for each game."""
    if isinstance(bot, Bot):
        sys.exit(f"Pass the class itself, as in run({type(bot).__name__}): each game needs an object of its own.")
    if not callable(bot):
        sys.exit(f"Pass run a class that derives from Bot, as in run(MyBot), not {bot!r:.60}.")
    mark_printing()
    gc.freeze()  # What is loaded by now need not be searched for garbage, in play or at exit.
    with connect(tables, read=response_reader()) as (responses, send):
        play(bot, responses, send)


def play(bot: Callable[[], Bot], responses: Iterator[pb.PlayResponse], send: Send) -> None:
    games = None
    for response in responses:
        if games is None:
            games = Tables(bot, rules_from(response.welcome.rules))
        else:
            for reply in games.replies(response.update):
                send(reply)


@contextmanager
def connect(
    tables: int,
    address: str = "",
    token: str = "",
    read: Callable[[bytes], pb.PlayResponse] = pb.PlayResponse.FromString,
) -> Iterator[tuple[Iterator[pb.PlayResponse], Send]]:
    """Open the stream and say hello. The address and token default to those in the environment."""
    address, token = address or os.environ.get("ARENA_ADDRESS", ""), token or os.environ.get("ARENA_TOKEN", "")
    if not address or not token:
        sys.exit(
            "This is a bot, and the arena starts it: try `arena check` with its folder. To start it by hand,"
            " set ARENA_ADDRESS and ARENA_TOKEN to what `arena match --attach` prints."
        )
    outbox: SimpleQueue[pb.PlayRequest | bytes | None] = SimpleQueue()
    outbox.put(pb.PlayRequest(hello=pb.Hello(token=token, tables=tables)))
    with _channel(address) as channel:
        call = channel.stream_stream(f"/{SERVICE}/{METHOD}", _serialized, read)
        try:
            yield call(iter(outbox.get, None)), outbox.put
        except grpc.RpcError as error:
            sys.exit(f"The referee at {address} ended the stream: {error.details()}")
        finally:
            outbox.put(None)


def _serialized(request: pb.PlayRequest | bytes) -> bytes:
    return request if isinstance(request, bytes) else request.SerializeToString()


def _channel(address: str) -> grpc.Channel:
    authority = os.environ.get("ARENA_TLS_CA")
    if not authority:
        return grpc.insecure_channel(address, _OPTIONS)
    try:
        with open(authority, "rb") as file:
            return grpc.secure_channel(address, grpc.ssl_channel_credentials(file.read()), _OPTIONS)
    except OSError as error:
        sys.exit(f"Cannot read the certificate that ARENA_TLS_CA names, {authority}: {error.strerror}.")
