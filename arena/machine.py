"""What this machine is, as far as a finished build depends on it."""

import platform
import sys
from functools import cache


@cache
def platform_name() -> str:
    """Machines with the same name, such as `cpython-311 linux x86_64 glibc2.36`, can play each other's builds."""
    c_library = "".join(platform.libc_ver()) if sys.platform == "linux" else ""
    return f"{sys.implementation.cache_tag} {sys.platform} {platform.machine()} {c_library}".strip()
