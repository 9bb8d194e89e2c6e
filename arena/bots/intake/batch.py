"""Several submissions at once: opening each, and giving each bot a name of its own."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.intake import naming
from arena.bots.intake.senders import Sender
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
    """Stage each. A name that two different bots claim goes to neither, so none can displace another."""
    opened = list(_stage_each(batch, workspace))
    owners = [
        one.owner if isinstance(one, Staged) else received.title for received, one in zip(batch, opened, strict=True)
    ]
    staged = {at: one for at, one in enumerate(opened) if isinstance(one, Staged)}
    names = {at: normal_name(one.declared or (one.owner if students else one.own)) for at, one in staged.items()}
    claims: dict[str | None, set[str]] = defaultdict(set)
    for owner, one in zip(owners, opened, strict=True):
        if isinstance(one, Staged):
            for claimed in (owner, one.declared, None if students else one.own):
                claims[claimed].add(owner)
        elif students:
            claims[owner].add(owner)
    remarks = {}
    for at, wanted in dict(names).items():
        # Two students may hand in the very same starter bot, and each is still owed a place.
        shared = any(owner != owners[at] for owner in claims[wanted])
        if wanted != owners[at] and (shared or (students and (wanted in reserved or naming.is_generic(wanted)))):
            names[at], remarks[at] = owners[at], f"It is named after its sender, as others use the name '{wanted}'."
    contents: dict[str, dict[str, str]] = defaultdict(dict)
    for at, bot in staged.items():
        contents[names[at]].setdefault(bot.digest, batch[at].shown)
    arrivals = []
    for at, (received, one) in enumerate(zip(batch, opened, strict=True)):
        name = names.get(at, owners[at])
        result = one if isinstance(one, InputError) else _named(one, name, contents[name], students)
        sender = received.sender or (Sender(owners[at]) if students else None)
        notes = received.notes + (result.notes if isinstance(result, Submission) else ())
        arrivals.append(Arrival(received.shown, name, result, remarks.get(at, ""), owners[at], sender, notes))
    return arrivals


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
    """`rivals` has, by hash, where each bot that wants this name came from."""
    for digest, shown in rivals.items():
        if digest != staged.digest:
            return InputError(f"{shown} is a different bot, also called '{name}'. Submit each alone, with --name.")
    try:
        sent = of_a_student or staged.from_archive
        return Submission(checked_name(name), staged.digest, staged.folder, notes=staged.notes, sent=sent)
    except InputError as error:
        return error
