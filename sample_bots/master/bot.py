"""A house bot that plays the engine's best move. docs/authors/engine.md has the method and the figures.

Nothing is remembered between decisions, and its only randomness is the view's.
"""

from arena import engine
from arena.sdk import Bot, Move, View, run

ENGINE_VERSION = "2-561f33b2"
"""A test keeps this the same as `engine.VERSION`, so that a new engine is a new version of this bot."""
SAMPLES = 128


class MasterBot(Bot):
    def decide(self, view: View) -> Move:
        return engine.best_move(view, SAMPLES)


if __name__ == "__main__":
    run(MasterBot)
