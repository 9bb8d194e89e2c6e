"""Reads zips and tarballs into a tree. Their names stay in memory, so no entry can be written where it should not."""

import bz2
import copy
import errno
import gzip
import io
import lzma
import os
import shutil
import stat
import struct
import subprocess
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, Self

from arena.bots.intake.tree import (
    CHUNK,
    DEEPEST,
    ONE_BOT,
    File,
    Folder,
    Limit,
    Link,
    Node,
    Parts,
    Special,
    is_absolute,
    lookup,
    readable_name,
)
from arena.errors import InputError

_BUILT_IN: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x5d\0\0": lzma.open,
}
_BY_PROGRAM = {b"\x28\xb5\x2f\xfd": "zstd", b"\x04\x22\x4d\x18": "lz4", b"LZIP": "lzip", b"\x1f\x9d": "gzip"}
_UNSUPPORTED = {b"Rar!": "a RAR archive", b"7z\xbc\xaf": "a 7z archive"}
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_ZEROS = bytes(CHUNK)
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, ValueError, IndexError, OverflowError, NotImplementedError, RecursionError),
)


def unpack(file: File, shown: str, limit: Limit, workspace: Path, stack: ExitStack) -> Folder | None:
    """Read an archive into a tree, which stays readable until `stack` closes.

    Returns None if the file is not an archive. That is decided by its first bytes, and not by its name.
    """
    if file.path is None:
        limit.check(shown, file.size, 0)
    head = file.head()
    for magic, kind in _UNSUPPORTED.items():
        if head.startswith(magic):
            raise InputError(f"{shown} is {kind}, which the arena cannot open. Send a zip or a tarball.")
    is_tar = head[257:262] == b"ustar"
    if not is_tar and not head.startswith((b"PK\3\4", b"PK\5\6", b"PK\7\x08", *_BUILT_IN, *_BY_PROGRAM)):
        return None

    def scratch() -> IO[bytes]:
        return stack.enter_context(tempfile.TemporaryFile(dir=workspace))

    if file.path:
        source: IO[bytes] = stack.enter_context(file.path.open("rb"))
    else:
        source = scratch()
        source.writelines(file.chunks())
        source.seek(0)
    tree = _Tree(shown, limit)
    with _explaining_damage(shown):
        if not is_tar and head.startswith(b"PK"):
            _read_zip(source, tree)
        else:
            with _decompressed(source, b"" if is_tar else head, shown) as stream:
                _read_tar(stream, tree, scratch())
    return tree.root


@contextmanager
def _explaining_damage(shown: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        # Damage has no errno when gzip or bz2 finds it, and EINVAL when it is a bad offset. Any other is the disk's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise InputError(f"{shown} is damaged or cut short ({error}). Make or download the archive again.") from None


class _Tree:
    """Gathers an archive's entries, and refuses it at the first that escapes or passes the limit."""

    def __init__(self, shown: str, limit: Limit) -> None:
        self.root, self.shown, self.limit = Folder(), shown, limit
        self._size = self._count = 0

    def parts(self, name: str) -> Parts:
        parts = tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))
        if ".." in parts or (parts and is_absolute(name)):
            raise self.refusal(f"its entry {name} leads outside its folder")
        if len(parts) > DEEPEST or "\0" in name or any(len(part.encode()) > 255 for part in parts):
            raise self.refusal(f"no disk can hold the name of its entry {name[:100]}")
        return parts

    def add(self, name: str, node: Node) -> None:
        parts, folder = self.parts(name), self.root
        self._size += node.size if isinstance(node, File) else 0
        self._count += 1
        for step in parts[:-1]:
            self._count += step not in folder.entries
            inner = folder.entries.setdefault(step, Folder())
            if not isinstance(inner, Folder):
                raise self.refusal(f"its entry {name} goes through {step}, which is a link or a file")
            folder = inner
        if parts:
            before = folder.entries.setdefault(parts[-1], node)
            if type(before) is not type(node):
                raise self.refusal(f"it holds two kinds of thing called {name}")
            if not isinstance(node, Folder):
                folder.entries[parts[-1]] = node  # Appending a newer copy is how an archive is updated.
        self.limit.check(self.shown, self._size, self._count)

    def refusal(self, why: str) -> InputError:
        return InputError(f"{self.shown} is refused: {why}. Make the archive again from the bot's own folder.")


