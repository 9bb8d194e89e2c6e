"""Scheduling games and running them, here or on a cluster."""
