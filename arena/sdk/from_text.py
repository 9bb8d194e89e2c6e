"""Turns a position typed in a unit test into the prompt that a referee would send."""

from operator import index
from typing import Any

from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import CARDS, Card, mask_of, numbers_in, parse_cards
from arena.rules.legal import LegalMoves
from arena.rules.moves import DISCARD, DISCARDING, DRAW, DRAWING, OFFER, PASS, TAKE, WORDS
from arena.rules.presets import Rules

_MINE, _THEIRS, _PILE = "your hand", "the opponent's hand", "the pile"


def read_position(
    hand: str,
    pile: str,
    taken: str | None,
    offer: bool,
    history: str,
    stock_count: int | None,
    scores: tuple[int, int],
    knock_limit: int | None,
    rules: Rules,
    seed: int,
) -> pb.Prompt:
    """The arguments are those of `View.from_text`."""
    limit = rules.knock_limit if knock_limit is None else knock_limit
    prompt = prompt_from_text(hand, pile, taken, offer, history, limit, rules.big_gin)
    check_history(prompt)
    prompt.stock_count = stock_left(prompt, stock_count, rules.dead_stock)
    prompt.seed = check_number("seed", seed, 0, 2**32 - 1)
    prompt.my_score, prompt.opponent_score = check_scores(scores, rules.target - 1, f" in a game to {rules.target}")
    return prompt


def prompt_from_text(
    hand: str, pile: str, taken: str | None, offer: bool, history: str, knock_limit: int, big_gin: bool
) -> pb.Prompt:
    cards, discarded = parse_cards(hand), parse_cards(pile)
    mask_of(cards + discarded)
    events = [_event(text) for text in history.split(",") if text.strip()]
    check_number("knock_limit", knock_limit, 0, 100)
    if offer and (len(cards) == 11 or len(discarded) > 1 or events not in ([], [(False, PASS, 0)])):
        raise ValueError("at the opening offer there are ten cards, one upcard, and no history but 'opponent pass'")
    if taken and len(cards) == 10:
        raise ValueError(f"after taking {taken} the hand has eleven cards, not ten")
    if len(cards) == 11:
        decision, card = DISCARDING, Card(taken) if taken else 0
        drawn = cards[-1]
        if events and events[-1][:2] == (True, DRAW) and not taken:  # The history ends with this turn's own first move.
            drawn = Card(events.pop()[2])
        elif events and events[-1][:2] == (True, TAKE) and card in (0, events[-1][2]):
            card = Card(events.pop()[2])
        if card and card not in cards:
            raise ValueError(f"the taken card, {card}, must be one of the eleven in the hand")
        events.append((True, TAKE, card) if card else (True, DRAW, drawn))
    elif len(cards) != 10:
        raise ValueError(f"a hand has ten cards, or eleven before a discard, not {len(cards)}")
    elif not discarded:
        raise ValueError('with ten cards the bot is asked to draw, so give an upcard, as in pile="7h"')
    else:
        decision, card = OFFER if offer else DRAWING, discarded[-1]
    legal = LegalMoves()
    if decision == DISCARDING:
        legal.before_discard(mask_of(cards), card, knock_limit, big_gin)
    else:
        legal.before_draw(decision, mask_of(cards), card)
    actions, legal_cards, deadwood = legal.columns()
    fields: dict[str, Any] = {
        "decision": decision,
        "hand": numbers_in(mask_of(cards)),
        "pile": discarded,
        "legal_actions": actions,
        "legal_cards": legal_cards,
        "legal_deadwood": deadwood,
        "history_mine": [event[0] for event in events],
        "history_actions": [event[1] for event in events],
        "history_cards": [event[2] for event in events],
        "dealer": bool(history) and not events[0][0],
        "first_upcard": discarded[0] if discarded else events[-1][2],
    }
    return pb.Prompt(id=1, table=1, hand_number=1, knock_limit=knock_limit, **fields)


