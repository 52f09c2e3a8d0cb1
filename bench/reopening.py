"""Reopening .sr files, beside stock sigrok."""

import random
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import agreement
import inputs
import session_file
from harness import MB, OUR_RUNS, PEER_RUNS, STOCK, Command, Harness, require
from report import Section

RATE = 100_000_000
BUSY_BYTES = 800 * MB
QUIET_SECONDS = 10
CHECK_SHARE = 40


def save(harness: Harness, input_format: str, source: Path) -> Path:
    path = harness.folder / "input.sr"
    harness.run([*harness.cli, "-I", input_format, "-i", source, "-o", path])
    source.unlink()
    inputs.settle(path)
    return path


def make_busy(harness: Harness, share: int) -> Path:
    source = inputs.generate(harness, "raw", harness.scaled(BUSY_BYTES // share))
    return save(harness, agreement.RAW_FORMAT, source.path)


def make_quiet(edges_per_second: int, harness: Harness, share: int) -> Path:
    """Nine channels at 100 MHz, as a ScanaPLUS gives them, with edges at seeded times."""
    samples, chance = harness.scaled(QUIET_SECONDS * RATE // share), random.Random(1)
    lines, levels = ["$timescale 10 ns $end $var wire 9 ! d $end $enddefinitions $end", "#0 b0 !"], 0
    for time in sorted(chance.sample(range(1, samples), samples * edges_per_second // RATE)):
        levels ^= 1 << chance.randrange(9)
        lines.append(f"#{time} b{levels:b} !")
    source = harness.folder / "input.vcd"
    source.write_text("\n".join([*lines, f"#{samples}\n"]))
    return save(harness, "vcd:downsample=1", source)


def check(harness: Harness, path: Path) -> None:
    wanted = 0
    for _, chunk in session_file.chunks(path):
        wanted = zlib.crc32(chunk, wanted)
    got = zlib.crc32(harness.run([*harness.cli, "-i", path, "-O", "binary"]).stdout)
    require(got == wanted, "the samples are not those of the file's chunks")


def reopen(make: Callable[[Harness, int], Path], harness: Harness) -> list[str]:
    check(harness, make(harness, CHECK_SHARE))
    path = make(harness, 1)
    arguments: Command = ["-i", path, "--show"]
    ours = harness.best_of(OUR_RUNS, [*harness.cli, *arguments])
    theirs = harness.best_of(PEER_RUNS, [*STOCK, *arguments])
    require(ours.printed == theirs.printed, "stock shows other channels or another count")
    samples = ours.shown(b"sample count")
    window = f"srzip:skip={samples // 2}:stop={samples // 2 + samples // 100 + 1}"
    part = harness.best_of(OUR_RUNS, [*harness.cli, "-I", window, *arguments])
    return [f"{samples / MB:.0f}", f"{path.stat().st_size / MB:.1f}", f"{ours.seconds:.3f}",
            f"{ours.peak_mib:.0f}", f"{part.seconds:.3f}", f"{theirs.seconds:.2f}",
            f"{theirs.seconds / ours.seconds:.1f}x"]


SECTION = Section(
    "Reopening a .sr file",
    ["capture", "M samples", "file MB", "our s", "our peak MiB", "a hundredth, s", "stock s", "speed-up"],
    {
        "an edge every 100 samples": partial(reopen, make_busy),
        "10,000 edges a second": partial(reopen, partial(make_quiet, 10_000)),
        "100 edges a second": partial(reopen, partial(make_quiet, 100)),
        "1 edge a second": partial(reopen, partial(make_quiet, 1)),
    })
