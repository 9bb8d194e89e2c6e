"""The test positions of a check, and the scripted opponent that sets them up.

Nothing is ever played for the bot. Each deck is stacked so that its situation arises whether the bot takes the upcard
or draws, so a bot with a memory sees an ordinary hand, and none fails on a position it would never have reached.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import product

from arena.referee.dealing import Deals
from arena.rules.cards import BIT, CARDS, mask_of, numbers_in, parse_cards
from arena.rules.hand import Hand
from arena.rules.moves import DISCARD, DISCARDING, DRAW, OFFER, PASS, TAKE
from arena.rules.presets import Rules
from arena.rules.solver import least_deadwood
from arena.rules.view import SeatView
from arena.text import plural


class Length(Enum):
    """How much the bot plays before its opponent resigns."""

    NOTHING = auto()
    DECISION = auto()
    TURN = auto()
    HAND = auto()


@dataclass(frozen=True)
class StackedPosition:
    """The first hand of a game. Cards that are not named are shuffled."""

    hand: str
    upcard: str
    draw: str = ""
    """The bot's first card from the stock."""
    opponent: str = ""
    script: tuple[str, ...] = ()
    """The opponent's first moves. After them it stalls."""
    dealer: bool = False
    length: Length = Length.TURN
    reached: Callable[[Hand], bool] = lambda hand: True
    """Whether the situation arose, where that is up to the bot."""
    tries: int = 1

    def stack(self, shuffled: bytes) -> bytes:
        named = parse_cards(f"{self.hand} {self.opponent} {self.upcard} {self.draw}")
        rest = bytes(card for card in shuffled if card not in named)
        mine, upcard, draw = (bytes(parse_cards(cards)) for cards in (self.hand, self.upcard, self.draw))
        theirs, stock = (bytes(parse_cards(self.opponent)), rest) if self.opponent else (rest[:10], rest[10:])
        if self.dealer:
            return theirs + mine + upcard + stock + draw
        return mine + theirs + upcard + draw + stock


@dataclass(frozen=True)
class StackedDeals(Deals):
    position: StackedPosition

    def deck(self, scored: int, redeals: int) -> bytes:
        shuffled = super().deck(scored, redeals)
        return shuffled if scored or redeals else self.position.stack(shuffled)


@dataclass(frozen=True)
class Topic:
    """One numbered check. It is skipped, for the reason `unmet`, if the bot's choices avoid all of its positions."""

    title: str
    positions: tuple[StackedPosition, ...]
    unmet: str = ""
    remark: str = ""
    """What to say when it passes. The default is the bot's last move."""


def _took(hand: Hand) -> bool:
    return hand.actions[0] == TAKE


def _passed(hand: Hand) -> bool:
    return hand.actions[0] == PASS


def _died(hand: Hand) -> bool:
    return hand.result is not None and hand.result.outcome == "dead"


_JUNK = "Ac 5c 9c 2d 6d Td 3h 7h Jh 8s"
_TWO_MELDS = "3c 4c 5c 8d 8h 8s As 2d 3h Kd"  # 6 deadwood, and the card that replaces the king.
_THREE_MELDS = "3c 4c 5c 8d 8h 8s Jh Qh Kh Kd"  # Only the card that replaces the king of diamonds.
_ALL_MELDED = "3c 4c 5c 8d 8h 8s Th Jh Qh Kh"


def _opponent_ends_it(hand: str, opponent: str, upcard: str, last_move: str) -> StackedPosition:
    return StackedPosition(hand, upcard, opponent=opponent, script=("take", last_move), dealer=True, length=Length.HAND)


_DRAWS = (
    Topic("The opening offer, as non-dealer", (StackedPosition(_JUNK, "4s", length=Length.DECISION),)),
    Topic("The opening offer, as dealer", (StackedPosition(_JUNK, "4s", dealer=True, length=Length.DECISION),)),
    Topic(
        "The forced draw after two passes", (StackedPosition(_JUNK, "Ks", reached=_passed, tries=8),), "it never passed"
    ),
    Topic("A draw and a discard", (StackedPosition(_JUNK, "4s", script=("take",), dealer=True),)),
    Topic(
        "A discard after taking the upcard",
        (
            # The jack makes a set, and is then the very card that the bot would most like to discard.
            StackedPosition("9c Tc Jc 9d Td Jd As 3h 5s 7h", "Jh", reached=_took),
            StackedPosition("3c 4c 9c 2d 6d Td 3h 7h Jh Ks", "5c", reached=_took, tries=8),
        ),
        "it never took the upcard",
    ),
)
OKLAHOMA = (
    Topic(
        "Oklahoma: the upcard is the limit",
        (StackedPosition(_TWO_MELDS, "4s", "4d"), StackedPosition(_THREE_MELDS, "4s", "4d")),
    ),
    Topic("Oklahoma: an ace allows gin only", (StackedPosition(_THREE_MELDS, "As", "Ad"),)),
)


