"""Turns what a user hands in into a clean copy with a name and a content hash. docs/submitting.md has the rules."""

from arena.bots.intake.staging import Submission, content_hash, stage

__all__ = ["Submission", "content_hash", "stage"]
