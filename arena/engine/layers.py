"""Runs a small network on whole numbers, so that every machine gets exactly the same answer.

The functions from `put` on have a second form, in C, in layers.pxd: loops suit a compiler, and long integers suit the
interpreter. Here all the weights from one input are packed into one integer, 32 bits to each output, so that one
multiplication does the work of a whole row.
"""

from array import array
from collections.abc import Sequence
from itertools import compress
from operator import mul
from struct import unpack
from typing import TypeAlias

Values: TypeAlias = "array[int]"
Layer: TypeAlias = "tuple[Values, Values, Values, list[int]]"
"""The weights, output by output; the biases; room for the outputs; and the packed weights, once they are needed."""
Network: TypeAlias = "list[Layer]"

ONE = 256
"""Inputs and outputs are in 256ths."""
WEIGHT_ONE = 1024
_MOST = 32767
_HALF = 1 << 31  # Added to each output while it is packed, so that none is negative and borrows from the next.


def new_values(count: int) -> Values:
    """Zeros, with room to spare up to a multiple of 16, which is how many a processor multiplies at once."""
    return array("h", [0]) * (count + -count % 16)


def new_network(stored: Sequence[Sequence[Sequence[int]]]) -> Network:
    """Each stored layer is a row of weights for each input, then the biases. One network serves one thread."""
    network = []
    for *rows, biases in stored:
        width, count = len(new_values(len(rows))), len(biases) + -len(biases) % 4
        weights = new_values(width * count)
        for output, column in enumerate(zip(*rows, strict=True)):
            weights[output * width : output * width + len(rows)] = array("h", column)
        padded = array("h", [*biases, *[0] * (count - len(biases))])
        packed: list[int] = []
        network.append((weights, padded, new_values(count), packed))
    return network


def put(values: Values, at: int, number: int) -> None:
    values[at] = max(-_MOST, min(number, _MOST))


def get(values: Values, at: int) -> int:
    return values[at]


def widen(data: bytearray, start: int, count: int, values: Values, at: int) -> None:
    """Copy so many of an encoding's numbers, which are in 16ths."""
    values[at : at + count] = array("h", [16 * number for number in data[start : start + count]])


def sum_planes(data: bytearray, start: int, planes: int, facts: Values, sums: Values) -> None:
    """A plane has a weight for each card, in 16ths, and `facts` has eight for each. So a plane gives eight sums."""
    for plane in range(planes):
        weights = data[start + 52 * plane : start + 52 * (plane + 1)]
        for fact in range(8):
            put(
                sums,
                8 * plane + fact,
                sum(map(mul, filter(None, weights), compress(facts[8 + fact :: 8], weights))) >> 4,
            )


def run(network: Network, values: Values) -> Values:
    """Hidden layers are rectified. The next run writes over the result."""
    for layer in network:
        weights, biases, outputs, packed = layer
        width, count = len(values), len(biases)
        if not packed:
            packed += [_pack(weights[at::width]) for at in range(width)]
            packed.append(_pack([bias * ONE + _HALF for bias in biases]))
        sums = unpack(f"<{count}I", sum(map(mul, values, packed), packed[-1]).to_bytes(4 * count, "little"))
        least = -_MOST if layer is network[-1] else 0
        outputs[:count] = array("h", [max(least, min((total - _HALF) >> 10, _MOST)) for total in sums])
        values = outputs
    return values


def _pack(numbers: Sequence[int]) -> int:
    return sum(number << 32 * at for at, number in enumerate(numbers))
