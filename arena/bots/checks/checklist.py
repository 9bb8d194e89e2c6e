"""Takes a built bot through every kind of decision, over the same stream and tables as a tournament."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from time import monotonic

from arena.background import run_async
from arena.bots.building.cache import BuiltBot
from arena.bots.building.python_packages import build_notes
from arena.bots.building.toolchains import missing_for
from arena.bots.checks import cures, describe, positions, stuck
from arena.bots.checks.games import CheckGames, Effort, FaultError
from arena.bots.checks.prompter import Exchange, Prompter, prompting
from arena.bots.runtime.log import CappedLog
from arena.referee.conditions import Conditions
from arena.referee.records import BotFailedError, Fault
from arena.rules.presets import PRESETS, Rules
from arena.text import one_line

_THINKING_BUDGET = 2.0  # Seconds for each part that can be made smaller for a slow bot.
_MOST_GAMES = 8
_OPENING_ROUNDS = 4
_NEAR_CLOCK = 0.5
_USUAL_DECISIONS = 125  # One seat's, in a standard game between equals.
_USUAL_HANDS = 9


@dataclass(frozen=True)
class CheckStep:
    """A numbered check that is over."""

    number: int
    title: str
    status: str
    """`ok`, `FAILED`, or `skipped` when the bot's own legal choices kept it out of the situation."""
    remark: str


@dataclass(frozen=True)
class CheckReport:
    passed: bool
    summary: str
    """One line, to follow the bot's name: `passed 16 checks...` or `failed check 7...`."""
    details: str
    """After a failure, the position, the answer, the reason and the bot's output. After a pass, any warnings."""


def check_program(
    program: BuiltBot,
    conditions: Conditions,
    on_step: Callable[[CheckStep], None] | None = None,
    rules: Rules | None = None,
) -> CheckReport:
    """Run the checks on a built bot, and report how it did.

    Any legal play passes. The checks stop at the first fault, and leave no process behind. Without `rules` the bot may
    later meet any rule set, so it is tried under both standard and Oklahoma.
    """
    report = run_async(_Check(program, conditions, on_step or (lambda step: None)).run(rules))
    unmet = [f"Warning: it {sentence}" for sentence in program.needs.unmet(conditions)]
    paragraphs = ["\n".join(build_notes(program.folder)), report.details, *unmet]
    return replace(report, details="\n\n".join(filter(None, paragraphs)))


