"""The indexes that this machine's package managers use when no setting names one. Each tool is asked for its own."""

import re
import shutil
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

from arena.bots.building.network.rule import places_in
from arena.bots.runtime.interpreters import search_path


def default_indexes() -> Iterator[str]:
    """Each one's host and port. The tools that are slow to answer are asked last, and only if the caller reads on."""
    for tool in (_pip, _uv, _go, _maven, _npm):
        yield from sorted(places_in(tool()))


@cache
def _pip() -> str:
    with suppress(ImportError, AttributeError):
        index = import_module("pip._internal.models.index").PyPI
        return f"{index.simple_url} https://{index.file_storage_domain}"
    return ""


@cache
def _uv() -> str:
    usage = _answer(import_module("uv").find_uv_bin(), "pip", "install", "--help")
    return " ".join(re.findall(r"by\s+default:\s+<(\S+)>", usage))


@cache
def _go() -> str:
    proxy, _, checksums = _answer("go", "env", "GOPROXY", "GOSUMDB").partition("\n")
    return f"{proxy} https://{checksums}"


@cache
def _maven() -> str:
    """Its repository is named in the model that every project inherits."""
    if program := shutil.which("mvn", path=search_path()):
        for jar in Path(program).resolve().parent.parent.glob("lib/maven-model-builder*.jar"):
            with suppress(OSError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(jar) as archive:
                model = archive.read("org/apache/maven/model/pom-4.0.0.xml").decode()
                return " ".join(re.findall("<url>(.*?)</url>", model))
    return ""


@cache
def _npm() -> str:
    return _answer("npm", "config", "get", "registry", "--userconfig=/dev/null", "--no-update-notifier")


def _answer(*command: str) -> str:
    try:
        return subprocess.check_output(
            command, env={"PATH": search_path()}, cwd="/", stderr=subprocess.DEVNULL, text=True, timeout=60
        )
    except (OSError, subprocess.SubprocessError):
        return ""
