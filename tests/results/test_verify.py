import copy
import gzip
import io
import json
from random import Random

import pytest

from arena.errors import InputError
from arena.home import Home
from arena.referee.dealing import Deals, commitment
from arena.referee.records import Fault
from arena.referee.table import ScheduledGame, Seat, Table
from arena.results.export.games import export_games
from arena.results.verify.audit import NotVerifiedError
from arena.results.verify.sources import audit_file, audit_stored
from arena.results.visibility import cards_shown
from arena.rules import PRESETS
from arena.runs.scheduling.pairings import head_to_head, round_robin
from arena.store.database import Store
from tests.results.contests import add, begin, bots, played


def store_contest(store, leave_out=0):
    """Three bots and six games, of which the last is forfeited."""
    tournament = begin(store, round_robin(bots(store, "ann", "bob", "çem")), 1)
    records = played(store, tournament)
    scheduled = ScheduledGame(2, 0, 1, Deals(tournament.secret, "bob/çem", 0))
    table = Table(1, tournament.rules, scheduled, (Seat(0, []), Seat(0, [])))
    table.forfeit(0, Fault("resigned", "resigned"))
    records[-1] = table.record
    return add(store, tournament, records[leave_out:])


@pytest.fixture
def store(tmp_path):
    with Store(Home(tmp_path), create=True) as store:
        yield store


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    with Store(Home(tmp_path_factory.mktemp("exported")), create=True) as store:
        return list(export_games(store, store_contest(store), withheld=False))


@pytest.fixture
def games(exported):
    return copy.deepcopy(exported)


def text_of(games):
    return "".join(json.dumps(game, separators=(",", ":"), ensure_ascii=False) + "\n" for game in games)


def audit(games, *, only=None, hashes=(), partial=False):
    data = games if isinstance(games, bytes) else text_of(games).encode()
    return audit_file(io.BytesIO(data), "games.jsonl", [only] if only else [], hashes, partial, lambda: None)


def complaint(games, **options):
    with pytest.raises(NotVerifiedError) as caught:
        audit(games, **options)
    return str(caught.value)


def test_a_true_export_passes_in_any_order(games):
    (found,) = audit(games[::-1], hashes=[games[0]["commitment"]])
    assert (found.games, found.forfeits) == (6, 1)
    assert found.moves == sum(len(hand["moves"]) for game in games for hand in game["hands"])


@pytest.mark.parametrize("rules", PRESETS)
def test_every_preset_passes_and_an_unmirrored_match(store, rules):
    tournament = begin(store, [head_to_head(*bots(store, "b", "a"))], 1, rules=rules, kind="match", mirrored=False)
    assert audit(export_games(store, add(store, tournament, played(store, tournament)), withheld=False))[0].games == 2


def test_an_illegal_move_is_named(games):
    hand = games[2]["hands"][1]
    at = next(at for at, move in enumerate(hand["moves"]) if move.startswith("discard"))
    hand["moves"][at] = f"discard {hand['deck'][-2:]}"
    games[4]["winner"] ^= 1
    assert complaint(games).startswith(f"Game 3, hand 2, move {at + 1} is wrong (line 3): 'discard")


def swap_cards(hand, one, other):
    deck = hand["deck"].split()
    deck[one], deck[other] = deck[other], deck[one]
    hand["deck"] = " ".join(deck)


def test_a_stacked_stock_is_caught_at_the_draw(games):
    hand = games[0]["hands"][0]
    swap_cards(hand, 22, 51)
    second_draw = [at for at, move in enumerate(hand["moves"], 1) if move == "draw"][1]
    assert f"Game 1, hand 1, move {second_draw} is wrong (line 1): card 23 of the deck" in complaint(games)


def flip(record, key):
    record[key] ^= 1


TAMPERINGS = {
    "`winner` is": lambda game: flip(game, "winner"),
    "`payout` is": lambda game: flip(game, "payout"),
    "`scores` is": lambda game: flip(game["scores"], 0),
    "`totals` is": lambda game: flip(game["totals"], 1),
    "`points` is": lambda game: flip(game["hands"][0]["points"], 1),
    "`dealer` is": lambda game: flip(game["hands"][1], "dealer"),
    "`ending` is": lambda game: game.update(ending="timeout"),
    "card 1 of the deck": lambda game: swap_cards(game["hands"][0], 0, 1),
    "card 51 of the deck": lambda game: swap_cards(game["hands"][0], 50, 51),
    "the knock melds": lambda game: game["hands"][-1].update(knocker_melds=None),
    "is illegal": lambda game: game["hands"][-1]["knocker_melds"][0].append("As"),
    "the game was not over": lambda game: game["hands"].pop(),
    "already over": lambda game: game["hands"].append(game["hands"][0]),
    "stops before its end": lambda game: game["hands"][0]["moves"].pop(),
    "the hand is over": lambda game: game["hands"][0]["moves"].append("draw"),
    "this pairing seats": lambda game: game["bots"].reverse(),
    "deal key": lambda game: game.update(deal_key="ann/eve"),
    "content_hashes": lambda game: game["content_hashes"].reverse(),
    "that is game 1": lambda game: flip(game, "leg"),
    "`secret` differs": lambda game: game.update(secret=None),
    "`withheld` differs": lambda game: game.update(withheld=True, hands=[]),
    "`rules` differs": lambda game: game.update(rules={**game["rules"], "gin_bonus": 20}),
}


