"""The arena as a library. docs/reference/library.md is the guide."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from threading import Event
from typing import Any, Literal, Self, overload

from arena.backup import back_up
from arena.bots import listing as bot_list
from arena.bots.listing import BotRow
from arena.bots.submit import SubmitResult, SubmitStatus
from arena.context import Context, Progress, Update
from arena.course import roster, similarity, submissions
from arena.course.grades import Grading
from arena.course.report import Report, report
from arena.course.roster import RosterRow
from arena.course.similarity import SimilarPair
from arena.errors import ArenaError, BuildError, InputError, NoStoreError, StoppedError, SubmissionError
from arena.home import Home, expanded
from arena.ladder import members
from arena.ladder.members import Invitation
from arena.results import corrections, history
from arena.results.corrections import AuditRow, Correction
from arena.results.export.tables import flat_table
from arena.results.history import ExportedGame, TournamentRow
from arena.results.ratings.leaderboard import Rating, ratings_table
from arena.results.replays import finding
from arena.results.review.findings import Review
from arena.results.standings import StandingsRow, standings
from arena.rules import Rules
from arena.runs import comparisons, matches, resuming
from arena.runs.comparisons import ComparisonResult, Verdict
from arena.runs.machines import IdleWorkers
from arena.runs.matches import MatchResult
from arena.runs.tournaments import TournamentResult, play_gauntlet, play_tournament
from arena.runs.tuning import tuner
from arena.runs.tuning.tuner import TuningResult
from arena.settings import Settings, settings_for

__all__ = ["Arena", "ArenaError", "BuildError", "InputError", "NoStoreError", "StoppedError", "SubmissionError"]

PathText = str | os.PathLike[str]
Rounds = int | str | Sequence[int | str] | None
OnProgress = Callable[[Progress], object] | None


class Arena:
    """A home: by default `$ARENA_HOME` or `./.arena`, as for the command.

    Methods that check or play take the command's flags as keywords, such as `games=100`, `rules="eaai"` or
    `move_time=2`, over those of the contest file. In a `with` block, worker processes are kept between runs.
    """

    def __init__(self, path: PathText | None = None, *, contest: PathText | None = None) -> None:
        self._home = Home.from_environment() if path is None else Home(expanded(path).absolute())
        self._contest = None if contest is None else expanded(contest).absolute()
        self._had_store = self._home.database.exists()
        self._workers: IdleWorkers | None = None

    def __repr__(self) -> str:
        return f"Arena({str(self._home.root)!r})"

    def __enter__(self) -> Self:
        self._workers = self._workers or IdleWorkers()
        return self

    def __exit__(self, *_: object) -> None:
        workers, self._workers = self._workers, None
        if workers:
            workers.close()

    @overload
    def submit(
        self, path: PathText, *, all: Literal[True], due: str | datetime | None = None, **flags: Any
    ) -> list[SubmitResult]: ...

    @overload
    def submit(
        self, path: PathText, *, name: str | None = None, team: str | None = None, **flags: Any
    ) -> SubmitResult: ...

    def submit(
        self, path: PathText, *, name: str | None = None, all: bool = False, **flags: Any
    ) -> SubmitResult | list[SubmitResult]:
        """Build, check and freeze a bot, or raise SubmissionError. With `all`, give each student's result."""
        team, due = flags.pop("team", None), flags.pop("due", None)
        context, settings = self._prepare(flags)
        results = list(
            submissions.submit_paths(
                context,
                [os.fspath(path)],
                settings,
                name=name,
                whole_class=all,
                team=None if team is None else str(team),
                due=due,
            )
        )
        self._note_store()
        if not all and results[0].status == SubmitStatus.FAILED:
            raise SubmissionError(f"{results[0].summary}\n{results[0].details}".rstrip())
        return results if all else results[0]

    def tournament(
        self,
        bots: Sequence[PathText] | None = None,
        *,
        gauntlet: PathText | None = None,
        name: str | None = None,
        on_progress: OnProgress = None,
        **flags: Any,
    ) -> TournamentResult:
        """Play a rated round robin of these bots, or of every active one. With `gauntlet`, only its pairings."""
        context, settings = self._prepare(flags, on_progress)
        if gauntlet is None:
            return play_tournament(context, _bots(bots), settings, name)
        return play_gauntlet(context, _bot(gauntlet), _bots(bots), settings, name)

    def match(self, first: PathText, second: PathText, *, on_progress: OnProgress = None, **flags: Any) -> MatchResult:
        """Play two bots against each other. The games are stored but not rated."""
        context, settings = self._prepare(flags, on_progress)
        return matches.play_match(context, _bot(first), _bot(second), settings)

    def compare(
        self,
        new: PathText,
        old: PathText,
        *,
        against: Sequence[PathText] | None = None,
        on_progress: OnProgress = None,
        **flags: Any,
    ) -> Verdict:
        """Play until it is clear whether `new` is better than `old`."""
        context, settings = self._prepare(flags, on_progress)
        return comparisons.compare(context, _bot(new), _bot(old), _bots(against), settings).verdict

    def tune(
        self,
        bot: PathText,
        *,
        against: Sequence[PathText] | None = None,
        trials: int | None = None,
        on_progress: OnProgress = None,
        **flags: Any,
    ) -> TuningResult:
        """Search for the best values of a bot's parameters, and confirm the gain on fresh deals."""
        context, settings = self._prepare(flags, on_progress)
        return tuner.tune(context, _bot(bot), _bots(against), settings, trials)

    def resume(
        self, id: int | str | None = None, *, on_progress: OnProgress = None, **flags: Any
    ) -> TournamentResult | MatchResult | Verdict | TuningResult | None:
        """Finish an interrupted run, by default the newest, and return what it would have. None if there is none."""
        context, settings = self._prepare(flags, on_progress)
        result = resuming.resume(replace(context, may_be_new=False), id, settings)
        return result.verdict if isinstance(result, ComparisonResult) else result

    def close_match(self, id: int | str) -> MatchResult:
        """End an interrupted match where it stands, so that its games can be studied."""
        return resuming.close(Context(self._home), id)

    def ratings(
        self, *, rules: PathText | Rules | None = None, all: bool = False, rebuild: bool = False
    ) -> list[Rating]:
        """Ratings under one rule set: by default the season's, or else the last one played."""
        return ratings_table(Context(self._home), rules, all_versions=all, rebuild=rebuild).rows

    def standings(self, tournament: Rounds = None, *, alone: bool = False, luck: bool = False) -> list[StandingsRow]:
        """Win rates with their intervals, by default the official result. Several runs are combined by team."""
        table = standings(Context(self._home), tournament, alone=alone, luck=luck)
        return table.rows if table else []

    def review(
        self,
        bot: PathText | None = None,
        *,
        tournament: Rounds = None,
        games: int | None = None,
        game: int | None = None,
    ) -> Review:
        """The habits and moves that cost a bot most in its latest games, or in one `game`: by default its loser."""
        from arena.results.review import reviews  # Only this needs the engine.

        context, text = Context(self._home), None if bot is None else _bot(bot)
        if game is not None and tournament is None and games is None:
            return reviews.review_seat(context, finding.load(context, game), text)
        if game is not None or text is None:
            raise InputError("Review either a bot, with any tournament and games, or one game: review(bot, game=ID).")
        return reviews.review_bot(context, text, tournament, games)

    def bots(self, *, all: bool = False) -> list[BotRow]:
        """Each bot's newest version, or all versions. A new home has the house bots."""
        return bot_list.list_bots(Context(self._home, may_be_new=not self._note_store()), all_versions=all)

    def tournaments(self) -> list[TournamentRow]:
        """Tournaments, matches and comparisons, oldest first."""
        return history.list_tournaments(Context(self._home))

    def games(self, tournament: Rounds = None, *, bot: PathText | None = None) -> Iterator[ExportedGame]:
        """Stream the games of these tournaments, or of all, as `arena export` does."""
        games = history.games(Context(self._home), tournament, None if bot is None else _bot(bot))
        return chain(list(islice(games, 1)), games)  # So that bad input is refused now, and not at the first game.

    def rows(self, rows: str, tournament: Rounds = None, *, bot: PathText | None = None) -> Iterator[Any]:
        """Stream a named tuple for each of the `games`, `hands` or `decisions`, as `arena export --rows` does."""
        return flat_table(Context(self._home), rows, tournament, None if bot is None else _bot(bot)).rows

    def roster(
        self, path: PathText | None = None, *, teams: str | None = None, dry_run: bool = False, undo: bool = False
    ) -> list[RosterRow]:
        """A row for each student. With `path`, that class list first replaces the stored one."""
        context = Context(self._home, may_be_new=not self._note_store())
        return roster.roster(context, None if path is None else Path(path), pattern=teams, dry_run=dry_run, undo=undo)

    def void(self, tournament: int | str, *, reason: str | None = None, undo: bool = False) -> Correction:
        """Leave a tournament's games out of every table, or count them again."""
        return corrections.void(Context(self._home), tournament, reason, undo=undo)

    def disqualify(self, bot: str, *, reason: str | None = None, undo: bool = False) -> Correction:
        """Leave out the games of a bot's team and keep the team out, or let it back."""
        return corrections.disqualify(Context(self._home), bot, reason, undo=undo)

    def audit(self) -> list[AuditRow]:
        """Every submission and decision, oldest first."""
        return corrections.audit_rows(Context(self._home))

    def similar(self, *, all: bool = True, **flags: Any) -> list[SimilarPair]:
        """The pairs of bots that have the same content or play alike."""
        context, settings = self._prepare(flags)
        return similarity.similar(replace(context, may_be_new=False), settings, all_versions=all)

    def sources(self, folder: PathText) -> dict[str, Path]:
        """Write each team's source to a folder of its own, as `arena similar --sources` does."""
        return similarity.write_sources(Context(self._home), expanded(folder))

    def report(
        self,
        folder: PathText,
        tournament: Rounds = None,
        *,
        pass_bot: str | None = None,
        grades: str | None = None,
        assignment: str | None = None,
        points: float | None = None,
    ) -> Report:
        """Write a folder of feedback for each team, and a gradebook."""
        from arena.web.export import write_replays  # Only this needs the site's templates.

        grading = Grading(pass_bot, grades, assignment, points)
        return report(Context(self._home), expanded(folder), tournament, write_replays, grading)

    def invite(self, teams: str | Sequence[str] = (), *, all: bool = False) -> list[Invitation]:
        """A code for each of these teams, or with `all` for every team, with which its members join the ladder."""
        return members.invite(self._prepare({})[0], [teams] if isinstance(teams, str) else teams, roster=all)

    def backup(self, folder: PathText) -> Path:
        """Copy the home to a new folder, though it is being served or played in."""
        return back_up(Context(self._home), Path(folder))

    def _prepare(self, flags: dict[str, Any], on_progress: OnProgress = None) -> tuple[Context, Settings]:
        def report(update: Update) -> None:
            if isinstance(update, Progress):
                self._had_store = True
                if on_progress:
                    on_progress(update)

        stop, contest = flags.pop("stop", None) or Event(), flags.pop("contest", None) or self._contest
        context = Context(self._home, report, stop, may_be_new=not self._note_store(), workers=self._workers)
        return context, settings_for(self._home, contest, flags)

    def _note_store(self) -> bool:
        """Whether the home has ever had a store. If it then loses it, a new one must not quietly take its place."""
        self._had_store = self._had_store or self._home.database.exists()
        return self._had_store


def _bot(bot: PathText) -> str:
    """A Path is always a path, even one such as Path("./mybot") that has lost its dot."""
    return bot if isinstance(bot, str) else os.path.join(os.curdir, bot)


def _bots(bots: Sequence[PathText] | PathText | None) -> list[str]:
    return [_bot(bots)] if isinstance(bots, str | os.PathLike) else [_bot(bot) for bot in bots or ()]
