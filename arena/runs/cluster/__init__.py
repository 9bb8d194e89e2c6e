"""Plays units on a Dask cluster. docs/organisers/cluster.md is the manual.

On each Dask worker an agent keeps one coordinator's bots and units. A unit is a Dask task pinned to that worker,
which `relay`s between the agent and the same worker process that plays locally. The coordinator keeps a `session`
with each agent and polls it through the scheduler, so each side soon knows when the other has gone, and Dask never
has a task to retry. Only standard-library functions are named in tasks: the scheduler needs no gin-arena.
"""
