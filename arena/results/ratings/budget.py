"""How many games a ladder gives each version."""

LARGEST_CLASS = 45
"""A field of up to this many, house bots included, plays every pair."""
_PAIRINGS_WORTH = 8


def budget_of(field: int, ladder_games: int) -> int | None:
    """A version's games in a field of this size. None in a class, where it plays `ladder_games` against each bot."""
    return _PAIRINGS_WORTH * ladder_games if field > LARGEST_CLASS else None
