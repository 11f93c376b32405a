"""A real Dask scheduler and worker processes on this machine's loopback address."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

_LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.processes: list[subprocess.Popen[bytes]] = []
        self.address = ""

    def start_scheduler(self) -> None:
        card = self.folder / "scheduler.json"
        scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(card))
        while not card.exists() or not card.read_text().endswith("}"):
            if scheduler.poll() is not None:
                raise RuntimeError("the Dask scheduler did not start")
            time.sleep(0.05)
        self.address = json.loads(card.read_text())["address"]

    def add_worker(self, settings: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
        """A worker with one thread, and with these additions to its environment."""
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder)]
        return self._start("worker", self.address, *options, settings=settings)

    def _start(self, *arguments: str, settings: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "dask", *arguments, *_LOCAL]
        environment = {**os.environ, **(settings or {})}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def kill(self, keep: int = 0) -> None:
        """End all processes but the first few."""
        while len(self.processes) > keep:
            process = self.processes.pop()
            process.kill()
            process.wait()


@contextmanager
def cluster() -> Iterator[Cluster]:
    """A scheduler with no workers yet."""
    with tempfile.TemporaryDirectory() as folder:
        started = Cluster(Path(folder))
        try:
            started.start_scheduler()
            yield started
        finally:
            started.kill()
