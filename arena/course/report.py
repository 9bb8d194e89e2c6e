"""Writes a folder of feedback for each team, and one gradebook beside them."""

import csv
import json
import os
import shlex
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.runtime.game_log import whole_log
from arena.context import Context
from arena.course import habits
from arena.course.benchmark import Benchmark, benchmark
from arena.course.feedback import Feedback, Results, ShownFault
from arena.course.grades import Grading, grade_table, write_grades
from arena.course.senders import sender_of
from arena.course.team_folders import GRADEBOOK, GRADES, folder_names, new_folder
from arena.errors import InputError
from arena.home import Home
from arena.results.official import awaiting_publication
from arena.results.review.findings import Review
from arena.results.standings import WinRate
from arena.results.visibility import Viewer
from arena.store import students
from arena.store.audit import AuditAction
from arena.store.students import Student
from arena.store.tournaments import Named
from arena.text import aligned, csv_cell, one_line, plural, printable
from arena.times import show_time

WriteReplays = Callable[[Home, Path, Sequence[int], Viewer], Mapping[int, Path]]
_FAULTS_FILE = "faults.jsonl"
_PASS_COLUMNS = ("pass", "pass_sure", "pass_win_rate", "pass_low", "pass_high", "pass_games")
_FIGURES = (
    *("rank", "best_rank", "worst_rank", "win_rate", "interval_low", "interval_high"),
    *("games", "wins", "losses", "draws", "forfeits"),
)


@dataclass(frozen=True)
class Report:
    folders: dict[str, Path]
    """By team."""
    gradebook: Path
    grades: Path | None = None
    """The file for a learning platform, if one was asked for."""


def report(
    context: Context, folder: Path, tournament: Named, write_replays: WriteReplays, grading: Grading | None = None
) -> Report:
    """Write a folder of feedback for each team, and the gradebook.

    They cover the same games as the standings of `tournament`, or only the submissions if nothing has been played.
    """
    grading = grading or Grading()
    with context.store() as store, store.reading():
        results = Results(store, tournament)
        teams = list(results.teams())
        awaiting, senders = awaiting_publication(store), students.senders(store)
        graded = {team.team.id: team.graded for team in teams if team.graded}
        mark = None if grading.benchmark is None else benchmark(store, grading.benchmark, graded, results.rules)
    if not teams:
        raise InputError("There are no teams to report on. Begin with: arena roster FILE, or arena submit --all PATH")
    scores = [(student, grading.score(team.row)) for team in teams for student in team.members]
    canvas_ids = {sender.id for sender in map(sender_of, senders) if sender.platform == "canvas"}
    grades = grade_table(grading, scores, canvas_ids) if grading.platform else None
    names = folder_names([team.team for team in teams])
    with new_folder(folder) as staging:
        reviews = habits.review_teams(context, teams)
        for team in teams:
            review = reviews.get(team.team.id)
            _write_team(context.home, staging / names[team.team.id], team, results, mark, review, write_replays)
        _write_gradebook(staging / GRADEBOOK, teams, names, grading, mark)
        if grades:
            write_grades(staging / GRADES, grades)
    context.note(f"The results are those of {results.title}." if results.title else "No tournament has been played.")
    for caveat in results.caveats:
        context.note(caveat)
    if awaiting:
        context.warn(f"An entry or a decision has changed. {awaiting}")
    unscored = [f"{team.team.name} ({team.status})" for team in teams if not grading.score(team.row)]
    if grading.points and unscored:
        context.warn(f"These teams have no result, so their score is empty and not 0: {'; '.join(unscored)}.")
    if mark and mark.commands:
        context.warn(f"Not every team has met {mark.name}. Play these, and then write the report again:")
        for command in mark.commands:
            context.warn(f"    {command}")
    folders = {team.team.name: folder / names[team.team.id] for team in teams}
    return Report(folders, folder / GRADEBOOK, folder / GRADES if grades else None)


