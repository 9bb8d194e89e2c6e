"""A class's submissions, sorted by team: whose each is, which one counts, and who sent nothing."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from arena.bots import registry
from arena.bots.intake import Submission
from arena.bots.intake.batch import Arrival
from arena.bots.intake.platforms import Sender
from arena.bots.registry import name_for
from arena.course.matching import is_a_group
from arena.course.senders import UnknownSenderError, teams_of
from arena.errors import InputError
from arena.store import students, teams
from arena.store.database import Store
from arena.store.teams import Team
from arena.times import read_time


def parse_due(due: str | datetime) -> datetime:
    """Read `--due`. A date alone means the end of that day, and a time with no zone is this machine's."""
    if isinstance(due, datetime):
        return due.astimezone()
    return read_time(str(due), "--due")


def is_late(arrival: Arrival, due: datetime | None, extension: str | None = None) -> bool:
    """Whether a submission was sent after `due`, or failing that whether its platform marks it late.

    Nothing sent by `extension`, the team's own deadline, is late. If the download gives no time, the present time is
    compared with the extension.
    """
    sender = arrival.sender
    if sender is None:
        return False
    if extension and (sender.sent or datetime.now()).astimezone() <= datetime.fromisoformat(extension):
        return False
    return sender.sent.astimezone() > due if sender.sent and due else sender.late


def by_team(store: Store, arrivals: Sequence[Arrival]) -> list[tuple[Team | None, list[Arrival]]]:
    """Each team with its submissions, the latest first.

    A submission whose sender is unknown stands alone, with no team and with an UnknownSenderError as its result.
    """
    found: dict[object, tuple[Team | None, list[Arrival]]] = {}
    for at, (arrival, team) in enumerate(zip(arrivals, teams_of(store, arrivals), strict=True)):
        if isinstance(team, UnknownSenderError):
            found[at] = None, [replace(arrival, name=arrival.owner, result=team)]
        else:
            found.setdefault(team, (team, []))[1].insert(0, arrival)
    return [(team, _latest_first(team, sent)) for team, sent in found.values()]


def _latest_first(team: Team | None, sent: list[Arrival]) -> list[Arrival]:
    """Sort a team's submissions, the latest first.

    If different bots tie for the latest, none is taken: the result is one arrival, with an error that says so.
    """
    sent = sorted(sent, key=_when, reverse=True)
    bots = [(arrival, arrival.result.digest) for arrival in sent if isinstance(arrival.result, Submission)]
    latest = {digest: arrival.shown for arrival, digest in bots if _when(arrival) == _when(bots[0][0])}
    if team is None or len(latest) < 2:
        return sent
    error = InputError(
        f"Team {team.name} sent different bots, and the download does not tell which came last:"
        f" {' and '.join(sorted(latest.values()))}. Choose with: arena submit PATH --team {shlex.quote(team.name)}"
    )
    return [replace(bots[0][0], result=error)]


def _when(arrival: Arrival) -> tuple[float, int, bool]:
    sender = arrival.sender or Sender("")
    return sender.sent.timestamp() if sender.sent else 0, sender.order, sender.late


def under_team_name(store: Store, arrival: Arrival, team: Team) -> Arrival:
    """The arrival, under a name that its team may use.

    A bot that states no name keeps the one that it had, whichever member sends it.
    """
    name = arrival.name
    if name == arrival.owner and name in registry.house_names() and team.name == name:
        return arrival
    if name == arrival.owner:
        in_a_group = any(
            student.team == team.id and is_a_group(team.name, student) for student in students.every(store)
        )
        name = name_for(store, team.id, "" if in_a_group or team.entry else name)
        remark = arrival.remark if name == arrival.name else ""
    else:
        name = name_for(store, team.id, name)
        remark = arrival.remark if name == arrival.name else f"The name '{arrival.name}' belongs to another team."
    result = replace(arrival.result, name=name) if isinstance(arrival.result, Submission) else arrival.result
    return replace(arrival, name=name, result=result, remark=remark)


def absent(store: Store, present: Sequence[Team | None]) -> list[Team]:
    """The teams on the class list that are not among those `present`."""
    here = {team.id for team in present if team}
    listed = dict.fromkeys(student.team for student in students.every(store))
    return [teams.get(store, team) for team in listed if team not in here]
