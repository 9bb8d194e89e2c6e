"""Games as JSON, one a line, each with all that is needed to check it elsewhere."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from msgspec import Meta

from arena.referee.dealing import game_key
from arena.store import games, tournaments
from arena.store.database import Store
from arena.store.tournaments import Tournament

_Count = Annotated[int, Meta(gt=0, lt=1 << 32)]
_Hash = Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{64}\Z")]
_Label = Annotated[str, Meta(pattern=r"^[^@/]+@[0-9]{1,18}\Z")]
_TWO = Meta(min_length=2, max_length=2)


@dataclass(frozen=True)
class ExportedGame:
    """One line of an export. docs/reference/exports.md explains each key. `arena verify` holds it to these types."""

    id: int
    tournament: int
    pairing: int
    pair: int
    leg: int
    bots: Annotated[list[_Label], _TWO]
    winner: int | None
    ending: str
    reason: str | None
    scores: list[int]
    totals: list[int]
    payout: int
    rated: bool
    withheld: bool
    hands: list[dict[str, Any]]
    content_hashes: Annotated[list[str | None], _TWO]
    deal_key: str
    rules: dict[str, Any]
    kind: str
    pairs: _Count
    pairings: _Count
    mirrored: bool
    commitment: _Hash
    secret: _Hash | None
    tournament_name: str | None = None
    teams: Annotated[list[str | None], _TWO] = field(default_factory=lambda: [None, None])
    void: str | None = None
    disqualified: Annotated[list[str | None], _TWO] = field(default_factory=lambda: [None, None])


def export_games(
    store: Store,
    tournament: Tournament,
    *,
    withheld: bool,
    only: Collection[int] | None = None,
    checked: bool = True,
    game_id: int | None = None,
) -> Iterator[dict[str, Any]]:
    """Stream a tournament in schedule order. With `withheld`, leave out its secret and all that names a card.

    With `only`, give just the games that one of these versions played, and with `game_id` just that one.
    `checked` is as for `games.select`.
    """
    withheld = withheld or tournament.pruned
    pairings = tournaments.pairings(store, tournament.id)
    known = {bot.id: bot for bot in tournaments.entrants(pairings)}
    shown, rules = not withheld, asdict(tournament.rules)
    every = games.of_tournament(store, tournament, hands=shown, checked=checked)
    for game in every if game_id is None else [games.get(store, game_id)]:
        if only is not None and not any(bot in only for bot in game.bots):
            continue
        record = game.record
        bots = [known[bot] for bot in game.bots]
        exported = ExportedGame(
            id=game.id,
            tournament=tournament.id,
            pairing=record.pairing,
            pair=record.pair,
            leg=record.leg,
            bots=[bot.label for bot in bots],
            winner=record.winner,
            ending=record.ending,
            reason=record.reason if shown and record.reason else None,
            scores=list(record.scores),
            totals=list(record.totals),
            payout=record.payout,
            rated=game.rated,
            withheld=not shown,
            hands=[hand.to_json() for hand in record.hands],
            content_hashes=[bot.digest or None for bot in bots],
            deal_key=game_key(pairings[record.pairing].deal_key, record.leg, tournament.mirrored),
            rules=rules,
            kind=tournament.kind,
            pairs=tournament.pairs,
            pairings=tournament.pairing_count,
            mirrored=tournament.mirrored,
            commitment=tournament.commitment,
            secret=tournament.secret.hex() if shown else None,
            tournament_name=tournament.name,
            teams=[bot.team_name for bot in bots],
            void=tournament.void,
            disqualified=[bot.disqualified for bot in bots],
        )
        yield vars(exported)
