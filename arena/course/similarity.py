"""Finding bots that may be copies: those with the same content, and those that play alike."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from pathlib import Path
from statistics import median

from arena.bots import kits, registry
from arena.bots.building.accepted import ready_to_run
from arena.bots.building.cache import BuildCache
from arena.bots.intake import Submission, stage
from arena.bots.registry import Entrant
from arena.bots.resolve import resolve
from arena.bots.runtime.launch import LaunchedBot
from arena.bots.runtime.log import CappedLog
from arena.bots.runtime.temporary import temporary_folder
from arena.context import Context
from arena.course.engine_likeness import EngineAnswers
from arena.course.likeness import ALIKE as ALIKE
from arena.course.likeness import ALIKE_IF_PLAIN as ALIKE_IF_PLAIN
from arena.course.likeness import can_be_judged, is_plain, likeness, limit
from arena.course.questions import Question, Sheet, questions, sheets_of
from arena.course.team_folders import folder_names, new_folder
from arena.errors import ArenaError, InputError, StoppedError
from arena.referee.conditions import Conditions
from arena.rules.presets import Rules
from arena.runs.machines import local_conditions
from arena.settings import Settings
from arena.store import teams, versions
from arena.store.database import Store
from arena.store.versions import Version
from arena.text import one_line

_KIT, _ENGINE = "starter kit", "engine"
_Sheets = dict[str, tuple[Sheet, Sheet]]
"""By content hash, a bot's answers at two sittings."""


class Reason(StrEnum):
    """Why a pair is listed."""

    SAME_CONTENT = "same content"
    PLAYS_ALIKE = "plays alike"
    PLAYS_AS_ENGINE = "plays as the engine"
    UNCHANGED_KIT = "unchanged starter kit"
    BARELY_CHANGED_KIT = "barely changed starter kit"


@dataclass(frozen=True)
class SimilarPair:
    """A row of `arena similar`."""

    first: str
    second: str
    first_team: str | None
    second_team: str | None
    reason: Reason
    alike: float | None
    baseline: float | None
    """The median likeness of the pairs that are not listed."""
    positions: int
    note: str


@dataclass(frozen=True)
class _Finding:
    first: Entrant
    second: Entrant | None
    """None for the starter kit or the engine."""
    reason: Reason
    alike: float | None


@dataclass(frozen=True)
class _Evidence:
    """All that is known of the bots, once each has answered the questions."""

    submitted: list[Version]
    """Every team's versions, oldest first."""
    questioned: list[Version]
    """Those of them that are compared by play too."""
    house: list[Entrant]
    kit: Entrant
    kit_contents: set[str]
    asked: Sequence[Question]
    sheets: _Sheets

    def likeness(self, first: Entrant, second: Entrant) -> float | None:
        """None unless both could be judged by their play."""
        if first.digest in self.sheets and second.digest in self.sheets:
            return likeness(self.sheets[first.digest], self.sheets[second.digest])
        return None


def similar(context: Context, settings: Settings, *, all_versions: bool = True) -> list[SimilarPair]:
    """The pairs of bots that may be copies.

    Every version is compared by content and by play. Without `all_versions`, only the entries are compared by play.
    """
    evidence = _gather(context, settings, all_versions)
    like_the_kit = _starter_kits_among(evidence)
    kit_like = [finding.first for finding in like_the_kit]
    playing_alike, baseline = _playing_alike(evidence, kit_like)
    findings = [
        *_closest_first(_same_content(evidence)),
        *_closest_first(_engines_among(evidence, settings.value("rules"))),
        *_closest_first(playing_alike),
        *_closest_first(like_the_kit),
    ]
    return [
        SimilarPair(
            first=_title(finding.first),
            second=_second_title(finding),
            first_team=_team(finding.first),
            second_team=_team(finding.second) if finding.second else None,
            reason=finding.reason,
            alike=finding.alike,
            baseline=baseline,
            positions=len(evidence.asked),
            note=_note(finding, evidence, kit_like),
        )
        for finding in findings
    ]


def _gather(context: Context, settings: Settings, all_versions: bool) -> _Evidence:
    rules = settings.value("rules")
    with context.store() as store, temporary_folder() as temporary:
        workspace = Path(temporary)
        submitted = [bot for bot in versions.by_id(store).values() if bot.team and not (bot.house or bot.base)]
        if not submitted:
            raise InputError("No team has submitted a bot yet. See: arena submit --all")
        conditions = local_conditions(context, settings, submitted)
        questioned = [bot for bot in submitted if all_versions or not bot.replaced]
        house = [resolve(store, name).entrant(workspace) for name in registry.house_names()]
        starters = dict(_starter_kits(workspace))
        kit = starters["python"]  # Most of the others play as it does, and it needs no toolchain.
        sheets = _sheets(context, store, [*questioned, *house, kit], rules, conditions)
    kit_contents = {starter.digest for starter in starters.values()}
    return _Evidence(submitted, questioned, house, kit, kit_contents, questions(rules), sheets)


def _starter_kits_among(evidence: _Evidence) -> list[_Finding]:
    findings = []
    for bot in evidence.questioned:
        alike = evidence.likeness(bot, evidence.kit)
        if bot.digest in evidence.kit_contents:
            findings.append(_Finding(bot, None, Reason.UNCHANGED_KIT, None))
        elif alike is not None and alike >= ALIKE:
            findings.append(_Finding(bot, None, Reason.BARELY_CHANGED_KIT, alike))
    return findings


def _engines_among(evidence: _Evidence, rules: Rules) -> list[_Finding]:
    answers, findings = EngineAnswers(evidence.asked, rules), []
    for bot in evidence.questioned:
        if bot.digest in evidence.sheets and (alike := answers.likeness(evidence.sheets[bot.digest][0])) >= ALIKE:
            findings.append(_Finding(bot, None, Reason.PLAYS_AS_ENGINE, alike))
    return findings


