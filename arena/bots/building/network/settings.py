"""This machine's package settings, from its variables and files, in the form that a build is given them.

Settings are kept by name, since a password may go by any. Each reader follows its own tool's order of precedence.
"""

import configparser
import json
import netrc
import os
import re
import shutil
import sys
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from arena.bots.building.network import credentials
from arena.bots.building.network.rule import places_in
from arena.bots.runtime.interpreters import search_path
from arena.errors import ArenaError

_Parsed = TypeVar("_Parsed")
_PIP_INDEXES = ("index-url", "extra-index-url", "find-links")
_UV_INDEXES = ("UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS")
_UV_OTHERS = ("UV_INSECURE_HOST", "UV_NATIVE_TLS", "UV_INDEX_STRATEGY", "UV_HTTP_TIMEOUT")
_GO_KEPT = ("GOPROXY", "GOSUMDB", "GONOSUMDB", "GONOPROXY", "GOPRIVATE", "GOINSECURE", "GOTOOLCHAIN")
_CARGO_KEPT = re.compile(
    r"source\..+\.(registry|replace-with|directory|local-registry)|registries\..+\.(index|protocol)"
    r"|registry\.default|http\.(cainfo|timeout)"
)
_CARGO_LOGINS = re.compile(r"registr(y|ies\..+)\.(token|credential-provider|global-credential-providers)")
_NPM_LOGINS = re.compile(r"(//.*:)?(_auth|_authToken|_password|username)")


@dataclass
class PackageSettings:
    variables: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """The text of each settings file in the build's home, by its path there."""
    indexes: set[str] = field(default_factory=set)
    """The host and port of each index that is named."""
    paths: set[Path] = field(default_factory=set)
    """Certificates and folders of packages that are named."""
    withheld: set[str] = field(default_factory=set)
    """Those indexes whose password or token was left out."""
    proxies: dict[str, str] = field(default_factory=dict)
    """This machine's own proxy, as `http_proxy`, `https_proxy` and `no_proxy`, with any password."""


def machine_settings(*, with_logins: bool) -> PackageSettings:
    """Raises ArenaError for a file that cannot be understood, since a build would then use the wrong index."""
    return _Reader(with_logins).read()


