"""Trains the engine's networks by self-play and against a league. docs/authors/training.md gives the method."""
