"""`--plot FILE`. matplotlib is an extra, and slow to import, so only drawing imports it."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from io import BytesIO
from math import ceil, nan
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.output.console import note
from arena.errors import InputError
from arena.home import expanded
from arena.text import one_line, plural, whole_percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from arena.results.ratings.leaderboard import Rating
    from arena.results.standings import StandingsTable
    from arena.runs.comparisons import ComparisonResult
    from arena.runs.tuning.tuner import TuningResult

_INK, _RANGE = "#1b2420", "#7dc4a4"
_LONGEST_HEAD = 24
_HEAT = ("#ea8a45", "#f1f0ec", "#62a0db")  # As on the site: orange to blue, which colour-blind readers can tell apart.


def _checked(file: Path | None) -> Path | None:
    """Check `--plot`'s file before any game is played, so that a slip costs nothing."""
    if file is None:
        return None
    file = expanded(file)
    if file.suffix.lower() not in (".svg", ".pdf", ".png"):
        raise InputError(f"--plot takes a file ending in .svg, .pdf or .png, and {file} does not.")
    if os.path.isdir(file) or not os.path.isdir(file.parent) or not os.access(file.parent, os.W_OK):
        raise InputError(f"Cannot write {file}. Give --plot a file in a folder that exists and that you can write.")
    if find_spec("matplotlib") is None:
        raise InputError("--plot needs matplotlib. In gin-arena's folder, run: pip install '.[plot]'")
    return file


PlotOption = Annotated[
    Path | None, typer.Option(metavar="FILE", callback=_checked, help="Also draw it, as .svg, .pdf or .png.")
]


def plot_ratings(file: Path, rows: Sequence["Rating"], rules: str, left_out: Sequence[str]) -> None:
    if not rows:
        raise InputError(f"There are no ratings to draw, so {file} was not written.")
    with drawing(file, f"TrueSkill ratings, {rules} rules", 6, 0.8 + 0.28 * len(rows)) as axes:
        places, skills = range(len(rows)), [row.mu for row in rows]
        reach = [row.mu - row.rating for row in rows]
        axes.errorbar(skills, places, xerr=reach, fmt="o", color=_INK, ecolor=_RANGE, elinewidth=6, markersize=4)
        axes.set_yticks(places, list(map(_rated, rows)))
        axes.set_ylim(len(rows) - 0.5, -0.5)
        axes.set_xlabel(_wrapped(["Skill: mu ± 3 sigma. The left end is the rating.", *left_out]))
        axes.grid(axis="x", alpha=0.3)


def plot_cross_table(file: Path, table: "StandingsTable | None") -> None:
    from matplotlib.colors import LinearSegmentedColormap

    if table is None or not table.rows:
        raise InputError(f"There are no standings to draw, so {file} was not written.")
    rates = [[nan if rate is None else 100 * rate for rate in row] for row in table.head_to_head]
    places, side = range(len(rates)), max(3.5, 0.36 * len(rates))
    with drawing(file, table.title, side, side) as axes:
        axes.imshow(rates, cmap=LinearSegmentedColormap.from_list("heat", _HEAT), vmin=0, vmax=100)
        for y, row in enumerate(table.head_to_head):
            for x, rate in enumerate(row):
                if rate is not None:
                    axes.text(x, y, whole_percent(rate), ha="center", va="center", color=_INK, fontsize=9)
        labels = [one_line(row.title) for row in table.rows]
        numbers = [str(place + 1) for place in places]
        if max(map(len, labels)) <= _LONGEST_HEAD:
            axes.set_yticks(places, labels)
            axes.set_xticks(places, labels, rotation=45, ha="right", rotation_mode="anchor")
        else:
            axes.set_yticks(places, [f"{label}  ({number})" for label, number in zip(labels, numbers, strict=True)])
            axes.set_xticks(places, [f"({number})" for number in numbers])
        axes.set_xlabel(_wrapped(["The percentage of games that each row won against each column.", *table.caveats]))


