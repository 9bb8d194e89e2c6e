"""A bot's name from the names of the files and folders that it came in."""

import re
from collections.abc import Sequence

from arena.bots.intake.platforms import parse_upload
from arena.bots.intake.tree import readable_name
from arena.bots.manifest import MAX_NAME, normal_name

ARCHIVE = re.compile(r"(\.(zip|rar|7z|tar(\.(gz|bz2|xz|lzma|zst|lz4|lz|Z))?|t(gz|bz2?|xz|zst)))+$", re.IGNORECASE)
_GENERIC = re.compile(
    r"(my[ _-]?)?(bot|player|agent)|main|__main__|src|source|code|project|submissions?|upload|archive|files?|final"
    r"|new folder|untitled( folder)?|downloads|desktop|documents|te?mp|",
    re.IGNORECASE,
)


def title(name: str, *, is_file: bool) -> str:
    """Turn a file's or folder's name into a bot's: drop the extension, and what a platform or a browser added."""
    name = normal_name(readable_name(name.encode(errors="surrogateescape")))
    if upload := parse_upload(name):
        name = upload.student
    elif is_file:
        name = re.sub(r" ?\(\d+\)$", "", re.sub(r"(?i)\.pyw?(\.txt)?$", "", ARCHIVE.sub("", name)))
    name = "".join(
        letter if letter.isprintable() and letter not in "@/\\" else "_" for letter in " ".join(name.split())
    )
    return name[:MAX_NAME].strip() if name.strip(".") else ""


def is_generic(name: str) -> bool:
    """Whether the name is one that says nothing of whose bot it is, such as `bot`, `src` or `submission`."""
    return bool(_GENERIC.fullmatch(name))


def own_name(trail: Sequence[str]) -> str:
    """The name of the innermost folder or file that is not generic. `mybot` is kept, since `arena new` chose it."""
    specific = [name for name in trail if name == "mybot" or not is_generic(name)]
    return (specific or [name for name in trail if name] or ["bot"])[-1]


def owner_name(trail: Sequence[str]) -> str:
    """The sender's name: that of the outermost folder or file that is not generic, as `src` is."""
    return next((name for name in trail if not is_generic(re.sub(r" \(?\d\)?$", "", name))), own_name(trail))
