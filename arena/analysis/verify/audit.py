"""Checks that games are the ones their tournament scheduled: each once, in the right seats, on the right deals."""

from collections import Counter
from collections.abc import Collection
from itertools import count

from arena.analysis.comparison import field_key
from arena.analysis.verify.fields import Heading, Json, WrongError, below, field, labels, shown
from arena.analysis.verify.game import check_game
from arena.errors import ArenaError
from arena.referee.dealing import Deals, game_key, pairing_key
from arena.referee.records import FAULTS
from arena.store.tournaments import RATED_KINDS


class NotVerifiedError(ArenaError):
    """The message names the first game, hand and move that is wrong."""


class Audit:
    """One tournament's games, in any order. With `hashes`, its commitment must be one of them.

    With `discreet`, a message says where a game is wrong but not how, since that could name a card.
    """

    heading: Heading

    def __init__(self, number: int, hashes: Collection[str] = (), *, discreet: bool = False) -> None:
        self.number = number
        self.hands = self.moves = self.forfeits = 0
        self._hashes = hashes
        self._discreet = discreet
        self._first_read = self._first_id = 0
        self._places: set[int] = set()
        self._pairings: dict[int, tuple[tuple[str, ...], str]] = {}  # The first and second bots, and a deal key.
        self._contents: dict[tuple[int, int], object] = {}

    @property
    def games(self) -> int:
        return len(self._places)

    @property
    def planned(self) -> int:
        return 2 * self.heading.pairs * self.heading.pairings

    @property
    def bots(self) -> list[str]:
        return sorted({bot for bots, _ in self._pairings.values() for bot in bots})

    def add(self, game: Json, where: str = "") -> None:
        """`where` says where the game was read, for messages."""
        try:
            self._check(game)
        except WrongError as wrong:
            place = f"{f', hand {wrong.hand}' if wrong.hand else ''}{f', move {wrong.move}' if wrong.move else ''}"
            problem = "how is withheld until the tournament finishes" if self._discreet else wrong
            raise NotVerifiedError(f"Game {shown(game.get('id'))}{place} is wrong{where}: {problem}.") from None

    def check_complete(self) -> None:
        """That no game of the schedule, and no pairing of a round robin, has been left out."""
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
        needed = len(bots) - 1 if kind == "gauntlet" else len(bots) * (len(bots) - 1) // 2
        if not len(met) == len(self._pairings) == needed:
            raise NotVerifiedError(f"Tournament {self.number} is not a whole {kind} of its {len(bots)} bots.")
        uses = Counter(map(_name, bots))
        for number, (pairing, key) in sorted(self._pairings.items()):
            right = pairing_key(*[_name(bot) if uses[_name(bot)] == 1 else bot for bot in pairing])
            if key != right:
                problem = f"its deal key is {shown(key)}, but its bots' is {shown(right)}"
                raise NotVerifiedError(f"Game {self._first_id + 2 * number} is wrong: {problem}.")

    def _check(self, game: Json) -> None:
        number = field(game, "id", int)
        if not self._places:
            self.heading, self._first_read = Heading.of(game), number
            if self._hashes and self.heading.commitment not in self._hashes:
                raise WrongError(
                    f"tournament {self.number} is committed to {self.heading.commitment}, not to the hash you gave"
                    " (--tournament picks one tournament out of several)"
                )
        heading = self.heading
        heading.check_same(game, self._first_read)
        pairing, pair = below(game, "pairing", heading.pairings), below(game, "pair", heading.pairs)
        leg = below(game, "leg", 2)
        place = 2 * (pair * heading.pairings + pairing) + leg
        if not self._places:
            self._first_id = number - place
        if number != self._first_id + place:
            right = f"counting from game {self._first_read}, that is game {self._first_id + place}"
            raise WrongError(f"it is leg {leg} of pair {pair} of pairing {pairing}, and {right}")
        if place in self._places:
            raise WrongError("it appears twice")
        key = self._check_bots(game, pairing, leg)
        if not heading.withheld:
            deals = None if heading.secret is None else Deals(heading.secret, key, pair)
            hands, moves = check_game(game, heading.rules, deals)
            self.hands += hands
            self.moves += moves
        self.forfeits += field(game, "ending", str) in FAULTS
        self._places.add(place)

    def _check_bots(self, game: Json, pairing: int, leg: int) -> str:
        """Returns the key of the game's deals."""
        heading, key = self.heading, field(game, "deal_key", str)
        bots = first, second = labels(game)[:: 1 - 2 * leg]
        if pairing not in self._pairings:
            if heading.kind in RATED_KINDS and _order(first) >= _order(second):
                raise WrongError("its bots are in the wrong seats: in leg 0, seat 0 goes to the first by name")
            keys = _possible_keys(heading.kind, first, second)
            found = next((one for one in keys if game_key(one, leg, heading.mirrored) == key), keys[0])
            self._pairings[pairing] = bots, found
        known, own_key = self._pairings[pairing]
        if bots != known:
            raise WrongError(
                f"leg {leg} of this pairing seats {shown(known[:: 1 - 2 * leg])}, not {shown(game['bots'])}"
            )
        if key != (right := game_key(own_key, leg, heading.mirrored)):
            raise WrongError(f"its deal key is {shown(key)}, but its bots' is {shown(right)}")
        contents = field(game, "content_hashes", list)
        if len(contents) != 2 or any(
            self._contents.setdefault((pairing, seat ^ leg), content) != content
            for seat, content in enumerate(contents)
        ):
            raise WrongError("its `content_hashes` are not those of the pairing's other games")
        return str(key)


def _possible_keys(kind: str, first: str, second: str) -> list[str]:
    """Deals are named after the bots, with versions only where two share a name. So nobody can shop for a key."""
    keys = [pairing_key(_name(first), _name(second))]
    if kind == "compare":
        keys += [field_key(_name(second)), field_key(second)]
    elif kind in RATED_KINDS:
        keys += [pairing_key(first, second), pairing_key(_name(first), second), pairing_key(first, _name(second))]
    return keys


def _name(label: str) -> str:
    return label.partition("@")[0]


def _order(label: str) -> tuple[str, int]:
    name, _, number = label.partition("@")
    return name, int(number)
