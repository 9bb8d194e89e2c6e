"""`arena ratings`, `arena tournaments` and `arena export`."""

import json
import sys
from typing import Annotated, Any

import typer

from arena.cli.app import RESULTS, app
from arena.cli.console import note
from arena.cli.options import RulesOption, TournamentOption, load_rules
from arena.cli.reports import print_ratings
from arena.cli.tables import Column, Format, FormatOption, print_table
from arena.home import Home
from arena.ratings import fold
from arena.ratings.leaderboard import default_pool, leaderboard
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Tournament
from arena.tournament.export import export_games


@app.command(rich_help_panel=RESULTS)
def ratings(
    rules: RulesOption = None,
    all_versions: Annotated[
        bool, typer.Option("--all", help="Show every version, not only each bot's newest.")
    ] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Refold the pool from its games first.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Show TrueSkill ratings. Each rule set has its own pool; the default is the last one played."""
    with Store(Home.from_environment()) as store:
        chosen = None if rules is None else tournaments.named_rules(store, rules) or load_rules(rules)
        pool = default_pool(store) if chosen is None else tournaments.rule_set_of(store, chosen)
        empty = f"No rated games yet. Play some with: arena tournament{f' --rules {rules}' if rules else ''}"
        if pool is None:
            print_table([], [], form, empty=empty)
            return
        if rebuild:
            fold.refresh(store, pool, rebuild=True)
        fold.catch_up(store)
        entries = leaderboard(store, pool, all_versions=all_versions)
        print_ratings(entries, chosen or tournaments.rule_sets(store)[pool], form, empty)


@app.command("tournaments", rich_help_panel=RESULTS)
def list_tournaments(form: FormatOption = Format.table) -> None:
    """List tournaments, matches and comparisons. JSON and CSV add each one's hash and, once finished, its secret."""
    with Store(Home.from_environment()) as store:
        rows = [_summary(store, tournament) for tournament in tournaments.every(store)]
    columns = [
        Column("Id", "{id}"),
        Column("Kind", "{kind}", left=True),
        Column("Started (UTC)", lambda row: row["started"][:16].replace("T", " "), left=True),
        Column("Rules", "{rules}", left=True),
        Column("Games", lambda row: f"{row['games']:,}" + f"/{row['planned']:,}" * (row["games"] < row["planned"])),
        Column("Status", "{status}", left=True),
        Column("Sandbox", lambda row: "yes" if row["sandboxed"] else "no", left=True),
        Column(
            "Bots", lambda row: f"{len(row['bots'])} bots" if row["bots"][3:] else ", ".join(row["bots"]), left=True
        ),
    ]
    print_table(rows, columns, form, empty="No tournaments yet. Play one with: arena tournament")


def _summary(store: Store, tournament: Tournament) -> dict[str, Any]:
    return {
        "id": tournament.id,
        "kind": tournament.kind,
        "status": tournaments.status(store, tournament),
        "started": tournament.created_at,
        "finished": tournament.finished_at,
        "rules": tournament.rules.name,
        "bots": [bot.label for bot in tournaments.entrants(tournaments.pairings(store, tournament.id))],
        "games": tournament.stored,
        "planned": tournament.games,
        "rated": tournament.rated,
        "sandboxed": tournament.conditions.sandboxed,
        "seeded": tournament.seeded,
        "commitment": tournament.commitment,
        "secret": tournament.secret.hex() if tournament.finished else None,
    }


@app.command(rich_help_panel=RESULTS)
def export(tournament: TournamentOption = None) -> None:
    """Write games as JSON Lines, in schedule order. Default: every tournament."""
    with Store(Home.from_environment()) as store, store.reading():
        chosen = tournaments.every(store) if tournament is None else [tournaments.get(store, tournament)]
        if not chosen:
            note("No games yet. Play some with: arena tournament")
        for one in chosen:
            if not one.finished:
                note(f"Tournament {one.id} is unfinished, so its cards and its secret are withheld.")
            for game in export_games(store, one):
                sys.stdout.write(json.dumps(game, separators=(",", ":")) + "\n")
        sys.stdout.flush()
