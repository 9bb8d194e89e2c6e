"""Who sent a submission, from what learning platforms pack into the names of the files and folders that they export."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import takewhile

from arena.bots.intake.tree import File, Node
from arena.text import decode

_PATTERNS = {
    "moodle": r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    "blackboard": r"(?P<id>.+_(?P<student>[^_]+))_attempt_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)",
    "brightspace": r"(?P<id>\d+-\d+) - (?P<student>.+?) ?- (?P<time>[^-]*\d{4}[^-]*)( ?- ?(?P<file>.+))?",
    "canvas": r"(?P<student>[^\W\d_][^\s_]*)_(?P<late>LATE_|late_)?(?P<id>\d{3,})_(?P<upload>\d{3,})_(?P<file>.+\.\w+)",
}
# A person might name a file like this too, so these count only where most of a download agrees.
_WIDER_PATTERNS = (
    ("moodle", r"(?P<student>[^_]+)_assignsubmission_[a-z]+_?(?P<file>.*)"),
    ("canvas", r"(?P<late>LATE_)?(?P<student>anon_[A-Za-z0-9]{5})_(\d+_(?P<file>.+)|(text|link)\.html)"),
    ("canvas", r"(?P<student>[^\WA-Z]+?)_(?P<late>LATE_|late_)?(?P<id>\d{3,})_(?P<upload>\d{3,})_(?P<file>.+)"),
    ("canvas", r"(?P<student>[^\WA-Z]+?)_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<upload>\d{3,})_(?P<file>.+)"),
    ("canvas", r"(?P<student>[^\WA-Z]+?)_(?P<late>LATE_|late_)?(?P<id>\d+)_(text|link)\.html"),
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


@dataclass(frozen=True)
class GroupMember:
    """One of the people behind a submission."""

    name: str
    email: str = ""
    student_id: str = ""
    """What the school knows them by: Gradescope's SID, or Blackboard's username."""


@dataclass(frozen=True)
class Sender:
    """A student or a group. What the download does not say is left empty."""

    name: str
    """As the download shows it, made fit to be a bot's name. Namesakes share it."""
    platform: str = ""
    """`blackboard`, `brightspace`, `canvas`, `gradescope` or `moodle`; empty for plain folders and files."""
    id: str = ""
    """The platform's id for the sender, only if it is the same in every assignment."""
    members: tuple[GroupMember, ...] = ()
    late: bool = False
    sent: datetime | None = None
    """Without a time zone unless the download gives one."""
    number: str = ""
    """An id that tells namesakes apart in this download, and may differ in the next, such as Moodle's."""
    order: int = field(default=0, compare=False)
    """Higher for what was sent later, where the download numbers its files so, as Canvas does."""


@dataclass(frozen=True)
class DownloadEntry:
    """One entry of a download."""

    platform: str
    student: str
    id: str
    """Tells namesakes apart within one download."""
    file: str
    """The name that it was sent under. Empty for a folder, and for a page that the platform wrote."""
    time: str = ""
    late: bool = False
    upload: str = ""
    """Canvas's number for the file."""


def parse_upload(name: str) -> DownloadEntry | None:
    """Read the sender from one file's or folder's name, without the rest of its download. None if no pattern fits."""
    return next(filter(None, (_match(platform, pattern, name) for platform, pattern in _PATTERNS.items())), None)


def _match(platform: str, pattern: str, name: str) -> DownloadEntry | None:
    if not (found := re.fullmatch(pattern, name)):
        return None
    part = dict.fromkeys(("id", "file", "time", "late", "upload"), "") | found.groupdict("")
    return DownloadEntry(
        platform, part["student"], part["id"], part["file"], part["time"].strip(), bool(part["late"]), part["upload"]
    )


def parse_download(entries: Mapping[str, Node]) -> dict[str, DownloadEntry]:
    """Read the senders from the names of a download's entries, leaving out those that no platform named.

    The names are read together: a looser pattern counts only if most of the download fits some pattern.
    """
    sure = {name: upload for name in entries if (upload := parse_upload(name))}
    wider = {}
    for name, node in entries.items():
        for platform, pattern in _WIDER_PATTERNS:
            if (platform == "moodle" or isinstance(node, File)) and (upload := _match(platform, pattern, name)):
                wider[name] = upload
                break
    if 2 * len(sure | wider) > len(entries):
        sure = wider | sure
    return _with_usernames(_with_numbered_groups(sure), entries)


def _with_numbered_groups(uploads: dict[str, DownloadEntry]) -> dict[str, DownloadEntry]:
    """Correct Canvas entries whose group's name ends in a number.

    In `team_101_1001_5001_a.py` the 101 looks like a user's id, and the 1001 like Canvas's number for the file. No two
    files share such a number, so entries that seem to share one were misread, and are read again.
    """
    uses = Counter((entry.student, entry.id, entry.upload) for entry in uploads.values() if entry.upload)
    mended = dict(uploads)
    for name, entry in uploads.items():
        if uses[entry.student, entry.id, entry.upload] > 1 and (rest := re.fullmatch(r"(\d+)_(.+)", entry.file)):
            student = f"{entry.student}_{entry.id}"
            mended[name] = replace(entry, student=student, id=entry.upload, upload=rest[1], file=rest[2])
    return mended


def _with_usernames(uploads: dict[str, DownloadEntry], entries: Mapping[str, Node]) -> dict[str, DownloadEntry]:
    """Correct the usernames in Blackboard entries, by finding where the assignment's title ends.

    Blackboard joins the title to a username with an underscore, and both may hold more underscores.
    """
    ours = {name: entry for name, entry in uploads.items() if entry.platform == "blackboard"}
    columns = zip(*(entry.id.split("_")[:-1] for entry in ours.values()), strict=False)
    title = "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    for name, entry in ours.items():
        if not entry.file and isinstance(receipt := entries[name], File):
            said = re.match(r".*\(([^()\n]+)\)", decode(receipt.head()[:300]))  # Name: Ann Ash (a_ash)
            if said and entry.id.endswith(f"_{said[1]}") and f"{title}_".startswith(entry.id.removesuffix(said[1])):
                title = entry.id.removesuffix(f"_{said[1]}")
    if not title:
        return uploads
    return uploads | {name: replace(entry, student=entry.id[len(title) + 1 :]) for name, entry in ours.items()}


def parse_time(text: str) -> datetime | None:
    """Blackboard's `2026-03-03-09-05-00`, or Brightspace's `Mar 3, 2026 905 AM` with the day on either side."""
    with suppress(ValueError):
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    found = re.fullmatch(
        r"(?:(\d\d?)\.? )?([a-z]{3})[a-z]*\.?,? (?:(\d\d?),? )?(\d{4}),? (\d\d?)[:_. ]?(\d\d) ?(?:([ap])\.?m\.?)?",
        " ".join(text.lower().split()),
    )
    if not found:
        return None
    before, month, after, year, hour, minute, half = found.groups()
    hours = int(hour)
    if half:
        hours = hours % 12 + (12 if half == "p" else 0)
    try:
        return datetime(int(year), _MONTHS.index(month) + 1, int(before or after or 0), hours, int(minute))
    except ValueError:
        return None
