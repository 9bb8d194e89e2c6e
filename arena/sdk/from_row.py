"""Turns a row of `arena export --rows decisions` back into the prompt that its bot was sent."""

import json
from collections.abc import Mapping
from typing import Any

from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import Card
from arena.rules.moves import DISCARD, DISCARDING, TAKE, format_move
from arena.rules.presets import Rules, preset
from arena.sdk.from_text import check_number, read_position

_FLAGS = {"true": True, "1": True, "false": False, "0": False}


class _Row:
    """A row as any reader gives it: `csv` makes text of every cell, and pandas makes NaN of an empty one."""

    def __init__(self, row: Any) -> None:
        if not hasattr(row, "_asdict") and not hasattr(row, "keys"):
            raise TypeError(f"a row is a mapping, a pandas Series or a named tuple, not {row!r:.60}")
        self.cells: Mapping[str, Any] = row._asdict() if hasattr(row, "_asdict") else dict(row)

    def text(self, column: str) -> str:
        cell = self._cell(column)
        return cell if isinstance(cell, str) else ""

    def number(self, column: str) -> int:
        cell = self._cell(column)
        return check_number(column, int(cell) if isinstance(cell, str) and cell.isdecimal() else cell, 0, 2**31 - 1)

    def flag(self, column: str) -> bool:
        cell = str(self._cell(column))
        if cell.lower() not in _FLAGS:
            raise ValueError(f"{column} must be true or false, not {cell!r}")
        return _FLAGS[cell.lower()]

    def _cell(self, column: str) -> Any:
        if column not in self.cells:
            raise ValueError(f"the row has no column '{column}': it must be one of `arena export --rows decisions`")
        return self.cells[column]


def read_row(given: Any, rules: Rules | str | None, seed: int) -> tuple[pb.Prompt, Rules]:
    row = _Row(given)
    hand, pile, history = row.text("cards"), row.text("pile"), row.text("history")
    rules = _rules_of(row) if rules is None else preset(rules) if isinstance(rules, str) else rules
    scores = row.number("my_score"), row.number("opponent_score")
    offer, stock, limit = row.text("decision") == "offer", row.number("stock_count"), row.number("knock_limit")
    prompt = read_position(hand, pile, None, offer, history, stock, scores, limit, rules, seed)
    prompt.first_upcard = pb.Card.ValueType(Card(row.text("first_upcard")))
    prompt.dealer, prompt.hand_number = row.flag("is_dealer"), row.number("hand")
    prompt.my_hands_won, prompt.opponent_hands_won = row.number("my_hands_won"), row.number("opponent_hands_won")
    _check_whole_history(prompt)
    if ",".join(map(format_move, prompt.legal_actions, prompt.legal_cards)) != row.text("legal"):
        raise ValueError(f"the row's legal moves are not those of its cards under the {rules.name} rules")
    return prompt, rules


def _rules_of(row: _Row) -> Rules:
    if "rules" not in row.cells:
        raise ValueError('the row does not say what its rules were: give them, as in from_row(row, rules="standard")')
    if house_rules := json.loads(row.text("house_rules")):
        return Rules(**house_rules)
    return preset(row.text("rules"))


def _check_whole_history(prompt: pb.Prompt) -> None:
    """A typed history may skip turns, but a row's has every move."""
    pile, to_move, holds_eleven = [prompt.first_upcard], not prompt.dealer, False
    moves = zip(prompt.history_mine, prompt.history_actions, prompt.history_cards, strict=True)
    for number, (mine, action, card) in enumerate(moves, 1):
        if mine != to_move or holds_eleven != (action == DISCARD) or (action == TAKE and pile.pop() != card):
            raise ValueError(f"move {number} of the row's history cannot follow those before it")
        if action == DISCARD:
            pile.append(card)
        holds_eleven = TAKE <= action < DISCARD
        to_move = mine if holds_eleven else not mine
    if not to_move or holds_eleven != (prompt.decision == DISCARDING) or pile != list(prompt.pile):
        raise ValueError("the row's history does not lead to its pile and its decision")
    if prompt.stock_count != 52 - 10 - len(prompt.hand) - len(pile):
        raise ValueError("the row's stock_count does not fit its history")
