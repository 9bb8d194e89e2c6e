"""Makes a clean, named and hashed copy of what a user hands in. docs/authors/submitting.md has the rules."""

from arena.bots.intake.staging import Submission, content_hash, stage

__all__ = ["Submission", "content_hash", "stage"]
