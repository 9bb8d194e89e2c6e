"""Finds the interpreters and toolchains that bots need, wherever they are installed, and nothing beside them."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from uv import find_uv_bin

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store")
_TOOLS = (
    *("node", "npm", "go", "java", "javac", "mvn", "gradle", "cargo", "rustc", "cmake", "make", "g++", "protoc"),
    *("cc", "c++", "pkg-config", "grpc_cpp_plugin"),
    *("ruby", "perl", "lua", "php", "dotnet", "deno", "bun", "julia", "Rscript"),
)
# How to ask a tool for its own installation, and what to look for in the answer.
_WHERE = {
    "node": (("--print", "path.resolve(process.execPath, '../..')"), r"^(/.+)$"),
    "go": (("env", "GOROOT"), r"^(/.+)$"),
    "java": (("-XshowSettings:properties", "-version"), r"java\.home = (/.+)$"),
}
_PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg")
_PACKAGE = Path(__file__).resolve().parents[2]


def in_system(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in SYSTEM)


@cache
def python_path() -> list[Path]:
    """Where the SDK and its dependencies are, when the interpreter would not find them with an empty home."""
    folders = [_PACKAGE.parent]
    for module, depth in (("grpc", 1), ("google.protobuf", 2)):
        spec = find_spec(module)
        if spec and spec.origin:
            folders.append(Path(spec.origin).resolve().parents[depth])
    standard = {Path(sysconfig.get_path(kind)).resolve() for kind in ("purelib", "platlib")}
    return [folder for folder in dict.fromkeys(folders) if folder not in standard]


@cache
def uv_program() -> Path:
    """The uv that was installed with the arena."""
    return Path(find_uv_bin())


@cache
def toolchain_environment() -> dict[str, str]:
    """What toolchains would otherwise look for in the user's home."""
    found = {name: os.environ[name] for name in ("JAVA_HOME", "GOROOT", "RUSTUP_TOOLCHAIN") if os.environ.get(name)}
    rustup = Path(os.environ.get("RUSTUP_HOME") or Path.home() / ".rustup")
    return found | ({"RUSTUP_HOME": str(rustup)} if rustup.is_dir() else {})


@cache
def search_path() -> str:
    """The user's PATH, led by the real programs behind version managers' shims, which need the user's home."""
    entries = [entry for entry in os.environ.get("PATH", os.defpath).split(":") if os.path.isabs(entry)]
    return ":".join([*filter(None, map(_behind_shim, _WHERE)), *entries, "/usr/bin", "/bin"])


def _behind_shim(tool: str) -> str | None:
    """asdf, mise, jenv and their like keep a folder called shims; Volta and snap link to one program of their own."""
    found = shutil.which(tool)
    if not found or (Path(found).parent.name != "shims" and Path(found).resolve().name not in ("volta-shim", "snap")):
        return None
    arguments, pattern = _WHERE[tool]
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run([found, *arguments], input=b"", capture_output=True, cwd="/", timeout=60, check=False)
        prefix = re.search(pattern, os.fsdecode(done.stdout + done.stderr), re.MULTILINE)
        if prefix and Path(prefix[1], "bin", tool).is_file() and not in_system(Path(prefix[1])):
            return f"{prefix[1]}/bin"
    return None


@cache
def runtime_paths() -> list[Path]:
    """Files and folders outside SYSTEM that a sandbox must show, read-only."""
    paths = [_PACKAGE, uv_program(), *(folder for folder in python_path() if folder != _PACKAGE.parent)]
    for prefix in (sys.prefix, sys.base_prefix, Path(sys.executable).resolve().parent.parent):
        paths += [Path(prefix, part) for part in _PARTS_OF_A_PREFIX]
    link = Path(sys.executable)
    while link.is_symlink():  # Each step of the way to the real interpreter must exist.
        link = Path(os.path.normpath(link.parent / link.readlink()))
        paths.append(link.parent if link.parent.name == "bin" else link)
    paths += [Path(value) for value in toolchain_environment().values() if os.path.isabs(value)]
    for tool in _TOOLS:
        if found := shutil.which(tool, path=search_path()):
            paths += _installation(Path(found).absolute())
    shown = {path for path in paths if path.exists() and not in_system(path) and not Path.home().is_relative_to(path)}
    return sorted(path for path in shown if not any(parent in shown for parent in path.parents))


def _installation(program: Path) -> list[Path]:
    real = program.resolve()
    prefix = real.parent.parent
    # These prefixes hold the user's own things too, such as credentials.
    if real.parent.name != "bin" or prefix == Path.home() or prefix.name in (".local", ".cargo"):
        return [program.parent if prefix.name == ".cargo" else program, real]
    if prefix.parent.name == "node_modules":
        return [prefix]
    return [program.parent if program.parent.name == "bin" and program.parent.parent == prefix else program, prefix]
