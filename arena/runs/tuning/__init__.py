"""Searching for the best values of a bot's parameters. docs/tuning.md gives the method."""
