"""What a review finds, as plain data. Every chance and loss is of winning the game, from 0 to 1."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """The sorts of mistake. One that is made again and again is a habit."""

    KNOCKS_LATE = "knocks_late"
    KNOCKS_INTO_UNDERCUTS = "knocks_into_undercuts"
    KNOCKS_EARLY = "knocks_early"
    KNOCKS_WITH_WRONG_CARD = "knocks_with_wrong_card"
    TAKES_USELESS_UPCARDS = "takes_useless_upcards"
    LEAVES_USEFUL_UPCARDS = "leaves_useful_upcards"
    FEEDS_OPPONENT = "feeds_opponent"
    BREAKS_MELDS = "breaks_melds"
    KEEPS_HIGH_CARDS = "keeps_high_cards"
    BREAKS_NEAR_MELDS = "breaks_near_melds"
    OTHER_DISCARDS = "other_discards"

    @property
    def words(self) -> str:
        return _WORDS[self][0]

    @property
    def cure(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    Kind.KNOCKS_LATE: ("Knocks too late", "Knock when gin is far off, or the knock would win the game."),
    Kind.KNOCKS_INTO_UNDERCUTS: ("Knocks into undercuts", "Late in a hand, knock only with very little deadwood."),
    Kind.KNOCKS_EARLY: ("Knocks too early", "With few loose cards and a long stock, play on for gin."),
    Kind.KNOCKS_WITH_WRONG_CARD: ("Knocks with the wrong card", "Leave the least deadwood, and the fewest layoffs."),
    Kind.TAKES_USELESS_UPCARDS: ("Takes upcards that do not help", "Unless the upcard makes a meld, mostly draw."),
    Kind.LEAVES_USEFUL_UPCARDS: ("Leaves upcards that would help", "Take an upcard that makes or lengthens a meld."),
    Kind.FEEDS_OPPONENT: ("Feeds the opponent", "Hold cards near those it took, and throw those near its discards."),
    Kind.BREAKS_MELDS: ("Breaks melds", "Discard from the cards that are in no meld."),
    Kind.KEEPS_HIGH_CARDS: ("Keeps high cards too long", "Throw high cards first, unless they are close to a meld."),
    Kind.BREAKS_NEAR_MELDS: (
        "Breaks up cards that could meld",
        "Keep pairs and neighbours whose third card is unseen.",
    ),
    Kind.OTHER_DISCARDS: (
        "Picks a worse discard",
        "Of like cards, throw the one least likely to meld for either side.",
    ),
}


@dataclass(frozen=True, kw_only=True)
class Position:
    """What the bot could see at a decision. Cards are text, as in an export."""

    melds: list[str]
    loose: str
    deadwood: int
    upcard: str | None
    """Before a draw."""
    opponent_holds: str
    stock_count: int
    scores: tuple[int, int]
    """Its own first."""


@dataclass(frozen=True, kw_only=True)
class Mark:
    """A move whose loss is clearly more than the engine's own error. Hands and moves are numbered as in a replay."""

    hand: int
    move: int
    played: str
    best: str
    loss: float
    error: float
    """The standard error of `loss` that comes from sampling."""
    kind: Kind
    played_deadwood: int
    best_deadwood: int
    position: Position


@dataclass(frozen=True)
class SeatReview:
    """One seat's moves in one game. Nothing here depends on a card that the seat had not seen by that move."""

    loss: float
    """Of all its moves, marked or not."""
    error: float
    marks: list[Mark]
    chances: list[tuple[int, int, float]]
    """For each decision: the hand, the move, and the seat's chance after it."""


@dataclass(frozen=True)
class Flow:
    """How a game went for seat 0, with all cards known."""

    chances: list[list[float]]
    """For each hand: at the deal, after each move, and at its end."""
    luck: float


@dataclass(frozen=True)
class GameReview:
    flow: Flow
    seats: dict[int, SeatReview]
    """Those that were reviewed."""

    def chances_seen_by(self, seat: int | None) -> list[list[float]]:
        """As `Flow.chances`, which None gets. A seat gets its own, each from what it knew at that step."""
        if seat is None:
            return self.flow.chances
        decided = {(hand, move): chance for hand, move, chance in self.seats[seat].chances}
        chance, hands = 0.5, []
        for hand, with_all_known in enumerate(self.flow.chances, 1):
            steps = []
            for move in range(len(with_all_known) - 1):
                chance = decided.get((hand, move), chance)
                steps.append(chance)
            # At the end of a hand the chance follows from the score, which both seats know.
            chance = round(1 - with_all_known[-1], 4) if seat else with_all_known[-1]
            hands.append([*steps, chance])
        return hands

    def shares(self, seat: int) -> tuple[float, float]:
        """How far luck, and how far play, took this seat from an even chance to its result."""
        sign = 1 - 2 * seat
        return sign * self.flow.luck, sign * (self.flow.chances[-1][-1] - 0.5 - self.flow.luck)


@dataclass(frozen=True, kw_only=True)
class Mistake(Mark):
    game: int
    seat: int

    @property
    def anchor(self) -> str:
        """What follows the address of its game's page, to open that at this move as the bot saw it."""
        return f"#hand={self.hand}&move={self.move}&as={self.seat}"


@dataclass(frozen=True)
class Habit:
    kind: Kind
    count: int
    loss_per_game: float
    example: Mistake


@dataclass(frozen=True, kw_only=True)
class Review:
    """docs/authors/review.md explains each field."""

    bot: str
    games: int
    decisions: int
    loss_per_game: float
    interval_low: float
    interval_high: float
    habits: list[Habit]
    mistakes: list[Mistake]
    house: dict[str, float]
    engine: str


def points(chance: float) -> str:
    """A loss as people read it: in percentage points."""
    return f"{100 * chance:.1f}"
