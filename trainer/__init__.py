"""Trains `master`, or a bot like it, by self-play in `arena.env`. docs/authors/training.md gives the method."""
