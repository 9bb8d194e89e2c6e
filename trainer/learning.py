"""One step of learning, for all four networks."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax import Array

from trainer.lessons import Batch
from trainer.networks import Layers, Weights, run
from trainer.self_play import COMPARED, DRAFTS

# The player and the critic give worths in tenths.
STUDIED = 0.6  # A temperature: the player cares most about the options that it rates highly.
LEAST_CARE = 0.02  # But it must get even the worst roughly right.
LEVEL_CARE = 0.03
OPTIMISER = optax.contrib.muon(1.0, consistent_rms=0.2, beta=0.9, weight_decay=0.03)  # Its steps are scaled below.


class Learner(NamedTuple):
    weights: Weights
    average: Weights
    """A moving average of the weights, which plays a little better than they do."""
    optimiser: Any


def new_learner(weights: Weights) -> Learner:
    return Learner(weights, weights, OPTIMISER.init(weights))


@jax.jit
def learn(learner: Learner, batches: dict[str, Batch], rates: dict[str, float]) -> tuple[Learner, dict[str, Array]]:
    """Also gives the losses."""

    def total_loss(weights: Weights) -> tuple[Array, dict[str, Array]]:
        evidence, truths = map(jnp.asarray, batches["reader"])
        inputs, earned = map(jnp.asarray, batches["critic"])
        hands = jnp.asarray(batches["sifter"][0]).reshape(len(batches["sifter"][0]), 1 + DRAFTS, -1)
        losses = {
            "player": _player_loss(weights["player"], batches["player"]),
            "critic": ((run(weights["critic"], inputs) / 10 - earned) ** 2).mean(),
            "reader": optax.sigmoid_binary_cross_entropy(run(weights["reader"], evidence), truths).mean(),
            "sifter": -jax.nn.log_softmax(run(weights["sifter"], hands)[..., 0])[:, 0].mean(),  # The first is true.
        }
        return jnp.stack(list(losses.values())).sum(), losses

    gradients, losses = jax.grad(total_loss, has_aux=True)(learner.weights)
    steps, optimiser = OPTIMISER.update(gradients, learner.optimiser, learner.weights)
    weights = {
        name: optax.tree_utils.tree_add(layers, jax.tree.map(rates[name].__mul__, steps[name]))
        for name, layers in learner.weights.items()
    }
    average = optax.incremental_update(weights, learner.average, 0.003)
    return Learner(weights, average, optimiser), losses


def _player_loss(player: Layers, batch: Batch) -> Array:
    """It rates the options as the critic does, as nearly as it can without the hidden cards."""
    inputs = jnp.asarray(batch[0]).reshape(len(batch[0]), COMPARED, -1)
    worths = jnp.asarray(batch[1])
    outputs = run(player, inputs)
    ratings, levels = outputs[..., 0], outputs[..., 1]
    care = jax.lax.stop_gradient(jax.nn.softmax(ratings / STUDIED)) + LEAST_CARE
    return _spread(ratings - 10 * worths, care) + LEVEL_CARE * (care * (levels - 10 * worths) ** 2).sum(1).mean()


def _spread(errors: Array, care: Array) -> Array:
    """An error that all of a decision's options share does no harm."""
    shared = (care * errors).sum(1, keepdims=True) / care.sum(1, keepdims=True)
    return (care * (errors - shared) ** 2).sum(1).mean()
