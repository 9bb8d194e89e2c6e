"""Hands this machine's package settings to a build."""

from collections.abc import Set
from pathlib import Path

from arena.bots.building.network import credentials
from arena.bots.building.network.settings import PackageSettings
from arena.bots.runtime import environment
from arena.bots.runtime.interpreters import in_system
from arena.referee.conditions import Conditions

RUN_FOLDER = "ARENA_RUN_FOLDER"
"""The variable that must name the run folder as the build sees it."""

# The home outlasts the build, so it gets only links, and no password stays there. An earlier build may have left
# anything in it, so the links are made from inside the sandbox.
_LINK_FILES = f"""
cp -R "${RUN_FOLDER}/home" "$TMPDIR/arena-settings" && (
cd "$HOME" && mkdir -p .cargo .m2
for file in {{files}}; do ln -sfn "$TMPDIR/arena-settings/$file" "$file"; done
) 2>/dev/null
unset {RUN_FOLDER}
"""


def home_files(settings: PackageSettings, run: Path) -> str:
    """Write the settings files to the run folder, and return the shell commands that put them in the build's home."""
    for name, text in settings.files.items():
        path = run / "home" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="surrogateescape")
    return _LINK_FILES.format(files=" ".join(settings.files))


def paths_to_show(settings: PackageSettings, home: Path) -> tuple[Path, ...]:
    """Certificates and folders of packages that a sandbox lacks, unless they hold the user's or the arena's home."""
    homes = (Path.home().resolve(), home.resolve())
    return tuple(
        path
        for path in sorted(settings.paths | environment.certificate_paths())
        if not (in_system(path) or path.is_relative_to("/etc/ssl"))
        and not any(private.is_relative_to(path.resolve()) for private in homes)
    )


def proxy_variables(settings: PackageSettings, conditions: Conditions) -> dict[str, str]:
    """For a build with no sandbox, which talks to this machine's proxy itself."""
    variables = {name: value for name, value in settings.proxies.items() if value}
    if not conditions.build_credentials:
        variables = {name: credentials.without_logins(value) for name, value in variables.items()}
    return variables | {name.upper(): value for name, value in variables.items()}


def withheld(settings: PackageSettings, tried: Set[str]) -> str:
    """A sentence for a failed build, if it tried an index without the password that this machine has for it."""
    if places := sorted(settings.withheld & tried):
        return (
            f"It was given no password or token for {', '.join(places)}"
            " (if one is needed, the organiser's --build-credentials passes it on)."
        )
    return ""
