"""The rule that a stranger's code never runs loose.

A bot is sent if it came in a class download, for a team, as an upload or as an archive. A folder or file that the user
names is the user's own, as are the house bots.
"""

from collections.abc import Iterable
from typing import Protocol

from arena.bots.runtime import sandbox
from arena.errors import UnprotectedError
from arena.referee.conditions import Conditions


class Bot(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def sent(self) -> bool: ...


def check_may_run(bots: Iterable[Bot], conditions: Conditions, why: str | None = None) -> None:
    """Refuse sent bots without the sandbox and its filter, unless the user said `--sandbox off`.

    `why` they are lacking is by default this machine's reason.
    """
    sent = [bot.name for bot in bots if bot.sent]
    if not sent or conditions.filtered or conditions.sandbox_waived:
        return
    why = why or sandbox.problem() or sandbox.filter_problem() or "this run began without them"
    who = f"{sent[0]} and {len(sent) - 1} more count" if len(sent) > 1 else f"{sent[0]} counts"
    raise UnprotectedError(
        f"{who} as someone else's code, having come in an archive, in a download or for a team. That runs only in the"
        f" sandbox with its filter, but {why}. None of it was run.\n"
        "If you trust it with your files, add --sandbox off."
    )
