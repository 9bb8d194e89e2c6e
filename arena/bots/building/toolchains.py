"""The toolchains that bots are built and run with: whether each is installed, and how to get it."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from arena.bots.manifest import MANIFEST, read_manifest
from arena.bots.shell import programs_in, start_of
from arena.errors import ArenaError, advice
from arena.text import decode, one_line


@dataclass(frozen=True)
class Tool:
    title: str
    ask: str
    """A command that prints its version, and fails when it is unusable."""
    debian: str = ""
    """Its packages on Debian and Ubuntu, where those are new enough."""
    macos: str = ""
    """The command that installs it there."""
    minimum: tuple[int, ...] = ()
    """The oldest version that the starter kits work with."""
    beside: tuple[str, ...] = ()
    """Other programs that must be there."""
    site: str = ""
    """Where its makers offer the newest version."""


@dataclass(frozen=True)
class Finding:
    tool: Tool
    version: str | None
    problem: str | None
    """What is wrong, to follow the tool's title: "is not installed"."""


ABSENT = "is not installed"
_XCODE = "xcode-select --install"
TOOLS = {
    "node": Tool("Node.js", "node --version", "nodejs", "brew install node", (18,), site="https://nodejs.org"),
    "npm": Tool("npm", "npm --version", "npm", "brew install node"),
    "go": Tool("Go", "go version", "", "brew install go", (1, 24), site="https://go.dev/dl"),
    "java": Tool(
        "a JDK", "javac -version", "default-jdk", "brew install temurin", (17,), ("java",), "https://adoptium.net"
    ),
    "mvn": Tool("Maven", "mvn --version", "maven", "brew install maven", (3, 6, 3), site="https://maven.apache.org"),
    "cargo": Tool("Rust", "cargo --version", minimum=(1, 88), beside=("rustc",), site="https://rustup.rs"),
    "cc": Tool("a C compiler", "cc -dumpversion", "build-essential", _XCODE),
    "c++": Tool("a C++ compiler", "c++ -dumpversion", "build-essential", _XCODE, (9,)),
    "make": Tool("make", "make --version", "build-essential", _XCODE),
    "cmake": Tool("CMake", "cmake --version", "cmake", "brew install cmake", (3, 16), site="https://cmake.org"),
    "grpc++": Tool(
        "gRPC for C++",
        "pkg-config --modversion grpc++ protobuf",
        "libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc pkg-config",
        "brew install grpc pkgconf",
        (1, 30),
        ("protoc", "grpc_cpp_plugin"),
        "https://grpc.io",
    ),
    "perl": Tool("Perl", "perl --version", "perl", "brew install perl", (5, 14)),
}
_NEEDED_BY = {
    **{"npm": ("node", "npm"), "npx": ("node", "npm"), "javac": ("java",), "mvn": ("java", "mvn")},
    **{"cargo": ("cargo", "cc"), "rustc": ("cargo", "cc"), "gcc": ("cc",), "g++": ("c++",)},
    "cmake": ("cmake", "c++", "make"),
}
_PROVIDED = {"python", "python3", "pip", "pip3"}


def examine(name: str) -> Finding:
    """Try a tool of `TOOLS`. Any other name is a program that need only be on the PATH."""
    if name not in TOOLS:
        tool = Tool(f"the program '{name}'", "")
        return Finding(tool, None, None if name in _PROVIDED or shutil.which(name) else ABSENT)
    tool = TOOLS[name]
    command = tool.ask.split()
    if not all(map(shutil.which, (command[0], *tool.beside))):
        return Finding(tool, None, ABSENT)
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


def needed_by(programs: Iterable[str]) -> list[str]:
    """The tools that provide these programs, and those that they need in turn."""
    return list(dict.fromkeys(name for program in programs for name in _NEEDED_BY.get(program, (program,))))


def lacking(programs: Iterable[str]) -> list[Finding]:
    return [finding for finding in map(examine, needed_by(programs)) if finding.problem]


def cure(findings: list[Finding]) -> str:
    """How to get these tools on this system, in as few steps as will do."""
    mac = sys.platform == "darwin"
    packages, steps = [], []
    for finding in findings:
        tool, too_old = finding.tool, finding.version is not None
        if tool.site and (too_old or not (tool.macos if mac else tool.debian)):
            steps.append(f"Get {tool.title} from {tool.site}")
        elif not tool.debian and not tool.macos:
            steps.append(f"Install {tool.title}, or correct {MANIFEST}")
        elif mac:
            steps.append(f"On macOS: {tool.macos}")
        else:
            packages += tool.debian.split()
    if packages:
        steps.append(f"On Debian or Ubuntu: sudo apt install {' '.join(dict.fromkeys(packages))}")
    return " ; ".join(dict.fromkeys(steps))


def describe(findings: list[Finding]) -> str | None:
    """What a bot lacks, and the cure, on one line."""
    needs = ", and ".join(f"{finding.tool.title}, which {finding.problem}" for finding in findings)
    if not findings:
        return None
    ask = "Ask the organiser for it, or use what the Contest page says that this server has."
    return f"This bot needs {needs}. {advice(cure(findings), to_a_member=ask)}"


def missing_for(folder: Path) -> str | None:
    """What the bot in `folder` needs and this machine lacks, with the cure; None if nothing is known to be missing.

    It reads the bot's commands and cannot tell which branch of one is taken, so use it to explain a failure.
    """
    try:
        manifest = read_manifest(folder)
    except ArenaError:
        return None
    programs = list(programs_in(f"{manifest.build or ''}\n{manifest.run}", folder, {*TOOLS, *_NEEDED_BY}))
    if "cmake" in programs and "grpc" in start_of(folder / "CMakeLists.txt").lower():
        programs.append("grpc++")
    if shutil.which("java"):  # A jar runs without a JDK.
        programs = [program for program in programs if program != "java"]
    from_kit = any(folder.rglob("referee.proto"))  # Other bots may be content with older versions.
    return describe([finding for finding in lacking(programs) if from_kit or finding.version is None])
