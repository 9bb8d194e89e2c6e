"""What has been played: the list of tournaments, and their games."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.bots.manifest import normal_name
from arena.bots.resolve import resolve
from arena.context import Context
from arena.errors import InputError
from arena.results import visibility
from arena.results.export.games import ExportedGame as ExportedGame
from arena.results.export.games import export_games
from arena.store import participation, tournaments, verdicts, versions
from arena.store.database import Store
from arena.store.tournaments import Named


@dataclass(frozen=True, kw_only=True)
class TournamentRow:
    id: int
    kind: str
    status: str
    started: str
    finished: str | None
    rules: str
    bots: list[str]
    games: int
    planned: int
    rated: int
    sandboxed: bool
    seeded: bool
    commitment: str
    secret: str | None
    verdict: str | None
    """A finished comparison's, or on its last stage a tuning's."""
    name: str | None
    void: str | None
    """The reason, if it is void."""
    titles: list[str]
    """The bots as they can be typed. Unlike `bots`, these tell snapshots apart."""
    filtered: bool
    """Whether the sandbox filtered system calls."""
    mirrored: bool


def list_tournaments(context: Context) -> list[TournamentRow]:
    """Matches and comparisons too, oldest first."""
    with context.store() as store, store.reading():
        found = verdicts.every(store)
        return [
            TournamentRow(
                id=one.id,
                kind=one.kind,
                status=tournaments.status(store, one),
                started=one.created_at,
                finished=one.finished_at,
                rules=one.rules.name,
                bots=[bot.label for bot in bots],
                games=one.stored,
                planned=one.games,
                rated=one.rated,
                sandboxed=one.conditions.sandboxed,
                filtered=one.conditions.filtered,
                seeded=one.seeded,
                mirrored=one.mirrored,
                commitment=one.commitment,
                secret=visibility.secret(one),
                verdict=found[one.id]["verdict"] if one.id in found else None,
                name=one.name,
                void=one.void,
                titles=[bot.title for bot in bots],
            )
            for one in tournaments.every(store)
            for bots in [tournaments.entrants(tournaments.pairings(store, one.id))]
        ]


def games(
    context: Context, tournament: Named = None, bot: str | None = None, *, to_verify: bool = True
) -> Iterator[ExportedGame]:
    """Stream these tournaments' games, or every one's, in schedule order. With `bot`, only those that it played."""
    with context.store() as store, store.reading():
        chosen = tournaments.named(store, tournament) or tournaments.every(store)
        only = None if bot is None else _versions(store, bot)
        if only is not None:
            entered = {number for version in only for number in participation.tournaments_of(store, version)}
            if not (chosen := [one for one in chosen if one.id in entered]):
                raise InputError(
                    f"{bot} has played no games {'there' if tournament else 'yet'}. See: arena tournaments"
                )
            if to_verify:
                context.note("These are one bot's games. To check them, use: arena verify --partial")
        if not chosen:
            context.note("No games yet. Play some with: arena tournament")
        for one in chosen:
            if withheld := not visibility.cards_shown(one):
                context.warn(f"Tournament {one.id} is unfinished, so its cards and its secret are withheld.")
            elif one.pruned:
                context.warn(f"Tournament {one.id} was pruned by the ladder, so it has results but no cards.")
            for game in export_games(store, one, withheld=withheld, only=only):
                yield ExportedGame(**game)


def _versions(store: Store, text: str) -> set[int]:
    """`name@version` or a path means just that. A bot's or a team's name means all that the team has entered."""
    meant = resolve(store, text).stored_versions()
    whole = {one.team for one in meant if one.team and not one.base and one.name == normal_name(text)}
    return {one.id for one in meant} | {one.id for team in whole for one in versions.of_team(store, team)}
