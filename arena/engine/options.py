# cython: binding=False, auto_pickle=False
"""The ways to end a turn, each rated from what its seat can see, or judged against a supposed hidden hand."""

from math import tanh

from arena.encodings.choices import Choices
from arena.encodings.encoding import Sheet
from arena.engine import layers
from arena.engine.layers import Network, Values, new_values
from arena.engine.stakes import stakes_of
from arena.rules.cards import bit_of
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.melds import arrange, size_of
from arena.rules.moves import BIG_GIN, DISCARD, DISCARDING, KNOCK
from arena.rules.scoring import showdown
from arena.rules.solver import highest_value

CONTEXT = _CONTEXT = 40
EVIDENCE = _EVIDENCE = 32
TRUTHS = _TRUTHS = 5
"""Of each card: whether the opponent holds it, holds it loose, would meld it, could lay it off, can best spare it."""
PLAYER_INPUTS = _PLAYER_INPUTS = 136
CRITIC_INPUTS = 152
_PER_CHOICE, _LINKS, _MOST_OPTIONS = 32, 10, 24
_SUMS_AT = _CONTEXT + _PER_CHOICE
_STAKES_AT = _SUMS_AT + _LINKS * _TRUTHS
_MOST_LINKS = _LINKS * 52
_BLANK = bytes(_PER_CHOICE + _MOST_LINKS)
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
        self.context, self._scratch = Sheet(_CONTEXT), Sheet(_PER_CHOICE + _MOST_LINKS)
        self.evidence = new_values(_EVIDENCE)
        self.player_inputs, self.critic_inputs = new_values(PLAYER_INPUTS), new_values(CRITIC_INPUTS)
        self.odds, self.beliefs, self.truths = [new_values(53 * _TRUTHS) for _ in range(3)]
        """For each card's `TRUTHS`, in 256ths: the reader's log odds, those as chances, and what is supposed."""
        self.level = 0.0
        """The worth of the option that was last rated. Only differences between the ratings themselves count."""
        self._described = self._believed_loose = 0
        self._numbers = bytearray(_MOST_OPTIONS * _PER_CHOICE)
        self._links, self._link_counts = bytearray(_MOST_OPTIONS * _MOST_LINKS * 3), new_values(_MOST_OPTIONS)

    def look(self, game: Game, hand: Hand) -> None:
        """Take up the position of the seat to move."""
        seen, moves = self.seen, self._list
        self._hand, self._described = hand, 0
        self.stakes = stakes_of(game, hand.turn, game.doubles(hand))
        takes = hand._takes_in_a_row + (hand.phase != DISCARDING)
        self._last_turn = len(hand.stock) <= hand.rules.dead_stock or takes >= hand.rules.max_takes
        seen.read(hand, hand.turn)
        moves.fill(hand)
        self.sensible = moves.count
        moves.add_the_rest(hand)
        seen.pile &= ~moves.eleven
        self._shown = seen.shown | moves.eleven ^ seen.mine
        self._evidence.read(hand, hand.turn, seen)
        self.context.at = 0
        self._context(game, hand, hand.turn, self.context)
        self._evidence.progress(self.context)
        for at in range(_CONTEXT):
            self._put_both(at, 16 * self.context.data[at])
        for at, worth in enumerate(self.stakes.typical):
            self._put_both(_STAKES_AT + at, max(-1280, min(worth, 1280)))
        self._put_both(_PLAYER_INPUTS - 2, 256 * ((len(hand.stock) - hand.rules.dead_stock) % 2))

    def _put_both(self, at: int, number: int) -> None:
        layers.put(self.player_inputs, at, number)
        layers.put(self.critic_inputs, at, number)

    def weigh(self, card: int) -> None:
        """Write the evidence on a card, which must not be in the pile."""
        self._scratch.at = 0
        self._evidence.card(card, len(self._hand.stock), self._scratch)
        for at in range(_EVIDENCE):
            layers.put(self.evidence, at, 16 * self._scratch.data[at])

    def believe(self) -> None:
        """Read the opponent, card by card."""
        self._believed_loose = 0
        for card in range(1, 53):
            if bit_of(card) & self.seen.pile:
                continue
            self.weigh(card)
            outputs = layers.run(self._reader, self.evidence)
            for truth in range(_TRUTHS):
                odds = max(-2048, min(layers.get(outputs, truth), 2048))
                layers.put(self.odds, card * _TRUTHS + truth, odds)
                layers.put(self.beliefs, card * _TRUTHS + truth, _CHANCES[(odds + 2052) // 8])
            self._believed_loose += layers.get(self.beliefs, card * _TRUTHS + 1)

    def rate(self, option: int) -> float:
        self._write(option, self.beliefs, self.player_inputs)
        layers.put(self.player_inputs, _PLAYER_INPUTS - 1, self._believed_loose // 4)
        outputs = layers.run(self._player, self.player_inputs)
        self.level = layers.get(outputs, 1) / _RATING_ONE
        return layers.get(outputs, 0) / _RATING_ONE

    def suppose(self, theirs: int) -> None:
        """Take the opponent's hand to be this mask."""
        self._study(self._hand, theirs)
        for card in range(1, 53):
            bit, at = bit_of(card), card * _TRUTHS
            layers.put(self.truths, at, 256 * (bit & theirs != 0))
            layers.put(self.truths, at + 1, 256 * (bit & self._their_loose != 0))
            layers.put(self.truths, at + 2, 256 * (bit & self._wanted != 0))
            layers.put(self.truths, at + 3, 256 * (bit & self._their_ends != 0))
            layers.put(self.truths, at + 4, 256 * (bit & self._spare != 0))

    def ends_hand(self, option: int) -> bool:
        action = self._list.actions[option]
        return action >= KNOCK or (action == DISCARD and self._last_turn)

    def judge(self, option: int) -> float:
        """An option's worth against the supposed hand, if neither seat sees the other's. Exact if it ends the hand."""
        if self.ends_hand(option):
            return self._ending_worth(option)
        inputs, sheet = self.critic_inputs, self._scratch
        self._write(option, self.truths, inputs)
        layers.put(inputs, _PLAYER_INPUTS - 1, 64 * size_of(self._their_loose))
        sheet.at = 0
        self._secrets(self._hand, option, sheet)
        sheet.put(self._their_deadwood // 2)
        sheet.put(2 * highest_value(self._their_loose))
        sheet.put(16 * (self._their_deadwood <= self._hand.knock_limit))
        sheet.put(6 * size_of(self._their_ends & self.seen.unseen))
        for at in range(sheet.at):
            layers.put(inputs, _PLAYER_INPUTS + at, 16 * sheet.data[at])
        return layers.get(layers.run(self._critic, inputs), 0) / _RATING_ONE

    def _ending_worth(self, option: int) -> float:
        moves, hand = self._list, self._hand
        if moves.actions[option] == DISCARD:
            return self.stakes.worth(None, None, 0)
        kept = moves.eleven if moves.actions[option] == BIG_GIN else moves.eleven ^ bit_of(moves.cards[option])
        result = showdown(hand.rules, (kept, self._theirs), 0, arrange(kept), hand.first_upcard)
        return self.stakes.worth(0, result.winner, sum(result.points))

    def _write(self, option: int, of_cards: Values, inputs: Values) -> None:
        """An option's own numbers, then each plane of its links summed against each of the five things `of_cards`."""
        self._describe(option)
        for at in range(_PER_CHOICE):
            layers.put(inputs, _CONTEXT + at, 16 * self._numbers[option * _PER_CHOICE + at])
        links, link = self._links, option * _MOST_LINKS * 3
        end = link + 3 * layers.get(self._link_counts, option)
        for plane in range(_LINKS):
            held = loose = wanted = laid_off = spare = 0
            while link < end and links[link] == plane:
                at, weight = links[link + 1] * _TRUTHS, links[link + 2]
                held += weight * layers.get(of_cards, at)
                loose += weight * layers.get(of_cards, at + 1)
                wanted += weight * layers.get(of_cards, at + 2)
                laid_off += weight * layers.get(of_cards, at + 3)
                spare += weight * layers.get(of_cards, at + 4)
                link += 3
            at = _SUMS_AT + plane * _TRUTHS
            layers.put(inputs, at, held >> 4)
            layers.put(inputs, at + 1, loose >> 4)
            layers.put(inputs, at + 2, wanted >> 4)
            layers.put(inputs, at + 3, laid_off >> 4)
            layers.put(inputs, at + 4, spare >> 4)

    def _describe(self, option: int) -> None:
        """Once for each option, however many hands it is judged against. Few links are not 0, so those are listed."""
        if self._described & bit_of(option):
            return
        if not 0 <= option < self._list.count:
            raise IndexError(f"there is no option {option}")
        self._described |= bit_of(option)
        data, links, link = self._scratch.data, self._links, option * _MOST_LINKS * 3
        data[:] = _BLANK
        self._scratch.at = 0
        self._choice(self._hand, option, self._scratch)
        for at in range(_PER_CHOICE):
            self._numbers[option * _PER_CHOICE + at] = data[at]
        for plane in range(_LINKS):
            for card in range(1, 53):
                weight = data[_PER_CHOICE + plane * 52 + card - 1]
                if weight:
                    links[link], links[link + 1], links[link + 2] = plane, card, weight
                    link += 3
        layers.put(self._link_counts, option, link // 3 - option * _MOST_LINKS)
