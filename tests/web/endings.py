"""Random games with every ending, each with an account of what each seat had seen, kept as the game was played."""

from dataclasses import dataclass, field, replace
from random import Random

from arena.referee.records import FAULTS, GameRecord, pack_hands
from arena.rules.cards import CARDS, cards_in
from arena.rules.game import Game
from arena.rules.moves import BIG_GIN, DISCARD, DISCARDING, DRAW, KNOCK, OFFER, PASS, TAKE
from arena.rules.presets import PRESETS
from arena.rules.record import HandRecord
from arena.rules.solver import least_deadwood
from arena.runs.scheduling.pairings import head_to_head
from arena.store import versions
from arena.store.database import Store
from tests.web.contest import hold

RULE_SETS = (
    replace(PRESETS["standard"], target=40, max_hands=2),
    replace(PRESETS["oklahoma"], spade_doubles=True, target=40, max_hands=2),
    replace(PRESETS["first-to-knock"], max_hands=2),
)
_ENDINGS = (*FAULTS, None, None, None, None)
_NUMBERS = {str(card): number for number, card in CARDS.items()}
_BIG_GIN_DEAL = "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Ad 3d 5d 7d 9d 2h 4h 6h 8h Th Jc"


@dataclass
class Account:
    seen: list = field(default_factory=list)
    """By hand, then by moves made, with the hand's end last, then by seat: the cards it has seen."""
    worded: tuple = (frozenset(), frozenset())
    """By seat, the cards that the wording of its own fault names."""


def build(home, seed):
    """Returns an Account for each game, by id."""
    random, accounts = Random(seed), {}
    with Store(home, create=True) as store, store.writing():
        bots = [versions.submit(store, name, name) for name in ("north", "south")]
        for rules in RULE_SETS:

            def change(game, _, rules=rules):
                number = len(accounts)
                record, accounts[number + 1] = _play(rules, random, _ENDINGS[number % len(_ENDINGS)], number == 6)
                return record._replace(pair=game.pair, leg=game.leg)

            hold(store, [head_to_head(*bots)], kind="match", rules=rules, pairs=len(_ENDINGS) // 2, change=change)
    return accounts


def _names(mask):
    return frozenset(map(str, cards_in(mask)))


def _play(rules, random, fault, stacked):
    game, hands, account = Game(rules), [], Account()
    left = random.randrange(1, 40) if fault else -1
    while game.result is None:
        deck = random.sample(range(1, 53), 52)
        if stacked and not hands:
            top = [_NUMBERS[card] for card in _BIG_GIN_DEAL.split()]
            deck = top + [card for card in deck if card not in top]
        hand, limits = game.deal(deck), random.choices((-1, 0, 10, 10), k=2)
        seen = [[_names(held | 1 << hand.first_upcard) for held in hand.hands]]
        account.seen.append(seen)
        while hand.result is None and left:
            held, seat, before = hand.hands[hand.turn], hand.turn, hand.copy()
            hand.play(*_move(hand, held, limits[seat]))
            if hand.result and fault:  # It fails in place of the move that would end the hand.
                hand, left = before, 0
                break
            left -= 1
            if hand.moves - before.moves == 2:  # A second pass, and then the forced draw.
                seen.append(seen[-1])
            pile = frozenset(str(CARDS[card]) for card in hand.pile)
            seen.append([seen[-1][at] | _names(hand.hands[at]) | pile for at in (0, 1)])
        hands.append(HandRecord.of(hand))
        if hand.result is None:
            seen.append(seen[-1])
            seat = random.choice((hand.turn, hand.turn, 1 - hand.turn))
            held, scores = _names(hand.hands[seat]), tuple(game.scores)
            account.worded = tuple(held if at == seat else frozenset() for at in (0, 1))
            result = 1 - seat, fault, f"failed, holding {' '.join(sorted(held))}", scores, scores, 0
            break
        seen.append([cards | _names(hand.hands[0] | hand.hands[1]) for cards in seen[-1]])  # As HandEnd tells both.
        game.score(hand.result)
    else:
        winner, capped, *figures = game.result
        result = winner, "capped" if capped else "played", "", *figures
    return GameRecord(0, 0, 0, *result, (1, 1), (1, 1), pack_hands(hands)), account


def _move(hand, held, limit):
    if hand.phase != DISCARDING:
        wanted = least_deadwood(held | 1 << hand.pile[-1]) <= least_deadwood(held)
        return (TAKE if wanted else PASS if hand.phase == OFFER else DRAW,)
    if hand.rules.big_gin and not least_deadwood(held):
        return (BIG_GIN,)
    left, card = min((least_deadwood(held ^ 1 << c), c) for c in range(1, 53) if held >> c & 1 and c != hand.taken)
    return KNOCK if left <= min(hand.knock_limit, limit) else DISCARD, card
