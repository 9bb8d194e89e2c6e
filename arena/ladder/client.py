"""A member's end of the ladder's HTTP API."""

import gzip
import json
import os
import re
import tarfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec
from socksio import SOCKSError

from arena.bots.intake import stage
from arena.context import Context
from arena.errors import ArenaError, InputError, StoppedError
from arena.files import replacing
from arena.home import expanded
from arena.ladder.challenges import Challenge
from arena.ladder.challenges import ChallengeStatus as ChallengeStatus
from arena.ladder.connection import client_for, is_local
from arena.ladder.games import FetchedGame, GameLog, TeamGame
from arena.ladder.members import Joined
from arena.ladder.reviews import ReviewStatus, TeamReview
from arena.ladder.season import Season
from arena.ladder.team import TeamStatus, TeamVersion
from arena.ladder.terms import format_size
from arena.ladder.uploads import Upload, too_large
from arena.results.replays.exported import viewed_export
from arena.results.replays.finding import ViewedGame
from arena.results.review.findings import Review
from arena.store.uploads import UploadStatus
from arena.text import one_line, plural

_T = TypeVar("_T")
_POLL_SECONDS = 0.5
_PATIENCE = 120  # Seconds for which a server that is being waited on may be away, as in a restart.
_CHUNK = 32 * 1024  # Each has the whole timeout, so a slow line takes as long as it needs.
_PROGRESS_SECONDS = 1.0


class UnreachableError(ArenaError):
    """No ladder answered."""


@dataclass(frozen=True)
class Membership:
    url: str
    team: str = ""
    token: str = field(default="", repr=False)


def _membership_file(context: Context) -> Path:
    """In the user's settings folder, so that it works from any folder. If ARENA_HOME is set, in that home."""
    if os.environ.get("ARENA_HOME"):
        return context.home.root / "membership.json"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "gin-arena" / "membership.json"


def join(context: Context, url: str, code: str, name: str) -> "Remote":
    """Trade the code for a token, and keep that for the other commands."""
    url, path = _address(url), _membership_file(context)
    if url.startswith("http:") and not is_local(url):
        context.warn("This address has no TLS, so anyone on the network between could read your code and token.")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.touch(mode=0o600)  # It will hold the token.
        answer = Remote(context, Membership(url)).call(Joined, "POST", "join", json={"code": code, "name": name})
        membership = Membership(url, answer.team, answer.token)
        draft.write_text(json.dumps(vars(membership)))
    return Remote(context, membership)


def _address(text: str) -> str:
    """The ladder's address, from what was typed: perhaps with no scheme, or as the address of its Join page."""
    text = text.strip()
    try:
        if "://" in text:
            parts = urlsplit(text)
        else:
            scheme = "http" if is_local(f"//{text}") else "https"
            parts = urlsplit(f"{scheme}://{text}")
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and text.isprintable():
            prefix = re.sub(r"(/api/v1|/join)?/*$", "", parts.path, count=1)
            return f"{parts.scheme}://{parts.netloc}{prefix}"
    except ValueError:
        pass
    raise InputError(f"'{one_line(text, 100)}' is not a ladder's address. Write: arena join https://HOST CODE")


def joined(context: Context) -> "Remote":
    path = _membership_file(context)
    try:
        membership = msgspec.json.decode(path.read_bytes(), type=Membership)
    except FileNotFoundError:
        raise InputError("You have not joined a ladder. With the organiser's code: arena join URL CODE") from None
    except msgspec.DecodeError:
        raise InputError(f"{path} is damaged. Join again: arena join URL CODE") from None
    return Remote(context, membership)


