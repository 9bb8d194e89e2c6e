"""Takes passwords and tokens out of package settings, and leaves what says where packages are."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from arena.bots.runtime.interpreters import runtime_paths

_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
_WEB_ADDRESS = re.compile(r"""(https?://[^/?\s,|"<]+)([^?\s,|"<]*)(\?[^\s,|"<]*)?""")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_SHORTEST_TOKEN = 16
# Settings are kept by name, since a password may go by any.
PIP_KEPT = ("index-url", "extra-index-url", "no-index", "find-links", "trusted-host", "cert", "timeout", "retries")
NPM_KEPT = ("registry", "cafile", "strict-ssl")
_MAVEN_KEPT = (
    *("mirrors", "mirror", "mirrorOf", "blocked", "id", "url", "layout", "activeProfiles", "activeProfile"),
    *("profiles", "profile", "activation", "activeByDefault", "releases", "snapshots", "enabled"),
    *("repositories", "repository", "pluginRepositories", "pluginRepository"),
)


def without_logins(text: str) -> str:
    """With each URL's login and query cut out, and any part of its path that looks like a token hidden."""
    return _WEB_ADDRESS.sub(_without_tokens, _LOGIN.sub("", text))


def _without_tokens(url: re.Match[str]) -> str:
    return url[1] + "/".join("hidden" if _looks_random(part) else part for part in url[2].split("/"))


def _looks_random(part: str) -> bool:
    """Names are words with dashes between them. In a token, letters keep giving way to digits or capitals."""
    if _UUID.search(part):
        return True
    changes = re.findall(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])", part)
    return len(part) >= _SHORTEST_TOKEN and len(changes) >= max(4, len(part) / 5)


def replacements(folder: Path, prefixes: Iterable[Path] | None = None) -> dict[Path, Path]:
    """Each settings file under the `prefixes` that a sandbox shows, with a cleaned copy that is written to `folder`."""
    cleaners: dict[str, Callable[[bytes], str]] = {
        **dict.fromkeys(("etc/pip.conf", "pip.conf"), _pip),
        **dict.fromkeys(("etc/npmrc", "lib/node_modules/npm/npmrc"), _npm),
        **dict.fromkeys(("etc/maven/settings*.xml*", "conf/settings*.xml*"), _maven),
    }
    found: dict[Path, Path] = {}
    for prefix in prefixes or (*map(Path, ("/", "/usr", "/usr/local", "/usr/share/maven")), *runtime_paths()):
        for pattern, clean in cleaners.items():
            for path in prefix.glob(pattern):
                with suppress(OSError):  # Then the build cannot read it either.
                    (copy := folder / f"settings-{len(found)}").write_text(without_logins(clean(path.read_bytes())))
                    found.setdefault(path.resolve(), copy)
                    if path.parent == Path("/etc"):  # Mounted by itself, so in the sandbox it is no link.
                        found[path] = copy
    return found


def _pip(content: bytes) -> str:
    kept, keeping = [], False
    for line in content.decode(errors="replace").splitlines():
        if line.strip() and not line.lstrip().startswith(("#", ";")):
            if setting := re.match(r"\s*([\w-]+)\s*(=|:(?!//))", line):  # Any other line continues the last.
                keeping = setting[1].lower().replace("_", "-") in PIP_KEPT
            if keeping or line.startswith("["):
                kept.append(f"{line}\n")
    return "".join(kept)


def _npm(content: bytes) -> str:
    setting = re.compile(rf"\s*(@[\w.-]+:)?({'|'.join(NPM_KEPT)}|prefix|globalconfig)\s*=")
    return "".join(f"{line}\n" for line in content.decode(errors="replace").splitlines() if setting.match(line))


def _maven(content: bytes) -> str:
    try:
        return ElementTree.tostring(maven_without_logins(maven_tree(content)), encoding="unicode")
    except ElementTree.ParseError:
        return "<settings/>"


def maven_tree(content: str | bytes) -> ElementTree.Element:
    """With no namespace in its tags."""
    root = ElementTree.fromstring(content)
    for element in root.iter():
        element.tag, element.attrib = element.tag.rpartition("}")[2], {}
    return root


def maven_without_logins(root: ElementTree.Element) -> ElementTree.Element:
    for element in root.iter():
        element[:] = [child for child in element if child.tag in _MAVEN_KEPT]
    return root
