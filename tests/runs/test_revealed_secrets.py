"""A seed whose secret is out cannot rate a sent bot that was written since."""

import shutil

import pytest

from tests.harness import sdk_bot

SHORT = ("--games", 2, "--rules", "first-to-knock", "--sandbox", "off")


def send(arena, name, version):
    folder = arena.bot(name, f"{sdk_bot(tables=2)}# {name} {version}\n")
    arena("submit", shutil.make_archive(str(arena.folder / name), "zip", folder), "--sandbox", "off")


@pytest.mark.slow
def test_a_revealed_secret_rates_only_the_versions_that_played_before(arena):
    send(arena, "ann", 1)
    seeded = ("ann", "simple", "--seed", "week 1", *SHORT)
    arena("tournament", *seeded)
    arena("tournament", *seeded)
    send(arena, "ann", 2)
    arena("match", *seeded)  # Unrated, and it does not clear the new version.
    for command in (["tournament"], ["tournament", "--gauntlet"]):
        said = arena(*command, *seeded, code=2).stderr
        assert "revealed when tournament 1 ended. ann@2 did not play there" in said and "another seed" in said
    assert len(arena.json("tournaments")) == 3
    arena("tournament", "ann", "simple", "--seed", "week 2", *SHORT)


def test_ones_own_bots_may_use_a_revealed_secret(arena):
    arena("match", "random", "simple", "--seed", "mine", *SHORT)
    arena("tournament", arena.bot("mine", sdk_bot(tables=2)), "simple", "--seed", "mine", *SHORT)
    assert len({run["secret"] for run in arena.json("tournaments")}) == 1
