"""The table of ratings, and what ends a tournament, a match, a comparison and a tuning."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import typer

from arena.cli.output.console import note
from arena.cli.output.tables import (
    BOT,
    INTERVAL,
    TEAM,
    WIN_RATE,
    Column,
    Format,
    Row,
    print_json,
    print_sentence,
    print_table,
    record_columns,
)
from arena.results.losses import Forfeits
from arena.results.ratings.leaderboard import PROVISIONAL_GAMES, Rating
from arena.rules import Rules
from arena.text import plural

if TYPE_CHECKING:
    from arena.runs.comparisons import ComparisonResult
    from arena.runs.matches import MatchResult
    from arena.runs.tournaments import TournamentResult
    from arena.runs.tuning.tuner import TuningResult


_TRIALS_SHOWN = 12


def print_tournament(result: "TournamentResult", form: Format) -> None:
    print_ratings(result.ratings, result.rules, form, of_season=result.in_season)
    if result.in_season:
        note(f"\nRatings in this home are the season's. For this result: arena standings --tournament {result.id}")
    if result.repeated:
        note(f"\n{plural(result.repeated, 'game')} repeated deals already rated, so were stored but not rated again.")
    _note_forfeits(result.forfeits)
    if result.left_out:
        note(f"\nLeft out, for want of a build: {', '.join(result.left_out)}.")


def print_match(result: "MatchResult", form: Format) -> None:
    points = Column("Points a hand", lambda row: f"{row['points'] / max(1, row['hands']):.1f}")
    ids, title = result.game_ids, f"Match {result.id}, {result.rules.name} rules"
    played = result.bots[0].games
    which = "Games" if played >= len(ids) else f"{played:,} of games"
    notes = [f"{which} {ids[0]} to {ids[-1]}, unrated. `arena compare` says whether a gap is real."]
    columns = [BOT, WIN_RATE, INTERVAL, *record_columns(result.rules), points]
    print_table(list(map(vars, result.bots)), columns, form, title=title, notes=notes)
    _note_forfeits(result.forfeits)


def print_comparison(result: "ComparisonResult", form: Format) -> None:
    """Print a comparison's result, and exit 1 unless its verdict is one that it was asked to pass."""
    _note_forfeits(result.forfeits)
    verdict = result.verdict
    if form is Format.json:
        print_json(vars(verdict))
    elif form is Format.csv:
        print_table([vars(verdict)], [], form)
    else:
        rows = [
            {
                "bot": bot,
                "opponent": opponent,
                "win_rate": tally.win_rate,
                **asdict(tally),
            }
            for bot, opponent, tally in result.sides
        ]
        against = [Column("Against", "{opponent}", left=True)] if verdict.against else []
        columns = [Column("Bot", "{bot}", left=True), *against, WIN_RATE, *record_columns(result.rules)]
        if verdict.forfeits or verdict.old_forfeits:
            note()
        print_table(rows, columns, form, title=f"Comparison {verdict.tournament}, {verdict.rules} rules")
        print_sentence(verdict.summary, form)
    if not result.passed:
        raise typer.Exit(1)


def print_tuning(result: "TuningResult", form: Format) -> None:
    if form is Format.json:
        print_json(asdict(result))
        return
    rows = [
        {f"param_{name}": value for name, value in trial.values.items()}
        | {key: value for key, value in vars(trial).items() if key != "values"}
        for trial in result.trials
    ]
    if form is Format.csv:
        print_table(rows, [], form)
        note(result.summary)
        return
    columns = [Column(name, partial(_value, name)) for name in result.searched]
    columns += [Column("Heats", "{heats}"), Column("Games", "{games:,}"), WIN_RATE]
    columns.append(Column("Forfeits", lambda row: str(row["forfeits"] or ""), optional=True))
    notes = [f"The best {_TRIALS_SHOWN} of {len(rows)} trials."] if rows[_TRIALS_SHOWN:] else []
    notes.append("Trials went on for winning, so these rates flatter the top rows.")
    title = (
        f"Tuning {result.tournaments[0]}: {result.untuned} against {', '.join(result.against)}, {result.rules} rules"
    )
    print_table(rows[:_TRIALS_SHOWN], columns, form, title=title, notes=notes)
    print_sentence(result.summary, form)


def _value(name: str, row: Row) -> str:
    value = row[f"param_{name}"]
    return str(value).lower() if isinstance(value, bool) else str(value)


def _note_forfeits(forfeits: list[Forfeits]) -> None:
    for lost in forfeits:
        kinds = ", ".join(f"{count} {fault}" for fault, count in lost.faults.items())
        note(
            f"\n{lost.bot} forfeited {plural(sum(lost.faults.values()), 'game')} ({kinds})."
            f" In game {lost.game} it {lost.reason}.\nSee what it printed: arena logs {shlex.quote(lost.bot)}"
        )


def print_ratings(
    ratings: Sequence[Rating],
    rules: Rules,
    form: Format,
    empty: str = "",
    left_out: Sequence[str] = (),
    *,
    of_season: bool = False,
) -> None:
    columns = [
        Column("#", lambda row: str(row["rank"] or "-")),
        BOT,
        TEAM,
        Column("Rating", "{rating:.2f}"),
        Column("Change", lambda row: "new" if row["change"] is None else f"{row['change']:+.2f}"),
        Column("Mu", "{mu:.2f}"),
        Column("Sigma", "{sigma:.2f}"),
        *record_columns(rules),
        Column("Note", _flags, left=True, optional=True),
    ]
    notes = ["Rating = mu - 3 sigma, over every rated game under these rules."]
    unranked = "A bot with no rank has met only a gauntlet's late entry."
    if of_season:
        notes = ["Rating = mu - 3 sigma, in the season. Once its final is published, ranks go by games won in that."]
        unranked = "A version with no rank is not in the season's table, and is rated against those that are."
    if any(rating.provisional for rating in ratings):
        notes.append(f"Provisional: fewer than {PROVISIONAL_GAMES} games.")
    if any(rating.rank is None for rating in ratings):
        notes.append(unranked)
    title = f"TrueSkill ratings, {rules.name} rules"
    print_table(list(map(vars, ratings)), columns, form, title=title, notes=[*notes, *left_out], empty=empty)
    if not form.for_people:
        for sentence in left_out:
            note(sentence)


def _flags(row: Row) -> str:
    flags = [flag for flag in ("withdrawn", "provisional", "retired", "replaced") if row[flag]]
    return ", ".join(flags)
