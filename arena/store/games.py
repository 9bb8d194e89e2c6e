"""Games: the truth that every table is derived from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from zlib import crc32

from arena.errors import InputError
from arena.referee.dealing import half_of, swap_point
from arena.referee.records import FAULTS, GameRecord
from arena.rules.moves import IllegalMoveError
from arena.store import tallies, tournaments
from arena.store.database import LARGEST_ID, Store
from arena.store.tournaments import RATED_KINDS, Pairing, Tournament


class StoredGame(NamedTuple):
    id: int
    tournament: int
    bots: tuple[int, int]
    """Version ids, by seat."""
    rated: bool
    record: GameRecord


_SELECT = """
    SELECT g.id, g.tournament, bot_0, bot_1, rated, p.number, pair, leg, winner, ending, reason, score_0, score_1,
           total_0, total_1, payout, decisions_0, decisions_1, think_ms_0, think_ms_1, {hands}
    FROM games g CROSS JOIN pairings p ON p.id = g.pairing {join}
"""
_WITH_HANDS = _SELECT.format(hands="r.hands, r.checksum", join="LEFT JOIN records r ON r.id = g.record")
_WITHOUT_HANDS = _SELECT.format(hands="zeroblob(0)", join="")


def select(
    store: Store, clause: str, values: Sequence[object], *, hands: bool = True, checked: bool = True
) -> Iterator[StoredGame]:
    """Stream games. `clause` is this package's own SQL over `games g`; without `hands`, records have none.

    Damaged hands raise StoreError, unless the caller will check them itself.
    """
    for row in store.rows(f"{_WITH_HANDS if hands else _WITHOUT_HANDS} {clause}", values):
        game = _game(row)
        if hands and checked and not _is_whole(game.record, row[-1]):
            raise store.damaged(f"the hands of game {game.id}, in tournament {game.tournament}, are not as stored")
        yield game


def _is_whole(record: GameRecord, checksum: int) -> bool:
    return isinstance(record.packed_hands, bytes) and crc32(record.packed_hands) == checksum


@contextmanager
def replaying(store: Store, game: int) -> Iterator[None]:
    """Replay a stored game inside this. The referee stores no illegal move, so one here is reported as damage."""
    try:
        yield
    except IllegalMoveError as error:
        raise store.damaged(f"game {game} cannot be replayed, since {error}") from None


def _game(row: Any) -> StoredGame:
    number, tournament, bot_0, bot_1, rated, pairing, pair, leg, winner, ending, reason = row[:11]
    scores, totals, payout = row[11:13], row[13:15], row[15]
    decisions, think_ms, hands = row[16:18], row[18:20], row[20]
    record = GameRecord(pairing, pair, leg, winner, ending, reason, scores, totals, payout, decisions, think_ms, hands)
    return StoredGame(number, tournament, (bot_0, bot_1), bool(rated), record)


def get(store: Store, game: int) -> StoredGame:
    found = list(select(store, "WHERE g.id = ?", (game,))) if 0 < game <= LARGEST_ID else []
    if not found:
        (last,) = store.row("SELECT max(id) FROM games")
        cure = f"Ids run from 1 to {last}; `arena export` lists them." if last else "Play some with `arena tournament`."
        raise InputError(f"There is no game {game}. {cure}")
    return found[0]


def of_tournament(
    store: Store, tournament: Tournament, *, hands: bool = True, checked: bool = True
) -> Iterator[StoredGame]:
    """Stream its games in schedule order."""
    bounds = tournament.first_game, tournament.first_game + tournament.games
    return select(store, "WHERE g.id >= ? AND g.id < ? ORDER BY g.id", bounds, hands=hands, checked=checked)


def missing(store: Store, tournament: Tournament, pairing: Pairing, leg: int) -> Iterator[range]:
    """The pair numbers for which this leg of the pairing is not stored."""
    expected = 0
    for (pair,) in store.rows("SELECT pair FROM games WHERE pairing = ? AND leg = ? ORDER BY id", (pairing.id, leg)):
        if pair > expected:
            yield range(expected, pair)
        expected = pair + 1
    if expected < tournament.pairs:
        yield range(expected, tournament.pairs)


def add(store: Store, tournament: Tournament, pairings: Sequence[Pairing], games: Sequence[GameRecord]) -> int:
    """Store games and count them, in one transaction. One that is already there is ignored. Returns the total."""
    with store.writing():
        earlier = _same_deals(store, tournament)
        sql = "SELECT id FROM pairings WHERE tournament = ? AND NOT counted"  # A decision may come during a run.
        uncounted = {number for (number,) in store.rows(sql, (tournament.id,))}
        added: list[tuple[int, GameRecord]] = []
        pair_counts: Counter[tuple[int, int]] = Counter()
        rated_count = 0
        for game in games:
            pairing, game_id = pairings[game.pairing], tournament.game_id(game.pairing, game.pair, game.leg)
            pair = (game_id - game.leg, game_id - game.leg + 1)
            legs = {row[0]: row for row in store.rows("SELECT leg, winner, ending FROM games WHERE id IN (?, ?)", pair)}
            if game.leg in legs:
                continue
            if legs:
                leg, winner, ending = legs[1 - game.leg]
                other = game._replace(leg=leg, winner=winner, ending=ending)
                _count_order(store, tournament, pairing, game, other)
                pair_counts[pairing.id, game.half_points(0) + other.half_points(0)] += 1
            rated = pairing.id not in uncounted and _is_rated(store, tournament, pairing, game, earlier)
            hands = game.packed_hands
            record = store.execute("INSERT INTO records (hands, checksum) VALUES (?, ?)", (hands, crc32(hands)))
            bots = pairing.bots[game.leg].id, pairing.bots[1 - game.leg].id
            store.execute(
                "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *(game_id, tournament.id, pairing.id, game.pair, game.leg, *bots),
                    *(game.winner, game.ending, game.reason, *game.scores, *game.totals, game.payout),
                    *(*game.decisions, *game.think_ms, rated, record),
                ),
            )
            added.append((pairing.id, game))
            rated_count += rated
        _count(store, tournament, added, pair_counts, 1)
        store.execute("UPDATE tournaments SET rated = rated + ? WHERE id = ?", (rated_count, tournament.id))
        return int(store.row("SELECT stored FROM tournaments WHERE id = ?", (tournament.id,))[0])


def rate_afresh(store: Store, chosen: Sequence[Tournament]) -> None:
    """Decide again which games are rated, as if they were stored now and in this order, and mark the ratings stale."""
    chosen = [tournament for tournament in chosen if tournament.kind in RATED_KINDS]
    store.execute_many(
        "UPDATE tournaments SET rated = 0, folded = -1 WHERE id = ?", [(tournament.id,) for tournament in chosen]
    )
    for tournament in chosen:
        bounds = tournament.first_game, tournament.first_game + tournament.games
        counted = "bot_0 != bot_1 AND (SELECT counted FROM pairings WHERE id = pairing)"
        store.execute(f"UPDATE games SET rated = {counted} WHERE id >= ? AND id < ?", bounds)
        if earlier := _same_deals(store, tournament):
            pairings = tournaments.pairings(store, tournament.id)
            repeats = [
                (game.id,)
                for game in of_tournament(store, tournament, hands=False)
                if not _is_rated(store, tournament, pairings[game.record.pairing], game.record, earlier)
            ]
            store.execute_many("UPDATE games SET rated = 0 WHERE id = ?", repeats)
        rated = "SELECT count(*) FROM games WHERE id >= ? AND id < ? AND games.rated"
        store.execute(f"UPDATE tournaments SET rated = ({rated}) WHERE id = ?", (*bounds, tournament.id))


def cut_short(store: Store, tournament: Tournament, pairings: Sequence[Pairing], pairs: int) -> None:
    """End an unrated tournament at its first `pairs` pairs, dropping games that ran ahead of a decision."""
    assert tournament.kind not in RATED_KINDS
    bounds = tournament.game_id(0, pairs, 0), tournament.first_game + tournament.games
    with store.writing():
        dropped = [game.record for game in select(store, "WHERE g.id >= ? AND g.id < ?", bounds)]
        first_legs = {(game.pairing, game.pair): game.half_points(0) for game in dropped if game.leg == 0}
        pair_counts = Counter(
            (pairings[game.pairing].id, first_legs[game.pairing, game.pair] + game.half_points(0))
            for game in dropped
            if game.leg == 1 and (game.pairing, game.pair) in first_legs
        )
        _count(store, tournament, [(pairings[game.pairing].id, game) for game in dropped], pair_counts, -1)
        store.execute("DELETE FROM records WHERE id IN (SELECT record FROM games WHERE id >= ? AND id < ?)", bounds)
        store.execute("DELETE FROM games WHERE id >= ? AND id < ?", bounds)
        store.execute("UPDATE tournaments SET pairs = ? WHERE id = ?", (pairs, tournament.id))


def _count(
    store: Store,
    tournament: Tournament,
    games: Sequence[tuple[int, GameRecord]],
    pair_counts: Counter[tuple[int, int]],
    sign: int,
) -> None:
    tallies.count(store, games, sign)
    for (pairing, score), count in pair_counts.items():
        store.execute(f"UPDATE pairings SET pairs_{score} = pairs_{score} + ? WHERE id = ?", (sign * count, pairing))
    store.execute("UPDATE tournaments SET stored = stored + ? WHERE id = ?", (sign * len(games), tournament.id))


def _count_order(store: Store, tournament: Tournament, pairing: Pairing, *legs: GameRecord) -> None:
    """Count which leg of a finished pair went better for the first bot: the one played earlier, or the later.

    A pair with a forfeit is left out. So is the middle pair of an odd number, which would tie order to seat.
    """
    pair, pairs = legs[0].pair, tournament.pairs
    if not tournament.in_halves or any(game.ending in FAULTS for game in legs):
        return
    if pairs % 2 and pair == swap_point(pairs) - 1:
        return
    earlier, later = (game.half_points(0) for game in sorted(legs, key=lambda game: half_of(pair, game.leg, pairs)))
    if later != earlier:
        column = "better_later" if later > earlier else "better_earlier"
        store.execute(f"UPDATE pairings SET {column} = {column} + 1 WHERE id = ?", (pairing.id,))


_Earlier = dict[tuple[frozenset[int], str], list[tuple[int, int, int, int]]]


def _same_deals(store: Store, tournament: Tournament) -> _Earlier:
    """Pairings of the rule set's other tournaments that were dealt from this secret, by versions and deal key."""
    sql = """SELECT first, second, deal_key, first_game + 2 * number, 2 * pairing_count, pairs
             FROM tournaments t CROSS JOIN pairings p ON p.tournament = t.id
             WHERE secret = ? AND mirrored = ? AND rule_set = ? AND t.id != ? AND rated > 0"""
    found: _Earlier = {}
    if tournament.seeded and tournament.kind in RATED_KINDS:
        for row in store.rows(sql, (tournament.secret, tournament.mirrored, tournament.rule_set, tournament.id)):
            found.setdefault((frozenset(row[:2]), row[2]), []).append((row[0], *row[3:]))
    return found


def _is_rated(store: Store, tournament: Tournament, pairing: Pairing, game: GameRecord, earlier: _Earlier) -> bool:
    """Whether a game of a tournament is rated.

    It is not if it is self-play, or if these two versions have already been rated on this deal in these seats.
    """
    first, second = (bot.id for bot in pairing.bots)
    if tournament.kind not in RATED_KINDS or first == second:
        return False
    for their_first, start, stride, pairs in earlier.get((frozenset((first, second)), pairing.deal_key), ()):
        twin = start + stride * game.pair + (game.leg ^ (their_first != first))
        if game.pair < pairs and store.row("SELECT 1 FROM games WHERE id = ? AND rated", (twin,)):
            return False
    return True
