"""What one seat may know. These hold only numbers and bytes, so nothing hidden can be reached through them."""

from typing import NamedTuple


class Standing(NamedTuple):
    """What stays the same for a seat throughout one hand."""

    hand_number: int
    dealer: bool
    first_upcard: int
    knock_limit: int
    my_score: int
    opponent_score: int
    my_hands_won: int
    opponent_hands_won: int


class SeatView(NamedTuple):
    """A decision as its seat sees it. The fields are those of the protocol's Prompt."""

    decision: int
    hand: bytes
    pile: bytes
    legal_actions: bytes
    legal_cards: bytes
    legal_deadwood: bytes
    history_mine: bytes
    history_actions: bytes
    history_cards: bytes
    stock_count: int
    standing: Standing
