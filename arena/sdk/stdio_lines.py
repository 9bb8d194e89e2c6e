"""The JSON lines of the stdio bridge. docs/authors/stdio.md is their reference, and their keys may only grow."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache, lru_cache
from typing import Any

import msgspec

from arena.protocol.codec import rules_from
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import CARDS, parse_cards
from arena.rules.moves import WORDS, format_move, parse_move
from arena.rules.scoring import OUTCOMES

_DECISIONS = {pb.DECISION_OFFER: "offer", pb.DECISION_DRAW: "draw", pb.DECISION_DISCARD: "discard"}
_NAMES = {number: str(card) for number, card in CARDS.items()}
_EXAMPLE = '{"move": "draw"}'


class BadLineError(Exception):
    """The program's output is not an answer. The message is short enough for a resignation's reason."""


def rules_json(rules: pb.Rules) -> msgspec.Raw:
    """Encoded once, for every line. It is ASCII, as all the rest is."""
    return msgspec.Raw(json.dumps(asdict(rules_from(rules)), separators=(",", ":")))


def decision_line(prompt: pb.Prompt, rules: msgspec.Raw, hand_ends: Iterable[pb.HandEnd]) -> bytes:
    discarding, pile = prompt.decision == pb.DECISION_DISCARD, _names(prompt.pile[:])
    position = {
        "table": prompt.table,
        "decision": _DECISIONS[prompt.decision],
        "hand": _names(prompt.hand[:]),
        "pile": pile,
        "upcard": None if discarding else pile[-1],
        "drawn": _NAMES[prompt.history_cards[-1]] if discarding else None,
        "legal": list(map(_legal, prompt.legal_actions[:], prompt.legal_cards[:], prompt.legal_deadwood[:])),
        "history": _history(prompt),
        "stock_count": prompt.stock_count,
        "knock_limit": prompt.knock_limit,
        "first_upcard": _NAMES[prompt.first_upcard],
        "dealer": prompt.dealer,
        "hand_number": prompt.hand_number,
        "my_score": prompt.my_score,
        "opponent_score": prompt.opponent_score,
        "my_hands_won": prompt.my_hands_won,
        "opponent_hands_won": prompt.opponent_hands_won,
        "time_left_ms": prompt.time_left_ms or None,
        "seed": prompt.seed,
        "hand_ends": [_showdown(end) for end in hand_ends],
        "rules": rules,
    }
    return msgspec.json.encode(position) + b"\n"


def read_answer(line: bytes, table: int) -> tuple[pb.Answer, bool]:
    """The answer in a line, without its prompt's id, and whether it names its table. It may be illegal."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict) or "move" not in reply:
        raise stray(line)
    named = reply.get("for_table", table)
    if named not in (table, str(table)):
        raise BadLineError(
            f"the program's answer has for_table {_shown(json.dumps(named).encode())}, where table {table} was due:"
            " answer every line once, in order"
        )
    return _answer_in(reply), "for_table" in reply


def _answer_in(reply: dict[str, Any]) -> pb.Answer:
    move = reply["move"]
    if move == "resign":
        return resignation(str(reply.get("reason") or ""))
    try:
        action, card = _parsed(move)
    except (ValueError, AttributeError, TypeError):
        raise BadLineError(
            f"the program's move {_shown(json.dumps(move).encode())} is not pass, take, draw, discard CARD,"
            " knock CARD, big_gin or resign: copy one from legal"
        ) from None
    answer: Any = pb.Answer(action=pb.Action.ValueType(action), card=pb.Card.ValueType(card))
    try:
        for meld in reply.get("melds") or ():
            answer.melds.add(cards=parse_cards(" ".join(meld)))
    except (ValueError, TypeError):
        raise BadLineError('the program\'s melds are not lists of cards, as in [["7c", "7d", "7h"]]') from None
    return answer  # type: ignore[no-any-return]


@lru_cache(maxsize=1024)
def _parsed(move: str) -> tuple[int, int]:
    return parse_move(" ".join(move.split()))


def is_listed(answer: pb.Answer, prompt: pb.Prompt) -> bool:
    if answer.card:
        return (answer.action, answer.card) in zip(prompt.legal_actions[:], prompt.legal_cards[:], strict=True)
    return answer.action in prompt.legal_actions[:] or answer.action == pb.ACTION_RESIGN


def resignation(reason: str) -> pb.Answer:
    return pb.Answer(action=pb.ACTION_RESIGN, reason=reason[:200].encode(errors="replace").decode())


def stray(output: bytes) -> BadLineError:
    return BadLineError(
        f"stray line on stdout: {_shown(output)}. Print debug output to stderr;"
        f" stdout takes one line per decision, such as {_EXAMPLE}"
    )


def _shown(output: bytes) -> str:
    text = repr(output.strip().partition(b"\n")[0][:100].decode(errors="replace"))
    return text if len(text) <= 60 else f"{text[:57]}..."


def _names(cards: Iterable[int]) -> list[str]:
    return [_NAMES[card] for card in cards]


def _history(message: pb.Prompt | pb.HandEnd) -> list[str]:
    return list(map(_event, message.history_mine[:], message.history_actions[:], message.history_cards[:]))


@cache
def _legal(action: int, card: int, deadwood: int) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode({"move": format_move(action, card), "deadwood": deadwood}))


@cache
def _event(mine: bool, action: int, card: int) -> str:
    return f"{'me' if mine else 'opponent'} {WORDS[action]} {_NAMES.get(card, '')}".rstrip()


def _showdown(end: pb.HandEnd) -> dict[str, Any]:
    return {
        "hand_number": end.hand_number,
        "outcome": OUTCOMES[end.outcome - 1],
        "knocker": end.knocker,
        "my_hand": _names(end.my_hand),
        "opponent_hand": _names(end.opponent_hand),
        "my_melds": [_names(meld.cards) for meld in end.my_melds],
        "opponent_melds": [_names(meld.cards) for meld in end.opponent_melds],
        "layoffs": _names(end.layoffs),
        "my_deadwood": end.my_deadwood,
        "opponent_deadwood": end.opponent_deadwood,
        "my_points": end.my_points,
        "opponent_points": end.opponent_points,
        "history": _history(end),
    }
