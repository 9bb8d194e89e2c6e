"""A scheduler's address, checked without Dask, which takes a while to import and to give up."""

import re
import socket
from importlib.util import find_spec

from arena.errors import ArenaError, InputError

CONNECT_SECONDS = 10
_ADDRESS = re.compile(r"(?:(tcp|tls)://)?([A-Za-z0-9_][A-Za-z0-9_.-]*|\[[0-9A-Fa-f:.]+\]):([0-9]{1,5})/?")


def reachable(text: str) -> str:
    """The address as Dask spells it, once it is known that Dask is installed and something listens there."""
    found = _ADDRESS.fullmatch(text.strip())
    if not found or not 0 < int(found[3]) < 65536:
        raise InputError(
            f"--scheduler must be tcp://HOST:PORT or tls://HOST:PORT, as `dask scheduler` prints it, not '{text}'."
        )
    if find_spec("distributed") is None:
        raise ArenaError(
            "--scheduler needs Dask, which comes with the extra gin-arena[cluster]."
            " In gin-arena's folder, run: pip install '.[cluster]'"
        )
    address = f"{found[1] or 'tcp'}://{found[2]}:{found[3]}"
    try:
        socket.create_connection((found[2].strip("[]"), int(found[3])), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise ArenaError(
            f"Cannot reach a Dask scheduler at {address}: {getattr(error, 'strerror', None) or error}."
            " Check the address, or start one with `dask scheduler`."
        ) from None
    return address