def _write_team(
    home: Home,
    folder: Path,
    team: Feedback,
    results: Results,
    mark: Benchmark | None,
    review: Review | None,
    write_replays: WriteReplays,
) -> None:
    folder.mkdir()
    own = frozenset(version.id for version in team.versions)
    viewer = Viewer(own=own, aliases={number: name for number, name in results.aliases.items() if number not in own})
    replayed = list(dict.fromkeys([*team.losses, *habits.example_games(review)]))
    pages = write_replays(home, folder / "replays", replayed, viewer) if replayed else {}
    for name, path in team.logs.items():
        (folder / "logs").mkdir(exist_ok=True)
        (folder / "logs" / name).write_text(whole_log(path), encoding="utf-8")
    if team.faults:
        (folder / _FAULTS_FILE).write_text("".join(f"{json.dumps(fault.exported)}\n" for fault in team.faults))
    sections = {
        f"Team {team.team.name}": [member.name for member in team.members if member.name != team.team.name],
        "What you sent": list(_submissions(team)),
        "Your place": list(_place(team, results)),
        "The bot to beat": _against_benchmark(team, mark) if mark else [],
        "Against each opponent": _record(team.row.opponents, results) if team.row else [],
        "Games forfeited": list(_faults(team, results)),
        "Your bot's costliest habits": list(habits.lines(review, pages, folder)) if review else [],
        "Some of your losses, to open in a browser": [
            f"{pages[game].relative_to(folder)}  against {results.aliases.get(opponent.id, opponent.title)}"
            for game, opponent in team.losses.items()
        ],
        "What your bot printed": [f"logs/{name}" for name in team.logs],
    }
    shown = [(title, lines) for at, (title, lines) in enumerate(sections.items()) if lines or not at]
    text = "\n\n".join("\n".join([title, "=" * len(title), *lines]) for title, lines in shown)
    (folder / "report.txt").write_text(printable(text) + "\n", encoding="utf-8")


def _submissions(team: Feedback) -> Iterator[str]:
    """Lines on each thing that the team sent, with what its last build or check printed.

    An unchanged bot is neither built nor checked, so it has no such details.
    """
    detailed = [entry for entry in team.submissions if entry.action != AuditAction.UNCHANGED][-1:]
    for entry in team.submissions:
        source = f", from {one_line(os.path.basename(entry.source))}" if entry.source else ""
        yield f"{show_time(entry.time)}  {entry.action}{source}\n    {entry.text or entry.bot}"
        if entry in detailed and entry.details.strip():
            yield f"\n{textwrap.indent(entry.details.rstrip(), '    ')}\n"
    if not team.submissions:
        yield "Nothing was received."


def _place(team: Feedback, results: Results) -> Iterator[str]:
    if team.team.disqualified and team.row is None:
        yield f"None: the team is disqualified ({team.team.disqualified})."
        return
    if (row := team.row) is None:
        yield f"None: no bot of yours played in {results.title}." if results.title else "Nothing has been played yet."
        return
    yield f"In {results.title}:"
    if row.rank:
        plausible = f" The games would also fit any place from {row.best_rank} to {row.worst_rank}."
        yield f"Place {row.rank} of {results.places}.{plausible if row.best_rank != row.worst_rank else ''}"
    else:
        yield "No place, as your bot met only a late entry."
    yield f"{row.title} won {row.wins:,} of {plural(row.games, 'game')}: {_rate(row)}."
    if row.withdrawn:
        yield f"It was withdrawn, and forfeited the rest: it {one_line(row.withdrawn)}."
    for title, alone in team.by_tournament.items():
        if alone:
            yield f"  {title}: place {alone.rank or 'none'}, {_rate(alone)}, as {alone.title}"
        else:
            yield f"  {title}: did not play"
    if results.standing:
        yield results.standing
    yield from results.differences


def _rate(record: WinRate) -> str:
    return f"{record.win_rate or 0:.1%} (95% interval {100 * record.interval_low:.1f}-{100 * record.interval_high:.1f})"


def _against_benchmark(team: Feedback, mark: Benchmark) -> list[str]:
    if (record := mark.records.get(team.team.id)) is None:
        return [f"Your bot has not met {mark.name}."]
    low, high = record.interval
    figures = f"{record.sample.rate:.1%} of {plural(record.tally.games, 'game')}"
    figures += f" (95% interval {100 * low:.1f}-{100 * high:.1f})"
    verdict = "beat" if mark.passed(team.team.id) else "did not beat"
    sureness = "That is beyond chance." if mark.is_sure(team.team.id) else "That is too close to be sure of."
    return [f"Your bot {verdict} {mark.name}, winning {figures}. {sureness}"]