def topics_for(rules: Rules) -> list[Topic]:
    """The situations that can arise under these rules."""
    limits = [
        *_at_deadwood("A knock, at the limit exactly", rules.knock_limit),
        *_at_deadwood("No knock, one over the limit", rules.knock_limit + 1),
    ]
    dead = StackedPosition(_JUNK, "Ks", length=Length.HAND, reached=_died, tries=3)
    last = "two cards" if rules.dead_stock == 2 else plural(rules.dead_stock, "card")
    return [
        *_DRAWS,
        *(OKLAHOMA if rules.oklahoma else limits),
        Topic("Gin", (StackedPosition(_THREE_MELDS, "6c", "2c"),)),
        Topic(
            "Big Gin" if rules.big_gin else "All melded, with no Big Gin", (StackedPosition(_ALL_MELDED, "6c", "2c"),)
        ),
        Topic("A dead hand", (dead,), "it always found a knock", f"played down to the last {last}"),
        _notices(rules),
    ]


def _at_deadwood(title: str, deadwood: int) -> list[Topic]:
    """A topic in which the best discard leaves exactly `deadwood`, whether the bot takes the upcard or draws.

    The list is empty if none of the hands here can be made to do that.
    """
    for hand, rank, suits in product((_TWO_MELDS, _THREE_MELDS), "A23456789T", ("sd", "sh")):
        held, cards = mask_of(parse_cards(hand)), [rank + suit for suit in suits]
        options = [held | mask_of(parse_cards(card)) for card in cards]
        if held not in options and all(_after_discard(option) == deadwood for option in options):
            return [Topic(title, (StackedPosition(hand, cards[0], cards[1]),))]
    return []


def _after_discard(held: int) -> int:
    return min(least_deadwood(held - BIT[card]) for card in numbers_in(held))


def _notices(rules: Rules) -> Topic:
    junk, endings = "Ac 7c 9c 2d 6d Td 3h 7h 5s Ks", {}
    if rules.oklahoma or rules.knock_limit >= 2:  # The opponent knocks with the two that was the upcard.
        endings["layoffs"] = _opponent_ends_it("2c 6c 7c 9c 6d Td 2h 7h 5s Ks", _THREE_MELDS, "2s", "knock Kd")
        endings["an undercut"] = _opponent_ends_it("9c Tc Jc 5h 6h 7h Ts Js Qs Ad", _THREE_MELDS, "2s", "knock Kd")
    endings["gin"] = _opponent_ends_it(junk, _THREE_MELDS, "6c", "knock Kd")
    if rules.big_gin:
        endings["Big Gin"] = _opponent_ends_it(junk, _ALL_MELDED, "6c", "big_gin")
    forfeit = StackedPosition(_JUNK, "4s", dealer=True, length=Length.NOTHING)
    remark = ", ".join([*endings, "a forfeit"])
    return Topic("Notices of hands and games that end", (forfeit, *endings.values()), remark=remark)


def stall(hand: Hand, view: SeatView) -> tuple[int, int]:
    """Never take, never knock, and discard what helps the bot least."""
    if view.decision != DISCARDING:
        return PASS if view.decision == OFFER else DRAW, 0
    cards = [card for action, card in zip(view.legal_actions, view.legal_cards, strict=True) if action == DISCARD]
    return DISCARD, _least_use(cards, hand.hands[1 - hand.turn])


def starve(hand: Hand) -> None:
    """Make the non-dealer's next draw the card that helps it least. It cannot tell: the stock is face down."""
    card = _least_use(list(hand.stock), hand.hands[1 - hand.dealer])
    hand.stock.remove(card)
    hand.stock.insert(0, card)


def compete(view: SeatView) -> tuple[int, int]:
    """Shed deadwood and knock at once, so that games are of an ordinary length."""
    actions, cards, deadwood = view.legal_actions, view.legal_cards, view.legal_deadwood
    if view.decision != DISCARDING:
        return actions[0 if deadwood[1] - deadwood[0] > 9 else 1], 0  # Only a meld saves that much.
    at = deadwood.rindex(min(deadwood))  # Knocks are listed after discards.
    return actions[at], cards[at]


def _least_use(cards: list[int], held: int) -> int:
    """The card that would help the hand `held` least."""

    def use(number: int) -> tuple[int, int, int]:
        card = CARDS[number]
        others = [CARDS[other] for other in numbers_in(held)]
        near = sum(
            other.rank == card.rank or (other.suit == card.suit and abs(other.rank - card.rank) < 3) for other in others
        )
        return least_deadwood(held | BIT[card]) < unmelded + card.value, near, -card.value

    unmelded = least_deadwood(held)
    return min(cards, key=use)
