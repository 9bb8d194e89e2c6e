"""From a page to its HTML."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from arena import __version__
from arena.ladder.members import Member
from arena.ladder.terms import format_size
from arena.results import visibility
from arena.results.review.findings import points
from arena.rules.explain import explain
from arena.text import plural, whole_percent
from arena.times import show_time
from arena.web import links
from arena.web.charts import Scale
from arena.web.links import Links
from arena.web.pages import bot, ladder, leaderboard, listing, replay, tournament
from arena.web.pages.edition import Edition
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import Site
from arena.web.replay_script import script_data, short_names

STATIC = Path(__file__).parent / "static"
_HEAT_EDGES = (0.025, 0.075, 0.15, 0.3)  # How far from even a win rate must be for each deeper shade.


@dataclass(frozen=True)
class ProblemPage:
    title: str
    message: str


_TEMPLATE_OF: dict[type, str] = {
    leaderboard.LeaderboardPage: "leaderboard.html",
    leaderboard.NoRatingsPage: "empty.html",
    tournament.TournamentsPage: "tournaments.html",
    tournament.TournamentPage: "tournament.html",
    tournament.PairingPage: "pairing.html",
    bot.BotPage: "bot.html",
    replay.ReplayPage: "replay.html",
    replay.WithheldPage: "withheld.html",
    ladder.TablePage: "ladder/table.html",
    ladder.TeamSeasonPage: "ladder/season.html",
    ladder.QueuePage: "ladder/queue.html",
    ladder.ContestPage: "ladder/contest.html",
    ladder.JoinPage: "ladder/join.html",
    ladder.MyTeamPage: "ladder/team.html",
    ladder.UploadPage: "ladder/submission.html",
    ladder.ChallengePage: "ladder/challenge.html",
    ladder.ReviewPage: "ladder/review.html",
    ladder.GamesPage: "ladder/games.html",
    ladder.LogPage: "ladder/log.html",
    ProblemPage: "problem.html",
}


def policy(sources: str) -> str:
    """The Content-Security-Policy: nothing inline, and nothing from anywhere but `sources`."""
    kinds = ("script-src", "style-src", "img-src", "connect-src", "form-action")
    return "; ".join(["default-src 'none'", "base-uri 'none'", *(f"{kind} {sources}" for kind in kinds)])


def _signed(value: float, digits: int = 0) -> str:
    rounded = round(value, digits)
    return f"{rounded:+,.{digits}f}".replace("-", "\N{MINUS SIGN}") if rounded else f"{0:.{digits}f}"


def _draw_cell(cell: tournament.CrossTableCell, own: ShownBot, opponent: ShownBot, link: Links) -> tuple[object, ...]:
    """Its link, classes, title, percentage and tally. Worked out outside the template, since 30 bots have 870."""
    rate, tally, (low, high) = cell.record.sample.rate, cell.record.tally, cell.record.interval
    heat = bisect(_HEAT_EDGES, abs(rate - 0.5)) * (1 if rate > 0.5 else -1)
    classes = f"heat{heat}{'' if low <= 0.5 <= high else ' clear'}"
    title = f"{own.title} won {tally.wins:,} of {tally.games:,} against {opponent.title}"
    if tally.forfeits:
        title += f", and forfeited {tally.forfeits:,}"
    return link(links.pairing(*cell.pairing)), classes, title, whole_percent(rate), tally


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
    "plural": plural,
    "points": points,
    "size": format_size,
    "when": show_time,
}
# Browsers disagree on whether one file of a folder is 'self' to another.
_TEMPLATES.globals |= {
    "paths": links,
    "arena_version": __version__,
    "export_policy": policy("'self' file:"),
    "fault_words": visibility.FAULT_WORDS,
    "cards_shown": visibility.cards_shown,
    "explain": explain,
    "results": listing.RESULTS,
    "draw_cell": _draw_cell,
    "script_data": script_data,
    "short_names": short_names,
    "rating_scale": lambda rows: Scale.covering([end for row in rows for end in (row.rating, row.ceiling)] or [0, 50]),
}


def compile_templates() -> None:
    """Compile them all now, so that no visitor waits for that."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def render(
    page: object,
    link: Links,
    site: Site | None = None,
    edition: Edition | None = None,
    *,
    member: Member | None = None,
    csrf_token: Callable[[], str] | None = None,
) -> str:
    """A page's fields are its template's variables.

    `site` is the one that the page was made from, if any, and `edition` is for an export. On a ladder, `member` is
    who is reading, and `csrf_token` makes the token for a form.
    """
    shared = {
        "page": page,
        "link": link,
        "anonymous": bool(site and site.anonymize),
        "published": bool(site and site.has_published_final),
        "rules_name": site and site.rules_name,
        "edition": edition,
        "member": member,
        "csrf_token": csrf_token,
    }
    return _TEMPLATES.get_template(_TEMPLATE_OF[type(page)]).render(vars(page) | shared)
