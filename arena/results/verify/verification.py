"""Checking every move, score and deal of stored or exported games."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO

from arena.context import Context, GameRead
from arena.errors import ArenaError, InputError
from arena.results.verify.audit import Audit
from arena.results.verify.sources import audit_file, audit_stored
from arena.rules.presets import PRESETS
from arena.store import tournaments
from arena.store.tournaments import Named


@dataclass(frozen=True, kw_only=True)
class Verified:
    """One tournament in which nothing is wrong."""

    tournament: int
    kind: str
    rules: str
    house_rules: bool
    bots: list[str]
    games: int
    planned: int
    hands: int
    moves: int
    forfeits: int
    checked: str
    """`all`; `play`, for moves and scores without the deals; or `nothing`, when the cards are withheld."""
    commitment: str
    void: str | None
    disqualified: dict[str, str]
    """By bot, the reason."""
    pruned: bool = False
    """Whether nothing was checked because the ladder has deleted its cards. An export does not say."""


def verify_stored(context: Context, wanted: Named, hashes: Sequence[str]) -> list[Verified]:
    """`hashes` are the secrets' hashes as published before play. Raises NotVerifiedError at the first thing wrong."""
    published, on_game = list(map(_hash, hashes)), partial(context.report, GameRead())
    with context.store() as store, store.reading():
        chosen = tournaments.named(store, wanted) or tournaments.every(store)
        audits = [audit for run in chosen if (audit := audit_stored(store, run, published, on_game)).games]
    if not audits:
        raise InputError("There are no stored games to verify. Name an export, or play some with: arena tournament")
    return _verified(audits, bool(hashes), {run.id for run in chosen if run.pruned})


def verify_export(
    context: Context, stream: BinaryIO, name: str, wanted: Sequence[str], hashes: Sequence[str], excerpt: bool
) -> list[Verified]:
    audits = audit_file(stream, name, wanted, list(map(_hash, hashes)), excerpt, partial(context.report, GameRead()))
    return _verified(audits, bool(hashes))


def _hash(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{64}", digits := text.strip().lower()):
        raise InputError(f"--hash takes the 64 hexadecimal digits shown when the tournament began, not '{text}'.")
    return digits


def _verified(audits: list[Audit], against_hashes: bool, pruned: Collection[int] = ()) -> list[Verified]:
    rows = [replace(_row(audit), pruned=audit.number in pruned) for audit in audits]
    if all(row.pruned for row in rows):
        raise ArenaError("Nothing was checked: the ladder has pruned these games' cards. Their results stand.")
    for row in rows:
        if against_hashes and row.pruned:
            raise ArenaError(
                f"The ladder has pruned the cards of tournament {row.tournament}, so its deals are unknown."
            )
        if against_hashes and row.checked != "all":
            raise ArenaError(
                f"Tournament {row.tournament} came without its secret, so its deals cannot be checked against the"
                " hash. Export it again once it has finished."
            )
    if all(row.checked == "nothing" for row in rows):
        raise ArenaError("Nothing was checked: cards are withheld until a tournament finishes. Export it again then.")
    return rows


def _row(audit: Audit) -> Verified:
    heading = audit.heading
    return Verified(
        tournament=audit.number,
        kind=heading.kind,
        rules=heading.rules.name,
        house_rules=PRESETS.get(heading.rules.name) != heading.rules,
        bots=audit.bots,
        games=audit.games,
        planned=audit.planned,
        hands=audit.hands,
        moves=audit.moves,
        forfeits=audit.forfeits,
        checked="nothing" if heading.withheld else "play" if heading.secret is None else "all",
        commitment=heading.commitment,
        void=heading.void,
        disqualified={bot: reason for bot, reason in audit.disqualified.items() if reason},
    )
