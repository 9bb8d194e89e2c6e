"""Fills a store with many games cheaply, for benchmarks and for pages that need a crowd.

The games come from a small pool that the engine really plays, so they replay and add up. They were not dealt from
their tournaments' secrets, so `arena verify` rejects them, and the bots have no code.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from random import Random

from arena.home import Home
from arena.referee.conditions import Conditions
from arena.referee.dealing import Deals, new_secret
from arena.referee.records import GameRecord, pack_hands
from arena.results.ratings import fold
from arena.rules.game import Game
from arena.rules.moves import DISCARD, DISCARDING, DRAW, KNOCK, OFFER, PASS, TAKE
from arena.rules.presets import PRESETS, Rules
from arena.rules.record import HandRecord
from arena.rules.solver import least_deadwood
from arena.runs.scheduling.pairings import round_robin
from arena.store import games as stored_games
from arena.store import tournaments, versions
from arena.store.database import Store
from arena.store.tournaments import Pairing, Terms

_ROUNDS = 4
_POOL_PAIRS = 24
_BATCH_PAIRS = 2500
_WORDS = ("deadwood", "knock", "meld", "upcard", "undercut", "layoff"), ("hunter", "net", "monk", "o-matic", "shark")


def fill(home: Home, *, bots: int, games: int) -> None:
    """Add about `games` games, in up to four finished, rated round robins. The same arguments give the same games.

    Bots differ in strength, every fifth has a second version, and the last forfeits one game in a hundred.
    """
    random = Random(f"{bots} {games}")
    pairs = max(1, round(games / (bots * (bots - 1))))
    rounds = min(_ROUNDS, pairs)
    names = [_name(number) for number in range(bots)]
    strength = {name: random.gauss(0, 0.5) for name in names}
    with Store(home, create=True) as store:
        for number in range(rounds):
            revised = names[::5] if number >= _ROUNDS // 2 else []
            field = [versions.submit(store, name, _digest(name, name in revised)) for name in names]
            terms = Terms(
                kind="tournament",
                rules=PRESETS["standard"],
                conditions=Conditions(sandboxed=True),
                secret=random.randbytes(32),
                seeded=False,
                pairs=len(range(number, pairs, rounds)),
            )
            tournament = tournaments.create(store, terms, round_robin(field))
            pairings = tournaments.pairings(store, tournament.id)
            step = max(1, _BATCH_PAIRS // len(pairings))
            for start in range(0, terms.pairs, step):
                batch = [
                    game
                    for pair in range(start, min(start + step, terms.pairs))
                    for pairing in pairings
                    for game in _draw_pair(random, pairing, pair, strength, names[-1])
                ]
                stored_games.add(store, tournament, pairings, batch)
            fold.refresh(store, tournament.rule_set)
            tournaments.finish(store, tournament.id)


def _name(number: int) -> str:
    name = f"{_WORDS[0][number % 6]}-{_WORDS[1][number % 5]}"
    return name if number < 30 else f"{name}-{number // 30}"


def _digest(name: str, revised: bool) -> str:
    return hashlib.sha256(f"{name} {revised}".encode()).hexdigest()


def _draw_pair(
    random: Random, pairing: Pairing, pair: int, strength: dict[str, float], flaky: str
) -> Iterator[GameRecord]:
    names = [bot.name for bot in pairing.bots]
    chance = 1 / (1 + 3 ** (strength[names[1]] - strength[names[0]]))
    winners = int(random.random() > chance), int(random.random() < chance)
    for game in random.choice(_pool()[winners]):
        if flaky in names and random.random() < 0.01:
            game = forfeited(game, names.index(flaky) ^ game.leg, "timeout", "spent its 30 s clock")
        yield game._replace(pairing=pairing.number, pair=pair)


def forfeited(game: GameRecord, seat: int, ending: str, reason: str) -> GameRecord:
    """The game as it would be stored had `seat` failed before the first move."""
    hand = game.hands[0]._replace(actions=b"", cards=b"", knocker_melds=None, outcome=None, points=(0, 0))
    nothing = dict.fromkeys(("scores", "totals", "decisions", "think_ms"), (0, 0))
    return game._replace(winner=1 - seat, ending=ending, reason=reason, packed_hands=pack_hands([hand]), **nothing)


@cache
def _pool() -> dict[tuple[int | None, ...], list[list[GameRecord]]]:
    """Mirrored pairs, by the seat that won each leg."""
    pool = defaultdict(list)
    for pair in range(_POOL_PAIRS):
        legs = [play(PRESETS["standard"], Deals(new_secret("pool"), "pool", pair), leg) for leg in (0, 1)]
        pool[tuple(game.winner for game in legs)].append(legs)
    return dict(pool)


def play(rules: Rules, deals: Deals, leg: int) -> GameRecord:
    """A game between a greedy player that knocks at once, in seat `leg`, and one that holds out for 2 deadwood."""
    game, hands, decisions = Game(rules), [], [0, 0]
    while game.result is None:
        hand = game.deal(deals.deck(game.hands_scored, game.redeals), two_ended=True)
        taken = 0
        while hand.result is None:
            held = hand.hands[hand.turn]
            decisions[hand.turn] += 1
            if hand.phase == DISCARDING:
                left, card = min((least_deadwood(held ^ 1 << c), c) for c in range(1, 53) if (held & ~taken) >> c & 1)
                hand.play(KNOCK if left <= min(hand.knock_limit, 10 if hand.turn == leg else 2) else DISCARD, card)
            else:
                upcard = 1 << hand.pile[-1]
                taken = upcard if least_deadwood(held | upcard) < least_deadwood(held) else 0
                hand.play(TAKE if taken else PASS if hand.phase == OFFER else DRAW)
        hands.append(HandRecord.of(hand))
        game.score(hand.result)
    winner, capped, scores, totals, payout = game.result
    counts, ending = (decisions[0], decisions[1]), "capped" if capped else "played"
    return GameRecord(0, deals.pair, leg, winner, ending, "", scores, totals, payout, counts, counts, pack_hands(hands))