class _Reader:
    def __init__(self, with_logins: bool) -> None:
        self._with_logins = with_logins
        self._found = PackageSettings()
        self._tools_proxy = ""
        """The first proxy that a tool's own settings name."""
        self._direct: list[str] = []
        """Hosts that the tools reach without that proxy."""
        self._config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")

    def read(self) -> PackageSettings:
        for read_tool in (self._pip, self._uv, self._npm, self._go, self._cargo, self._maven, self._netrc, self._proxy):
            read_tool()
        found = self._found
        if not self._with_logins:
            found.variables = {name: credentials.without_logins(value) for name, value in found.variables.items()}
            found.files = {name: credentials.without_logins(text) for name, text in found.files.items()}
        return found

    def _note(self, locations: Iterable[str], proxy: str = "", *, has_login: bool = False) -> None:
        """Take note of one tool's addresses and paths, of its proxy, and of whether it logs in some other way."""
        self._tools_proxy = self._tools_proxy or proxy
        for word in (word for text in locations for word in re.split(r"[\s|,]+", text)):
            places = places_in(word)
            self._found.indexes |= places
            if not proxy:
                self._direct += places
            if not self._with_logins and (has_login or credentials.without_logins(word) != word):
                self._found.withheld |= places
            if word.startswith("/"):
                self._found.paths.add(Path(word))
            elif url := re.search(r"\bfile:(?://[^/]*)?(/.*)", word):
                self._found.paths.add(Path(unquote(url[1])))

    def _pip(self) -> None:
        chosen = os.environ.get("PIP_CONFIG_FILE", "")
        files = [*(folder / "pip/pip.conf" for folder in _system_config()), Path("/etc/pip.conf")]
        if not os.path.exists(chosen):
            files += [Path.home() / ".pip/pip.conf", self._config / "pip/pip.conf"]
            files.append(Path.home() / "Library/Application Support/pip/pip.conf")
        files += [Path(sys.prefix, "pip.conf"), Path(chosen)]
        if chosen == os.devnull:
            files, self._found.variables["PIP_CONFIG_FILE"] = [], chosen
        parsed = [ini for path in files if (ini := _parse(path, _ini))]
        pairs = [pair for part in ("global", "install") for ini in parsed if part in ini for pair in ini[part].items()]
        pairs += _variables("PIP_")
        values = {name.lower().replace("_", "-").removeprefix("default-"): value for name, value in pairs if value}
        kept = {
            name: " ".join(map(os.path.expanduser, values[name].split()))
            for name in credentials.PIP_KEPT
            if name in values
        }
        indexes = [kept.get(name, "") for name in _PIP_INDEXES]
        self._note([*indexes, kept.get("cert", "")], values.get("proxy", ""))
        # pip passes over a plain-HTTP index unless it is told to trust it.
        plain = [url for url in " ".join(indexes).split() if url.startswith("http://")]
        trusted = [re.split("[/?#]", credentials.without_logins(url))[2] for url in plain]
        if trusted := [*kept.get("trusted-host", "").split(), *trusted]:
            kept["trusted-host"] = " ".join(dict.fromkeys(trusted))
        self._found.variables |= {f"PIP_{name.upper().replace('-', '_')}": value for name, value in kept.items()}

    def _uv(self) -> None:
        files = [Path("/etc/uv/uv.toml"), *(folder / "uv/uv.toml" for folder in (*_system_config(), self._config))]
        if chosen := os.environ.get("UV_CONFIG_FILE"):
            files = [Path(chosen)]
        kept: dict[str, str] = {}
        for table in filter(None, (_parse(path, tomllib.loads) for path in files)):
            for name, value in (table | table.get("pip", {})).items():
                variable = f"UV_{name.removeprefix('allow-').upper().replace('-', '_')}"
                if name == "index":
                    kept |= self._uv_indexes(value, kept.get("UV_INDEX", ""))
                elif variable in (*_UV_INDEXES, *_UV_OTHERS):
                    separator = "," if name == "find-links" else " "
                    kept[variable] = separator.join(value) if isinstance(value, list) else str(value)
        kept |= {name: os.environ[name] for name in (*_UV_INDEXES, *_UV_OTHERS) if os.environ.get(name)}
        if default := kept.pop("UV_DEFAULT_INDEX", None):  # Under that name it would outrank a bot's own --index-url.
            kept["UV_INDEX_URL"] = re.sub(r"^[\w.-]+=", "", default)
        logins = {name: value for name, value in os.environ.items() if re.match("UV_INDEX_.+_(USERNAME|PASSW)", name)}
        self._note((kept.get(name, "") for name in _UV_INDEXES), has_login=bool(logins))
        self._found.variables |= kept | (logins if self._with_logins else {})

    def _uv_indexes(self, tables: list[dict[str, Any]], earlier: str) -> dict[str, str]:
        kept, others = {}, []
        for index in tables:
            url = index.get("url", "")
            entry = f"{index['name']}={url}" if "name" in index else url
            if index.get("explicit"):  # Only for a project that asks for it, so it is merely opened.
                self._note([url])
            elif index.get("default"):
                kept["UV_INDEX_URL"] = url
            else:
                others.append(entry)
        if others:
            kept["UV_INDEX"] = " ".join([*others, *earlier.split()])
        return kept

    def _npm(self) -> None:
        variables = {name.lower().replace("_", "-"): value for name, value in _variables("NPM_CONFIG_")}
        files = [Path("/etc/npmrc"), *(prefix / "etc/npmrc" for prefix in _installation("node"))]
        files += [Path(variables.get("globalconfig", "")), Path(variables.get("userconfig", Path.home() / ".npmrc"))]
        values: dict[str, str] = {}
        for path in files:
            for name, value in re.findall(r"(?m)^[ \t]*([^\s=;#]+)[ \t]*=(.*)", _parse(path, _expanded) or ""):
                values[name] = value.strip().strip("\"'")
        values |= variables
        kept = {name: value for name, value in values.items() if name.rpartition(":")[2] in credentials.NPM_KEPT}
        logins = {name: value for name, value in values.items() if _NPM_LOGINS.fullmatch(name)}
        self._note(kept.values(), values.get("https-proxy") or values.get("proxy", ""), has_login=bool(logins))
        self._direct += values.get("noproxy", "").split(",")
        if "registry" in variables:  # Yarn and the like read it too.
            self._found.variables["NPM_CONFIG_REGISTRY"] = variables["registry"]
        kept |= logins if self._with_logins else {}
        self._found.files[".npmrc"] = "".join(f"{name}={value}\n" for name, value in kept.items())

    def _go(self) -> None:
        config = Path.home() / "Library/Application Support" if sys.platform == "darwin" else self._config
        text = _parse(Path(os.environ.get("GOENV") or config / "go/env"), str) or ""
        values = [*re.findall(r"(?m)^(\w+)=(.*)", text), *os.environ.items()]
        kept = {name: value.strip() for name, value in values if name in _GO_KEPT and value}
        proxies = [word for word in re.split("[,|]", kept.get("GOPROXY", "")) if re.search("[.:/]", word)]
        urls = [word if ":/" in word else f"https://{word}" for word in proxies]
        self._note([*urls, *kept.get("GOSUMDB", "").split()[1:]])
        self._found.variables |= kept

    def _cargo(self) -> None:
        home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
        values: dict[tuple[str, ...], Any] = {}
        for name in ("config.toml", "config", *(("credentials.toml", "credentials") if self._with_logins else ())):
            values |= _flattened(_parse(home / name, tomllib.loads) or {})
        kept = {key: value for key, value in values.items() if _CARGO_KEPT.fullmatch(".".join(key))}
        for key in kept:
            if key[-1] in ("directory", "local-registry", "cainfo"):
                kept[key] = str(home.parent / kept[key])  # As Cargo reads a relative path.
        variables = {name: value for name, value in os.environ.items() if re.match("CARGO_REGISTR(Y|IES)_", name)}
        if self._with_logins:
            kept |= {key: value for key, value in values.items() if _CARGO_LOGINS.fullmatch(".".join(key))}
        else:
            variables = {name: value for name, value in variables.items() if name.endswith(("_INDEX", "_DEFAULT"))}
        locations = [str(value) for key, value in kept.items() if _CARGO_KEPT.fullmatch(".".join(key))]
        locations += [value for name, value in variables.items() if name.endswith("_INDEX")]
        proxy = os.environ.get("CARGO_HTTP_PROXY") or values.get(("http", "proxy"), "")
        self._note(locations, proxy, has_login=(home / "credentials.toml").exists())
        self._found.variables |= variables
        lines = [
            f"{'.'.join(map(json.dumps, key))} = {json.dumps(value, ensure_ascii=False)}\n"
            for key, value in kept.items()
        ]
        self._found.files[".cargo/config.toml"] = "".join(lines)

    def _maven(self) -> None:
        """Maven finds its installation's settings by itself, so only the user's are handed on."""
        own = _parse(Path.home() / ".m2/settings.xml", credentials.maven_tree)
        shared = [_parse(prefix / "conf/settings.xml", credentials.maven_tree) for prefix in _installation("mvn")]
        for root in (root for root in (own, *shared) if root is not None):
            for element in root.iter():
                element.text = _expanded(element.text or "").strip()
            mirrors = [mirror for mirror in root.iterfind("mirrors/mirror") if mirror.findtext("blocked") != "true"]
            repositories = [*mirrors, *root.iter("repository"), *root.iter("pluginRepository")]
            proxies = [proxy for proxy in root.iterfind("proxies/proxy") if proxy.findtext("active") != "false"]
            self._note(
                [repository.findtext("url", "") for repository in repositories],
                _maven_proxy(proxies[0]) if proxies else "",
                has_login=root.find("servers/server") is not None,
            )
            for proxy in proxies:
                self._direct += proxy.findtext("nonProxyHosts", "").replace("*", "").split("|")
        kept = ElementTree.Element("settings")
        if own is not None:
            servers = own.findall("servers") if self._with_logins else []
            kept.extend([*credentials.maven_without_logins(own), *servers])
        self._found.files[".m2/settings.xml"] = ElementTree.tostring(kept, "unicode", short_empty_elements=False)

    def _netrc(self) -> None:
        """Only the logins for indexes: the file holds the user's others too."""
        self._found.files[".netrc"] = ""
        with suppress(OSError, ValueError, netrc.NetrcParseError):  # The tools pass over such a file as well.
            logins = netrc.netrc(os.environ.get("NETRC") or Path.home() / ".netrc").hosts
            for place in sorted(self._found.indexes):
                if (host := place.rpartition(":")[0]) not in logins:
                    continue
                if self._with_logins:
                    self._found.files[".netrc"] += (
                        f"machine {host} login {logins[host][0]} password {logins[host][2]}\n"
                    )
                else:
                    self._found.withheld.add(place)

    def _proxy(self) -> None:
        """The variables' proxy serves every tool. Failing that, so does the first that a tool names."""
        named = {}
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            named[name] = os.environ.get(name) or os.environ.get(name.upper(), "")
        general = "" if named["all_proxy"].startswith("socks") else named["all_proxy"]
        proxies = {name: named[name] or general for name in ("http_proxy", "https_proxy")}
        direct = [named["no_proxy"]]
        if self._tools_proxy and not any(proxies.values()):
            proxies = dict.fromkeys(proxies, self._tools_proxy)
            direct += self._direct
        proxies = {name: url if "://" in url else f"http://{url}" for name, url in proxies.items() if url}
        self._found.proxies = proxies | {"no_proxy": ",".join(filter(None, direct))}


