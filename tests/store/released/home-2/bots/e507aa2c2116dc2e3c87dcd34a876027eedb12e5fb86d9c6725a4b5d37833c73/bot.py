
import os, sys, time
from arena.sdk import *
print('cy is ready')

class Greedy(Bot):
    def decide(self, view):
        if view.knocks: return view.knocks[-1]
        if view.decision is not Decision.DISCARD:
            take, decline = view.legal
            return take if makes_meld(view.upcard, view.hand) and take.deadwood < decline.deadwood else decline
        return (view.knocks or sorted(view.discards, key=lambda move: move.deadwood))[0]

run(Greedy, tables=128)
