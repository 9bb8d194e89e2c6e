"""Puts one student's uploads together again: their last attempt, under the names that they gave their files."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime
from itertools import islice

from arena.bots.intake.clutter import tidy
from arena.bots.intake.platforms import DownloadEntry, parse_time
from arena.bots.intake.sources import DOCUMENT, Code, files_in, holds_a_bot
from arena.bots.intake.tree import Folder, Node, some
from arena.errors import InputError

Entries = dict[str, Node]
# Canvas numbers a name that the student has used before, and after the seventh time adds a UUID.
_ADDED = re.compile(r"(.+?)-(\d+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.[A-Za-z]\w*)*(?:\.\w+)?)")


def put_together(
    uploads: Mapping[str, DownloadEntry], nodes: Mapping[str, Node], notes: list[str]
) -> tuple[Entries, str]:
    """Choose the files of one student's bot from all that they uploaded.

    Returns those files, and the time that the download gives the newest of them. Sentences on what was renamed or
    passed over are appended to `notes`.
    """
    by_time: dict[str, dict[str, DownloadEntry]] = defaultdict(dict)
    for name, upload in uploads.items():
        by_time[upload.time][name] = upload
    attempts = {time: _under_own_names(named, nodes, notes) for time, named in by_time.items()}
    if len(attempts) == 1:
        [(time, entries)] = attempts.items()
        return entries, time
    if unread := [time for time in attempts if not parse_time(time)]:
        raise InputError(
            f"There are {len(attempts)} attempts, and the date '{unread[0]}' does not say which is the last."
            " Remove the earlier ones, or download them again with the language set to English."
        )
    in_order = sorted(attempts, key=lambda time: parse_time(time) or datetime.min)
    loose = all(upload.file for upload in uploads.values())
    return _last_attempt({time: _opened(attempts[time], loose) for time in in_order}, loose, notes)


def _opened(entries: Entries, loose: bool) -> Entries:
    """An attempt's files, whether or not the platform made a folder for them."""
    folders = [node for node in entries.values() if isinstance(node, Folder)]
    return tidy(folders[0]) if not loose and len(folders) == len(entries) == 1 else entries


def _last_attempt(attempts: dict[str, Entries], loose: bool, notes: list[str]) -> tuple[Entries, str]:
    """The files of the last attempt that holds a bot, and the time of the newest file chosen.

    Students also send a forgotten or corrected file by itself, so those are added from the other attempts.
    """
    times = list(attempts)
    bots = [time for time in times if holds_a_bot(attempts[time])]
    last = (bots or times)[-1]
    chosen, origin = dict(attempts[last]), dict.fromkeys(attempts[last], last)
    later = times[times.index(last) + 1 :]
    newest = {name: time for time in times for name in attempts[time]}
    for _ in range(5):  # What is added may call for more.
        code = _code(chosen)
        for name, time in newest.items():
            is_corrected = name in chosen and time in later
            is_forgotten = name not in chosen and (code.mentions(name) or (loose and time not in bots))
            if is_corrected or is_forgotten:
                chosen[name], origin[name] = attempts[time][name], time
    notes.append(f"Of {len(times)} attempts, this is the last{' that holds a bot' if later else ''}: {last}.")
    for time in times:
        if time != last:
            if taken := [name for name in attempts[time] if origin.get(name) == time]:
                notes.append(f"Taken from the attempt of {time}: {some(taken)}.")
            if passed := [name for name in attempts[time] if origin.get(name) != time]:
                notes.append(f"Passed over, from the attempt of {time}: {some(passed)}.")
    return chosen, max(origin.values(), key=times.index, default=last)


def _code(entries: Entries) -> Code:
    files = islice(files_in(entries), 500)
    return Code.of(file for parts, file in files if file.size < 500_000 and not DOCUMENT.fullmatch(parts[-1]))


def _under_own_names(uploads: Mapping[str, DownloadEntry], nodes: Mapping[str, Node], notes: list[str]) -> Entries:
    sent: Entries = {}
    for name, upload in uploads.items():
        if upload.file or isinstance(nodes[name], Folder):
            sent[upload.file if upload.file.strip(".") and upload.file not in sent else name] = nodes[name]
        else:
            notes.append(f"Passed over, as a page that {upload.platform.title()} wrote: {name}.")
    numbered = {name: found for name in sent if (found := _ADDED.fullmatch(name))}
    plain = {name: numbered[name][1] + numbered[name][3] if name in numbered else name for name in sent}
    claims, code = Counter(plain.values()), _code(sent if numbered else {})
    renamed = {
        name: plain[name] for name, found in numbered.items() if claims[plain[name]] == 1 and _was_added(found, code)
    }
    if renamed:
        notes.append(f"Renamed: {some([f'{old} to {new}' for old, new in renamed.items()], 20)}.")
    return {renamed.get(name, name): node for name, node in sent.items()}


def _was_added(found: re.Match[str], code: Code) -> bool:
    """Whether the end of a name is the platform's doing. `layer-1.json` may be what the student called it."""
    stem, suffix, extension = found.groups()
    if code.mentions(found[0]):
        return False
    if code.mentions(stem + extension) or not suffix.isdigit() or stem.lower() in ("makefile", "pipfile"):
        return True
    return extension.count(".") == 1 and not code.mentions(f"{stem}-")  # As in f"layer-{n}.json".
