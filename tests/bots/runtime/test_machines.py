"""Ordinary machines: an old bubblewrap, no libseccomp, and a container's quota."""

import os

import pytest

from arena.bots import doctor
from arena.bots.runtime import quota, sandbox
from arena.home import Home
from arena.referee.conditions import MIB
from tests.confined import bubblewrap_without
from tests.duel import duel, needs_sandbox
from tests.harness import sdk_bot

MATCH = ("match", "simple", "random", "--games", 2, "--rules", "first-to-knock", "--jobs", 1)


@pytest.fixture
def old_bubblewrap(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", bubblewrap_without(tmp_path, "--size", "--disable-userns"), prepend=":")
    sandbox.abilities.cache_clear()
    yield
    sandbox.abilities.cache_clear()


@needs_sandbox
def test_an_old_bubblewrap_still_confines_and_scratch_is_measured(arena, old_bubblewrap, monkeypatch):
    monkeypatch.setattr(doctor, "_kits", list)
    checks = {check.name: check for check in doctor.examine(Home(arena.home))}
    assert checks["sandbox"].ok and checks["filter"].ok
    assert "no --disable-userns or --size, so scratch space is measured" in checks["sandbox"].detail
    fill = f"print(os.path.exists('{arena.folder}/bots')); open('big', 'wb').write(bytes(2 << 20)); time.sleep(20)"
    result = duel(arena.bot("messy", sdk_bot(fill)), games=1, sandboxed=True, filtered=True, scratch=MIB)
    assert result.faults == {"resource_limit": 1} and "scratch" in result.reason and result.log.startswith("False")


@needs_sandbox
@pytest.mark.slow
def test_each_run_records_whether_the_filter_applied_and_its_lack_is_said(arena, tmp_path):
    assert "filter" not in arena(*MATCH).stderr
    arena.env["PATH"] = f"{bubblewrap_without(tmp_path, '--seccomp')}:{os.environ['PATH']}"
    assert "Nothing was played" in arena(*MATCH, "--sandbox", "require", code=1).stderr
    assert arena(*MATCH).stderr.count("No system-call filter, because") == 1
    assert [(row["sandboxed"], row["filtered"]) for row in arena.json("tournaments")] == [(True, True), (True, False)]
    assert not {row["name"]: row for row in arena.json("doctor")}["filter"]["ok"]


@pytest.mark.parametrize(
    ("groups", "files", "cores", "memory"),
    [
        ("0::/", {"cpu.max": "250000 100000", "memory.max": 64 * MIB}, 2, 64 * MIB),
        ("0::/", {"cpu.max": "50000 100000", "memory.max": "max"}, 1, None),
        ("0::/a/b", {"a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000", "a/b/memory.max": MIB}, 3, MIB),
        (
            "4:cpu,cpuacct:/unseen\n5:memory:/unseen",
            {
                "cpu,cpuacct/cpu.cfs_quota_us": 400,
                "cpu,cpuacct/cpu.cfs_period_us": 100,
                "memory/memory.limit_in_bytes": MIB,
            },
            4,
            MIB,
        ),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100}, 16, None),
    ],
)
def test_a_containers_quota_is_respected(tmp_path, monkeypatch, groups, files, cores, memory):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    unlimited = quota.machine_memory(tmp_path)
    for name, text in {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{n}": t for n, t in files.items()}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert (quota.machine_cores(tmp_path), quota.machine_memory(tmp_path)) == (cores, memory or unlimited)
