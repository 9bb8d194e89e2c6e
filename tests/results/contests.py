"""Stores tournaments without starting bots: really played on the secret's deals, or with results as dictated."""

from arena.referee.conditions import Conditions
from arena.referee.dealing import Deals, game_key, new_secret
from arena.referee.records import GameRecord
from arena.rules import PRESETS
from arena.runs.scheduling.pairings import round_robin
from arena.store import games, tournaments, versions
from arena.store.tournaments import Terms
from tests.synthetic import play


def bots(store, *names):
    return [versions.submit(store, name, name.encode().hex()) for name in names]


def begin(store, meetings, pairs, *, rules="standard", seed=None, kind="tournament", **terms):
    secret = new_secret(seed or f"contest {len(tournaments.every(store))}")
    common = {"rules": PRESETS[rules], "conditions": Conditions(), "secret": secret, "seeded": False}
    return tournaments.create(store, Terms(kind=kind, pairs=pairs, **common, **terms), meetings)


def add(store, tournament, records):
    """Store games, and finish the tournament if that is all of them."""
    if games.add(store, tournament, tournaments.pairings(store, tournament.id), records) == tournament.games:
        tournaments.finish(store, tournament.id)
    return tournaments.get(store, tournament.id)


def played(store, tournament):
    """Every game of the schedule."""
    return [
        play(tournament.rules, Deals(tournament.secret, key, pair), leg)._replace(pairing=pairing.number)
        for pair in range(tournament.pairs)
        for pairing in tournaments.pairings(store, tournament.id)
        for leg in (0, 1)
        for key in [game_key(pairing.deal_key, leg, tournament.mirrored)]
    ]


def dictated(pairing, results):
    """Games from the first bot's results, such as `"WL WW F-"`: won, lost, drawn, forfeited or not yet played."""
    return [
        GameRecord(pairing, pair, leg, winner, *ending, (0, 0), (0, 0), 3 * (result != "D"), (5, 5), (10, 20), b"")
        for pair, legs in enumerate(results.split())
        for leg, result in enumerate(legs)
        if result != "-"
        for winner in [None if result == "D" else leg ^ (result != "W")]
        for ending in [("crash", "crashed") if result == "F" else ("played", "")]
    ]


def contest(store, names, *results, gauntlet=None, **terms):
    """A round robin, or one bot's gauntlet, with a text of results for each pairing."""
    field = bots(store, *names)
    meetings = round_robin(field, gauntlet and field[names.index(gauntlet)])
    tournament = begin(store, meetings, len(results[0].split()), kind="gauntlet" if gauntlet else "tournament", **terms)
    return add(store, tournament, [game for at, text in enumerate(results) for game in dictated(at, text)])