def _parse(path: Path, parser: Callable[[str], _Parsed]) -> _Parsed | None:
    try:
        return parser(path.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError:
        return None
    except (configparser.Error, tomllib.TOMLDecodeError, ElementTree.ParseError):  # Its words may quote a password.
        raise ArenaError(f"Builds use the package settings in {path}, which is malformed. Correct it.") from None


def _ini(text: str) -> configparser.RawConfigParser:
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return parser


def _expanded(text: str) -> str:
    """With the variables that npm writes as `${NAME}`, and Maven as `${env.NAME}`."""
    return re.sub(r"\$\{(?:env\.)?(\w+)\??\}", lambda found: os.environ.get(found[1], found[0]), text)


def _flattened(table: dict[str, Any], prefix: tuple[str, ...] = ()) -> dict[tuple[str, ...], Any]:
    flat: dict[tuple[str, ...], Any] = {}
    for name, value in table.items():
        flat |= _flattened(value, (*prefix, name)) if isinstance(value, dict) else {(*prefix, name): value}
    return flat


def _variables(prefix: str) -> list[tuple[str, str]]:
    """Those that begin with `prefix`, each by the rest of its name."""
    return [(name[len(prefix) :], value) for name, value in os.environ.items() if name.upper().startswith(prefix)]


def _system_config() -> list[Path]:
    return [Path(folder) for folder in (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")]


def _installation(tool: str) -> list[Path]:
    """The folder above the tool's `bin`, if it is installed."""
    found = shutil.which(tool, path=search_path())
    return [Path(found).resolve().parent.parent] if found else []


def _maven_proxy(proxy: ElementTree.Element) -> str:
    user, password = (quote(proxy.findtext(part, ""), safe="") for part in ("username", "password"))
    login = f"{user}:{password}@" if user else ""
    return f"http://{login}{proxy.findtext('host')}:{proxy.findtext('port', '8080')}"
