"""The contest's official result. The front page, `season`, `standings`, `report` and the API all show it.

A result is a list of runs and the versions whose games in them count. With a season those are the final's, as they were
last published. With none, the result is the newest round robin and its gauntlets.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.errors import InputError
from arena.results.scoreboard import Adjust, Scoreboard, scoreboard, scoreboard_of
from arena.results.staged_final import is_staged, staged_board
from arena.store import rounds, season, tournaments, troubles, versions
from arena.store.database import Store
from arena.store.tournaments import Named, Tournament
from arena.store.versions import Version
from arena.times import show_time


@dataclass(frozen=True)
class Final:
    runs: tuple[int, ...]
    """Their ids, oldest first: the first, and any that were played for entries that came or changed later."""
    entrants: frozenset[int]
    """Version ids. A pairing counts if both of its bots are here, so a replaced entry's games leave every total."""


def published_final(store: Store) -> Final | None:
    """It stays as it is, whatever is decided or submitted, until it is published again or withdrawn by a void."""
    standing = season.published(store)
    return Final(standing.runs, standing.entrants) if standing else None


def draft_final(store: Store) -> Final:
    """What publishing would make official now. It has no runs if no final is in hand."""
    return Final(tuple(season.final_runs(store)), frozenset(bot.id for bot in finalists(store)))


def finalists(store: Store) -> list[Version]:
    """Each team's entry. One that is retired or set aside stays if it has played in the final.

    House bots only join a lone team.
    """
    played = {bot for pair in pairs_in(store, season.final_runs(store)) for bot in pair}
    set_aside = troubles.reasons(store)
    entries = [
        bot.version
        for bot in versions.entries(store)
        if bot.version.id in played or not (bot.retired or bot.version.id in set_aside)
    ]
    field = [bot for bot in entries if not bot.disqualified]
    teams = [bot for bot in field if not bot.house]
    return field if len(teams) == 1 else teams


def pairs_in(store: Store, runs: Sequence[int]) -> set[frozenset[int]]:
    """The ids of every two versions that have a pairing in these runs."""
    pairings = [pairing for run in runs for pairing in tournaments.pairings(store, run)]
    return {frozenset(bot.id for bot in pairing.bots) for pairing in pairings}


def final_board(store: Store, final: Final, adjust: Adjust | None = None) -> Scoreboard:
    """The places in a final, by the stage reached if it has stages, and by games won. Every front has them here."""
    runs = [tournaments.get(store, number) for number in final.runs]
    standing = publication_in_words(store) if final == published_final(store) else "Provisional: this is not published."
    if runs and is_staged(runs[0]):
        board = staged_board(store, runs, list(versions.by_id(store, final.entrants).values()), adjust)
        return replace(board, standing=f"{standing} Places go by the stage reached, and win rates are of that stage.")
    return replace(scoreboard(store, runs, adjust, among=final.entrants), standing=standing)


def publication_in_words(store: Store) -> str:
    first, *amendments = season.publication_times(store)
    amended = f", and amended {show_time(amendments[-1])}" if amendments else ""
    return f"This is the official result, published {show_time(first)}{amended}."


def final_with(store: Store, run: Tournament) -> Final | None:
    """The published final if this run is part of it, or else the draft if it is part of that.

    A group of a staged final has a table of its own.
    """
    if not rounds.is_final(store, run.id) or is_staged(run):
        return None
    if (published := published_final(store)) and run.id in published.runs:
        return published
    draft = draft_final(store)
    return draft if run.id in draft.runs else None


def official_result(
    store: Store, wanted: Named = None, *, alone: bool = False, adjust: Adjust | None = None
) -> Scoreboard | None:
    """Or that of the tournaments that a user names, where any run of the final means all of it unless `alone`.

    None if nothing has been played. Raises InputError if the season has no published final.
    """
    named = tournaments.named(store, wanted)
    if not named and season.rules(store):
        if (published := published_final(store)) is None:
            raise InputError(
                "The season has no official result until: arena season final, then arena season publish."
                " `arena season` shows the table so far, and --tournament ID any one run."
            )
        return final_board(store, published, adjust)
    finals = [final_with(store, run) for run in named]
    if finals and all(finals) and (final := finals[-1]) and not alone:
        return final_board(store, final, adjust)
    return scoreboard_of(store, wanted, alone=alone, adjust=adjust)


def awaiting_publication(store: Store) -> str:
    """A sentence if the published result no longer fits the entries and decisions. Otherwise empty."""
    published = published_final(store)
    if published is None or published == draft_final(store):
        return ""
    return "The published result stands as it is until you amend it: arena season final, then arena season publish."
