"""Who belongs to which team: making codes, joining with one, and revoking codes and tokens."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from arena.bots import registry
from arena.bots.manifest import MAX_NAME, checked_name
from arena.context import Context
from arena.errors import InputError, suggest
from arena.ladder.refusals import ConflictError, NotFoundError, NotMemberError
from arena.results.visibility import Viewer, ladder_viewer
from arena.store import access, audit, teams
from arena.store.access import Member as Member
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.teams import Team, name_key
from arena.text import one_line, plural

_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32. A code of sixteen holds 80 bits.
_LOOKALIKES = str.maketrans("OIL", "011")
_MOST_TOKENS = 100


@dataclass(frozen=True)
class Invitation:
    team: str
    code: str


@dataclass(frozen=True)
class Joined:
    token: str
    team: str


@dataclass(frozen=True)
class TokenRow:
    id: int
    team: str
    name: str
    joined: str


def invite(context: Context, names: Sequence[str], *, roster: bool = False) -> list[Invitation]:
    """Make a new code for each named team, adding teams that are new. With `roster`, do so for every team."""
    wanted = [_team_name(name) for name in names]
    with context.store(create=bool(wanted)) as store:
        known = [team for team in teams.every(store) if roster and not team.house]
        if not (wanted or known):
            raise InputError("Name the teams to invite. For a whole class: arena roster FILE, then arena invite --all")
        with store.writing():
            chosen = {team.id: team for team in [*known, *(teams.ensure(store, name) for name in wanted)]}
            return [_invite(store, team) for team in chosen.values()]


def _team_name(text: str) -> str:
    try:
        name = checked_name(text)
    except InputError:
        cure = f"Use 1 to {MAX_NAME} printable characters, without @ or slashes."
        raise InputError(f"{text[:100]!r} cannot be a team's name. {cure}") from None
    if name_key(name) in registry.house_names():
        raise InputError(f"'{name}' is a house bot's name. Choose another for the team.")
    return name


def _invite(store: Store, team: Team) -> Invitation:
    groups = ["".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4)]
    access.add_code(store, team.id, "".join(groups))
    audit.add(store, AuditEntry(AuditAction.INVITE, team.id))
    return Invitation(team.name, "-".join(groups))


def join(context: Context, code: str, name: str) -> Joined:
    """Trade a team's code for a token of one's own. Each of its members may use the same code."""
    with context.store() as store:
        team = access.team_of_code(store, re.sub(r"[\W_]", "", code).upper().translate(_LOOKALIKES))
        if team is None:
            raise NotMemberError("That code is wrong, or has been revoked. Check it, or ask the organiser for another.")
        with store.writing():
            if len(access.members(store, team)) >= _MOST_TOKENS:
                raise ConflictError(f"This team has {_MOST_TOKENS} tokens. Revoke one that is no longer used.")
            token = secrets.token_hex(32)
            access.add_token(store, team, one_line(name, 60) or "member", token)
        return Joined(token, teams.get(store, team).name)


def member_with(context: Context, token: str | None) -> Member | None:
    if not token:
        return None
    with context.store() as store:
        return access.holder(store, token)


def viewer_for(context: Context, member: Member | None) -> Viewer:
    with context.store() as store:
        return ladder_viewer(store, member.team if member else None)


def tokens(context: Context, team: int | None = None) -> list[TokenRow]:
    """The tokens that have not been revoked, of one team or of all."""
    with context.store() as store:
        return [
            TokenRow(member.token_id, member.team_name, member.name, member.joined)
            for member in access.members(store, team)
        ]


def revoke_own(context: Context, member: Member, token_id: int) -> None:
    """Any member may revoke any of the team's tokens."""
    with context.store() as store:
        if token_id not in (teammate.token_id for teammate in access.members(store, member.team)):
            raise NotFoundError(f"Your team has no token {token_id}.")
        access.revoke_token(store, token_id)


def revoke(context: Context, name: str, *, codes: bool = False, token: int | None = None) -> str:
    """Revoke a team's codes, or one of its tokens, or by default all of both. Returns what was done, in words."""
    with context.store() as store:
        if (team := teams.named(store, name.strip())) is None:
            near = suggest(name, [known.name for known in teams.every(store)])
            raise InputError(f"There is no team called '{name}'.{near} `arena members` lists who has joined.")
        everything = not codes and token is None
        with store.writing():
            chosen = [member for member in access.members(store, team.id) if everything or member.token_id == token]
            if token is not None and not chosen:
                raise InputError(f"Team {team.name} has no token {token}. `arena members` lists the tokens.")
            for member in chosen:
                access.revoke_token(store, member.token_id)
            count = access.revoke_codes(store, team.id) if codes or everything else 0
            done = f"{plural(count, 'code')} and {plural(len(chosen), 'token')}"
            audit.add(store, AuditEntry(AuditAction.REVOKE, team.id, text=done))
    rest = "`arena invite` makes a new code." if codes or everything else "Its code still works: --codes revokes that."
    return f"Revoked {done} of team {team.name}. {rest}"
