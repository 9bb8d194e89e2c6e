"""One submission for each sender in a learning platform's download."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from arena.bots.intake import naming
from arena.bots.intake.platforms import DownloadEntry, GroupMember, Sender, parse_time
from arena.bots.intake.staging import Received
from arena.bots.intake.tree import File, Folder, Link, Node, some
from arena.bots.intake.uploads import put_together
from arena.bots.manifest import MAX_NAME
from arena.errors import InputError


def by_sender(uploads: Mapping[str, DownloadEntry], nodes: Mapping[str, Node], shown: str) -> list[Received]:
    grouped: dict[tuple[str, str], dict[str, DownloadEntry]] = defaultdict(dict)
    for name, upload in uploads.items():
        grouped[upload.student, upload.id][name] = upload
    namesakes = Counter(student for student, _ in grouped)
    users = Counter(number.partition("-")[0] for _, number in grouped)
    batch = []
    for (student, number), own in grouped.items():
        title = naming.title(student if namesakes[student] == 1 else numbered(student, number), is_file=False)
        upload, user = next(iter(own.values())), number.partition("-")[0]
        # Moodle numbers its participants afresh for each assignment.
        lasting = {"canvas": number, "blackboard": student, "brightspace": user if users[user] == 1 else ""}
        sender = Sender(
            naming.title(student, is_file=False),
            upload.platform,
            lasting.get(upload.platform, ""),
            (GroupMember(student, student_id=student),) if upload.platform == "blackboard" else (),
            any(upload.late for upload in own.values()),
            number="" if lasting.get(upload.platform) else number,
            order=max(int(upload.upload or 0) for upload in own.values()),
        )
        batch.append(_received(own, nodes, shown, title, sender))
    return _one_for_each_group(batch, [student for student, _ in grouped])


def numbered(name: str, number: str) -> str:
    return f"{name[: MAX_NAME - len(number) - 1]} {number}"


def _received(
    own: dict[str, DownloadEntry], nodes: Mapping[str, Node], shown: str, title: str, sender: Sender
) -> Received:
    notes: list[str] = []
    if len(own) == 1:
        [(name, upload)] = own.items()
        return Received(nodes[name], f"{shown}/{name}", title, sender=replace(sender, sent=parse_time(upload.time)))
    try:
        entries, time = put_together(own, nodes, notes)
    except InputError as error:
        return Received(Folder(), f"{shown}/{title}", title, sender=sender, refusal=str(error))
    sender = replace(sender, sent=parse_time(time))
    return Received(Folder(lambda: entries), f"{shown}/{title}", title, sender=sender, notes=tuple(notes))


def _one_for_each_group(batch: list[Received], names: list[str]) -> list[Received]:
    """Merge the copies of a group's submission into one, named after the group.

    Older Moodles give each member of a group a copy of its files, and call every sender `Group-GroupMember`.
    """
    from_moodle = all(received.sender and received.sender.platform == "moodle" for received in batch)
    if not from_moodle or not all("-" in name for name in names):
        return batch
    prints = [_fingerprint(received) for received in batch]
    starting: dict[str, list[int]] = defaultdict(list)
    for at, name in enumerate(names):
        for prefix in _prefixes(name):
            starting[prefix].append(at)
    alike = {prefix for prefix, places in starting.items() if places[1:] and len({prints[at] for at in places}) == 1}
    groups: dict[str | int, list[int]] = defaultdict(list)
    for at, name in enumerate(names):
        groups[next((prefix for prefix in _prefixes(name) if prefix in alike), at)].append(at)
    merged = []
    for group, (first, *copies) in groups.items():
        received = batch[first]
        if copies and isinstance(group, str):
            people = [names[at][len(group) + 1 :] for at in (first, *copies)]
            title = naming.title(group, is_file=False)
            note = f"The download has a copy of it for each of {some(people, 50)}."
            sender = Sender(title, "moodle", members=tuple(map(GroupMember, people)))
            received = replace(received, title=title, sender=sender, notes=(*received.notes, note))
        merged.append(received)
    return merged


def _prefixes(name: str) -> list[str]:
    """Each part of `name` that comes before a hyphen, longest first. Any of them might be the group's name."""
    return [name[:at] for at in range(len(name) - 1, 0, -1) if name[at] == "-"]


def _fingerprint(received: Received) -> str:
    digest = hashlib.sha256()
    try:
        for chunk in _described(received.node):
            digest.update(chunk)
    except (InputError, RecursionError):  # It is reported when it is copied.
        return received.shown
    return digest.hexdigest()


def _described(node: Node) -> Iterator[bytes]:
    if isinstance(node, File):
        yield from node.chunks()
    elif isinstance(node, Link):
        yield node.target.encode()
    elif isinstance(node, Folder):
        for name, inner in sorted(node.entries.items()):
            yield f"\0{name.rpartition('_assignsubmission_')[2]}\0".encode()
            yield from _described(inner)
