"""Stored games as JSON Lines and as flat tables."""
