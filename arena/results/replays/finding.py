"""Finding a stored game, a seat in it and a place in it."""

from dataclasses import dataclass

from arena.bots.manifest import normal_name
from arena.context import Context
from arena.errors import InputError
from arena.referee.dealing import Deals, game_key
from arena.results import visibility
from arena.results.replays.steps import HandReplay, Replay, mirrored_hands, replay_game
from arena.store import browse, games, tournaments
from arena.store.games import StoredGame
from arena.store.tournaments import RunState, Tournament
from arena.store.versions import Version
from arena.text import one_line, plural


@dataclass(frozen=True)
class ViewedGame:
    game: StoredGame
    tournament: Tournament
    bots: tuple[Version, Version]
    deals: Deals
    replay: Replay
    twins: dict[int, int]
    """The mirrored game's number for each hand that it was also dealt."""

    origin: str = ""
    """The flags that say where it came from, if not from the home."""

    @property
    def command(self) -> str:
        return f"arena replay {self.game.id} {self.origin}".rstrip()

    @property
    def names(self) -> tuple[str, str]:
        first, second = (one_line(bot.title) for bot in self.bots)
        return (f"{first} (0)", f"{second} (1)") if first == second else (first, second)

    def reason_shown_to(self, viewer: int | None) -> bool:
        """Whether this seat, or with None someone who sees every card, may read the wording of the forfeit."""
        forfeit = self.replay.forfeit
        return bool(forfeit and visibility.reason_shown(self.tournament, to_opponent=viewer == 1 - forfeit.seat))

    def seat_of(self, text: str) -> int:
        seats = [seat for seat, bot in enumerate(self.bots) if normal_name(text) in (bot.name, bot.label, bot.title)]
        if len(seats) == 1:
            return seats[0]
        if text in ("0", "1"):
            return int(text)
        problem = f"{text} has both seats" if seats else f"'{text}' did not play"
        choices = " or ".join(f"--as {seat} for {bot.title}" for seat, bot in enumerate(self.bots))
        raise InputError(f"{problem} in game {self.game.id}. Choose a seat: {choices}.")

    def hand(self, number: int) -> HandReplay:
        hands = self.replay.hands
        if not 1 <= number <= len(hands):
            raise InputError(
                f"There is no hand {number}: game {self.game.id} has {plural(len(hands), 'hand')}, from 1."
            )
        return hands[number - 1]

    def mover(self, hand: int, move: int) -> int:
        """The seat that was asked for this move, or that was to be when the game was forfeited."""
        moves, forfeit = self.hand(hand).moves, self.replay.forfeit
        seats = [made.seat for made in moves]
        if forfeit is not None and forfeit.hand == hand:
            seats.append(forfeit.seat if forfeit.on_turn else 1 - forfeit.seat)
        if not 1 <= move <= len(seats):
            raise InputError(
                f"There is no move {move} in hand {hand}: its moves run from 1 to {len(seats)}."
                f" `{self.command} --hand {hand}` shows them."
            )
        if move <= len(moves) and moves[move - 1].forced:
            raise InputError(
                f"Move {move} is the forced draw after two passes, which no bot is asked."
                f" Move {move + 1} is the discard that follows."
            )
        return seats[move - 1]


def load(context: Context, game_id: int) -> ViewedGame:
    with context.store() as store, store.reading():
        game = games.get(store, game_id)
        tournament = tournaments.get(store, game.tournament)
        if tournament.pruned:
            raise InputError(f"The moves of game {game_id} were deleted to keep the ladder within its disk.")
        if not visibility.cards_shown(tournament):
            running = tournaments.status(store, tournament) == RunState.RUNNING
            cure = "Wait for it to end." if running else f"`arena resume {tournament.id}` finishes it."
            raise InputError(
                f"Game {game_id} is part of {tournament.kind} {tournament.id}, which is unfinished. Its cards stay"
                f" hidden until the end, since the same deals may be played again with the seats swapped. {cure}"
            )
        record = game.record
        pairing = tournaments.pairings(store, tournament.id)[record.pairing]
        mirror = browse.game(store, tournament.game_id(record.pairing, record.pair, 1 - record.leg), hands=True)
        with games.replaying(store, game_id):
            replay = replay_game(record, tournament.rules)
    deals = Deals(tournament.secret, game_key(pairing.deal_key, record.leg, tournament.mirrored), record.pair)
    bots = pairing.bots[record.leg], pairing.bots[1 - record.leg]
    twins = mirrored_hands(record, mirror.record) if mirror else {}
    return ViewedGame(game, tournament, bots, deals, replay, twins)
