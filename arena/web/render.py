"""From a page to its HTML."""

from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from arena import __version__
from arena.web import links
from arena.web.links import Links
from arena.web.site import FAULT_WORDS, Page, Site

STATIC = Path(__file__).parent / "static"


@dataclass(frozen=True)
class Edition:
    """What an export's pages say of it."""

    made_at: str
    replays: int
    games: int


def policy(sources: str) -> str:
    """The Content-Security-Policy: nothing inline, and nothing from anywhere but `sources`."""
    kinds = ("script-src", "style-src", "img-src", "connect-src", "form-action")
    return "; ".join(["default-src 'none'", "base-uri 'none'", *(f"{kind} {sources}" for kind in kinds)])


def _signed(value: float, digits: int = 0) -> str:
    rounded = round(value, digits)
    return f"{rounded:+,.{digits}f}".replace("-", "\N{MINUS SIGN}") if rounded else f"{0:.{digits}f}"


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
_TEMPLATES.filters |= {
    "number": lambda value, digits=0: f"{value:,.{digits}f}".replace("-", "\N{MINUS SIGN}"),
    "signed": _signed,
    "percent": lambda share, digits=1: f"{share:.{digits}%}",
    "plural": lambda count, noun: f"{count:,} {noun}{'' if count == 1 else 's'}",
    "when": lambda stamp: f"{stamp[:10]} {stamp[11:16]} UTC",
}
# Browsers disagree on whether one file of a folder is 'self' to another.
_TEMPLATES.globals |= {
    "paths": links,
    "arena_version": __version__,
    "export_policy": policy("'self' file:"),
    "fault_words": FAULT_WORDS,
}


def compile_templates() -> None:
    """So that no visitor waits for it."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def render(page: Page, link: Links, site: Site | None, edition: Edition | None = None) -> str:
    """`site` is None on an error page, where the store may be unreadable."""
    shared = {"anonymous": bool(site and site.anonymize), "rules_name": site and site.rules_name}
    return _TEMPLATES.get_template(page.template).render(page.values, link=link, edition=edition, **shared)
