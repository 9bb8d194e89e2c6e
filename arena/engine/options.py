# cython: binding=False, auto_pickle=False
"""The ways to end a turn, each rated from what its seat can see, or judged against a supposed hidden hand."""

from math import tanh

from arena.encodings.choices import Choices
from arena.encodings.encoding import Sheet
from arena.engine import layers, prospects
from arena.engine.layers import Network, Values, new_values
from arena.engine.prospects import dearest, partners, write_prospects
from arena.engine.stakes import Stakes, stakes_of
from arena.rules.cards import WHOLE_DECK, bit_of, lowest_card
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.melds import arrange, size_of
from arena.rules.moves import BIG_GIN, DISCARD, DISCARDING, KNOCK
from arena.rules.scoring import showdown
from arena.rules.solver import after_best_discard, highest_value, value_of

CONTEXT = _CONTEXT = 40
EVIDENCE = 48
TRUTHS = _TRUTHS = 5
"""Of each card: whether the opponent holds it, holds it loose, would meld it, could lay it off, can best spare it."""
FACTS = _FACTS = 8
"""The truths, then: the card's chance to be drawn next; it is held loose and looks safe to throw; or looks unsafe."""
_HELD, _LOOSE, _WANTED, _LAID_OFF, _SPARE, _DRAWN, _LOOKS_SAFE, _LOOKS_UNSAFE = range(_FACTS)
_PER_CARD, _PER_CHOICE, _PROGRESS, _MOST_OPTIONS = 32, 32, 12, 24

# An option is described by its own numbers, planes with a weight for each card, and its loose cards one by one.
_ENCODED_PLANES, _SLOTS = 10, prospects.SLOTS
_PLANES = _ENCODED_PLANES + prospects.PLANES
_DESCRIPTION = _PER_CHOICE + _ENCODED_PLANES * 52 + prospects.SIZE
_BLANK = bytes(_DESCRIPTION)
_SUMMED = bytes(
    plane * _FACTS + fact
    for planes, facts in [
        (range(_ENCODED_PLANES), range(_TRUTHS)),
        (range(_ENCODED_PLANES, _PLANES), (_HELD, _LOOSE, _SPARE)),
        (range(3, 14), (_DRAWN,)),
        ((5, 6, 8, 9), (_LOOKS_SAFE, _LOOKS_UNSAFE)),
    ]
    for plane in planes
    for fact in facts
)
"""The sums of a plane against a fact that the networks are given."""

# The networks' inputs, in order. The critic's go on from the player's.
_SUMS_AT = _CONTEXT + _PER_CHOICE
_SLOTS_AT = _SUMS_AT + len(_SUMMED)
_STAKES_AT = _SLOTS_AT + 5 * _SLOTS
_PARITY_AT, _THEIR_LOOSE_AT = _STAKES_AT + 12, _STAKES_AT + 13
PLAYER_INPUTS = _SECRETS_AT = _THEIR_LOOSE_AT + 1
_THEIR_HAND_AT = _SECRETS_AT + 12
CRITIC_INPUTS = _THEIR_HAND_AT + 20

_RATING_ONE = 2560.0  # The networks give worths in tenths, and those in 256ths.
_CHANCES = bytes([min(255, round(128 + 128 * tanh(odds / 64))) for odds in range(-256, 257)])  # By 32nds of log odds.


