"""The three networks, and what they make of a position in the `choices-1` encoding."""

from itertools import pairwise
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax import Array

CONTEXT, PER_CARD, CHOICES, PER_CHOICE, LINKS, TRUTHS, HIDDEN_PER_CHOICE = 40, 32, 8, 32, 10, 5, 12
ROW = CONTEXT + PER_CHOICE + LINKS * TRUTHS
SHAPES = {
    "reader": (PER_CARD, 48, 16, TRUTHS),
    "player": (ROW, 160, 64, 1),
    "critic": (ROW + HIDDEN_PER_CHOICE, 256, 64, 1),
}

Layers = list[tuple[Array, Array]]
Weights = dict[str, Layers]


class Positions(NamedTuple):
    """The encoding's bytes for many tables, taken apart and scaled so that 1 is a typical size."""

    context: Array
    cards: Array
    choices: Array
    links: Array
    truths: Array
    secrets: Array


def positions(observation: Array, hidden: Array) -> Positions:
    context, cards, choices = jnp.split(observation, [CONTEXT, CONTEXT + 52 * PER_CARD], 1)
    choices = choices.reshape(len(observation), CHOICES, -1)
    return Positions(
        context=context / 16,
        cards=cards.reshape(-1, 52, PER_CARD) / 16,
        choices=choices[..., :PER_CHOICE] / 16,
        links=choices[..., PER_CHOICE:].reshape(-1, CHOICES * LINKS, 52) / 16,
        truths=hidden[:, : TRUTHS * 52].reshape(-1, TRUTHS, 52).transpose(0, 2, 1).astype(float),
        secrets=hidden[:, TRUTHS * 52 :].reshape(-1, CHOICES, HIDDEN_PER_CHOICE) / 16,
    )


def new_weights(key: Array) -> Weights:
    weights: Weights = {}
    for name, sizes in SHAPES.items():
        weights[name] = []
        for inputs, outputs in pairwise(sizes):
            key, own = jax.random.split(key)
            spread = (0.1 if outputs == sizes[-1] else 1) / inputs**0.5
            weights[name].append((spread * jax.random.normal(own, (inputs, outputs)), jnp.zeros(outputs)))
    return weights


def run(layers: Layers, inputs: Array) -> Array:
    values = inputs.reshape(-1, inputs.shape[-1])
    for matrix, bias in layers[:-1]:
        values = jax.nn.relu(values @ matrix + bias)
    return (values @ layers[-1][0] + layers[-1][1]).reshape(*inputs.shape[:-1], -1)


def rows(reader: Layers, seen: Positions) -> tuple[Array, Array]:
    """For each choice, the player's input and the critic's: its links, summed against beliefs or against the truth."""
    beliefs = jax.nn.sigmoid(run(reader, seen.cards))
    sums = (seen.links @ jnp.concatenate([beliefs, seen.truths], -1)).reshape(-1, CHOICES, LINKS, 2, TRUTHS)
    believed, true = (sums[..., side, :].reshape(-1, CHOICES, LINKS * TRUTHS) for side in range(2))
    shared = [jnp.repeat(seen.context[:, None], CHOICES, 1), seen.choices]
    return jnp.concatenate([*shared, believed], -1), jnp.concatenate([*shared, true, seen.secrets], -1)
