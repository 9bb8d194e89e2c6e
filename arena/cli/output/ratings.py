"""The table of ratings."""

from collections.abc import Sequence

from arena.cli.output.columns import BOT, TEAM, record_columns
from arena.cli.output.console import note
from arena.cli.output.tables import Column, Format, Row, print_table
from arena.results.ratings.table import PROVISIONAL_GAMES, Rating
from arena.rules import Rules


def print_ratings(
    ratings: Sequence[Rating], rules: Rules, form: Format, empty: str = "", left_out: Sequence[str] = ()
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
    if any(rating.provisional for rating in ratings):
        notes.append(f"Provisional: fewer than {PROVISIONAL_GAMES} games.")
    if any(rating.rank is None for rating in ratings):
        notes.append("A bot with no rank has met only a gauntlet's late entry.")
    title = f"TrueSkill ratings, {rules.name} rules"
    print_table(list(map(vars, ratings)), columns, form, title=title, notes=[*notes, *left_out], empty=empty)
    if not form.for_people:
        for sentence in left_out:
            note(sentence)


def _flags(row: Row) -> str:
    flags = [flag for flag in ("provisional", "retired", "replaced") if row[flag]]
    if row["withdrawn"]:
        flags.insert(0, "could not start" if row["withdrawn"].startswith("could not start") else "kept failing")
    return ", ".join(flags)
