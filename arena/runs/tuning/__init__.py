"""Searching for the best values of a bot's parameters. docs/authors/tuning.md gives the method."""