class _CountedIndex(io.BufferedReader):
    """A reader that refuses a zip whose index has more entries than the limit, before the index is parsed.

    zipfile reads the index at one go, and would take many seconds to parse a million entries.
    """

    tree: _Tree | None = None

    def read(self, size: int | None = -1) -> bytes:
        if self.tree is None:
            return super().read(size)
        self.tree.limit.check(self.tree.shown, 0, (size or 0) // 2048)
        data = super().read(size)
        self.tree.limit.check(self.tree.shown, 0, data.count(b"PK\1\2"))
        return data


def _read_zip(source: IO[bytes], tree: _Tree) -> None:
    reader = _CountedIndex(io.FileIO(source.fileno(), closefd=False))
    reader.tree = tree
    archive = zipfile.ZipFile(reader)
    reader.tree = None
    for info in archive.infolist():
        name = _zip_name(info)
        has_unix_mode = info.create_system in (3, 19)  # It was made on Unix or macOS.
        kind = stat.S_IFMT(info.external_attr >> 16) if has_unix_mode else 0
        if info.flag_bits & 1:
            raise InputError(f"{tree.shown} is encrypted. Make the zip again without a password.")
        if name.endswith(("/", "\\")) or kind == stat.S_IFDIR or (info.external_attr & 0x10 and not info.file_size):
            tree.add(name, Folder())
            continue
        if info.compress_type not in _ZIP_METHODS:
            method = zipfile.compressor_names.get(info.compress_type, info.compress_type)  # type: ignore[attr-defined]
            raise InputError(f"{tree.shown} is compressed with method {method}. Make the zip again with Deflate.")
        file = File(info.file_size, partial(_zip_chunks, archive, info, tree.shown))
        tree.add(name, _link(file.head(), tree) if kind == stat.S_IFLNK else file)


def _link(target: bytes, tree: _Tree) -> Link:
    if not 0 < len(target) < 1024 or b"\0" in target:
        raise tree.refusal("one of its links names no path")
    return Link(readable_name(target))


def _zip_name(info: zipfile.ZipInfo) -> str:
    raw, extra = info.orig_filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437"), info.extra
    while len(extra) >= 4:
        tag, length = struct.unpack_from("<HH", extra)
        if tag == 0x7075 and extra[5:9] == struct.pack("<I", zlib.crc32(raw)):  # The same name again, in UTF-8.
            return readable_name(extra[9 : 4 + length])
        extra = extra[4 + length :]
    return readable_name(raw)


def _zip_chunks(archive: zipfile.ZipFile, info: zipfile.ZipInfo, shown: str) -> Iterator[bytes]:
    """Yield a zip entry's bytes in small chunks, and never more than the size that it declares.

    zipfile bounds the output of Deflate alone, so bzip2 and LZMA need care here.
    """
    with _explaining_damage(shown), ExitStack() as stack:
        if info.compress_type == zipfile.ZIP_BZIP2:
            raw = copy.copy(info)
            raw.compress_type, raw.file_size = zipfile.ZIP_STORED, info.compress_size
            del raw.CRC  # It is of the unpacked bytes, and bzip2 has checksums of its own.
            member: Any = stack.enter_context(bz2.open(stack.enter_context(archive.open(raw))))
        else:
            member = stack.enter_context(archive.open(info))
        size = 0
        for chunk in iter(partial(member.read, 4096 if info.compress_type == zipfile.ZIP_LZMA else CHUNK), b""):
            size += len(chunk)
            if size > info.file_size:
                raise zipfile.BadZipFile(f"{info.filename} is larger than it says")
            yield chunk


@contextmanager
def _decompressed(source: IO[bytes], head: bytes, shown: str) -> Iterator[IO[bytes]]:
    program = next((name for magic, name in _BY_PROGRAM.items() if head.startswith(magic)), None)
    if program is None:
        yield next((opener(source) for magic, opener in _BUILT_IN.items() if head.startswith(magic)), source)
        return
    if not shutil.which(program):
        raise InputError(f"Opening {shown} needs the program {program}. Install it, or send a zip or a .tar.gz.")
    with subprocess.Popen([program, "-dc"], stdin=source, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        try:
            yield process.stdout
            if process.wait():
                raise EOFError(f"{program} could not read it")
        finally:
            process.kill()


class _Rationed:
    """A stream that gives only what has been allowed, since tarfile holds a header in memory whatever its size."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._position = 0
        self.allowed = 4 * CHUNK

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.allowed + CHUNK:
            raise tarfile.ReadError("it holds far more than its files")
        data = self._stream.read(size)
        self.allowed -= len(data)
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        """Forwards only. It spares us tarfile's stream mode, which copies everything in small pieces."""
        self.read(position - self._position)

    def seekable(self) -> bool:
        return True


class _StrictHeader(tarfile.TarInfo):
    """A tar header that raises an error if it is missing or garbled.

    tarfile would take such a header for the end of the archive, and lose the files after it.
    """

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error) if archive.offset else "there is no tar archive inside") from None


def _read_tar(stream: IO[bytes], tree: _Tree, spool: IO[bytes]) -> None:
    rationed: Any = _Rationed(stream)
    with tarfile.open(fileobj=rationed, mode="r:", tarinfo=_StrictHeader, encoding="utf-8") as archive:
        for info in archive:
            name, target = (text.encode(errors="surrogateescape") for text in (info.name, info.linkname))
            node: Node | None = Special()
            if info.size < 0:
                raise tarfile.ReadError("a file's size is negative")
            stored = info.size if info.size <= ONE_BOT.size else 0  # A larger file is refused unread, by its size.
            if info.isreg():
                node = File(info.size, partial(_spooled_chunks, spool, spool.tell(), stored))
            elif info.isdir():
                node = Folder()
            elif info.issym():
                node = _link(target, tree)
            elif info.islnk():
                node = lookup(tree.root, tree.parts(readable_name(target)))
            if node is None or (info.islnk() and isinstance(node, Folder)):
                raise tree.refusal(f"its link {info.name} leads to no file in it")
            tree.add(readable_name(name), node)
            if info.isreg() and info.size and (member := archive.extractfile(info)):
                rationed.allowed += info.size
                while chunk := member.read(CHUNK):
                    if stored and chunk == _ZEROS:
                        spool.seek(CHUNK, os.SEEK_CUR)  # A hole: the usual bomb never reaches the disk.
                    elif stored:
                        spool.write(chunk)
            rationed.allowed = min(rationed.allowed + 4096, 4 * CHUNK)
    while rationed.read(CHUNK):  # The checksum comes last.
        pass
    spool.truncate()
    spool.flush()


def _spooled_chunks(spool: IO[bytes], start: int, size: int) -> Iterator[bytes]:
    for offset in range(0, size, CHUNK):
        yield os.pread(spool.fileno(), min(CHUNK, size - offset), start + offset)
