"""Addresses. Every link is relative, so the site works under any prefix and from a folder."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from arena.web.pages.names import ShownBot

HOME = ""
TOURNAMENTS = "tournaments"


def leaderboard(pool: int) -> str:
    return f"leaderboards/{pool}"


def tournament(number: int) -> str:
    return f"tournaments/{number}"


def pairing(tournament: int, number: int, reverse: bool = False) -> str:
    return f"tournaments/{tournament}/pairings/{number}{'/reversed' if reverse else ''}"


def bot(one: ShownBot, scope: tuple[str, int] | None = None) -> str:
    """`scope` says which of its games the page counts."""
    return f"bots/{one.slug}/{scope[0]}/{scope[1]}" if scope else f"bots/{one.slug}"


def game(number: int) -> str:
    return f"games/{number}"


def file_of(path: str) -> str:
    return f"{path or 'index'}.html"


@dataclass(frozen=True)
class Links:
    """Makes the links of the page at `here`."""

    here: str
    exported: Container[str] | None = None
    """In an export, the paths that it holds."""
    menu: Sequence[tuple[str, str]] = ()
    """The text and path of each further link in the masthead."""

    def __call__(self, path: str, **query: object) -> str | None:
        """None if the export leaves that page out."""
        if self.exported is not None and path not in self.exported:
            return None
        target = self._root + (path if self.exported is None else file_of(path))
        given = query and {key: value for key, value in query.items() if value}
        return f"{target}?{urlencode(given)}" if given else target or "./"

    def static(self, name: str) -> str:
        return f"{self._root}static/{name}"

    @cached_property
    def _root(self) -> str:
        return "../" * self.here.count("/")
