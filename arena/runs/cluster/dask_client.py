"""The coordinator's Dask client. All calls go through the scheduler, so workers need not be reachable."""

import asyncio
import logging
import operator
import pickle
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pkgutil import resolve_name
from typing import Any
from uuid import uuid4

import distributed

from arena import __version__
from arena.background import run_async
from arena.errors import ArenaError
from arena.runs.cluster import worker_agent
from arena.runs.cluster.address import CONNECT_SECONDS
from arena.runs.cluster.profile import Profile
from arena.text import one_line

SILENCE_SECONDS = 15.0


class LostError(Exception):
    """The worker is gone, for now. The message follows its name."""


class UnfitError(Exception):
    """The worker cannot play this tournament. The message is a clause that says why."""


class DaskClient:
    def __init__(self, client: Any) -> None:
        self._client = client

    async def workers(self) -> dict[str, int]:
        """Each worker's threads, by address."""
        async with asyncio.timeout(SILENCE_SECONDS):
            return dict(await self._client.nthreads())

    async def greet(self, worker: str) -> Profile:
        """Fetch a worker's profile. Raises UnfitError if its gin-arena or its Python differs from this machine's.

        The first request names only the standard library, so that a worker with no gin-arena can still answer it.
        """
        version = await self._run(worker, SILENCE_SECONDS, resolve_name, "arena:__version__")
        cure = f"install gin-arena[cluster] {__version__} there, and restart it"
        if isinstance(version, Exception):
            raise UnfitError(f"it has no gin-arena ({cure})")
        if version != __version__:
            raise UnfitError(f"it has gin-arena version {one_line(str(version), 40)}, not {__version__} ({cure})")
        profile: Profile = await self.ask(worker, "", "profile")
        if difference := profile.difference():
            raise UnfitError(difference)
        return profile

    async def ask(
        self, worker: str, session: str, name: str, *arguments: object, patience: float | None = SILENCE_SECONDS
    ) -> Any:
        """Call a method of the session's WorkerAgent."""
        reply = await self._run(worker, patience, worker_agent.arena_request, session, pickle.dumps((name, arguments)))
        if isinstance(reply, Exception):
            raise UnfitError(f"its gin-arena does not load ({one_line(repr(reply))})")
        answer = pickle.loads(reply)
        if isinstance(answer, worker_agent.Gone):
            raise LostError(str(answer))
        if isinstance(answer, ArenaError):
            raise UnfitError(str(answer))
        return answer

    def task(self, worker: str, session: str, ticket: int) -> object:
        """Have one of the worker's threads play a unit that it has accepted. Dropping the result cancels that."""
        pinned = {"workers": [worker], "allow_other_workers": False}
        play = self._client.submit(resolve_name, f"{worker_agent.__name__}:play", key=f"arena-load-{session}", **pinned)
        return play, self._client.submit(operator.call, play, session, ticket, key=f"arena-{uuid4().hex}", **pinned)

    async def _run(self, worker: str, patience: float | None, *call: object) -> Any:
        """What the call returned, or raised on the worker."""
        try:
            async with asyncio.timeout(patience):
                reply = (await self._client.run(*call, workers=[worker], on_error="return"))[worker]
        except TimeoutError:
            raise LostError(f"was silent for {SILENCE_SECONDS:g} s") from None
        except Exception:  # Dask has no one error for a scheduler that has gone.
            raise LostError("is out of reach") from None
        if isinstance(reply, OSError):
            raise LostError("closed its connection")
        return reply


def _silence_dask() -> None:
    """Turn off Dask's logs and warnings, since the arena reports what matters in its own words.

    Dask gives some child loggers handlers of their own, so those are replaced too.
    """
    roots = ("distributed", "tornado", "asyncio")
    for name in (*roots, *(name for name in logging.root.manager.loggerDict if name.partition(".")[0] in roots)):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [logging.NullHandler()], False
    warnings.filterwarnings("ignore", module="distributed")


@asynccontextmanager
async def connect(address: str) -> AsyncIterator[DaskClient]:
    _silence_dask()
    try:
        new_client: Any = distributed.Client
        async with asyncio.timeout(CONNECT_SECONDS):
            client = await new_client(address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS / 2)
    except Exception as error:
        if address.startswith("tls:"):
            cure = "Check that it uses TLS, and DASK_DISTRIBUTED__COMM__TLS__* as in docs/organisers/cluster.md."
        else:
            cure = "Check that this is its port and not its dashboard's, and write tls:// if it uses TLS."
        why = one_line(str(error.__cause__ or error), 200).rstrip(".") or "no answer"
        why = "no certificate is set" if "ssl_context" in why else why
        raise ArenaError(f"Cannot talk to a Dask scheduler at {address}: {why}. {cure}") from None
    try:
        yield DaskClient(client)
    finally:
        with suppress(Exception):
            await asyncio.wait_for(client.close(), 2)


def survey(address: str) -> list[Profile | None]:
    """The profile of each worker that runs this gin-arena, and None for each worker that does not answer.

    Raises ArenaError if the scheduler does not answer.
    """

    async def ask_all() -> list[Profile | None]:
        async with connect(address) as link:
            answers = await asyncio.gather(*map(link.greet, await link.workers()), return_exceptions=True)
        return [
            answer if isinstance(answer, Profile) else None for answer in answers if not isinstance(answer, UnfitError)
        ]

    try:
        return run_async(ask_all())
    except OSError:
        raise ArenaError(f"The Dask scheduler at {address} stopped answering. Check that it is running.") from None
