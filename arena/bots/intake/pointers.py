"""Finds the stand-ins that Git LFS leaves where it has not fetched a large file."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from arena.bots.intake import scripts
from arena.bots.intake.sources import DOCUMENT, Code
from arena.bots.intake.tree import File, Parts, some
from arena.errors import InputError

_POINTER = re.compile(
    rb"version https://(git-lfs|hawser)\.github\.com/spec/v1\r?\n(ext-.*\n)*oid sha256:[0-9a-f]{64}\s"
)


def is_pointer(file: File) -> bool:
    return 100 < file.size < 1024 and bool(_POINTER.match(file.head()))


def check_pointers(files: Mapping[Parts, File], commands: str, shown: str) -> list[str]:
    """Refuse a bot that seems to use a pointer, since it might play on without its data. Return a note of any other."""
    pointers = [parts for parts, file in files.items() if is_pointer(file)]
    if not pointers:
        return []
    code = Code.reached(re.findall(r"\w+", commands), files.items())
    if not code.text:
        sources = {parts: file for parts, file in files.items() if not DOCUMENT.fullmatch(parts[-1])}
        code = Code.of(file for parts, file in sources.items() if scripts.is_script(parts, b"", []))
    code = Code(f"{commands}\n{code.text}")
    cure = "Run `git lfs pull` in the repository, and send the folder again."
    if used := ["/".join(parts) for parts in pointers if _is_used(parts, code)]:
        raise InputError(f"In {shown}, Git LFS has left a pointer in place of the real {some(used)}. {cure}")
    unused = some(["/".join(parts) for parts in pointers])
    return [f"Git LFS has left a pointer in place of {unused}, which the bot does not seem to use. If it does: {cure}"]


def _is_used(parts: Parts, code: Code) -> bool:
    """Whether the code seems to use this file. It may build the name, as in `f"{name}.pkl"`, or read a whole folder."""
    path = PurePosixPath(*parts)
    in_pieces = code.mentions(path.suffix) or bool({path.stem, path.parent.name} & code.path_parts)
    return code.mentions(path.name) or (in_pieces and not DOCUMENT.fullmatch(path.name))
