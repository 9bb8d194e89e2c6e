"""One step at every table: the networks choose a move, and learn as they do."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax import Array

from trainer.networks import Weights, positions, rows, run

# A typical hand is worth 1, and the player's ratings are in tenths of that. These are temperatures for the ratings.
PLAYED, VALUED, STUDIED = 0.25, 0.1, 0.6
STRAY = 0.02  # The share of choices that are made blindly, so that the critic sees some of every kind.
OPTIMISER = optax.contrib.muon(1.0, consistent_rms=0.2, beta=0.9, weight_decay=0.03)  # Its steps are scaled below.


class Learner(NamedTuple):
    weights: Weights
    average: Weights
    """A moving average of the weights, which plays a little better than they do."""
    optimiser: Any
    key: Array


class Chosen(NamedTuple):
    """For each table. Worths are the critic's, for the seat to move."""

    choice: Array
    row: Array
    choice_worth: Array
    position_worth: Array


def new_learner(weights: Weights, key: Array) -> Learner:
    return Learner(weights, weights, OPTIMISER.init(weights), key)


def _policy(ratings: Array, mask: Array, temperature: float) -> Array:
    return jax.nn.softmax(jnp.where(mask, ratings / temperature, -1e9))


@jax.jit
def choose_and_learn(
    learner: Learner, observation: Array, mask: Array, hidden: Array, past: tuple[Array, Array], rate: float
) -> tuple[Learner, Chosen, Array]:
    """`past` is the critic's rows for some earlier choices, and what they turned out to be worth. Also gives losses."""
    weights, seen, tables = learner.weights, positions(observation, hidden), jnp.arange(len(mask))
    player_rows, critic_rows = rows(weights["reader"], seen)
    worths = run(weights["critic"], critic_rows)[..., 0]

    def loss(weights: Weights) -> tuple[Array, tuple[Array, Array]]:
        """The player rates every choice as the critic does, as nearly as it can without the hidden cards."""
        ratings = run(weights["player"], player_rows)[..., 0]
        care, errors = jax.lax.stop_gradient(_policy(ratings, mask, STUDIED)), ratings - 10 * worths
        player = (care * (errors - (care * errors).sum(1, keepdims=True)) ** 2).sum(1).mean()
        critic = ((run(weights["critic"], past[0])[:, 0] - past[1]) ** 2).mean()
        few = len(mask) // 8  # Each table has 52 cards to learn from.
        guesses = optax.sigmoid_binary_cross_entropy(run(weights["reader"], seen.cards[:few]), seen.truths[:few])
        reader = (guesses * seen.cards[:few].any(-1, keepdims=True)).mean()
        return player + critic + reader, (ratings, jnp.stack([player, critic, reader]))

    gradients, (ratings, losses) = jax.grad(loss, has_aux=True)(weights)
    steps, optimiser = OPTIMISER.update(gradients, learner.optimiser, weights)
    weights = jax.tree.map(lambda weight, step: weight + rate * step, weights, steps)
    key, own = jax.random.split(learner.key)
    chances = (1 - STRAY) * _policy(ratings, mask, PLAYED) + STRAY * mask / mask.sum(1, keepdims=True)
    made = jax.random.categorical(own, jnp.log(chances))
    chosen = Chosen(
        made, critic_rows[tables, made], worths[tables, made], (_policy(ratings, mask, VALUED) * worths).sum(1)
    )
    return Learner(weights, optax.incremental_update(weights, learner.average, 0.003), optimiser, key), chosen, losses
