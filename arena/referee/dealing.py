"""Deals and bots' seeds, from a run's secret. docs/reference/verifying.md gives the method, which never changes."""

import hashlib
import secrets
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass


def new_secret(seed: str | None = None) -> bytes:
    if seed is None:
        return secrets.token_bytes(32)
    return hashlib.sha256(b"gin-arena seed\n" + seed.encode(errors="surrogateescape")).digest()


def commitment(secret: bytes) -> str:
    """What is published before play, so that the secret shown afterwards can be checked."""
    return hashlib.sha256(secret).hexdigest()


def pairing_key(first: str, second: str) -> str:
    """Names a pairing's deals. Bots' names hold no slash, so no two pairings share a key."""
    return "/".join(sorted((first, second)))


def field_key(opponent: str) -> str:
    """Names the deals that both bots of a comparison play against one opponent. No pairing has an empty name."""
    return pairing_key("", opponent)


def deal_names(labels: Collection[str]) -> dict[str, str]:
    """What each `name@version` of a field is called in deal keys: its name, unless another version shares that."""
    names = {label: label.partition("@")[0] for label in labels}
    uses = Counter(names[label] for label in labels)
    return {label: name if uses[name] == 1 else label for label, name in names.items()}


def game_key(key: str, leg: int, mirrored: bool) -> str:
    """Mirrored legs share their pairing's deals. Unmirrored ones each have their own."""
    return key if mirrored else f"{key}/{leg}"


def swap_point(pairs: int) -> int:
    """In rated play, pairs below this play leg 0 first and the rest leg 1, so that order is not tied to seat."""
    return (pairs + 1) // 2


def half_of(pair: int, leg: int, pairs: int) -> int:
    """0 for the leg of a pair that is played first, and 1 for the other."""
    return leg if pair < swap_point(pairs) else 1 - leg


def _in_order_of(keys: bytes) -> bytes:
    """The cards sorted by four bytes each, or none if two keys tie. Without ties every order is exactly as likely."""
    places = bytearray(256 + 52)
    for card in range(1, 53):
        # A card begins at the place of its key's first byte. Where two meet, the greater moves on.
        moving, at = card, keys[4 * card - 4]
        while other := places[at]:
            if _key_of(keys, moving) == _key_of(keys, other):
                return b""
            if _key_of(keys, moving) < _key_of(keys, other):
                places[at], moving = moving, other
            at += 1
        places[at] = moving
    return bytes(places.translate(None, b"\0"))


def _key_of(keys: bytes, card: int) -> int:
    at = 4 * card - 4
    first = keys[at]
    return first << 24 | keys[at + 1] << 16 | keys[at + 2] << 8 | keys[at + 3]


@dataclass(frozen=True)
class Deals:
    """Every deal that one pair of games can reach."""

    secret: bytes
    key: str
    pair: int

    def deck(self, scored: int, redeals: int) -> bytes:
        """The deck for the hand that follows `scored` scored hands and then `redeals` dead ones."""
        attempt, deck = 0, b""
        while not deck:
            deck = _in_order_of(self._stream(f"deck\n{scored}\n{redeals}\n{attempt}", 4 * 52))
            attempt += 1
        return deck

    def seeds(self, scored: int, redeals: int, seat: int, decisions: int) -> bytes:
        """Four bytes for each of a seat's first `decisions` decisions in that hand."""
        return self._stream(f"seed\n{scored}\n{redeals}\n{seat}", 4 * decisions)

    def _stream(self, purpose: str, size: int) -> bytes:
        return hashlib.shake_256(self.secret + f"{self.key}\n{self.pair}\n{purpose}".encode()).digest(size)