def plot_comparison(file: Path, result: "ComparisonResult") -> None:
    from matplotlib.ticker import LogLocator

    verdict, path = result.verdict, result.path
    level = 0 if verdict.against else 50
    new, old = (side[0] for side in result.sides[:2])
    with drawing(file, f"{new} against {old}: {verdict.verdict}", 7, 4) as axes:
        games = [point.games for point in path]
        lows, highs = ([100 * point.interval[end] for point in path] for end in (0, 1))
        confidence = f"{100 * path[0].confidence:g}% interval, valid at every look"
        if path[-1].confidence != path[0].confidence:
            confidence += f" ({100 * path[-1].confidence:g}% at the last)"
        axes.fill_between(games, lows, highs, color=_RANGE, alpha=0.6, linewidth=0, label=confidence)
        axes.plot(games, [100 * point.raw for point in path], color=_INK, marker=".", label="As played")
        if verdict.adjusted is not None:
            adjusted = [nan if point.adjusted is None else 100 * point.adjusted for point in path]
            axes.plot(games, adjusted, color=_INK, linestyle=":", label="With luck taken out")
        margin = f"Equal, to within {verdict.margin:g} points"
        axes.axhspan(level - verdict.margin, level + verdict.margin, color="grey", alpha=0.25, label=margin)
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if games[-1] < 1000 * games[0] else (1,)))
        axes.xaxis.set_minor_formatter("")
        axes.set_xlabel("Games")
        axes.set_ylabel("Lead in win rate against the field, points" if verdict.against else "Win rate, %")
        axes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2)


def plot_tuning(file: Path, result: "TuningResult") -> None:
    """A panel for each parameter, with a dot for each trial."""
    across = min(3, len(result.searched))
    down, most = ceil(len(result.searched) / across), max(trial.games for trial in result.trials)
    rates = [100 * trial.win_rate for trial in result.trials]
    sizes = [12 + 110 * trial.games / most for trial in result.trials]
    found = "No gain: the untuned bot won the search"
    if result.confirmation_games:
        interval = f"{100 * result.interval_low:+.1f} to {100 * result.interval_high:+.1f}"
        found = f"The winner on fresh deals: {100 * result.gain:+.1f} points (95% interval {interval})"
    with drawing(file, "", max(7, 3.6 * across), 1 + 3 * down) as whole:
        figure = whole.figure.figure
        whole.remove()
        figure.set_layout_engine("constrained")
        figure.suptitle(_wrapped([f"{result.untuned} against {', '.join(result.against)}", found]))
        figure.supxlabel("A dot is a trial, larger if it played more games. The dark one won.", fontsize="medium")
        for at, name in enumerate(result.searched):
            axes = figure.add_subplot(down, across, at + 1, xlabel=name, ylabel="" if at % across else "Win rate, %")
            values: list[Any] = [trial.values[name] for trial in result.trials]
            if any(isinstance(value, bool | str) for value in values):
                values = [str(value) for value in values]
                axes.margins(x=0.3)
            elif name in result.log_scale:
                axes.set_xscale("log")
                axes.xaxis.set_major_formatter("{x:g}")
                axes.xaxis.set_minor_formatter("{x:g}" if max(values) < 10 * min(values) else "")
            else:
                axes.locator_params(axis="x", integer=all(isinstance(value, int) for value in values))
            axes.scatter(values[1:], rates[1:], sizes[1:], color=_RANGE)
            axes.scatter(values[:1], rates[:1], sizes[:1], color=_INK)
            axes.grid(alpha=0.3)


def _rated(row: "Rating") -> str:
    marks = [plural(row.games, "game"), *(mark for mark in ("retired", "replaced") if getattr(row, mark))]
    return f"{one_line(row.bot)}@{row.version} ({', '.join(marks if row.rank else [*marks, 'no rank'])})"


def _wrapped(sentences: Sequence[str]) -> str:
    return "\n".join(fill(one_line(text, 1000), 72) for text in sentences)


@contextmanager
def drawing(file: Path, title: str, width: float, height: float) -> Iterator["Axes"]:
    """Yield axes to draw on, and then save the figure to `file`.

    The size is in inches, and grows to hold the bots' names. Those are never read as mathematics or TeX.
    """
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    kind, image = file.suffix.lower()[1:], BytesIO()
    plain = rc_context({"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "pdf.fonttype": 42})
    with plain, warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        figure = Figure((width, height))
        axes = figure.add_subplot(title=_wrapped([title]))
        yield axes
        figure.savefig(image, format=kind, dpi=200, bbox_inches="tight")
    try:
        file.write_bytes(image.getvalue())
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}.") from None
    note(f"Wrote {file}.")
    if kind != "svg" and any("missing from" in str(warning.message) for warning in warned):
        note("The font lacks some letters of a name. Plot to .svg, or set font.family in a matplotlibrc file.")
