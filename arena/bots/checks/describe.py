"""A decision, a bot's answer and its log, as plain text for whoever is debugging it."""

import re
from collections.abc import Iterable

from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import CARDS, format_cards, mask_of, numbers_in
from arena.rules.melds import arrange
from arena.rules.moves import DISCARD, DISCARDING, DRAWING, KNOCK, OFFER, RESIGN, WORDS
from arena.rules.solver import value_of
from arena.text import printable

Field = tuple[str, str]
"""A label and its text."""

_ASKED = {OFFER: "the opening offer: take or pass", DRAWING: "take or draw", DISCARDING: "discard or knock"}
_MOVES_SHOWN = 8
_LOG_WIDTH = 500
_TRACE_LINES = 40
# The line by which each language's stack trace is known, and how many lines above it may say what went wrong.
_STACK_TRACES = (
    (re.compile(rb"Traceback \(most recent call last\)"), 0),  # Python
    (re.compile(rb"^\s+at (\S+\(|.*[^\d\s]:\d+:\d+\)?$)"), 2),  # Java and C#, or JavaScript
    (re.compile(rb"^goroutine \d+ \[running\]:"), 2),  # Go
    (re.compile(rb"^thread '.* panicked at "), 0),  # Rust
    (re.compile(rb"^\S+:\d+:in [`']"), 1),  # Ruby
)


def position(prompt: pb.Prompt) -> list[Field]:
    """What the bot was shown."""
    hand = mask_of(prompt.hand)
    melds = arrange(hand)
    loose = hand - sum(melds)
    groups = [f"[{format_cards(numbers_in(meld))}]" for meld in melds] + [format_cards(numbers_in(loose))]
    scores = f"{prompt.my_score} to the opponent's {prompt.opponent_score}"
    return [
        ("Asked", _ASKED[prompt.decision]),
        ("Hand", f"{' '.join(groups).rstrip()}  (deadwood {value_of(loose)})"),
        ("Pile", f"{format_cards(prompt.pile)}  (upcard {CARDS[prompt.pile[-1]]})" if prompt.pile else "empty"),
        ("So far", _history(prompt)),
        ("Game", f"hand {prompt.hand_number}, score {scores}, {'dealer' if prompt.dealer else 'non-dealer'}"),
        ("Table", f"stock {prompt.stock_count}, knock limit {prompt.knock_limit}, seed {prompt.seed}"),
        ("Legal", _legal(prompt)),
    ]


def answer_text(answer: pb.Answer | None) -> str:
    """An answer as a move, whatever numbers it holds."""
    if answer is None:
        return "none"
    if answer.action == RESIGN:
        return "resign"
    words = [WORDS.get(answer.action, f"action number {answer.action}")]
    if answer.action in (DISCARD, KNOCK):
        words.append(_cards([answer.card]))
    if answer.action >= KNOCK:
        words += [f"[{_cards(meld.cards[:12])}]" for meld in answer.melds[:12]]
    return " ".join(words)


def aligned(fields: Iterable[Field]) -> list[str]:
    return [f"  {label + ':':<9}{text}" for label, text in fields]


def log_tail(log: bytes, lines: int | None = 50) -> list[str]:
    """The end of a log, where the traceback is, under a heading. With no limit on `lines`, all of it."""
    text = printable(log.decode(errors="replace")).rstrip().splitlines()
    if not text:
        return ["The bot printed nothing."]
    cut = f" (the last {lines} lines)" if lines and len(text) > lines else ""
    if lines:
        text = [line if len(line) <= _LOG_WIDTH else line[:_LOG_WIDTH] + "..." for line in text[-lines:]]
    return [f"The bot printed{cut}:", *(f"  | {line}".rstrip() for line in text)]


def first_stack_trace(log: bytes) -> bytes:
    """The part of a log that begins with its first stack trace. Empty if it has none."""
    lines = log.splitlines()
    for number, line in enumerate(lines):
        for pattern, lines_above in _STACK_TRACES:
            if pattern.search(line[:_LOG_WIDTH]):
                start = max(0, number - lines_above)
                return b"\n".join(lines[start : start + _TRACE_LINES])
    return b""


def _cards(numbers: Iterable[int]) -> str:
    return " ".join(repr(CARDS[number]) if number in CARDS else f"card number {number}" for number in numbers)


def _history(prompt: pb.Prompt) -> str:
    """The last few moves of the hand, in the words that `View.from_text` reads."""
    moves = [
        f"{'me' if mine else 'opponent'} {WORDS[action]} {CARDS.get(card, '')}".rstrip()
        for mine, action, card in zip(prompt.history_mine, prompt.history_actions, prompt.history_cards, strict=True)
    ]
    return ", ".join(["...", *moves[-_MOVES_SHOWN:]] if len(moves) > _MOVES_SHOWN else moves) or "no moves"


def _legal(prompt: pb.Prompt) -> str:
    moves = list(zip(prompt.legal_actions, prompt.legal_cards, strict=True))
    kinds = []
    for kind in dict.fromkeys(prompt.legal_actions):
        cards = [card for action, card in moves if action == kind and kind in (DISCARD, KNOCK)]
        kinds.append(f"{WORDS[kind]} {'one of ' if len(cards) > 1 else ''}{format_cards(cards)}".rstrip())
    return "; ".join(kinds)
