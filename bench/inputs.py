"""Make the seeded input files."""

import os
from dataclasses import dataclass
from pathlib import Path

from harness import Harness

DESIGN = Path(__file__).resolve().parent / "datapath.v"
DUMP_BYTES_PER_CYCLE = 960
DUMP_GRID_RATE = 200_000_000
CHANGES_GRID_RATE = 10_000_000


@dataclass(frozen=True)
class Input:
    """A file and its samples. With a `grid_rate` they are counted at that rate, and an import may
    choose a multiple of it."""

    path: Path
    samples: int
    grid_rate: int = 0

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    def samples_at(self, rate: int) -> int:
        """The last change gets a single sample at any rate."""
        return (self.samples - 1) * rate // self.grid_rate + 1 if self.grid_rate else self.samples


def settle(path: Path) -> None:
    """Write the file to disk now, so that this does not happen during a timed run."""
    with path.open("rb") as file:
        os.fsync(file.fileno())


def generate(harness: Harness, kind: str, size: int, expected: Path | None = None) -> Input:
    """Make an input with workload.c, in place of the last one. `expected` gets its samples."""
    path = harness.folder / "input"
    done = harness.run([harness.build / "bench/workload", kind, str(size), path,
                        *([expected] if expected else [])])
    settle(path)
    return Input(path, int(done.stdout), CHANGES_GRID_RATE if kind == "csv-changes" else 0)


def simulate(harness: Harness, size: int) -> Input:
    """Have Icarus Verilog dump about this many bytes."""
    cycles = max(1, size // DUMP_BYTES_PER_CYCLE)
    harness.run(["iverilog", "-g2012", "-o", "datapath.vvp", DESIGN])
    harness.run(["vvp", "datapath.vvp", f"+cycles={cycles}"])
    path = harness.folder / "datapath.vcd"
    settle(path)
    # Two samples a cycle, two cycles of reset, and the clock edge at the last timestamp.
    return Input(path, 2 * (cycles + 2) + 1, DUMP_GRID_RATE)
