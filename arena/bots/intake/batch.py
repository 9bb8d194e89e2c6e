"""Several submissions at once: opening each, and giving each bot a name of its own."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.intake import naming
from arena.bots.intake.platforms import Sender
from arena.bots.intake.staging import Received, Staged, Submission, stage_received
from arena.bots.intake.tree import A_CLASS
from arena.bots.manifest import checked_name, normal_name
from arena.errors import InputError


@dataclass(frozen=True)
class Arrival:
    """What came of opening one submission."""

    shown: str
    name: str
    result: Submission | InputError
    remark: str = ""
    owner: str = ""
    """The name to give it when it cannot have its own: its sender's, told apart from any namesake's."""
    sender: Sender | None = None
    """Known for each submission of a class."""
    notes: tuple[str, ...] = ()
    """Sentences on what was passed over or renamed. They are to be shown whatever becomes of the bot."""


def open_all(batch: Sequence[Received], workspace: Path, reserved: Collection[str], *, students: bool) -> list[Arrival]:
    """Stage each submission, and choose its bot's name.

    A name that two different bots claim goes to neither, so that no bot can displace another.
    """
    opened = list(_stage_each(batch, workspace))
    staged = {place: bot for place, bot in enumerate(opened) if isinstance(bot, Staged)}
    owners = [staged[place].owner if place in staged else received.title for place, received in enumerate(batch)]
    claims = _claims(owners, staged, students)
    names, remarks = list(owners), [""] * len(batch)
    contents: dict[str, dict[str, str]] = defaultdict(dict)  # By name and then hash, where each bot came from.
    for place, bot in staged.items():
        owner = owners[place]
        wanted = normal_name(bot.declared or (owner if students else bot.own))
        # Two students may hand in the very same starter bot, and each is still owed a place.
        is_shared = bool(claims[wanted] - {owner})
        is_barred = students and (wanted in reserved or naming.is_generic(wanted))
        if wanted != owner and (is_shared or is_barred):
            remarks[place] = f"It is named after its sender, as others use the name '{wanted}'."
        else:
            names[place] = wanted
        contents[names[place]].setdefault(bot.digest, batch[place].shown)
    arrivals = []
    for received, outcome, name, remark, owner in zip(batch, opened, names, remarks, owners, strict=True):
        result = outcome if isinstance(outcome, InputError) else _named(outcome, name, contents[name], students)
        sender = received.sender or (Sender(owner) if students else None)
        notes = received.notes + (result.notes if isinstance(result, Submission) else ())
        arrivals.append(Arrival(received.shown, name, result, remark, owner, sender, notes))
    return arrivals


def _claims(owners: Sequence[str], staged: Mapping[int, Staged], students: bool) -> dict[str, set[str]]:
    """For each name, the senders whose bots could go by it.

    A student always claims their own name, even if their bot cannot be opened.
    """
    claims: dict[str, set[str]] = defaultdict(set)
    for place, owner in enumerate(owners):
        bot = staged.get(place)
        if bot or students:
            claims[owner].add(owner)
        if bot and bot.declared:
            claims[bot.declared].add(owner)
        if bot and not students:
            claims[bot.own].add(owner)
    return claims


def _stage_each(batch: Sequence[Received], workspace: Path) -> Iterator[Staged | InputError]:
    size = 0
    for received in batch:
        try:
            staged = stage_received(received, workspace)
        except InputError as error:
            yield error
            continue
        size += staged.size
        A_CLASS.check(f"With {received.shown}, this batch", size, 0)  # Archives inside a small one may be large.
        yield staged


def _named(staged: Staged, name: str, rivals: dict[str, str], of_a_student: bool) -> Submission | InputError:
    """The staged bot under `name`, or an error if the name is not valid or a different bot wants it too.

    `rivals` says, by content hash, where each bot that wants this name came from.
    """
    for digest, shown in rivals.items():
        if digest != staged.digest:
            return InputError(f"{shown} is a different bot, also called '{name}'. Submit each alone, with --name.")
    try:
        sent = of_a_student or staged.from_archive
        return Submission(checked_name(name), staged.digest, staged.folder, notes=staged.notes, sent=sent)
    except InputError as error:
        return error
