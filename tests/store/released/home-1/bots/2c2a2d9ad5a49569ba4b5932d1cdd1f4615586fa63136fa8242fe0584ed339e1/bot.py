
import os, sys, time
from arena.sdk import *


class Greedy(Bot):
    def decide(self, view):
        time.sleep(0.004)
        if view.decision is not Decision.DISCARD:
            take, decline = view.legal
            return take if makes_meld(view.upcard, view.hand) and take.deadwood < decline.deadwood else decline
        return (view.knocks or sorted(view.discards, key=lambda move: move.deadwood))[0]

run(Greedy, tables=128)
