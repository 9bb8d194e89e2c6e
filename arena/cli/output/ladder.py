"""The ladder's tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.cli.output.tables import BOT, Column, Format, print_sentence, print_table
from arena.ladder.season import SeasonState
from arena.ladder.uploads import UploadStatus
from arena.text import one_line, plural
from arena.times import show_time

if TYPE_CHECKING:
    from arena.ladder.games import TeamGame
    from arena.ladder.season import Season
    from arena.ladder.team import TeamStatus
    from arena.results.ratings.leaderboard import Rating


def season_in_words(season: "Season") -> str:
    until = f" until {show_time(season.deadline)}" if season.deadline else ""
    amended = f" It was amended {show_time(season.amended)}." if season.amended else ""
    state = {
        SeasonState.OPEN: f"The season is open{until}.",
        SeasonState.FROZEN: "The season is frozen: it takes no uploads.",
        SeasonState.FINAL: "The season is frozen, and its final is not published yet.",
        SeasonState.PUBLISHED: f"The season's final is published.{amended}",
    }[season.state]
    return f"{state} Notice: {one_line(season.notice, 2000)}" if season.notice else state


def print_standing(
    rows: Sequence["Rating"], form: Format, title: str, notes: Sequence[str], *, rated: bool = True
) -> None:
    columns = [
        Column("#", "{rank}"),
        BOT,
        *([Column("Rating", "{rating:.2f}")] if rated else []),
        Column("Win rate", lambda row: f"{(row['wins'] + row['draws'] / 2) / row['games']:.1%}"),
        Column("Games", "{games:,}"),
        Column("Forfeits", "{forfeits:,}"),
    ]
    print_table(list(map(vars, rows)), columns, form, title=title, notes=notes, empty=f"{title} No games yet.")


def print_games(games: Sequence["TeamGame"], form: Format, title: str, empty: str = "") -> None:
    columns = [
        Column("Game", "{id}"),
        Column("Played in", "{purpose}", left=True),
        Column("Version", "{version}"),
        Column("Opponent", "{opponent}", left=True),
        Column("Result", "{result}", left=True),
        Column("Score", "{score}-{opponent_score}"),
        Column("Fault", lambda row: row["fault"] or "", left=True, optional=True),
    ]
    notes = ["To see one: arena replay GAME --ladder. For what your bot printed: arena games --log GAME"]
    print_table(list(map(vars, games)), columns, form, title=title, notes=notes, empty=empty)


def print_status(status: "TeamStatus", season: "Season", form: Format) -> None:
    """Print a team's place, versions, last upload and faults. CSV gets only the versions."""
    has_rounds = season.state in (SeasonState.OPEN, SeasonState.FROZEN) and not (status.disqualified or status.retired)
    if row := status.standing:
        place = f"is {row.rank} of {status.ranked}: version {row.version} has a rating of {row.rating:.2f}"
        place += f" from {plural(row.games, 'game')}"
        if row.replaced and has_rounds:
            place += ", and stays listed until the active one has played enough"
    elif status.disqualified:
        place = f"is disqualified ({status.disqualified})"
    elif status.retired:
        place = "is retired, and plays no more games"
    else:
        place = "has no games yet" if status.versions else "has no bot yet. Send one with `arena push PATH`"
    extension = f" It has an extension until {show_time(status.extension)}." if status.extension else ""
    heading = one_line(f"Team {status.team} {place}.{extension} {season_in_words(season)}", 4000)
    versions = [
        Column("Version", "{version}"),
        Column("Content", lambda row: row["content_hash"][:12], left=True),
        Column("Submitted", lambda row: show_time(row["submitted"]), left=True),
        Column("", lambda row: "active" if row["active"] else "", left=True),
    ]
    print_table(list(map(vars, status.versions)), versions, form, title=heading)
    if not form.for_people:
        return
    if not status.versions:
        print_sentence(heading, form)
    if status.set_aside:
        what_next = ", and is tried again now and then." if has_rounds else ". Speak to the organiser."
        print_sentence(f"Your active version is set aside{what_next} {status.set_aside}", form)
    if status.submissions and (last := status.submissions[0]).status != UploadStatus.ACCEPTED:
        waiting = f", behind {plural(last.ahead, 'build')}" if last.ahead else ""
        outcome = f"failed. {last.summary}" if last.status == UploadStatus.FAILED else f"is {last.status}{waiting}."
        print_sentence(one_line(f"Submission {last.id} {outcome}", 2000), form)
    if status.faults:
        print()
        print_games(status.faults, form, "Recent faults")
