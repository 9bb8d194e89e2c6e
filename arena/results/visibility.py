"""Who may see what. Every front shows results, cards, secrets and the wording of faults only as a Viewer allows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from arena.store import rounds, versions
from arena.store.database import Store
from arena.store.tournaments import Tournament
from arena.store.versions import Version
from arena.text import one_line

FAULT_WORDS = {
    "illegal_move": "made an illegal move",
    "resigned": "resigned",
    "timeout": "ran out of time",
    "crash": "crashed",
    "protocol_error": "broke the protocol",
    "resource_limit": "broke a resource limit",
}
"""What anyone may be told of a fault."""
_LONGEST_FAULT = 600
PRIVATE_REASON = "the reason is for that team and the organiser"
_NO_REASON = "the reason is not shown here"


def cards_shown(tournament: Tournament) -> bool:
    """Cards stay hidden until the end, since the same deals may be played again with the seats swapped."""
    return tournament.finished


def secret(tournament: Tournament) -> str | None:
    return tournament.secret.hex() if cards_shown(tournament) else None


def reason_shown(tournament: Tournament, *, to_opponent: bool = False) -> bool:
    """A fault's stored wording is partly the bot's own, and may name its cards."""
    return cards_shown(tournament) and not to_opponent


@dataclass(frozen=True)
class Viewer:
    """Whoever is reading."""

    own: frozenset[int] | None = None
    """The ids of the versions whose logs it may read, and whose faults in their own words. None is all of them."""
    withheld: frozenset[int] = frozenset()
    """The ids of the runs that it may not see."""
    anonymous: bool = False
    """Whether it gets numbers for names, and nothing from which a name could be worked out."""
    on_ladder: bool = False
    """Whether it sees only teams' versions, and none of the organiser's snapshots and variants."""
    aliases: Mapping[int, str] = field(default_factory=dict, hash=False)
    """By version id, a name to show in place of the bot's."""
    strangers: frozenset[int] = frozenset()
    """The ids of versions that are never its own, whatever `own` says."""
    unseen_teams: frozenset[int] = frozenset()
    """The ids of the teams whose bots it may not see."""

    def sees_bot(self, version: Version) -> bool:
        if version.team in self.unseen_teams:
            return False
        return not self.on_ladder or (version.team is not None and version.base is None)

    def sees_results(self, tournament: Tournament) -> bool:
        return tournament.id not in self.withheld

    def sees_cards(self, tournament: Tournament) -> bool:
        return self.sees_results(tournament) and cards_shown(tournament)

    def secret(self, tournament: Tournament) -> str | None:
        """Deals are keyed by the bots' names, so the secret would also let a guessed name be confirmed."""
        return secret(tournament) if self.sees_results(tournament) and not self.anonymous else None

    def renames(self, bots: tuple[int, int]) -> bool:
        """Whether it knows either by another name. The game's export would give that away, since deals go by names."""
        return any(bot in self.aliases for bot in bots)

    def owns(self, version: int) -> bool:
        return version not in self.strangers and (self.own is None or version in self.own)

    def sees_private(self, tournament: Tournament, version: int) -> bool:
        """Whether it may read what this version printed in the tournament, and its faults in its own words.

        Those may name the bot's cards or its author, or quote its source.
        """
        return self.sees_cards(tournament) and not self.anonymous and self.owns(version)

    def fault_words(self, tournament: Tournament, version: int, ending: str, reason: str) -> str:
        """What to say of this version's fault, in words that follow its name."""
        if self.sees_private(tournament, version):
            return one_line(reason, _LONGEST_FAULT)
        return FAULT_WORDS[ending]

    def decision_reason(self, reason: str) -> str:
        """What to say of why a run is void. The organiser's words may hold names."""
        return _NO_REASON if self.anonymous else reason

    def disqualification(self, version: Version) -> str | None:
        """What to say of why its team is disqualified, if it is. Only that team is given the reason."""
        if not version.disqualified:
            return None
        is_own = self.own is not None and version.id in self.own
        return version.disqualified if is_own and not self.anonymous else PRIVATE_REASON


ORGANISER = Viewer()


def ladder_viewer(store: Store, team: int | None) -> Viewer:
    """A member of this team, or with None a visitor. A ladder shows its own play, and finals once published."""
    own = versions.ids_of_team(store, team) if team else []
    return Viewer(
        own=frozenset(own),
        withheld=rounds.withheld(store) | rounds.organisers_own(store),
        on_ladder=True,
        unseen_teams=rounds.organisers_teams(store) - {team or 0},
    )
