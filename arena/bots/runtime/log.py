"""Bots' logs, capped in size by dropping the middle."""

from pathlib import Path

from arena.files import replacing

CUT = b"\n[... the middle of this log was cut to fit the size limit ...]\n"


class CappedLog:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._half = max(0, limit - len(CUT)) // 2
        self._data = bytearray()

    def add(self, data: bytes) -> None:
        self._data += data
        if len(self._data) > 2 * self._limit:  # Cutting only now and then keeps a flood cheap.
            self._cut()

    def __bytes__(self) -> bytes:
        if len(self._data) > self._limit:
            self._cut()
        return bytes(self._data)

    def take(self) -> bytes:
        """What has been added since the last call."""
        text = bytes(self)
        self._data.clear()
        return text

    def _cut(self) -> None:
        self._data[self._half : len(self._data) - self._half] = CUT


def append_to_file(path: Path, data: bytes, limit: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a+b") as file:
        file.write(data)
        if file.tell() <= limit:
            return
        log = CappedLog(limit)
        file.seek(0)
        log.add(file.read())
    with replacing(path) as draft:
        draft.write_bytes(bytes(log))
