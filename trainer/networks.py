"""The engine's four networks, as JAX trains them and as the engine stores them."""

from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from arena.engine.judge import Weights as Stored
from arena.engine.layers import WEIGHT_ONE
from arena.engine.options import CRITIC_INPUTS, EVIDENCE, PLAYER_INPUTS, TRUTHS
from arena.engine.sampler import SIFTER_INPUTS

SHAPES = {
    "reader": (EVIDENCE, 48, 16, TRUTHS),
    "player": (PLAYER_INPUTS, 160, 64, 2),
    "critic": (CRITIC_INPUTS, 160, 64, 1),
    "sifter": (SIFTER_INPUTS, 32, 16, 1),
}

Layers = list[tuple[Array, Array]]
Weights = dict[str, Layers]


def new_weights(seed: int) -> Weights:
    rng = np.random.default_rng(seed)
    weights: Weights = {}
    for name, sizes in SHAPES.items():
        weights[name] = []
        for inputs, outputs in pairwise(sizes):
            spread = (0.1 if outputs == sizes[-1] else 1) / inputs**0.5
            weights[name].append((jnp.asarray(rng.normal(0, spread, (inputs, outputs))), jnp.zeros(outputs)))
    return weights


def from_stored(stored: Stored, seed: int) -> Weights:
    """A network may have grown since: new inputs and outputs begin at 0. A missing critic begins as the player."""
    weights = new_weights(seed)
    stored = {"critic": stored["player"], **stored}
    for name, layers in stored.items():
        weights[name] = []
        for (*rows, biases), (inputs, outputs) in zip(layers, pairwise(SHAPES[name]), strict=True):
            whole = np.zeros((inputs + 1, outputs), np.float32)
            whole[: len(rows), : len(biases)], whole[-1, : len(biases)] = rows, biases
            weights[name].append((jnp.asarray(whole[:-1] / WEIGHT_ONE), jnp.asarray(whole[-1] / WEIGHT_ONE)))
    return weights


def to_stored(weights: Weights) -> Stored:
    """Each layer is a row for each input, then the biases, as whole numbers."""
    return {
        name: [np.round(WEIGHT_ONE * np.vstack(layer)).clip(-32767, 32767).astype(int).tolist() for layer in layers]
        for name, layers in weights.items()
    }


def run(layers: Layers, inputs: Array) -> Array:
    """`inputs` are as the engine writes them: in 256ths, and padded."""
    width = len(layers[0][0])
    values = inputs[..., :width].reshape(-1, width) / 256
    for matrix, bias in layers[:-1]:
        values = jax.nn.relu(values @ matrix + bias)
    return (values @ layers[-1][0] + layers[-1][1]).reshape(*inputs.shape[:-1], -1)