class _Check:
    def __init__(self, program: BuiltBot, conditions: Conditions, on_step: Callable[[CheckStep], None]) -> None:
        self._program = program
        self._conditions = program.needs.granted(conditions)
        self._on_step = on_step
        self._log = CappedLog(conditions.log_size)
        self._steps: list[CheckStep] = []
        self._title = ""
        self._games: list[Effort] = []

    async def run(self, chosen: Rules | None) -> CheckReport:
        lives = [(chosen or PRESETS["standard"], "Starts and says hello", self._everything)]
        if chosen is None:  # A stream has one rule set, so Oklahoma needs the bot to be started again.
            lives.append((PRESETS["oklahoma"], positions.OKLAHOMA[0].title, self._oklahoma))
        for rules, title, part in lives:
            self._title, began, failed = title, monotonic(), None
            client = stuck.TracedBot(self._program, self._conditions, self._log)
            try:
                async with prompting(client, rules, self._conditions) as prompter:
                    try:
                        await part(prompter, monotonic() - began)
                    except FaultError as error:
                        failed = error.exchange  # Reported once the bot has ended, and its log is whole.
            except BotFailedError as error:
                cure = missing_for(self._program.folder) or f"It is started with: {one_line(self._program.run)}"
                return self._failure(error.fault, [f"The bot {error.fault.reason}.", cure], client.aborted)
            if failed is not None:
                assert failed.fault is not None
                return self._failure(failed.fault, _explain(failed, one_line(rules.name)), client.aborted)
        return self._success(lives[0][0])

    async def _everything(self, prompter: Prompter, start_seconds: float) -> None:
        self._done(f"in {start_seconds:.1f} s, with {prompter.tables} table{'s' if prompter.tables > 1 else ''}")
        player = CheckGames(prompter)
        await self._topics(player, positions.topics_for(prompter.rules))
        await self._whole_games(player)
        await self._many_tables(player, prompter.tables)

    async def _oklahoma(self, prompter: Prompter, start_seconds: float) -> None:
        await self._topics(CheckGames(prompter), positions.OKLAHOMA)

    async def _topics(self, player: CheckGames, topics: Sequence[positions.Topic]) -> None:
        for topic in topics:
            self._title = topic.title
            played = [await player.play_position(position) for position in topic.positions]
            if met := [move for move in played if move is not None]:
                self._done(topic.remark or met[-1])
            else:
                self._done(topic.unmet, "skipped")

    async def _whole_games(self, player: CheckGames) -> None:
        self._title = "Whole games"
        self._games = await player.play_games(1)
        if self._pace() * _USUAL_DECISIONS < _THINKING_BUDGET:
            self._games += await player.play_games(1)
        self._done("one in each seat" if self._games[1:] else "one, as it is slow")

    async def _many_tables(self, player: CheckGames, offered: int) -> None:
        self._title = "Many tables"
        if offered == 1:
            return self._done("it plays one at a time, which is allowed")
        decisions = int(_THINKING_BUDGET / max(self._pace(), 1e-6))
        whole = min(offered, _MOST_GAMES, decisions // _USUAL_DECISIONS)
        tables = min(offered, max(2, decisions // _OPENING_ROUNDS))
        games = await player.play_games(whole, tables - whole, _OPENING_ROUNDS)
        # Games played side by side are timed as in a tournament, without a round trip for each decision.
        self._games = games if whole == _MOST_GAMES else self._games + games
        return self._done(f"{tables} at once" + (f", {whole} played to the end" if whole else ""))

    def _pace(self) -> float:
        """The bot's seconds a decision. That says more than the time of a game or two, which may last two hands."""
        return sum(game.seconds for game in self._games) / max(1, sum(game.decisions for game in self._games))

    def _done(self, remark: str, status: str = "ok") -> None:
        self._steps.append(CheckStep(len(self._steps) + 1, self._title, status, remark))
        self._on_step(self._steps[-1])

    def _failure(self, fault: Fault, explanation: list[str], aborted: bool) -> CheckReport:
        self._done("", "FAILED")
        summary = one_line(f"failed check {len(self._steps)} ({self._title}): it {fault.reason}")
        log = bytes(self._log).decode(errors="replace")
        log, dump = stuck.split_dump(log) if aborted else (log, "")
        parts = [
            explanation,
            describe.log_tail(log.encode()),
            stuck.where(dump, self._program.folder),
            cures.for_failure(self._program, fault, log),
        ]
        return CheckReport(False, summary, "\n\n".join("\n".join(lines) for lines in parts if lines))

    def _success(self, rules: Rules) -> CheckReport:
        clock, log, pace = self._conditions.clock, bytes(self._log), self._pace()
        times = [game.seconds for game in self._games]
        skipped = sum(step.status == "skipped" for step in self._steps)
        count = f"{len(self._steps) - skipped} checks" + (f" ({skipped} skipped)" if skipped else "")
        summary = f"passed {count}, thinking {_time(sum(times) / len(times))} a game on a {clock:g} s clock"
        warnings = cures.for_pass(self._program, log.decode(errors="replace"))
        hands = 1 if rules.first_knock_wins else min(rules.max_hands, _USUAL_HANDS * rules.target / 100)
        usual = round(_USUAL_DECISIONS * max(1, hands) / _USUAL_HANDS)
        if max(*times, pace * usual) > clock * _NEAR_CLOCK:
            summary += ", which a long game may spend"
            warnings.append(
                f"Warning: its longest game took {_time(max(times))} of the {clock:g} s clock. At {_time(pace)} a"
                f" decision, a usual game of {usual} takes {_time(pace * usual)}, and some are"
                " longer.\nA spent clock forfeits the game, so think less, or watch the time left in each prompt."
            )
        if trace := describe.first_stack_trace(log):
            warnings.append("Warning: it printed a stack trace and played on, perhaps without something that it needs.")
            warnings += describe.log_tail(trace)
        return CheckReport(True, summary, "\n".join(warnings))


def _explain(failed: Exchange, rules: str) -> list[str]:
    assert failed.fault is not None
    update, prompt = failed.read()
    heading = f"The position, under {rules} rules:"
    if failed.answer is None and len(update.prompts) > 1:
        heading = f"{len(update.prompts)} prompts were sent together. The first left unanswered, under {rules} rules:"
    notices = ["the end of a hand"] if update.hand_ends else []
    if update.game_ends:
        notices.append("the end of another game")
    told = [("Told of", f"{' and '.join(notices)}, in the same update")] if notices else []
    verdict = [("Answer", describe.answer_text(failed.answer)), ("Fault", f"it {failed.fault.reason}")]
    return [heading, *describe.aligned(describe.position(prompt) + told), "", *describe.aligned(verdict)]


def _time(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{max(1, round(seconds * 1000))} ms"
