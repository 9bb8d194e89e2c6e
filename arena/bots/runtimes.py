"""Finds the interpreters and toolchains that bots need, wherever they are installed, and nothing beside them."""

import os
import shutil
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store")
_TOOLS = (
    *("node", "npm", "go", "java", "javac", "mvn", "gradle", "cargo", "rustc", "cmake", "make", "g++", "protoc"),
    *("ruby", "perl", "lua", "php", "dotnet", "deno", "bun", "julia", "Rscript"),
)
_PARTS_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg")
_PACKAGE = Path(__file__).resolve().parent.parent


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
def toolchain_environment() -> dict[str, str]:
    """What toolchains would otherwise look for in the user's home."""
    found = {name: os.environ[name] for name in ("JAVA_HOME", "GOROOT", "RUSTUP_TOOLCHAIN") if os.environ.get(name)}
    rustup = Path(os.environ.get("RUSTUP_HOME") or Path.home() / ".rustup")
    return found | ({"RUSTUP_HOME": str(rustup)} if rustup.is_dir() else {})


@cache
def runtime_paths() -> list[Path]:
    """Files and folders outside SYSTEM that a sandbox must show, read-only."""
    paths = [_PACKAGE, *(folder for folder in python_path() if folder != _PACKAGE.parent)]
    for prefix in (sys.prefix, sys.base_prefix, Path(sys.executable).resolve().parent.parent):
        paths += [Path(prefix, part) for part in _PARTS_OF_A_PREFIX]
    link = Path(sys.executable)
    while link.is_symlink():  # Each step of the way to the real interpreter must exist.
        link = Path(os.path.normpath(link.parent / link.readlink()))
        paths.append(link.parent if link.parent.name == "bin" else link)
    paths += [Path(value) for value in toolchain_environment().values() if os.path.isabs(value)]
    for tool in _TOOLS:
        if found := shutil.which(tool):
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
