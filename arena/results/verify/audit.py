"""Checks that games are the ones their tournament scheduled: each once, in the right seats, on the right deals."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count, product
from typing import Any

from arena.errors import ArenaError, InputError
from arena.referee.dealing import Deals, commitment, deal_names, field_key, game_key, pairing_key
from arena.referee.records import FAULTS
from arena.results.export.games import ExportedGame
from arena.results.verify.game import WrongError, check_game, shown, validated
from arena.rules.presets import Rules, house_rules
from arena.store.tournaments import RATED_KINDS, Kind

_SAME_IN_EVERY_GAME = ("kind", "rules", "pairs", "pairings", "mirrored", "withheld", "commitment", "secret", "void")
_OPTIONAL = {"secret": None, "reason": None, "rated": False}


class NotVerifiedError(ArenaError):
    """The message names the first game, hand and move that is wrong."""


@dataclass(frozen=True)
class Heading:
    """The tournament that an audit's games say they belong to."""

    kind: str
    rules: Rules
    withheld: bool
    commitment: str
    secret: bytes | None
    void: str | None


class Audit:
    """One tournament's games, in any order. With `hashes`, its commitment must be one of them.

    With `discreet`, a message says where a game is wrong but not how, since that could name a card.
    """

    heading: Heading
    _first_read: ExportedGame

    def __init__(self, number: int, hashes: Collection[str] = (), *, discreet: bool = False) -> None:
        self.number = number
        self.hands = self.moves = self.forfeits = 0
        self.disqualified: dict[str, str | None] = {}
        """By bot, why its team is disqualified, or None."""
        self._hashes = hashes
        self._discreet = discreet
        self._first_id = 0
        self._places: set[int] = set()
        self._pairings: dict[int, tuple[tuple[str, ...], str]] = {}  # The first and second bots, and a deal key.
        self._contents: dict[tuple[int, int], object] = {}

    @property
    def games(self) -> int:
        return len(self._places)

    @property
    def planned(self) -> int:
        return 2 * self._first_read.pairs * self._first_read.pairings

    @property
    def bots(self) -> list[str]:
        return sorted({bot for bots, _ in self._pairings.values() for bot in bots})

    def add(self, game: Mapping[str, Any], where: str = "") -> ExportedGame:
        """`where` says where the game was read, for messages."""
        try:
            self._check(checked := validated({**_OPTIONAL, **game}, ExportedGame))
        except WrongError as wrong:
            place = f"{f', hand {wrong.hand}' if wrong.hand else ''}{f', move {wrong.move}' if wrong.move else ''}"
            problem = "how is withheld until the tournament finishes" if self._discreet else wrong
            raise NotVerifiedError(f"Game {shown(game.get('id'))}{place} is wrong{where}: {problem}.") from None
        return checked

    def check_complete(self) -> None:
        """Check that no game of the schedule, and no pairing of a round robin, has been left out."""
        if self.games < self.planned:
            missing = self._first_id + next(place for place in count() if place not in self._places)
            raise NotVerifiedError(
                f"Game {missing} is missing: tournament {self.number} has {self.games:,} of its {self.planned:,}"
                " games. To check an excerpt, add --partial."
            )
        kind, bots = self.heading.kind, self.bots
        if kind not in RATED_KINDS:
            return
        met = {pairing for pairing, _ in self._pairings.values()}
        needed = len(bots) - 1 if kind == Kind.GAUNTLET else len(bots) * (len(bots) - 1) // 2
        if not len(met) == len(self._pairings) == needed:
            raise NotVerifiedError(f"Tournament {self.number} is not a whole {kind} of its {len(bots)} bots.")
        names = deal_names(bots)
        for number, (pairing, key) in sorted(self._pairings.items()):
            right = pairing_key(*[names[bot] for bot in pairing])
            if key != right:
                problem = f"its deal key is {shown(key)}, but its bots' is {shown(right)}"
                raise NotVerifiedError(f"Game {self._first_id + 2 * number} is wrong: {problem}.")

    def _begin(self, game: ExportedGame) -> None:
        """Check what the other games must repeat."""
        if game.kind not in list(Kind):
            raise WrongError(f"there is no kind of tournament called {shown(game.kind)}")
        try:
            rules = house_rules(game.rules)
        except InputError as error:
            raise WrongError(f"its rules are not ones that this release can play. {error}".rstrip(".")) from None
        published, secret = game.commitment.lower(), bytes.fromhex(game.secret) if game.secret else None
        self.heading, self._first_read = Heading(game.kind, rules, game.withheld, published, secret, game.void), game
        if secret and commitment(secret) != published:
            raise WrongError(f"the secret's hash is {commitment(secret)}, not the commitment {published}")
        if self._hashes and published not in self._hashes:
            raise WrongError(
                f"tournament {self.number} is committed to {published}, not to the hash you gave"
                " (--tournament picks one tournament out of several)"
            )

    def _check(self, game: ExportedGame) -> None:
        if not self._places:
            self._begin(game)
        for key in _SAME_IN_EVERY_GAME:
            if getattr(game, key) != getattr(self._first_read, key):
                raise WrongError(f"`{key}` differs from that of game {self._first_read.id}, in the same tournament")
        for key, limit in (("pairing", game.pairings), ("pair", game.pairs), ("leg", 2)):
            if not 0 <= getattr(game, key) < limit:
                raise WrongError(f"`{key}` must be from 0 to {limit - 1}, not {getattr(game, key)}")
        place = 2 * (game.pair * game.pairings + game.pairing) + game.leg
        if not self._places:
            self._first_id = game.id - place
        if game.id != self._first_id + place:
            right = f"counting from game {self._first_read.id}, that is game {self._first_id + place}"
            raise WrongError(f"it is leg {game.leg} of pair {game.pair} of pairing {game.pairing}, and {right}")
        if place in self._places:
            raise WrongError("it appears twice")
        self._check_bots(game)
        self._check_decisions(game)
        if not game.withheld:
            deals = Deals(self.heading.secret, game.deal_key, game.pair) if self.heading.secret else None
            hands, moves = check_game(game, self.heading.rules, deals)
            self.hands += hands
            self.moves += moves
        self.forfeits += game.ending in FAULTS
        self._places.add(place)

    def _check_decisions(self, game: ExportedGame) -> None:
        if game.rated and (game.void or any(game.disqualified)):
            raise WrongError(f"it is rated, but {'its tournament is void' if game.void else 'a team is disqualified'}")
        for bot, reason in zip(game.bots, game.disqualified, strict=True):
            if self.disqualified.setdefault(bot, reason) != reason:
                raise WrongError(f"`disqualified` says otherwise of {shown(bot)} in the tournament's other games")

    def _check_bots(self, game: ExportedGame) -> None:
        pairing, leg, key = game.pairing, game.leg, game.deal_key
        if not all(bot.isprintable() for bot in game.bots):
            raise WrongError(f'`bots` must be two of "name@version", not {shown(game.bots)}')
        bots = first, second = tuple(game.bots[:: 1 - 2 * leg])
        if pairing not in self._pairings:
            if game.kind in RATED_KINDS and _order(first) >= _order(second):
                raise WrongError("its bots are in the wrong seats: in leg 0, seat 0 goes to the first by name")
            keys = _possible_keys(game.kind, first, second)
            found = next((name for name in keys if game_key(name, leg, game.mirrored) == key), keys[0])
            self._pairings[pairing] = bots, found
        known, own_key = self._pairings[pairing]
        if bots != known:
            raise WrongError(f"leg {leg} of this pairing seats {shown(known[:: 1 - 2 * leg])}, not {shown(game.bots)}")
        if key != (right := game_key(own_key, leg, game.mirrored)):
            raise WrongError(f"its deal key is {shown(key)}, but its bots' is {shown(right)}")
        for seat, content in enumerate(game.content_hashes):
            if self._contents.setdefault((pairing, seat ^ leg), content) != content:
                raise WrongError("its `content_hashes` are not those of the pairing's other games")


def _possible_keys(kind: str, first: str, second: str) -> list[str]:
    """The keys that `deal_names` could give a pairing, whatever the rest of the field. So nobody can choose a key."""
    firsts, seconds = ((deal_names([label])[label], label) for label in (first, second))
    keys = [pairing_key(*names) for names in product(firsts, seconds)]
    if kind in (Kind.COMPARE, Kind.TUNING):
        return [keys[0], *map(field_key, seconds)]
    return keys if kind in RATED_KINDS else keys[:1]


def _order(label: str) -> tuple[str, int]:
    name, _, number = label.partition("@")
    return name, int(number)