def _record(opponents: Sequence[WinRate], results: Results) -> list[str]:
    rows = [("", "Won", "Lost", "Forfeits", "Win rate")]
    for record in opponents:
        lost_in_play = record.losses - record.forfeits
        title = results.shown(record.bot, record.version) or record.title
        rows.append((title, str(record.wins), str(lost_in_play), str(record.forfeits), _rate(record)))
    return aligned(rows, right=(1, 2, 3))


def _faults(team: Feedback, results: Results) -> Iterator[str]:
    if team.faults:
        yield "Run a command in this folder, with the path of your bot for BOT, to put that position to it again."
        yield "The second is the same for your teacher. A fault that built up over many moves may not come back."
    for fault in team.faults:
        opponent = results.aliases.get(fault.opponent.id, fault.opponent.title)
        yield f"\nGame {fault.game}, against {opponent}: it {one_line(fault.forfeit.reason)}"
        yield from (f"    {command}" for command in _commands(fault))
    if team.row and (more := team.row.forfeits - len(team.faults)) > 0:
        yield f"\nAnd {more:,} more."


def _commands(fault: ShownFault) -> tuple[str, str]:
    forfeit, bot = fault.forfeit, shlex.quote(fault.bot.title)
    if not forfeit.on_turn:  # It could not start, or had been withdrawn.
        return "arena check BOT", f"arena check {bot}"
    again = f"arena replay {fault.game} --hand {forfeit.hand} --move {forfeit.move} --ask"
    return f"{again} BOT --from {_FAULTS_FILE}", f"{again} {bot}"


def _write_gradebook(
    path: Path, teams: Sequence[Feedback], folders: Mapping[int, str], grading: Grading, mark: Benchmark | None
) -> None:
    """Write a CSV file with a row for each student. Without a class list, each team counts as one student."""
    people = []
    for team in teams:
        members = team.members or [Student(team.team.name, {}, team.team.id)]
        people += [(student, team) for student in members]
    headings = list(dict.fromkeys(heading for student, _ in people for heading in student.ids))
    rates = [f"win_rate {title}" for title in teams[0].by_tournament]
    more = [*(["score"] if grading.points else []), *(_PASS_COLUMNS if mark else [])]
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # With the mark that Excel needs.
        writer = csv.writer(file)
        writer.writerow(
            map(csv_cell, ["student", *headings, "team", "bot", "status", "late", *_FIGURES, *rates, *more, "folder"])
        )
        for student, team in people:
            # Digits are left bare, so that a platform knows them again.
            texts = [student.ids.get(heading, "") for heading in headings]
            ids = [text if text.isdigit() else csv_cell(text) for text in texts]
            entry = next((version.title for version in team.versions if not version.replaced), "")
            counted = [sent for sent in team.submissions if sent.action != AuditAction.FAILED] or team.submissions
            cells: list[object] = [
                team.team.name,
                team.row.title if team.row else entry,
                team.status,
                any(sent.late for sent in counted),
                *(_rounded(getattr(team.row, figure, None)) for figure in _FIGURES),
                *(_rounded(row and row.win_rate) for row in team.by_tournament.values()),
                *([float(score) if (score := grading.score(team.row)) else None] if grading.points else []),
                *(_pass_cells(mark, team.team.id) if mark else []),
                folders[team.team.id],
            ]
            writer.writerow([csv_cell(student.name), *ids, *map(csv_cell, cells)])


def _pass_cells(mark: Benchmark, team: int) -> list[object]:
    if (record := mark.records.get(team)) is None:
        return [None] * len(_PASS_COLUMNS)
    return [
        mark.passed(team),
        mark.is_sure(team),
        *map(_rounded, (record.win_rate, *record.interval)),
        record.tally.games,
    ]


def _rounded(value: object) -> object:
    return round(value, 4) if isinstance(value, float) else value
