"""A real Dask scheduler and workers, each a process of its own, with every socket on 127.0.0.1."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tests.harness import wait_for

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
# Dask looks up a route to a public address wherever it has to guess a host. Here that would be an error.
LOOPBACK_ONLY = """
import sys
def refuse(event, args):
    if event in ("socket.connect", "socket.bind") and isinstance(args[1], tuple) and args[1][0] != "127.0.0.1":
        raise RuntimeError(f"{event} beyond loopback: {args[1]}")
sys.addaudithook(refuse)
"""


@dataclass
class Node:
    process: subprocess.Popen
    folder: Path
    address: str = ""

    def shelf(self, part):
        """The folders under `bots` or `builds` on a worker."""
        return sorted(self.folder.glob(f"dask-scratch-space/gin-arena-*/{part}/*"))


@dataclass
class Cluster:
    folder: Path
    nodes: list = field(default_factory=list)

    def __enter__(self):
        file = self.folder / "scheduler.json"
        # The scheduler is promised to need no gin-arena.
        options = ("--port", "0", "--scheduler-file", file)
        self.scheduler = self._start("scheduler", "dask_scheduler", options, "sys.modules['arena'] = None", {})
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.process.kill()
            node.process.wait()

    def worker(self, name, prelude="", threads=1, **env):
        """Start a worker with a folder of its own, after running `prelude` in its process. See `ready`."""
        options = (self.address, "--no-nanny", "--nthreads", threads, "--local-directory", self.folder / name)
        return self._start(name, "dask_worker", options, prelude, env)

    def ready(self, *workers):
        for worker in workers:
            log = worker.folder / "log"
            wait_for(lambda log=log: "Registered to:" in log.read_text())
            worker.address = log.read_text().split("Start worker at:")[1].split()[0]
        return workers

    def _start(self, name, module, options, prelude, env):
        folder = self.folder / name
        folder.mkdir(parents=True)
        source = f"{LOOPBACK_ONLY}\n{prelude}\nfrom distributed.cli.{module} import main; main()"
        command = [sys.executable, "-P", "-c", source, *_LOOPBACK, *map(str, options)]
        env = {**os.environ, "DASK_TEMPORARY_DIRECTORY": str(folder), **env}
        with open(folder / "log", "w") as log:
            process = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.nodes.append(node := Node(process, folder))
        return node