class Remote:
    """The ladder that the user has joined."""

    def __init__(self, context: Context, membership: Membership) -> None:
        self.url, self.team = membership.url, membership.team
        self._context = context
        self._http = client_for(self.url, membership.token)

    def call(self, kind: type[_T], method: str, path: str, **request: Any) -> _T:
        try:
            return msgspec.json.decode(self._send(method, path, **request).content, type=kind)
        except msgspec.DecodeError:
            raise ArenaError(
                f"{self.url} did not answer as a ladder of this release does. Check the address."
            ) from None

    def _send(self, method: str, path: str, **request: Any) -> httpx.Response:
        try:
            response = self._http.request(method, f"{self.url}/api/v1/{path}", **request)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, SOCKSError) as error:
            raise UnreachableError(f"Cannot reach {self.url}: {error}. Check the address, or try later.") from None
        if response.is_success:
            return response
        try:
            message = one_line(str(response.json()["message"]), 1000)
        except (ValueError, LookupError, TypeError):
            moved = f", pointing to {one_line(response.headers['location'])}" if response.has_redirect_location else ""
            message = f"{self.url} answered {response.status_code}{moved}, and not as a ladder. Check the address."
        if response.status_code in (502, 503, 504):
            raise UnreachableError(f"The ladder at {self.url} is not answering. Try later.")
        if response.status_code in (400, 404, 413):
            raise InputError(message)
        raise ArenaError(message)

    def season(self) -> Season:
        return self.call(Season, "GET", "season")

    def status(self) -> TeamStatus:
        return self.call(TeamStatus, "GET", "team")

    def activate(self, version: int) -> TeamVersion:
        return self.call(TeamVersion, "PUT", "team/active", json={"version": version})

    def games(self, result: str | None, page: int = 1) -> list[TeamGame]:
        return self.call(list[TeamGame], "GET", "games", params={"result": result or "", "page": page})

    def game(self, number: int) -> FetchedGame:
        return self.call(FetchedGame, "GET", f"games/{number}")

    def replay(self, number: int) -> ViewedGame:
        """One of the team's games, made ready to replay here."""
        fetched = self.game(number)
        try:
            return replace(viewed_export(fetched.game, fetched.limits), origin="--ladder")
        except (ValueError, LookupError, TypeError) as error:
            raise ArenaError(f"The ladder's record of game {fetched.game.id} cannot be replayed: {error}") from None

    def game_log(self, number: int) -> GameLog:
        return self.call(GameLog, "GET", f"games/{number}/printed")

    def run_log(self, number: int) -> str:
        return self._send("GET", f"games/{number}/log").text

    def push(self, path: str, *, wait: bool = True) -> Upload:
        """Send the bot's clean copy. With `wait`, pass on its place in the queue and its log until it is decided."""
        archive, limit = _packed(path), self.season().quotas.upload_size
        if len(archive) > limit:
            raise InputError(str(too_large(limit)))
        name, size = f"{expanded(path).resolve().name}.tar.gz", {"Content-Length": str(len(archive))}
        sent = self.call(
            Upload, "POST", "submissions", content=self._chunks(archive), headers=size, params={"filename": name}
        )
        self._context.note(f"Submission {sent.id} was received at {sent.received}.")
        if sent.summary and sent.exit_code is None:
            self._context.note(sent.summary)
        told_ahead: int | None = None
        told_log = ""

        def look() -> Upload | None:
            nonlocal told_ahead, told_log
            now = self.call(Upload, "GET", f"submissions/{sent.id}")
            if now.ahead and now.ahead != told_ahead:
                self._context.note(f"Queued behind {plural(now.ahead, 'build')}.")
            log = "" if now.status == UploadStatus.QUEUED else self._send("GET", f"submissions/{sent.id}/log").text
            log = log[: log.rfind("\n") + 1]  # Whole lines only.
            if fresh := log.removeprefix(told_log):
                self._context.note(fresh.removesuffix("\n"))
            told_ahead, told_log = now.ahead, log
            return None if now.exit_code is None else now

        return self._wait(look) if wait else sent

    def _chunks(self, archive: bytes) -> Iterator[bytes]:
        told_at = began = monotonic()
        for start in range(0, len(archive), _CHUNK):
            if self._context.stop.is_set():
                raise StoppedError("Interrupted. The ladder did not receive it.")
            if monotonic() - told_at > max(_PROGRESS_SECONDS, (told_at - began) / 5):
                told_at = monotonic()
                self._context.note(f"Sent {format_size(start)} of {format_size(len(archive))}...")
            yield archive[start : start + _CHUNK]

    def challenge(self, team: str, *, wait: bool = True) -> Challenge:
        made = self.call(Challenge, "POST", "challenges", json={"team": team})
        self._context.note(f"Challenge {made.id}: {made.games} games against {made.opponent}, unrated.")

        def look() -> Challenge | None:
            now = self.call(Challenge, "GET", f"challenges/{made.id}")
            return now if now.status == ChallengeStatus.FINISHED else None

        return self._wait(look) if wait else made

    def review(self, game: int | None) -> Review:
        """Of the team's active version, or of its play in one game."""
        asked = self.call(TeamReview, "POST", "reviews", json={"game": game})
        behind = f", behind {plural(asked.ahead, 'other')}" if asked.ahead else ""
        self._context.note(f"Review {asked.id} is queued{behind}. It is made in time that the games leave free.")

        def look() -> Review | None:
            now = self.call(TeamReview, "GET", f"reviews/{asked.id}")
            if now.status == ReviewStatus.FAILED:
                raise ArenaError(one_line(now.problem or ""))
            return now.review

        return self._wait(look, f"{self.url}/team/reviews/{asked.id}")

    def _wait(self, look: Callable[[], _T | None], shown_by: str = "`arena status`") -> _T:
        heard = began = monotonic()
        goes_on = f"It goes on without you: {shown_by} shows how it ends."
        try:
            while True:
                try:
                    if (found := look()) is not None:
                        return found
                    heard = monotonic()
                except UnreachableError as error:
                    if monotonic() - heard > _PATIENCE:
                        raise UnreachableError(f"{error} {goes_on}") from None
                if self._context.stop.wait(min(5, _POLL_SECONDS + (monotonic() - began) / 30)):
                    raise KeyboardInterrupt
        except KeyboardInterrupt:
            raise StoppedError(f"Interrupted. {goes_on}") from None


def _packed(path: str) -> bytes:
    """What `arena submit` would keep, as a tarball that is the same for the same content."""

    def timeless(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.mtime = entry.uid = entry.gid = 0
        entry.uname = entry.gname = ""
        entry.mode = 0o755
        return entry

    if not path:
        raise InputError("PATH is empty. Give a folder, a zip, a tarball or a Python file.")
    with TemporaryDirectory(prefix="arena-") as workspace:
        folder, packed = stage(expanded(path), Path(workspace), "bot").folder, BytesIO()
        with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
            tar.add(folder, "bot", filter=timeless)
    return packed.getvalue()
