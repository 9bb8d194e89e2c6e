"""Errors that reach the user as one message, without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_FOR_A_MEMBER = ContextVar("for_a_member", default=False)


class ArenaError(Exception):
    """The job failed. The message names the cause and the cure."""

    exit_code = 1


class InputError(ArenaError):
    """The user's input is wrong, and nothing was stored."""

    exit_code = 2


class NoStoreError(InputError):
    """The home holds no store: nothing has been submitted or played there, or its path is wrong."""

    def __init__(self, home: object) -> None:
        super().__init__(f"There is no arena in {home}. Check the path, or submit or play something there first.")


class BuildError(ArenaError):
    """A bot's build failed. `summary` is one line, and `output` is what the build printed.

    `for_want_of_a_tool` says that this machine may be to blame: a program is absent, too old or broken.
    """

    def __init__(self, name: str, problem: str, output: str, missing: str | None = None) -> None:
        self.summary = f"The build of {name} {problem}. {missing or ''}".rstrip()
        self.output = output
        self.for_want_of_a_tool = missing is not None
        super().__init__(f"{self.summary}\n{output}".rstrip())


class NoSpaceError(ArenaError):
    """The machine's disk is too full for a build, which is no fault of the bot's."""


class DamagedSourceError(ArenaError):
    """A stored bot's files are not the ones that were submitted, which is no fault of the bot's."""

    def __init__(self, name: str, folder: object) -> None:
        super().__init__(
            f"The frozen files of {name} are missing or damaged, in {folder}."
            " Give the same files to `arena submit` or `arena check` again, which repairs them."
        )


class UnprotectedError(ArenaError):
    """A bot that someone else sent would have run without the sandbox or its filter."""


class SubmissionError(ArenaError):
    """A submitted bot failed its build or its checks, and did not join the ladder."""


class StoppedError(ArenaError):
    """The caller asked for a stop. A run that had begun can be resumed."""

    exit_code = 130


@contextmanager
def advising_a_member() -> Iterator[None]:
    """Messages made inside are for someone who uploaded a bot, and who can run and install nothing on this machine."""
    before = _FOR_A_MEMBER.set(True)
    try:
        yield
    finally:
        _FOR_A_MEMBER.reset(before)


def advice(here: str, *, to_a_member: str) -> str:
    """The cure that the reader can carry out."""
    return to_a_member if _FOR_A_MEMBER.get() else here


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean ...?" when one of `choices` is near `word`, else nothing."""
    import difflib  # Bots import this module too, and never need it.

    spelling = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(word.casefold(), spelling, n=1)
    return f" Did you mean '{spelling[near[0]]}'?" if near else ""