class Options(Choices):
    """Extends the `choices-1` encoding to every legal move, and runs the networks on it.

    Call `look`, then `believe` before `rate`, or `suppose` before `judge`. Only `suppose` is given hidden cards.
    Before a draw each option but one takes the upcard and then discards or knocks, as in `ChoiceList`.
    """

    def __init__(self, reader: Network, player: Network, critic: Network) -> None:
        Choices.__init__(self)
        self._reader, self._player, self._critic = reader, player, critic
        self.moves = self._list
        self.sensible = 0
        """How many of the first `moves` are worth a player's thought."""
        self.context, self._scratch = Sheet(_CONTEXT), Sheet(_PER_CARD)
        self.evidence = new_values(EVIDENCE)
        self.player_inputs, self.critic_inputs = new_values(PLAYER_INPUTS), new_values(CRITIC_INPUTS)
        self.odds, self.beliefs, self.truths = [new_values(53 * _FACTS) for _ in range(3)]
        """For each card's `FACTS`, in 256ths: the reader's log odds, those as chances, and what is supposed."""
        self.level = 0.0
        """The worth of the option that was last rated. Only differences between the ratings themselves count."""
        self._described, self._descriptions = 0, Sheet(_MOST_OPTIONS * _DESCRIPTION)
        self._sums = new_values(_PLANES * _FACTS)
        self._standing: tuple[object, ...] = ()
        self._stakes_by_seat: list[Stakes] = []

    def look(self, game: Game, hand: Hand, every_move: bool = False) -> None:
        """Take up the position of the seat to move, with its sensible moves, and after them the rest if asked."""
        seen, moves = self.seen, self._list
        self._hand, self._described = hand, 0
        self.stakes = self._stakes_of(game, hand)
        draws = len(hand.stock) - hand._dead_stock
        self._last_turn = draws <= 0 or hand._takes_in_a_row + (hand.phase != DISCARDING) >= hand._max_takes
        seen.read(hand, hand.turn)
        moves.fill(hand)
        self.sensible = moves.count
        if every_move:
            moves.add_the_rest(hand)
        seen.pile &= ~moves.eleven
        self._shown = seen.shown | moves.eleven ^ seen.mine
        self._safe, self._unsafe = partners(seen._my_thrown | seen._my_passed), partners(self._shown)
        self._evidence.read(hand, hand.turn, seen)
        self.context.at = 0
        self._context(game, hand, hand.turn, self.context)
        self._evidence.progress(self.context)
        layers.widen(self.context.data, 0, _CONTEXT, self.player_inputs, 0)
        layers.widen(self.context.data, 0, _CONTEXT, self.critic_inputs, 0)
        layers.widen(self.context.data, _CONTEXT - _PROGRESS, _PROGRESS, self.evidence, _PER_CARD)
        layers.put(self.evidence, _PER_CARD + _PROGRESS, 32 * min(hand.knock_limit, 30))
        for at, worth in enumerate(self.stakes.typical):
            self._put_both(_STAKES_AT + at, max(-1280, min(worth, 1280)))
        self._put_both(_PARITY_AT, 256 * (draws % 2))

    def _stakes_of(self, game: Game, hand: Hand) -> Stakes:
        """Those of the last score are kept, since a search looks at the same one many times."""
        doubled = game.doubles(hand)
        standing = (game.rules, doubled, game.hands_played, *game.scores, *game.hands_won)
        if standing != self._standing:
            self._standing, self._stakes_by_seat = standing, [stakes_of(game, 0, doubled), stakes_of(game, 1, doubled)]
        return self._stakes_by_seat[hand.turn]

    def _put_both(self, at: int, number: int) -> None:
        layers.put(self.player_inputs, at, number)
        layers.put(self.critic_inputs, at, number)

    def best_rated(self) -> int:
        """The sensible option that the player rates highest. If there are several, call `believe` first."""
        if self.sensible == 1:
            return 0
        best, best_rating = 0, self.rate(0)
        for option in range(1, self.sensible):
            rating = self.rate(option)
            if rating > best_rating:
                best, best_rating = option, rating
        return best

    def weigh(self, card: int) -> None:
        """Write the evidence on a card, which must not be in the pile."""
        self._scratch.at = 0
        self._evidence.card(card, len(self._hand.stock), self._scratch)
        layers.widen(self._scratch.data, 0, _PER_CARD, self.evidence, 0)

    def believe(self) -> None:
        """Read the opponent, card by card."""
        todo, loose = WHOLE_DECK & ~self.seen.pile, 0
        while todo:
            card = lowest_card(todo)
            todo &= todo - 1
            self.weigh(card)
            outputs, at = layers.run(self._reader, self.evidence), card * _FACTS
            for truth in range(_TRUTHS):
                odds = max(-2048, min(layers.get(outputs, truth), 2048))
                layers.put(self.odds, at + truth, odds)
                layers.put(self.beliefs, at + truth, _CHANCES[(odds + 2052) >> 3])
            self._infer(card, self.beliefs)
            loose += layers.get(self.beliefs, at + _LOOSE)
        layers.put(self.player_inputs, _THEIR_LOOSE_AT, loose // 4)

    def _infer(self, card: int, facts: Values) -> None:
        """The facts of a card that follow from its truths."""
        bit, at = bit_of(card), card * _FACTS
        in_stock = 256 - layers.get(facts, at + _HELD) if bit & self.seen.unseen else 0
        loose = layers.get(facts, at + _LOOSE)
        layers.put(facts, at + _DRAWN, 16 * in_stock // max(len(self._hand.stock), 4))
        layers.put(facts, at + _LOOKS_SAFE, loose * (bit & self._safe != 0))
        layers.put(facts, at + _LOOKS_UNSAFE, loose * (bit & self._unsafe != 0))

    def rate(self, option: int) -> float:
        self._write(option, self.beliefs, self.player_inputs)
        outputs = layers.run(self._player, self.player_inputs)
        self.level = layers.get(outputs, 1) / _RATING_ONE
        return layers.get(outputs, 0) / _RATING_ONE

    def suppose(self, theirs: int) -> None:
        """Take the opponent's hand to be this mask."""
        self._study(self._hand, theirs)
        for card in range(1, 53):
            bit, at = bit_of(card), card * _FACTS
            layers.put(self.truths, at + _HELD, 256 * (bit & theirs != 0))
            layers.put(self.truths, at + _LOOSE, 256 * (bit & self._their_loose != 0))
            layers.put(self.truths, at + _WANTED, 256 * (bit & self._wanted != 0))
            layers.put(self.truths, at + _LAID_OFF, 256 * (bit & self._their_ends != 0))
            layers.put(self.truths, at + _SPARE, 256 * (bit & self._spare != 0))
            self._infer(card, self.truths)
        layers.put(self.critic_inputs, _THEIR_LOOSE_AT, 64 * size_of(self._their_loose))
        self._describe_their_hand()

    def _describe_their_hand(self) -> None:
        sheet, unseen, loose = self._scratch, self.seen.unseen & ~self._theirs, self._their_loose
        stock, lonely = max(len(self._hand.stock), 4), loose & ~partners(loose)
        todo, gain, nearly_gin = self._wanted & unseen, 0, 0
        while todo:
            after = after_best_discard(self._theirs | bit_of(lowest_card(todo)), 0)
            todo &= todo - 1
            gain += self._their_deadwood - after
            nearly_gin += after <= 4
        sheet.at = 0
        sheet.put(self._their_deadwood // 2)
        sheet.put(16 * (self._their_deadwood <= self._hand.knock_limit))
        sheet.put(6 * size_of(self._their_ends & unseen))
        sheet.put(64 * self._their_outs // stock)
        sheet.put(48 * self._their_knocks // stock)
        sheet.put(128 * self._their_gins // stock)
        sheet.put(64 * nearly_gin // stock)
        sheet.put(4 * gain // stock)
        sheet.put(6 * size_of(lonely))
        sheet.put(value_of(lonely))
        sheet.put(2 * size_of(partners(loose) & unseen))
        sheet.put(8 * size_of(loose & self._unsafe))
        for few in range(1, 5):
            sheet.put(16 * (size_of(loose) == few))
        for _ in range(4):
            sheet.put(2 * highest_value(loose))
            loose ^= dearest(loose)
        layers.widen(sheet.data, 0, sheet.at, self.critic_inputs, _THEIR_HAND_AT)

    def ends_hand(self, option: int) -> bool:
        action = self._list.actions[option]
        return action >= KNOCK or (action == DISCARD and self._last_turn)

    def judge(self, option: int) -> float:
        """An option's worth against the supposed hand, if neither seat sees the other's. Exact if it ends the hand."""
        if self.ends_hand(option):
            return self._ending_worth(option)
        inputs, sheet = self.critic_inputs, self._scratch
        self._write(option, self.truths, inputs)
        sheet.at = 0
        self._secrets(self._hand, option, sheet)
        layers.widen(sheet.data, 0, sheet.at, inputs, _SECRETS_AT)
        return layers.get(layers.run(self._critic, inputs), 0) / _RATING_ONE

    def _ending_worth(self, option: int) -> float:
        moves, hand = self._list, self._hand
        if moves.actions[option] == DISCARD:
            return self.stakes.worth(None, None, 0)
        kept = moves.eleven if moves.actions[option] == BIG_GIN else moves.eleven ^ bit_of(moves.cards[option])
        result = showdown(hand.rules, (kept, self._theirs), 0, arrange(kept), hand.first_upcard)
        return self.stakes.worth(0, result.winner, sum(result.points))

    def _write(self, option: int, facts: Values, inputs: Values) -> None:
        """An option's own numbers, its planes summed against the facts of each card, and its loose cards."""
        self._describe(option)
        data, start = self._descriptions.data, option * _DESCRIPTION
        layers.widen(data, start, _PER_CHOICE, inputs, _CONTEXT)
        layers.sum_planes(data, start + _PER_CHOICE, _PLANES, facts, self._sums)
        for at in range(len(_SUMMED)):
            layers.put(inputs, _SUMS_AT + at, layers.get(self._sums, _SUMMED[at]))
        for slot in range(_SLOTS):
            written, at = start + _PER_CHOICE + _PLANES * 52 + 4 * slot, _SLOTS_AT + 5 * slot
            card = data[written]
            layers.widen(data, written + 1, 3, inputs, at)
            layers.put(inputs, at + 3, layers.get(facts, card * _FACTS + _WANTED))
            layers.put(inputs, at + 4, layers.get(facts, card * _FACTS + _LAID_OFF))

    def _describe(self, option: int) -> None:
        """Once for each option, however many hands it is judged against."""
        if self._described & bit_of(option):
            return
        if not 0 <= option < self._list.count:
            raise IndexError(f"there is no option {option}")
        self._described |= bit_of(option)
        sheet, gone = self._descriptions, bit_of(self._list.cards[option])
        sheet.at = option * _DESCRIPTION
        sheet.data[sheet.at : sheet.at + _DESCRIPTION] = _BLANK
        self._choice(self._hand, option, sheet)
        write_prospects(self._list.eleven & ~gone, gone, self._outs, self.seen.unseen, sheet)
