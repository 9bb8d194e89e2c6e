"""A house bot that learnt by playing itself: docs/training.md has the method and the figures.

The `choices-1` encoding describes each sensible move. One network reads the opponent, card by card, and another
rates each move in the light of that. Nothing is remembered between decisions and nothing is random.
"""

import json
from functools import lru_cache
from math import tanh
from operator import mul
from pathlib import Path

from network import ONE, Network, pack, unpack

from arena.sdk import Bot, Move, View, decode, encode, run

CONTEXT, PER_CARD, PER_CHOICE, LINKS, BELIEFS = 40, 32, 32, 10, 5
SCALE = ONE // 16  # The encoding is in sixteenths.
WEIGHTS = json.loads(Path(__file__).with_name("weights.json").read_text())
READER, PLAYER = Network(WEIGHTS["reader"]), Network(WEIGHTS["player"])


class MasterBot(Bot):
    def decide(self, view: View) -> Move:
        observation, mask = encode(view, "choices-1")
        ratings = rate(observation, sum(mask)) if sum(mask) > 1 else [0]
        return decode(view, ratings.index(max(ratings)), "choices-1")


def rate(observation: bytes, choices: int) -> list[int]:
    context = [SCALE * number for number in observation[:CONTEXT]]
    first = CONTEXT + 52 * PER_CARD
    beliefs = [believe(observation[at : at + PER_CARD]) for at in range(CONTEXT, first, PER_CARD)]
    ratings, size = [], PER_CHOICE + 52 * LINKS
    for start in range(first, first + choices * size, size):
        row = context + [SCALE * number for number in observation[start : start + PER_CHOICE]]
        for at in range(start + PER_CHOICE, start + size, 52):
            row += [total >> 4 for total in unpack(sum(map(mul, observation[at : at + 52], beliefs)), BELIEFS)]
        ratings += PLAYER(row)
    return ratings


@lru_cache(maxsize=50_000)
def believe(evidence: bytes) -> int:
    """Packed, the chances that the opponent holds a card, holds it loose, would meld it, lay it off or shed it."""
    return pack([round(ONE * (1 + tanh(odds / ONE / 2)) / 2) for odds in READER([SCALE * one for one in evidence])])


if __name__ == "__main__":
    run(MasterBot)