@pytest.mark.parametrize("words", TAMPERINGS)
def test_tampering_with_one_game_is_caught(games, words):
    TAMPERINGS[words](games[1])
    found = complaint(games)
    assert found.startswith("Game 2") and words in found


def test_a_forfeit_cannot_be_moved_to_the_bot_that_was_waiting(games):
    flip(games[5], "winner")
    assert "it was seat 0's move" in complaint(games)


def test_two_bots_cannot_trade_all_their_results(games):
    for game in games[:2]:
        game["bots"].reverse()
    assert "wrong seats" in complaint(games)


def test_missing_and_repeated_games_are_caught(games):
    assert complaint(games[1:]).startswith("Game 1 is missing")
    assert complaint(games[:-1]).startswith("Game 6 is missing")
    assert "appears twice" in complaint([*games, games[3]])
    assert "not a whole tournament" in complaint([{**game, "pairings": 2} for game in games[:4]])
    assert audit(games[3:4], partial=True)[0].games == 1


def test_the_secret_must_be_the_one_committed_to_and_published(games):
    other = bytes(32)
    assert "not the commitment" in complaint([{**game, "secret": other.hex()} for game in games])
    assert "the secret deals" in complaint(
        [{**g, "secret": other.hex(), "commitment": commitment(other)} for g in games]
    )
    assert "not to the hash you gave" in complaint(games, hashes=[commitment(other)])


def test_without_the_secret_moves_are_still_checked(games):
    games = [{**game, "secret": None} for game in games]
    assert audit(games)[0].moves
    games[0]["hands"][0]["moves"][0] = "draw"
    assert "Game 1, hand 1, move 1" in complaint(games)


SAVED_AS = {
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "unmarked": lambda text: text.encode("utf-16-be"),
    "spaced": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "joined": lambda text: b"".join(line.encode("utf-8-sig") for line in text.splitlines(keepends=True)).strip(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_it_reads_files_as_people_save_them(games, way):
    data = SAVED_AS[way](text_of(games))
    assert audit(data)[0].bots == ["ann@1", "bob@1", "çem@1"]
    assert "cut short" in complaint(data[:-99])


@pytest.mark.parametrize("data", [b"", b"\n", b"rank,bot\n", b"[1]", b"{\n", b"\x89PNG\0\xff", b"[" * 100_000])
def test_a_file_that_is_no_export_is_bad_input(data):
    with pytest.raises(InputError):
        audit(data)


def test_no_value_anywhere_gives_a_traceback(exported):
    random, junk = Random(1), [None, True, -1, 10**30, 1.5, "", "\ud800", "x y", [], [None], [[0]], {}, {"a": []}]
    for _ in range(600):
        game = parent = json.loads(json.dumps(exported[random.choice((0, 5, 5))]))
        while True:
            key = random.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            key = "hands" if parent is game and random.random() < 0.4 else key
            if not (isinstance(parent[key], dict | list) and parent[key] and random.random() < 0.8):
                break
            parent = parent[key]
        before, parent[key] = parent[key], random.choice(junk)
        if random.random() < 0.1:
            del parent[key]
        try:
            audit(json.dumps(game).encode(), partial=True)
        except (NotVerifiedError, InputError):
            continue
        in_a_hand = any(parent is hand or parent is hand["moves"] for hand in game["hands"])
        assert not in_a_hand or not before or before == 1, (key, before)


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("UPDATE games SET winner = 1 - winner WHERE id = 3", "Game 3 is wrong: `winner`"),
        ("UPDATE games SET bot_0 = bot_1, bot_1 = bot_0 WHERE id = 2", "Game 2 is wrong"),
        ("UPDATE records SET hands = substr(hands, 1, 30) WHERE id = 4", "Game 4 is wrong: its stored record"),
        ("DELETE FROM games WHERE id = 5", "Game 5 is missing"),
        ("UPDATE tallies SET wins = wins + 1 WHERE pairing = 2", "totals kept for ann@1 against çem@1"),
        ("UPDATE pairings SET pairs_4 = pairs_4 + 1", "totals kept"),
    ],
)
def test_an_edited_store_is_caught(store, sql, words):
    tournament = store_contest(store)
    assert audit_stored(store, tournament, (), lambda: None).games == 6
    store.execute(sql)
    with pytest.raises(NotVerifiedError, match=words):
        audit_stored(store, tournament, (), lambda: None)


def test_an_unfinished_tournament_is_checked_in_the_store_and_shows_no_card(store):
    tournament = store_contest(store, leave_out=1)
    assert audit_stored(store, tournament, (), lambda: None).moves
    games = list(export_games(store, tournament, withheld=not cards_shown(tournament)))
    assert all(game["hands"] == [] and game["secret"] is None for game in games) and not audit(games)[0].moves
    store.execute("UPDATE records SET hands = (SELECT hands FROM records WHERE id = 3)")
    with pytest.raises(NotVerifiedError, match=r"^Game 2, hand 1 is wrong: how is withheld until the tournament fin"):
        audit_stored(store, tournament, (), lambda: None)
