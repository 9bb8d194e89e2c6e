"""Finding bots that may be copies: those with the same content, and those that play alike."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
from arena.course.likeness import ALIKE as ALIKE
from arena.course.likeness import ALIKE_IF_PLAIN as ALIKE_IF_PLAIN
from arena.course.likeness import can_be_judged, is_plain, likeness, limit
from arena.course.questions import Sheet, questions, sheets_of
from arena.course.team_folders import folder_names, new_folder
from arena.errors import ArenaError, InputError, StoppedError
from arena.referee.conditions import Conditions
from arena.rules.presets import Rules
from arena.runs.machines import local_conditions
from arena.settings import Settings, load_rules
from arena.store import teams, versions
from arena.store.database import Store
from arena.store.versions import Version
from arena.text import one_line

_KIT = "starter kit"
_Sheets = dict[str, tuple[Sheet, Sheet]]


@dataclass(frozen=True)
class SimilarPair:
    """docs/organisers/guide.md explains each field."""

    first: str
    second: str
    first_team: str | None
    second_team: str | None
    reason: str
    alike: float | None
    baseline: float | None
    positions: int
    note: str


def similar(context: Context, settings: Settings, *, all_versions: bool = False) -> list[SimilarPair]:
    """Each team's entry is compared by play, and every version by content. With `all_versions`, every one by both."""
    rules = load_rules(settings.rules)
    asked = questions(rules)
    with context.store() as store, temporary_folder() as temporary:
        workspace = Path(temporary)
        stored = [one for one in versions.by_id(store).values() if one.team and not (one.house or one.base)]
        if not stored:
            raise InputError("No team has submitted a bot yet. See: arena submit --all")
        conditions = local_conditions(context, settings, stored)
        house = [resolve(store, name).entrant(workspace) for name in registry.house_names()]
        starters = dict(_starter_kits(workspace))
        kit = starters["python"]  # Most of the others play as it does, and it needs no toolchain.
        played = [*(one for one in stored if all_versions or not one.replaced), *house]
        sheets = _sheets(context, store, [*played, kit], rules, conditions)
    kit_contents = {one.digest for one in starters.values()}

    def figure(first: Entrant, second: Entrant) -> float | None:
        judged = first.digest in sheets and second.digest in sheets
        return likeness(sheets[first.digest], sheets[second.digest]) if judged else None

    found: list[tuple[Entrant, Entrant | None, str, float | None]] = []
    for bot in [one for one in played if not one.house]:
        if bot.digest in kit_contents:
            found.append((bot, None, "unchanged starter kit", None))
        elif (alike := figure(bot, kit) or 0) >= ALIKE:
            found.append((bot, None, "barely changed starter kit", alike))
    kit_like, others, paired = [bot for bot, *_ in found], [], set()
    for first, second in combinations([*reversed(stored), *house], 2):
        both = frozenset(_team(bot) or bot.name for bot in (first, second))
        if len(both) < 2 or (first.house and second.house) or kit_contents & {first.digest, second.digest}:
            continue
        if first.digest == second.digest:
            if both not in paired:
                found.append((*_older_first(first, second), "same content", figure(first, second)))
            paired.add(both)
        elif first in played and second in played and not (first in kit_like and second in kit_like):
            if (near := figure(first, second)) is not None and near >= limit(sheets[first.digest][0], asked):
                found.append((*_older_first(first, second), "plays alike", near))
            elif near is not None:
                others.append(near)
    others += [near for pair in combinations(house, 2) if (near := figure(*pair)) is not None]
    baseline, rows = median(others) if others else None, []
    for one, other, reason, shown in found:
        note = "Both are barely changed starter kits." if one in kit_like and other in kit_like else ""
        if reason == "plays alike" and is_plain(sheets[one.digest][0], asked):
            note = "Both just shed deadwood, as many do."
        names = _title(one), _title(other) if other else _KIT, _team(one), _team(other) if other else None
        rows.append(SimilarPair(*names, reason, shown, baseline, len(asked), note))
    return sorted(
        rows, key=lambda row: (row.second == _KIT, row.reason != "same content", -(row.alike or 1), row.first)
    )


def _older_first(first: Entrant, second: Entrant) -> tuple[Entrant, Entrant]:
    return (first, second) if second.house else (second, first)


def _title(bot: Entrant) -> str:
    return bot.title if isinstance(bot, Version) else bot.name


def _team(bot: Entrant) -> str | None:
    return bot.team_name if isinstance(bot, Version) and not bot.house else None


def _starter_kits(workspace: Path) -> Iterator[tuple[str, Submission]]:
    for language in kits.LANGUAGES:
        kits.create(kits.kit(language), workspace / language / "starter")
        yield language, stage(workspace / language / "starter", workspace)


def _sheets(context: Context, store: Store, bots: Sequence[Entrant], rules: Rules, conditions: Conditions) -> _Sheets:
    """By content, the answers of those that can be judged."""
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
            built.hold.release()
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
