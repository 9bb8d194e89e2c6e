"""Try the strategy on typed-in positions, with no referee: python -m unittest"""

import unittest

from bot import MyBot

from arena.sdk import Move, View


class MyBotTest(unittest.TestCase):
    def test_takes_an_upcard_that_makes_a_meld(self) -> None:
        view = View.from_text("Ac 2c 3c 7d 7h 9s Jd Qh Ks 4s", pile="7s")
        self.assertTrue(MyBot().wants_upcard(view))

    def test_leaves_an_upcard_that_does_not_help(self) -> None:
        view = View.from_text("Ac 2c 3c 7d 7h 9s Jd Qh Ks 4s", pile="Tc")
        self.assertFalse(MyBot().wants_upcard(view))

    def test_keeps_a_pair_and_sheds_the_lone_high_card(self) -> None:
        view = View.from_text("Ac 2c 3c 7d 7h 7s Qc Qh Ks 4s 2d")
        self.assertEqual(MyBot().discard(view), Move.discard("Ks"))

    def test_knocks_when_it_can(self) -> None:
        view = View.from_text("Ac 2c 3c 7d 7h 7s Jh Qh Kh 4s Ks")
        self.assertEqual(MyBot().discard(view), Move.knock("Ks"))
