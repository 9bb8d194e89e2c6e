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
                id=run.id,
                kind=run.kind,
                status=tournaments.status(store, run),
                started=run.created_at,
                finished=run.finished_at,
                rules=run.rules.name,
                bots=[bot.label for bot in bots],
                games=run.stored,
                planned=run.games,
                rated=run.rated,
                sandboxed=run.conditions.sandboxed,
                filtered=run.conditions.filtered,
                seeded=run.seeded,
                mirrored=run.mirrored,
                commitment=run.commitment,
                secret=visibility.secret(run),
                verdict=found[run.id]["verdict"] if run.id in found else None,
                name=run.name,
                void=run.void,
                titles=[bot.title for bot in bots],
            )
            for run in tournaments.every(store)
            for bots in [tournaments.entrants(tournaments.pairings(store, run.id))]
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
            if not (chosen := [run for run in chosen if run.id in entered]):
                raise InputError(
                    f"{bot} has played no games {'there' if tournament else 'yet'}. See: arena tournaments"
                )
            if to_verify:
                context.note("These are one bot's games. To check them, use: arena verify --partial")
        if not chosen:
            context.note("No games yet. Play some with: arena tournament")
        for run in chosen:
            if withheld := not visibility.cards_shown(run):
                context.warn(f"Tournament {run.id} is unfinished, so its cards and its secret are withheld.")
                if run.kind == tournaments.Kind.MATCH:
                    context.note(f"To end it where it stands, and see them: arena close {run.id}")
            elif run.closed and to_verify:
                context.note(f"Match {run.id} was closed early. To check its games, use: arena verify --partial")
            elif run.pruned:
                context.warn(f"Tournament {run.id} was pruned by the ladder, so it has results but no cards.")
            for game in export_games(store, run, withheld=withheld, only=only):
                yield ExportedGame(**game)


def _versions(store: Store, text: str) -> set[int]:
    """`name@version` or a path means just that. A bot's or a team's name means all that the team has entered."""
    meant = resolve(store, text).stored_versions()
    whole = {
        version.team for version in meant if version.team and not version.base and version.name == normal_name(text)
    }
    return {version.id for version in meant} | {
        version.id for team in whole for version in versions.of_team(store, team)
    }