def check_number(what: str, value: int, low: int, high: int) -> int:
    if not hasattr(value, "__index__") or not low <= value <= high:
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not {value!r}")
    return index(value)


def check_scores(scores: tuple[int, int], most: int, where: str = "") -> tuple[int, int]:
    if len(scores) != 2:
        raise ValueError(f"scores are yours and then the opponent's, as in (40, 25), not {scores!r}")
    return check_number(f"a score{where}", scores[0], 0, most), check_number(f"a score{where}", scores[1], 0, most)


def stock_left(prompt: pb.Prompt, typed: int | None, dead_stock: int) -> int:
    """The stock holds no card that is in a hand or the pile, and enough for the hand to be still alive."""
    most = 52 - 10 - len(prompt.hand) - len(prompt.pile)
    just_drew = prompt.decision == DISCARDING and prompt.history_actions[-1] == DRAW
    least = dead_stock if just_drew else dead_stock + 1
    if most < least:
        raise ValueError(f"a pile of {len(prompt.pile)} cards leaves too few for the stock: the hand would be dead")
    if typed is None:
        return min(max(20, least), most)
    return check_number("in this position, stock_count", typed, most if prompt.decision == OFFER else least, most)


def check_history(prompt: pb.Prompt) -> None:
    """Follow each card that the history names. Turns, and cards of the pile, may have been left out."""
    events = list(zip(prompt.history_mine, prompt.history_actions, prompt.history_cards, strict=True))
    places: dict[int, str] = {}
    skipped = False  # Whether someone moves twice running. In the turns between, a discard may have been taken.
    for at, (mine, action, card) in enumerate(events):
        holder, was = _MINE if mine else _THEIRS, places.get(card)
        move = f"'{'me' if mine else 'opponent'} {WORDS[action]} {CARDS.get(card, '')}".rstrip() + "'"
        skipped |= at > 0 and events[at - 1][:2] == (mine, DISCARD)
        if action > DISCARD:
            raise ValueError(f"{move} ends the hand, so no decision follows it")
        if action == PASS and events[:at] not in ([], [(not mine, PASS, 0)]):
            raise ValueError(f"{move} is too late: each player may pass once, before any other move")
        if action == DISCARD and events[at - 1 : at] == [(mine, TAKE, card)]:
            raise ValueError(f"{move} is illegal: that card was just taken from the pile")
        if action == TAKE and at and events[at - 1] in ((mine, TAKE, card), (mine, DRAW, card)):
            raise ValueError(f"{move} is impossible: the move before it put that card in {holder}")
        if was and was not in {DRAW: (), TAKE: (_PILE, holder), DISCARD: (holder, _PILE if skipped else None)}[action]:
            raise ValueError(f"{move} is impossible: by the history, that card is then in {was}")
        if card:
            places[card] = _PILE if action == DISCARD else holder
    for number, place in places.items():
        found = _MINE if number in prompt.hand else _PILE if number in prompt.pile else None
        if found != place and (found or place == _MINE) and not (skipped and place == _PILE):
            raise ValueError(
                f"the history leaves {CARDS[number]} in {place}, but it is {f'in {found}' if found else 'not'}"
            )
    if (held := list(places.values()).count(_THEIRS)) > 10:
        raise ValueError(f"the history leaves {held} cards in the opponent's hand, which has ten")


def _event(text: str) -> tuple[bool, int, int]:
    who, word, card, *extra = [*text.split(), "", ""]
    action = next((action for action, name in WORDS.items() if name == word), None)
    has_card = action != PASS and (who, action) != ("opponent", DRAW)
    if who not in ("me", "opponent") or action is None or has_card != bool(card) or any(extra):
        raise ValueError(f"{text.strip()!r} is not a move such as 'me pass', 'opponent draw' or 'me discard 7h'")
    return who == "me", action, Card(card) if card else 0
