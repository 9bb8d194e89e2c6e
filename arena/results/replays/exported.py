"""Loads a game from an export, so that a student can replay it without the teacher's store."""

import shlex
from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.home import expanded
from arena.referee.conditions import Conditions
from arena.referee.dealing import Deals
from arena.referee.records import GameRecord, pack_hands
from arena.results.export.games import ExportedGame
from arena.results.replays.finding import ViewedGame
from arena.results.replays.steps import replay_game
from arena.results.verify.sources import game_in_file
from arena.rules.presets import house_rules
from arena.rules.record import HandRecord, replay_hand
from arena.rules.scoring import OUTCOMES
from arena.store.games import StoredGame
from arena.store.tournaments import Kind, Tournament
from arena.store.versions import Version


def load_exported(path: Path, game_id: int) -> ViewedGame:
    """An export does not hold the limits, so they are the usual ones."""
    try:
        with expanded(path).open("rb") as stream:
            game, heading = game_in_file(stream, str(path), game_id)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if heading.withheld or heading.secret is None:
        raise InputError(f"{path} was exported without game {game_id}'s secret. Export it again once it has finished.")
    return replace(viewed_export(game, Conditions()), origin=f"--from {shlex.quote(str(path))}")


def viewed_export(game: ExportedGame, limits: Conditions) -> ViewedGame:
    rules, secret = house_rules(game.rules), bytes.fromhex(game.secret or "")
    hands = []
    for hand in game.hands:
        outcome = replay_hand(hand, rules).outcome
        hands.append(HandRecord.from_json(hand)._replace(outcome=outcome if outcome in OUTCOMES else None))
    (score_0, score_1), (total_0, total_1) = game.scores, game.totals
    record = GameRecord(
        *(game.pairing, game.pair, game.leg),
        winner=game.winner,
        ending=game.ending,
        reason=game.reason or "",
        scores=(score_0, score_1),
        totals=(total_0, total_1),
        payout=game.payout,
        decisions=(0, 0),
        think_ms=(0, 0),
        packed_hands=pack_hands(hands),
    )
    tournament = Tournament(
        id=game.tournament,
        kind=Kind(game.kind),
        rules=rules,
        conditions=limits,
        secret=secret,
        seeded=False,
        pairs=game.pairs,
        mirrored=False,  # Its other leg is not at hand.
        rule_set=0,
        pairing_count=game.pairings,
        first_game=0,
        arena_version="",
        created_at="",
        finished_at="",
        stored=0,
        rated=0,
    )
    labels = [label.partition("@") for label in game.bots]
    first, second = (Version(seat, name, int(number), "", False, "") for seat, (name, _, number) in enumerate(labels))
    stored = StoredGame(game.id, game.tournament, (0, 1), game.rated, record)
    deals = Deals(secret, game.deal_key, game.pair)
    return ViewedGame(stored, tournament, (first, second), deals, replay_game(record, rules), {})
