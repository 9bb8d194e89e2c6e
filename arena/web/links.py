"""Addresses. Every link is relative, so the site works under any prefix and from a folder."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from arena.web.pages.names import ShownBot

HOME = ""
TOURNAMENTS = "tournaments"
# Only a ladder has these.
QUEUE = "queue"
CONTEST = "contest"
CONTEST_FILE = "contest.toml"
JOIN = "join"
MY_TEAM = "team"
UPLOADS = "team/submissions"
CHALLENGES = "team/challenges"
REVIEWS = "team/reviews"
MY_GAMES = "team/games"


def leaderboard(rule_set: int) -> str:
    return f"leaderboards/{rule_set}"


def tournament(number: int) -> str:
    return f"tournaments/{number}"


def pairing(tournament: int, number: int, reverse: bool = False) -> str:
    return f"tournaments/{tournament}/pairings/{number}{'/reversed' if reverse else ''}"


def version(number: int) -> str:
    """A version's page by its id, on a site that does not replace names."""
    return f"bots/{number}"


def bot(shown: ShownBot, scope: tuple[str, int] | None = None) -> str:
    """`scope` says which of its games the page counts."""
    return f"bots/{shown.slug}/{scope[0]}/{scope[1]}" if scope else f"bots/{shown.slug}"


def game(number: int) -> str:
    return f"games/{number}"


def game_review(number: int) -> str:
    return f"{game(number)}/review"


def team(number: int) -> str:
    return f"teams/{number}"


def kit(language: str) -> str:
    return f"kits/{language}.zip"


def upload(number: int) -> str:
    return f"{UPLOADS}/{number}"


def challenge(number: int) -> str:
    return f"{CHALLENGES}/{number}"


def review(number: int) -> str:
    return f"{REVIEWS}/{number}"


def game_log(number: int) -> str:
    return f"{MY_GAMES}/{number}/log"


def activation(version: int) -> str:
    return f"team/versions/{version}/activate"


def revocation(token: int) -> str:
    return f"team/tokens/{token}/revoke"


def file_of(path: str) -> str:
    return f"{path or 'index'}.html"


@dataclass(frozen=True)
class Links:
    """Makes the links of the page at `here`."""

    here: str
    exported: Container[str] | None = None
    """In an export, the paths that it holds."""
    on_ladder: bool = False
    """Whether a ladder's own pages are there to link to."""

    def __call__(self, path: str, **query: object) -> str | None:
        """None if the export leaves that page out."""
        if self.exported is not None and path not in self.exported:
            return None
        target = self._root + (path if self.exported is None else file_of(path))
        if any(query.values()):
            given = {key: value for key, value in query.items() if value}
            return f"{target}?{urlencode(given)}"
        return target or "./"

    def static(self, name: str) -> str:
        return f"{self._root}static/{name}"

    @cached_property
    def _root(self) -> str:
        return "../" * self.here.count("/")
