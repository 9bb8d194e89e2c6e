"""What a bot is told when a hand or a game ends. Every pair is yours first, then the opponent's."""

from dataclasses import dataclass

from arena.protocol.codec import ENDINGS
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import Card, cards_of
from arena.rules.scoring import OUTCOMES
from arena.sdk.moves import Event, history_of

Cards = tuple[Card, ...]


@dataclass(frozen=True)
class HandEnd:
    """The showdown."""

    hand_number: int
    outcome: str
    """`knock`, `undercut`, `gin`, `big_gin` or `dead`."""
    knocker: bool
    """Whether you knocked."""
    hands: tuple[Cards, Cards]
    melds: tuple[tuple[Cards, ...], tuple[Cards, ...]]
    layoffs: Cards
    deadwood: tuple[int, int]
    points: tuple[int, int]
    scores: tuple[int, int]
    history: tuple[Event, ...]


@dataclass(frozen=True)
class GameEnd:
    """The result of a game."""

    result: str
    """`win`, `loss` or `draw`."""
    ending: str
    """`played`, `capped`, or the loser's fault."""
    reason: str
    """Your own fault in words, if you made one."""
    scores: tuple[int, int]
    totals: tuple[int, int]
    winnings: int


def hand_end_from(m: pb.HandEnd) -> HandEnd:
    return HandEnd(
        hand_number=m.hand_number,
        outcome=OUTCOMES[m.outcome - 1],
        knocker=m.knocker,
        hands=(cards_of(m.my_hand), cards_of(m.opponent_hand)),
        melds=(
            tuple(cards_of(x.cards) for x in m.my_melds),
            tuple(cards_of(x.cards) for x in m.opponent_melds),
        ),
        layoffs=cards_of(m.layoffs),
        deadwood=(m.my_deadwood, m.opponent_deadwood),
        points=(m.my_points, m.opponent_points),
        scores=(m.my_score, m.opponent_score),
        history=history_of(m),
    )


def game_end_from(m: pb.GameEnd) -> GameEnd:
    return GameEnd(
        result=("win", "loss", "draw")[m.result - 1],
        ending=ENDINGS[m.ending - 1],
        reason=m.reason,
        scores=(m.my_score, m.opponent_score),
        totals=(m.my_total, m.opponent_total),
        winnings=m.winnings,
    )
