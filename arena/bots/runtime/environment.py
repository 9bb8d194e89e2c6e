"""The environment that a bot runs and builds in. It is the same with and without the sandbox."""

import os
import shlex
import site
import sys
import sysconfig
from pathlib import Path

from arena import compiled
from arena.bots.runtime.interpreters import python_path, search_path, toolchain_environment, uv_program

PACKAGES = ".arena-packages"
"""Where, in a built bot's folder, its Python packages are."""
UV = "ARENA_UV"
"""The variable that tells the installer where uv is."""

_PACKAGES_VARIABLE = "ARENA_PACKAGES"

_CERTIFICATES = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"),
    *("GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO"),
)
_FOR_BUILDS = (*_CERTIFICATES, "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH")


def write_run_folder(run: Path, home: str) -> None:
    """Make the folder a virtual environment for the bot, and give the sandbox a user."""
    (run / "bin").mkdir(parents=True)
    _write_python(run)
    # The installer runs on the arena's own Python, where none of the bot's packages can replace one that it needs.
    own_python = shlex.join(["exec", "env", f"{UV}={uv_program()}", sys.executable])
    (run / "bin/arena-python").write_text(f'#!/bin/sh\n{own_python} "$@"\n')
    (run / "bin/arena-python").chmod(0o755)
    (run / "passwd").write_text(f"bot:x:{os.getuid()}:{os.getgid()}::{home}:/bin/sh\n")


def _write_python(run: Path) -> None:
    """`python` finds the standard library, then the bot's packages, then the arena's, which hold the SDK.

    The paths of this machine are written here for each start, so that a build holds none and can be moved.
    """
    interpreter = Path(sys.executable).resolve()
    for name in ("python", "python3", f"python{sysconfig.get_python_version()}"):
        (run / "bin" / name).symlink_to(interpreter)
    (run / "pyvenv.cfg").write_text(f"home = {interpreter.parent}\ninclude-system-site-packages = false\n")
    sites = Path(_site_packages(str(run)))
    sites.mkdir(parents=True)
    sdk = [str(folder) for folder in python_path()]
    (sites / "arena.pth").write_text(_adding_packages([*sdk, *site.getsitepackages()]))
    # For any other Python that the bot starts, such as that of an environment that its build made.
    (sites / "sitecustomize.py").write_text(_adding_packages(sdk))


def _adding_packages(after_the_bots: list[str]) -> str:
    """A line of Python that adds the bot's packages and then these folders to its search, with their .pth files."""
    folders = f"[os.environ.get({_PACKAGES_VARIABLE!r}), *{after_the_bots!a}]"
    adding = f"[site.addsitedir(path) for path in {folders} if path and path not in sys.path]"
    # The lambda carries the modules, since a comprehension in a .pth file does not see the line's own imports.
    return f"import os, site, sys; (lambda site, sys: {adding})(site, sys)\n"


def _site_packages(run: str) -> str:
    return sysconfig.get_path("purelib", "venv", {"base": run})


def base(folder: str, run: str, scratch: str, home: str) -> dict[str, str]:
    """All paths are as the bot will see them."""
    return toolchain_environment() | {
        "PATH": f"{run}/bin:{search_path()}:{folder}/{PACKAGES}/bin",
        "HOME": home,
        "TMPDIR": scratch,
        "LANG": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8",
        "PYTHONPATH": _site_packages(run),
        _PACKAGES_VARIABLE: f"{folder}/{PACKAGES}",
        "PYTHONUNBUFFERED": "1",
        "PYTHONHASHSEED": "0",
        **({compiled.SWITCH: "0"} if compiled.switched_off() else {}),
    }


def for_play(memory: int) -> dict[str, str]:
    """Runtimes size their heaps and thread pools to the whole machine unless told what is theirs."""
    return {
        "JAVA_TOOL_OPTIONS": f"-Xmx{memory * 6 // 10 >> 20}m -XX:ActiveProcessorCount=1 -XX:-UsePerfData",
        "NODE_OPTIONS": f"--max-old-space-size={memory * 7 // 10 >> 20}",
        "GOMEMLIMIT": str(memory * 8 // 10),
        **dict.fromkeys(("GOMAXPROCS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    }


def for_build() -> dict[str, str]:
    """Where the user keeps certificates and libraries. Package settings are read apart."""
    settings = {name: value for name, value in os.environ.items() if name.upper() in _FOR_BUILDS}
    # Go would make its downloads read-only, so that the home could not be removed, and would compile everything
    # again for each folder. Version stamps fail where the home lies inside somebody's repository.
    return settings | {"GOFLAGS": "-modcacherw -trimpath -buildvcs=false"}


def certificate_paths() -> set[Path]:
    """Certificates that those variables name."""
    return {Path(os.environ[name]) for name in _CERTIFICATES if os.path.isabs(os.environ.get(name, ""))}
