"""Run commands, and measure them as whole processes."""

import re
import shlex
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

MB = 1_000_000
STOCK: Command = ["sigrok-cli"]
OUR_RUNS = 5
PEER_RUNS = 2
TIMEOUT_SECONDS = 600


class Failure(Exception):
    """A command failed, results disagree or samples were lost. Being slow is no failure."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Failure(complaint)


@dataclass(frozen=True)
class Usage:
    """What GNU time saw. Asking the kernel from here would count the forked Python's memory too."""

    seconds: float
    cpu_seconds: float
    peak_mib: float

    @staticmethod
    def recorder(path: Path) -> Command:
        """The words to put before a command, so that `read` finds its usage in that file."""
        return ["time", "--format", "%e %U %S %M", "--output", path]

    @staticmethod
    def read(path: Path) -> "Usage":
        seconds, user, system, kib = map(float, path.read_text().split())
        return Usage(seconds, user + system, kib / 1024)


@dataclass(frozen=True)
class Timing:
    """The least wall time and the most memory of several runs, and what the last one printed."""

    seconds: float
    peak_mib: float
    printed: bytes

    def shown(self, label: bytes) -> int:
        """The number that `sigrok-cli --show` gave after this label, or 0."""
        found = re.search(label + rb": (\d+)", self.printed)
        return int(found[1]) if found else 0


@dataclass(frozen=True)
class Harness:
    """A build to measure, an empty folder in which commands run, and a factor for all sizes."""

    build: Path
    folder: Path
    scale: float

    @property
    def cli(self) -> Command:
        return [self.build / "edgewise", "sigrok-cli"]

    @property
    def output(self) -> Path:
        """Where timed commands write. It is removed between runs."""
        return self.folder / "output"

    def scaled(self, amount: int) -> int:
        return max(1, round(amount * self.scale))

    def run(self, command: Command) -> "subprocess.CompletedProcess[bytes]":
        done = subprocess.run(command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True,
                              timeout=TIMEOUT_SECONDS)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            raise Failure(f"{shlex.join(map(str, command))} exited with {done.returncode}: {said}")
        return done

    def best_of(self, runs: int, command: Command) -> Timing:
        usage = self.folder / "usage"
        seconds, peaks = [], []
        for _ in range(runs):
            self.output.unlink(missing_ok=True)
            start = time.perf_counter()  # GNU time's own clock is only good for 10 ms.
            done = self.run([*Usage.recorder(usage), *command])
            seconds.append(time.perf_counter() - start)
            peaks.append(Usage.read(usage).peak_mib)
        return Timing(min(seconds), max(peaks), done.stdout)
