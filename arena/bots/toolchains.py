"""The toolchains that bots are built and run with: whether each is installed, and how to get it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.bots.manifest import read_manifest
from arena.errors import ArenaError
from arena.text import decode, one_line


@dataclass(frozen=True)
class Tool:
    title: str
    ask: str
    """A command that prints its version, and fails when it is unusable."""
    debian: str
    macos: str
    minimum: tuple[int, ...] = ()
    """The oldest version that the starter kits work with."""
    beside: tuple[str, ...] = ()
    """Other programs that must be there."""

    @property
    def fix(self) -> str:
        return f"On macOS: {self.macos}" if sys.platform == "darwin" else f"On Debian or Ubuntu: {self.debian}"


@dataclass(frozen=True)
class Finding:
    tool: Tool
    version: str | None
    problem: str | None
    """What is wrong, to follow the tool's title: "is not installed"."""


def _apt(packages: str) -> str:
    return f"sudo apt install {packages}"


_XCODE = "xcode-select --install"
_GRPC = _apt("libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc pkg-config")
_RUSTUP = "install rustup from https://rustup.rs, then run: rustup default stable && rustup update"
TOOLS = {
    "node": Tool("Node.js", "node --version", _apt("nodejs npm"), "brew install node", (18,)),
    "npm": Tool("npm", "npm --version", _apt("npm"), "brew install node"),
    "go": Tool("Go", "go version", "install it from https://go.dev/dl", "brew install go", (1, 24)),
    "java": Tool("a Java JDK", "javac -version", _apt("default-jdk"), "brew install --cask temurin", (17,), ("java",)),
    "mvn": Tool("Maven", "mvn --version", _apt("maven"), "brew install maven", (3, 6, 3)),
    "cargo": Tool("Rust", "cargo --version", _RUSTUP, _RUSTUP, (1, 88), ("rustc",)),
    "cc": Tool("a C compiler", "cc -dumpversion", _apt("build-essential"), _XCODE),
    "c++": Tool("a C++ compiler", "c++ -dumpversion", _apt("build-essential"), _XCODE, (9,)),
    "make": Tool("make", "make --version", _apt("build-essential"), _XCODE),
    "cmake": Tool("CMake", "cmake --version", _apt("cmake"), "brew install cmake", (3, 16)),
    "grpc++": Tool(
        "gRPC for C++",
        "pkg-config --modversion grpc++ protobuf",
        _GRPC,
        "brew install grpc pkgconf",
        (1, 30),
        ("protoc", "grpc_cpp_plugin"),
    ),
    "perl": Tool("Perl", "perl --version", _apt("perl"), "brew install perl", (5, 14)),
}
_NEEDED_BY = {
    **{"npm": ("node", "npm"), "npx": ("node", "npm"), "javac": ("java",), "mvn": ("java", "mvn")},
    **{"cargo": ("cargo", "cc"), "rustc": ("cargo", "cc"), "gcc": ("cc",), "g++": ("c++",)},
    "cmake": ("cmake", "c++", "make"),
}
_PROVIDED = {"python", "python3"}
_PREFIXES = {"exec", "env", "time", "if", "then", "else", "elif", "while", "until", "do", "!", "{"}
_SHELL_WORDS = {
    *("cd", "export", "set", "unset", "exit", "eval", "trap", "umask", "ulimit", "wait", "read", "shift", "type"),
    *("command", "source", "local", "return", "break", "continue", "for", "done", "fi", "case", "esac"),
}


def examine(name: str) -> Finding:
    """Try a tool of `TOOLS`. Any other name is a program that need only be on the PATH."""
    if name not in TOOLS:
        tool = Tool(f"the program '{name}'", "", "look for it with apt search", "look for it with brew search")
        return Finding(tool, None, None if name in _PROVIDED or shutil.which(name) else "is not installed")
    tool = TOOLS[name]
    command = tool.ask.split()
    if not all(map(shutil.which, (command[0], *tool.beside))):
        return Finding(tool, None, "is not installed")
    try:
        # From the root, so that no project's settings choose, or download, another version.
        done = subprocess.run(command, input=b"", capture_output=True, cwd="/", timeout=60, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return Finding(tool, None, f"does not run ({one_line(str(error), 100)})")
    said = decode(done.stdout or done.stderr)
    if done.returncode:
        return Finding(tool, None, f"does not work ({tool.ask} says: {one_line(said, 100)})")
    found = re.search(r"\d+(\.\d+)+", said) or re.search(r"\d+", said)
    if found and tuple(map(int, found[0].split("."))) < tool.minimum:
        return Finding(tool, found[0], f"is version {found[0]}, not {'.'.join(map(str, tool.minimum))} or later")
    return Finding(tool, found[0] if found else None, None)


def lacking(names: Iterable[str]) -> list[Finding]:
    return [finding for finding in map(examine, dict.fromkeys(names)) if finding.problem]


def describe(findings: list[Finding]) -> str | None:
    """What a bot lacks, and the cure, a line for each tool."""
    return (
        "\n".join(f"This bot needs {one.tool.title}, which {one.problem}. {one.tool.fix}" for one in findings) or None
    )


def missing_for(folder: Path) -> str | None:
    """What the bot in `folder` needs and this machine lacks, with the cure; None if nothing is known to be missing.

    It reads the bot's commands and cannot tell which branch of one is taken, so use it to explain a failure.
    """
    try:
        manifest = read_manifest(folder)
    except ArenaError:
        return None
    programs = list(_programs(folder, f"{manifest.build or ''}\n{manifest.run}"))
    names = [name for program in programs for name in _NEEDED_BY.get(program, (program,))]
    if "cmake" in names and "grpc" in _start_of(folder / "CMakeLists.txt").lower():
        names.append("grpc++")
    if not {"javac", "mvn"} & set(programs) and shutil.which("java"):  # A jar runs without a JDK.
        names = [name for name in names if name != "java"]
    from_kit = any(folder.rglob("referee.proto"))  # Other bots may be content with older versions.
    return describe([finding for finding in lacking(names) if from_kit or finding.version is None])


def _programs(folder: Path, script: str) -> Iterator[str]:
    """The programs that a shell command starts, and the known tools in the bot's own scripts that it runs."""
    for program, *arguments in _commands(script):
        if "/" not in program and program not in ("sh", "bash"):
            yield program
            continue
        text = _start_of(folder / (program if "/" in program else next(iter(arguments), "")))
        if found := re.match(r"#!\s*(?:\S*/env\s+(?:-S\s+)?|\S*/)([\w.+-]+)", text):
            yield found[1]
        if not found or found[1] in ("sh", "bash"):
            yield from (words[0] for words in _commands(text) if words[0] in TOOLS or words[0] in _NEEDED_BY)


def _commands(script: str) -> Iterator[list[str]]:
    """The words of each simple command whose program is spelled out."""
    lexer = shlex.shlex(re.sub(r"(?m)(^|\s)#.*", "", script).replace("\\\n", " "), None, True, ";&|()\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        tokens = [*lexer, ";"]
    except ValueError:  # The shell will say what is wrong with the quotes.
        return
    for token in tokens:
        if token and not token.strip(";&|()\n"):
            if words and words[0] not in _SHELL_WORDS and re.fullmatch(r"[A-Za-z][\w.+-]*|[\w. -]*/.+", words[0]):
                yield words
            words = []
        elif words or not (token in _PREFIXES or re.match(r"\w+=", token)):
            words.append(token)


def _start_of(path: Path) -> str:
    """The start of a text file, or nothing."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            start = file.read(20_000)
    except OSError:
        return ""
    return "" if b"\0" in start else decode(start)
