"""Reads the games to verify, from an export file or from the store."""

import gzip
import io
import json
import struct
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import Any, BinaryIO

from arena.errors import InputError
from arena.referee.records import FAULTS
from arena.results.export.games import ExportedGame, export_games
from arena.results.verify.audit import Audit, Heading, NotVerifiedError
from arena.results.verify.game import shown
from arena.store import games, tallies, tournaments
from arena.store.database import Store
from arena.store.teams import name_key
from arena.store.tournaments import Kind, Tournament


def audit_file(
    stream: BinaryIO,
    name: str,
    only: Collection[int | str],
    hashes: Collection[str],
    partial: bool,
    on_game: Callable[[], None],
) -> list[Audit]:
    """Every tournament in an export, or `only` those with these ids or names. With `partial`, games may be missing."""
    audits: dict[int, Audit] = {}
    present: set[int] = set()
    wanted, found = {_key(text): text for text in only}, set()
    for line, game in _games(stream, name):
        number = game["tournament"]
        present.add(number)
        keys = wanted.keys() & {_key(number), _key(game.get("tournament_name") or number)}
        found |= keys
        if keys or not wanted:
            if number not in audits:
                audits[number] = Audit(number, hashes)
            audits[number].add(game, f" (line {line})")
            on_game()
    if not present:
        raise InputError(f"There are no games in {name}. Make an export with: arena export > games.jsonl")
    if absent := [text for key, text in wanted.items() if key not in found]:
        has = ", ".join(map(str, sorted(present)))
        raise InputError(f"There is no tournament {absent[0]} in {name}. It has: {has}.")
    for audit in audits.values():
        if not partial and not audit.heading.withheld:
            audit.check_complete()
    return list(audits.values())


def game_in_file(stream: BinaryIO, name: str, number: int) -> tuple[ExportedGame, Heading]:
    """One game of an export, verified."""
    for line, game in _games(stream, name):
        if game.get("id") == number:
            audit = Audit(game["tournament"])
            return audit.add(game, f" (line {line})"), audit.heading
    raise InputError(f"There is no game {number} in {name}.")


def _key(id_or_name: object) -> str:
    return " ".join(name_key(str(id_or_name)).split())


def _games(stream: BinaryIO, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    begun, number = False, 0
    try:
        for number, line in enumerate(_text(stream), 1):
            if not (line := line.strip().strip("\ufeff\x1a")):  # Joining files leaves these marks between them.
                continue
            try:
                game = json.loads(line)
            except (ValueError, RecursionError):
                game = None
            if isinstance(game, dict) and not begun and "game" in game and "id" not in game:
                raise InputError(f"The rows of {name} are a flat table, not whole games. Export it without --rows.")
            if isinstance(game, dict) and type(game.get("tournament")) is int:
                begun = True
                yield number, game
            elif isinstance(game, dict) and "hands" in game:
                found = shown(game.get("tournament"))
                raise NotVerifiedError(
                    f"Line {number} of {name} is wrong: `tournament` is {found}, not a whole number."
                )
            elif begun or line.startswith('{"id":'):
                raise NotVerifiedError(
                    f"Line {number} of {name} is not a game in valid JSON. Was it cut short or edited?"
                )
            else:
                cure = (
                    "If it was reformatted, `jq -c` restores that." if line[0] in "[{" else "`arena export` writes one."
                )
                raise InputError(f"Line {number} of {name} is not a game. An export has one JSON object a line. {cure}")
    except (EOFError, UnicodeError, zlib.error, gzip.BadGzipFile):
        raise NotVerifiedError(f"The data in {name} is damaged or cut short after line {number}.") from None


def _text(stream: BinaryIO) -> io.TextIOWrapper:
    buffered = io.BufferedReader(stream)  # type: ignore[type-var]
    start = buffered.peek(4)
    if start.startswith(b"\x1f\x8b"):
        return _text(gzip.GzipFile(fileobj=buffered))  # type: ignore[arg-type]
    return io.TextIOWrapper(buffered, json.detect_encoding(start), errors="replace")


def audit_stored(store: Store, tournament: Tournament, hashes: Collection[str], on_game: Callable[[], None]) -> Audit:
    """An unfinished tournament is checked as far as it has gone. Call it inside `store.reading()`."""
    audit = Audit(tournament.id, hashes, discreet=not tournament.finished)
    stored = export_games(store, tournament, withheld=False, checked=False)
    for game in games.of_tournament(store, tournament, hands=False):
        try:
            exported = next(stored)
        except (struct.error, LookupError, TypeError, ValueError):
            raise NotVerifiedError(f"Game {game.id} is wrong: its stored record cannot be read.") from None
        audit.add(exported)
        on_game()
    if tournament.finished:
        if not audit.games:
            raise NotVerifiedError(f"Game {tournament.first_game} is missing, like all of tournament {tournament.id}.")
        if not (tournament.closed and tournament.kind == Kind.MATCH):
            audit.check_complete()
    _check_totals(store, tournament)
    return audit


def _check_totals(store: Store, tournament: Tournament) -> None:
    """Standings are read from running totals, so those must be what the games add up to."""
    counted: Counter[tuple[int, int, str | int]] = Counter()
    first_leg = (0, 0)
    for game in games.of_tournament(store, tournament, hands=False):
        record = game.record
        for side in (0, 1):
            result = record.half_points(side)
            counted[record.pairing, side, "games"] += 1
            counted[record.pairing, side, ("losses", "draws", "wins")[result]] += 1
            counted[record.pairing, side, "winnings"] += (result - 1) * record.payout
            counted[record.pairing, side, "forfeits"] += record.ending in FAULTS and not result
        if record.leg == 0:
            first_leg = game.id, record.half_points(0)
        elif first_leg[0] == game.id - 1:
            counted[record.pairing, 0, first_leg[1] + record.half_points(0)] += 1
    totals = {(side.pairing, side.side): side.mine for side in tallies.of_tournament(store, tournament.id)}
    for pairing in tournaments.pairings(store, tournament.id):
        kept: dict[tuple[int, str | int], int] = {(0, score): pairs for score, pairs in enumerate(pairing.pair_counts)}
        for side in (0, 1):
            for key in ("games", "wins", "losses", "draws", "winnings", "forfeits"):
                kept[side, key] = getattr(totals.get((pairing.id, side)), key, 0)
        if any(counted[pairing.number, *key] != value for key, value in kept.items()):
            bots = " against ".join(bot.label for bot in pairing.bots)
            raise NotVerifiedError(f"In tournament {tournament.id}, the totals kept for {bots} are not their games'.")