def _rival_pairs(evidence: _Evidence, bots: Sequence[Version]) -> Iterator[tuple[Version, Entrant]]:
    """Each of `bots`, newest first, with each older one of another team and each house bot. Kits are left out."""
    newest_first = [bot for bot in reversed(bots) if bot.digest not in evidence.kit_contents]
    for place, bot in enumerate(newest_first):
        for older in newest_first[place + 1 :]:
            if older.team != bot.team:
                yield bot, older
        for house_bot in evidence.house:
            yield bot, house_bot


def _same_content(evidence: _Evidence) -> list[_Finding]:
    """The pairs with the same content: at most one for any two teams, however many versions they share."""
    by_teams: dict[frozenset[str], _Finding] = {}
    for bot, other in _rival_pairs(evidence, evidence.submitted):
        if bot.digest == other.digest:
            owners = frozenset(_team(entrant) or entrant.name for entrant in (bot, other))
            by_teams.setdefault(owners, _pair(bot, other, Reason.SAME_CONTENT, evidence.likeness(bot, other)))
    return list(by_teams.values())


def _playing_alike(evidence: _Evidence, kit_like: Sequence[Entrant]) -> tuple[list[_Finding], float | None]:
    """The pairs that play alike, and the median likeness of those that do not."""
    findings, unlisted = [], []
    for bot, other in _rival_pairs(evidence, evidence.questioned):
        if bot.digest == other.digest or (bot in kit_like and other in kit_like):
            continue
        alike = evidence.likeness(bot, other)
        if alike is None:
            continue
        if alike >= limit(evidence.sheets[bot.digest][0], evidence.asked):
            findings.append(_pair(bot, other, Reason.PLAYS_ALIKE, alike))
        else:
            unlisted.append(alike)
    for first, second in combinations(evidence.house, 2):
        if (alike := evidence.likeness(first, second)) is not None:
            unlisted.append(alike)
    return findings, median(unlisted) if unlisted else None


def _pair(bot: Version, other: Entrant, reason: Reason, alike: float | None) -> _Finding:
    """The older of two teams' bots is named first, and a house bot second."""
    return _Finding(bot, other, reason, alike) if other.house else _Finding(other, bot, reason, alike)


def _closest_first(findings: Sequence[_Finding]) -> list[_Finding]:
    """Sort findings, the most alike first. One with no figure has the very same content, so it counts as 100%."""
    return sorted(findings, key=lambda finding: (-(finding.alike or 1), _title(finding.first)))


def _note(finding: _Finding, evidence: _Evidence, kit_like: Sequence[Entrant]) -> str:
    if finding.reason == Reason.PLAYS_ALIKE and is_plain(evidence.sheets[finding.first.digest][0], evidence.asked):
        return "Both just shed deadwood, as many do."
    if finding.first in kit_like and finding.second in kit_like:
        return "Both are barely changed starter kits."
    return ""


def _title(bot: Entrant) -> str:
    return bot.title if isinstance(bot, Version) else bot.name


def _second_title(finding: _Finding) -> str:
    if finding.second:
        return _title(finding.second)
    return _ENGINE if finding.reason == Reason.PLAYS_AS_ENGINE else _KIT


def _team(bot: Entrant) -> str | None:
    return bot.team_name if isinstance(bot, Version) and not bot.house else None


def _starter_kits(workspace: Path) -> Iterator[tuple[str, Submission]]:
    for language in kits.LANGUAGES:
        kits.create(kits.kit(language), workspace / language / "starter")
        yield language, stage(workspace / language / "starter", workspace)


def _sheets(context: Context, store: Store, bots: Sequence[Entrant], rules: Rules, conditions: Conditions) -> _Sheets:
    """Question each bot. Returns, by content hash, the answers of those that can be judged by their play."""
    found = {}
    for bot in {bot.digest: bot for bot in bots}.values():
        if context.stop.is_set():
            raise StoppedError("Interrupted.")
        try:
            sheets = _sheets_of(context, store, bot, rules, conditions)
        except StoppedError:
            raise
        except ArenaError as error:
            context.warn(f"{_title(bot)} is compared by content only. {one_line(str(error))}")
            continue
        if can_be_judged(sheets):
            found[bot.digest] = sheets
        elif not bot.house:
            context.warn(f"{_title(bot)} is compared by content only: it fails or plays by chance in many positions.")
    return found


def _sheets_of(context: Context, store: Store, bot: Entrant, rules: Rules, limits: Conditions) -> tuple[Sheet, Sheet]:
    built = ready_to_run(store, bot, limits, context.note, context.stop)
    conditions = built.needs.granted(limits)
    try:
        return sheets_of(lambda: LaunchedBot(built, conditions, CappedLog(conditions.log_size)), rules, conditions)
    finally:
        if isinstance(bot, Submission):
            assert built.hold is not None
            built.hold.close()
            BuildCache(store.home.root).discard(store, bot.digest)


def write_sources(context: Context, folder: Path) -> dict[str, Path]:
    """Copy each team's entry, as it was submitted, to a folder of its own. Returns those folders by team."""
    with context.store() as store:
        entries = {
            team: versions.get(store, team.entry) for team in teams.every(store) if team.entry and not team.house
        }
    if not entries:
        raise InputError("No team has submitted a bot yet. See: arena submit --all")
    cache, names = BuildCache(context.home.root), folder_names(list(entries))
    with new_folder(folder) as staging:
        for team, entry in entries.items():
            cache.check_source(entry.digest, entry.name)
            shutil.copytree(cache.source(entry.digest), staging / names[team.id], symlinks=True)
    return {team.name: folder / names[team.id] for team in entries}
