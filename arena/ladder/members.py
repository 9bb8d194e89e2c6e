"""Who belongs to which team: making codes, joining with one, and revoking codes and tokens."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from arena.bots import registry
from arena.bots.manifest import MAX_NAME, checked_name
from arena.context import Context
from arena.course.matching import spelt_alike
from arena.errors import InputError, suggest
from arena.ladder.refusals import ConflictError, NotFoundError, NotMemberError
from arena.ladder.uploads import cancel_from
from arena.results.visibility import Viewer, ladder_viewer
from arena.store import access, audit, students, teams
from arena.store.access import Invited
from arena.store.access import Member as Member
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.students import Student
from arena.store.teams import Team, name_key
from arena.text import one_line, plural

_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32. A code of sixteen holds 80 bits.
_LOOKALIKES = str.maketrans("OIL", "011")
_MOST_TOKENS = 100


@dataclass(frozen=True)
class Invitation:
    team: str
    student: str | None
    """None without a class list, when a team's members share one code."""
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
    """Make new codes for these teams, or with `roster` for all.

    With a class list each student gets one, and a name may be a student's. Without, a team gets one and may be new.
    """
    wanted = [" ".join(name.split()) for name in names]
    with context.store() as store:
        listed = students.every(store)
    if not listed:
        wanted = list(map(_team_name, wanted))
    with context.store(create=bool(wanted)) as store:
        known = [team for team in teams.every(store) if roster and not team.house]
        if not (wanted or known):
            raise InputError("Name the teams to invite. For a whole class: arena roster FILE, then arena invite --all")
        with store.writing():
            if listed:
                named = [student for name in wanted for student in _students_called(store, listed, name)]
                people = [student for student in listed if roster or student in named]
                return [_invite(store, teams.get(store, student.team), student) for student in people]
            called = [_team_called(store, name) or teams.ensure(store, name) for name in wanted]
            return [_invite(store, team, None) for team in dict.fromkeys([*known, *called])]


def _team_called(store: Store, name: str) -> Team | None:
    """However its words are spaced."""
    words = name_key(name).split()
    alike = (team for team in teams.every(store) if not team.house and name_key(team.name).split() == words)
    return teams.named(store, name) or next(alike, None)


def _students_called(store: Store, listed: Sequence[Student], name: str) -> list[Student]:
    """The students of the team of this name, or else the one student that it means."""
    team = _team_called(store, name)
    if team and (found := [student for student in listed if student.team == team.id]):
        return found
    return [_student_called(store, listed, name)]


def _student_called(store: Store, listed: Sequence[Student], name: str) -> Student:
    found = [
        student
        for student in listed
        if spelt_alike(student.name, name) or name_key(name) in map(name_key, student.ids.values())
    ]
    if len(found) > 1:
        raise InputError(f"Several students are called '{name}'. Give the id of one: `arena roster` lists them.")
    if not found:
        known = {student.name for student in listed} | {teams.get(store, student.team).name for student in listed}
        raise InputError(
            f"'{one_line(name, 100)}' is not on the class list.{suggest(name, sorted(known))} To add someone, put them"
            " in the list and run: arena roster FILE"
        )
    return found[0]


def _team_name(text: str) -> str:
    try:
        name = checked_name(text)
    except InputError:
        cure = f"Use 1 to {MAX_NAME} printable characters, without @ or slashes."
        raise InputError(f"{text[:100]!r} cannot be a team's name. {cure}") from None
    if name_key(name) in registry.house_names():
        raise InputError(f"'{name}' is a house bot's name. Choose another for the team.")
    return name


def _invite(store: Store, team: Team, student: Student | None) -> Invitation:
    groups = ["".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4)]
    access.add_code(store, Invited(team.id, student.id if student else None), "".join(groups))
    audit.add(store, AuditEntry(AuditAction.INVITE, team.id, text=student.name if student else ""))
    return Invitation(team.name, student.name if student else None, "-".join(groups))


def join(context: Context, code: str, name: str) -> Joined:
    """Trade a code for a token. A student's token has the class list's name for them, whatever they type."""
    with context.store() as store:
        invited = access.invited_by(store, re.sub(r"[\W_]", "", code).upper().translate(_LOOKALIKES))
        if invited is None:
            raise NotMemberError("That code is wrong, or has been revoked. Check it, or ask the organiser for another.")
        with store.writing():
            if len(access.members(store, invited.team)) >= _MOST_TOKENS:
                raise ConflictError(f"This team has {_MOST_TOKENS} tokens. Revoke one that is no longer used.")
            name = next((student.name for student in students.every(store) if student.id == invited.student), name)
            token = secrets.token_hex(32)
            access.add_token(store, invited, one_line(name, 60) or "member", token)
        return Joined(token, teams.get(store, invited.team).name)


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
    """Any member may revoke any of the team's tokens. To revoke one's own is to sign out, which cancels no upload."""
    with context.store() as store:
        if token_id not in (teammate.token_id for teammate in access.members(store, member.team)):
            raise NotFoundError(f"Your team has no token {token_id}.")
        with store.writing():
            access.revoke_token(store, token_id)
            if token_id != member.token_id:
                cancel_from(store, [token_id])


def revoke(
    context: Context, name: str, *, codes: bool = False, token: int | None = None, student: str | None = None
) -> str:
    """Revoke a team's codes, or one of its tokens, or by default all of both. With `student`, only that person's.

    What those tokens have waiting in the queue is cancelled. Returns what was done, in words.
    """
    with context.store() as store, store.writing():
        if (team := _team_called(store, name)) is None:
            near = suggest(name, [known.name for known in teams.every(store)])
            raise InputError(f"There is no team called '{name}'.{near} `arena members` lists who has joined.")
        holders, whose, person = access.members(store, team.id), f"team {team.name}", None
        if student is not None:
            person = _student_called(store, students.every(store), student)
            if person.team != team.id:
                raise InputError(f"{person.name} is in team {teams.get(store, person.team).name}, not {team.name}.")
            holders, whose = [member for member in holders if member.student == person.id], person.name
        everything = not codes and token is None
        chosen = [member for member in holders if everything or member.token_id == token]
        if token is not None and not chosen:
            raise InputError(f"Team {team.name} has no token {token}. `arena members` lists the tokens.")
        count = access.revoke_codes(store, team.id, person.id if person else None) if codes or everything else 0
        senders = [member.token_id for member in chosen]
        for token_id in senders:
            access.revoke_token(store, token_id)
        if everything:  # Also those who have signed out since they uploaded.
            senders = access.every_token(store, team.id, person.id if person else None)
        cancelled = cancel_from(store, senders)
        done = f"{plural(count, 'code')} and {plural(len(chosen), 'token')}"
        audit.add(store, AuditEntry(AuditAction.REVOKE, team.id, text=f"{done} of {whose}" if person else done))
    queue = f", and cancelled {plural(cancelled, 'queued upload')}" if cancelled else ""
    rest = "`arena invite` makes a new code." if codes or everything else "Its code still works: --codes revokes that."
    return f"Revoked {done} of {whose}{queue}. {rest}"
