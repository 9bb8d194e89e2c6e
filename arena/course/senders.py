"""Which team each submission is from. With a roster that is the sender's team, and without one the sender."""

from collections.abc import Sequence

from arena.bots.intake import Submission
from arena.bots.intake.batch import Arrival
from arena.bots.intake.platforms import Sender
from arena.course.matching import Directory
from arena.errors import InputError
from arena.store import students, teams, versions
from arena.store.database import Store
from arena.store.students import KnownSender
from arena.store.teams import Team, name_key

_BY_HAND = "or submit it alone: arena submit PATH --team TEAM"


class UnknownSenderError(InputError):
    """It cannot be told whose work this is."""


def sender_of(known: KnownSender) -> Sender:
    platform, _, lasting_id = known.platform_id.partition(":")
    return Sender(known.name, platform if lasting_id else "", lasting_id)


def _platform_id(sender: Sender) -> str:
    if sender.id:
        return f"{sender.platform}:{sender.id}"
    return f"{sender.platform}#{sender.number}" if sender.number else ""


def teams_of(store: Store, arrivals: Sequence[Arrival]) -> list[Team | UnknownSenderError]:
    """The team of each submission in a class's download, or the error if that cannot be told.

    It makes the teams that are new, and remembers each sender for the next time.
    """
    senders = [arrival.sender or Sender(arrival.owner) for arrival in arrivals]
    with store.writing():
        finder, found = _Finder(store, senders), list[Team | UnknownSenderError]()
        for arrival, sender in zip(arrivals, senders, strict=True):
            try:
                team = finder.on_roster(sender) if finder.listed else finder.own_team(sender, arrival)
            except UnknownSenderError as error:
                found.append(error)
                continue
            students.remember(store, KnownSender(sender.name, _platform_id(sender), team))
            found.append(teams.get(store, team))
    return found


def likely_team(store: Store, arrival: Arrival) -> Team | None:
    """The team of a bot that is submitted alone, if its file or folder is called after a known student or sender."""
    sender = arrival.sender or Sender(arrival.owner)
    finder = _Finder(store, [sender])
    found = (
        finder.directory.by_id(sender)
        or finder.certain(sender)
        or finder.directory.by_name(sender)
        or finder.repositories.get(sender.name)
        or finder.likely(sender)
    )
    return teams.get(store, min(found)) if len(found) == 1 else None


class _Finder:
    def __init__(self, store: Store, batch: Sequence[Sender]) -> None:
        listed = students.every(store)
        self.listed = {student.team for student in listed}
        self.directory = Directory(listed, {team.id: team.name for team in teams.every(store)})
        self._store = store
        self._known = students.senders(store)
        self._batch = batch
        self.repositories = self.directory.by_repository(batch)

    def certain(self, sender: Sender) -> set[int]:
        """The team that this very id has sent for."""
        key = _platform_id(sender)
        return {
            known.team
            for known in self._known
            if key and known.platform_id == key and (sender.id or _alike(known, sender))
        }

    def likely(self, sender: Sender) -> set[int]:
        """The teams that someone of this name has sent for, less those who are known to be someone else."""
        return {known.team for known in self._known if _alike(known, sender)} - self._of_namesakes(sender)

    def on_roster(self, sender: Sender) -> int:
        found = by_id = self.directory.by_id(sender)
        if len(by_id) != 1:
            named = by_id or self.directory.by_name(sender) or self.repositories.get(sender.name, set())
            before = self.certain(sender) & self.listed
            found = (
                (named & before)
                or (named - self._of_namesakes(sender))
                or before
                or (self.likely(sender) & self.listed)
            )
            if found and not before and self._has_new_namesake(sender):
                raise UnknownSenderError(
                    f"Several senders are called {sender.name}, and the roster cannot tell them apart."
                    f" Give it a column with the platform's ids, {_BY_HAND}"
                )
        if not found:
            who = f"{sender.name} (id {sender.id})" if sender.id not in ("", sender.name) else sender.name
            raise UnknownSenderError(
                f"The sender {who} is unknown: not on the roster, so nothing was entered. Add the student, or this"
                f" spelling in a column headed Alias, {_BY_HAND}"
            )
        return self._only(found, sender)

    def own_team(self, sender: Sender, arrival: Arrival) -> int:
        if certain := self.certain(sender):
            return self._only(certain, sender)
        if likely := self.likely(sender):
            if self._has_new_namesake(sender):
                raise self._unsure(likely, sender)
            return self._only(likely, sender)
        now = students.senders(self._store)
        if same := [known for known in now if _alike(known, sender) and known.platform_id == _platform_id(sender)]:
            return same[0].team  # It has sent two things in this batch.
        name = arrival.owner or sender.name
        taken = {known.team for known in now}
        candidates = teams.named(self._store, name), self._team_with_same_bot(arrival)
        free = [team for team in candidates if team and team.id not in taken]
        if not free:
            return teams.add(self._store, name, f"{sender.name} {sender.id or sender.number}".strip()).id
        if teams.named(self._store, name) is None:
            teams.rename(self._store, free[0].id, name)
        return free[0].id

    def _team_with_same_bot(self, arrival: Arrival) -> Team | None:
        """The team that has this very bot, by name and content, from before its sender was known."""
        team = teams.owner(self._store, arrival.name)
        if team is None or not isinstance(arrival.result, Submission):
            return None
        if any(name_key(sender.name) == name_key(team.name) for sender in self._batch):
            return None
        contents = {version.digest for version in versions.of_team(self._store, team.id)}
        return team if arrival.result.digest in contents else None

    def _namesakes(self, sender: Sender) -> list[Sender]:
        return [other for other in self._batch if _alike(other, sender) and _platform_id(other) != _platform_id(sender)]

    def _has_new_namesake(self, sender: Sender) -> bool:
        return any(
            not (self.certain(namesake) or self.directory.by_id(namesake)) for namesake in self._namesakes(sender)
        )

    def _of_namesakes(self, sender: Sender) -> set[int]:
        here = {
            team
            for namesake in self._namesakes(sender)
            for team in self.directory.by_id(namesake) or self.certain(namesake)
        }
        others = [known for known in self._known if _alike(known, sender) and known.platform_id != _platform_id(sender)]
        return here | {
            known.team for known in others if sender.id and known.platform_id.startswith(f"{sender.platform}:")
        }

    def _only(self, found: set[int], sender: Sender) -> int:
        if len(found) > 1:
            raise self._unsure(found, sender)
        return min(found)

    def _unsure(self, found: set[int], sender: Sender) -> UnknownSenderError:
        names = " or ".join(teams.get(self._store, team).name for team in sorted(found))
        return UnknownSenderError(
            f"It cannot be told whether {sender.name} sent this for team {names}, so nothing was entered."
            f" Put the platform's ids on the roster, {_BY_HAND}"
        )


def _alike(person: Sender | KnownSender, other: Sender) -> bool:
    return name_key(person.name) == name_key(other.name)
