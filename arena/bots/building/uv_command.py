"""Runs uv inside a build. uv reads none of pip's settings, so those that say where packages are get passed on."""

import configparser
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from arena.bots.runtime.environment import UV

OWN_INDEX_OPTIONS = ("--index", "--default-index")
"""How a project's own indexes are given. A package that one of them lists comes from nowhere else."""

_SYSTEM_FILES = ("/etc/xdg/pip/pip.conf", "/etc/pip.conf", "/Library/Application Support/pip/pip.conf")
_VARIABLES = {
    "UV_PYTHON_DOWNLOADS": "never",
    "UV_SYSTEM_CERTS": "1",
    "UV_NO_PROGRESS": "1",
    "UV_NO_WRAP": "1",
    # A link would tie the build to the cache, which later builds change.
    "UV_LINK_MODE": "copy",
    # Compiled files then stay valid in a copy of the build, whose files have other times.
    "PYC_INVALIDATION_MODE": "CHECKED_HASH",
}


class UvError(Exception):
    """Its text is all that uv printed."""

    @property
    def summary(self) -> str:
        _, _, complaint = str(self).partition("error:")
        return " ".join((complaint or str(self)).split())[:600]


def run_uv(arguments: Sequence[str | Path], *, configured_in: Path | None = None) -> str:
    """Returns its output. Without `configured_in`, uv reads no settings, as it would from folders above the bot's."""
    settings = _pip_settings()
    variables = os.environ | _VARIABLES
    if certificate := settings.get("cert") or variables.get("REQUESTS_CA_BUNDLE") or variables.get("CURL_CA_BUNDLE"):
        variables["SSL_CERT_DIR" if os.path.isdir(certificate) else "SSL_CERT_FILE"] = certificate
    if seconds := settings.get("timeout") or settings.get("default-timeout"):
        variables["UV_HTTP_TIMEOUT"] = seconds.partition(".")[0]
    if proxy := settings.get("proxy"):
        variables = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), proxy) | variables
    project = ["--project", str(configured_in)] if configured_in else ["--no-config"]
    command = [os.environ[UV], *map(str, arguments), "--python", sys.executable, *project]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise UvError(re.sub(r"(?m)^Using .*Python .*\n", "", done.stderr).strip())
    return done.stdout


def index_options(own: Sequence[str]) -> list[str]:
    """The bot's `own` options, and then the machine's indexes where the bot has not replaced them."""
    settings, options = _pip_settings(), list(own)
    named = {option.partition("=")[0] for option in own}
    options += [f"--allow-insecure-host={host}" for host in settings.get("trusted-host", "").split()]
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on") and "--no-index" not in named:
        options.append("--no-index")
    if "--default-index" in named:
        return options
    if "--index-url" not in named and settings.get("index-url"):
        options.append(f"--index-url={settings['index-url']}")
    options += [f"--extra-index-url={url}" for url in settings.get("extra-index-url", "").split()]
    # pip passes over a folder that is not there, as one outside the sandbox is not. uv would stop.
    places = [place.removeprefix("file://") for place in settings.get("find-links", "").split()]
    return options + [f"--find-links={place}" for place in places if "://" in place or os.path.exists(place)]


def _pip_settings() -> dict[str, str]:
    """From pip's files and then its variables, a later one replacing an earlier."""
    home, named_file = Path.home(), os.environ.get("PIP_CONFIG_FILE", "")
    user_files = [home / ".pip/pip.conf", home / ".config/pip/pip.conf"]
    files = configparser.RawConfigParser(strict=False)
    if named_file != os.devnull:
        try:
            files.read([*_SYSTEM_FILES, *user_files, Path(sys.prefix, "pip.conf"), named_file], encoding="utf-8")
        except (configparser.Error, UnicodeError) as error:
            sys.exit(f"pip's settings cannot be read: {str(error).splitlines()[0]} Correct that file.")
    written = [item for section in ("global", "install") if section in files for item in files.items(section)]
    written += [(name.removeprefix("PIP_"), value) for name, value in os.environ.items() if name.startswith("PIP_")]
    return {name.lower().replace("_", "-"): value for name, value in written if value}
