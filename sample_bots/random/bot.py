"""Any legal move: the bottom of the ladder."""

from arena.sdk import Bot, Move, View, run


class RandomBot(Bot):
    def decide(self, view: View) -> Move:
        return view.legal[view.seed % len(view.legal)]


if __name__ == "__main__":
    run(RandomBot)
