"""Gradescope's export: a numbered folder for each submission, and one file that says who sent which."""

import re
from datetime import datetime
from typing import Any

from arena.bots.intake import naming
from arena.bots.intake.platforms import GroupMember, Sender
from arena.bots.intake.tree import File
from arena.errors import InputError
from arena.text import one_line

METADATA = "submission_metadata.yml"


def read_senders(file: File, shown: str) -> dict[str, Sender]:
    """The sender of each entry, by the entry's name."""
    import yaml  # Slow to import, and seldom needed.

    try:
        # The base loader gives only text, lists and maps, whatever Ruby's tags ask for.
        listed = yaml.load(b"".join(file.chunks()), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {name: _sender(name, record) for name, record in listed.items()}
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, RecursionError) as error:
        why = one_line(str(error)) if isinstance(error, yaml.YAMLError) else "it lists no submitters"
        raise InputError(
            f"Cannot tell who sent what from {shown}/{METADATA}: {why}. Export the submissions again,"
            " or remove that file to name each bot after its folder."
        ) from None


def _sender(entry: str, record: Any) -> Sender:
    people = [[person.get(key, "").strip() for key in (":name", ":email", ":sid")] for person in record[":submitters"]]
    members = sorted(
        (GroupMember(name or email, email, sid) for name, email, sid in people), key=lambda member: member.name
    )
    try:
        sent = datetime.fromisoformat(re.sub(r" (?=Z|[+-])", "", record.get(":created_at", "")))
    except ValueError:
        sent = None
    name = naming.title(" & ".join(member.name for member in members), is_file=False) or entry
    lasting = members[0].student_id or members[0].email if len(members) == 1 else ""
    return Sender(name, "gradescope", lasting, tuple(members), sent=sent)
