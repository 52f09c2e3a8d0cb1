"""Saving, deglitching and triggers on the densest stream, from a recording and from the file saved of it."""

import re
from functools import partial
from pathlib import Path

from device import LOOP_RECORDS, RECORD_BYTES, SAMPLE_RATE, write_stream
from harness import MB, OUR_RUNS, Command, Harness, require
from report import Section

RATE = 35 * MB
SECONDS = 2
WARM_UP_BYTES = 65536
DEGLITCH: Command = ["-T", "deglitch:width=100ns"]


def record(harness: Harness) -> tuple[Command, float]:
    """The arguments that replay a recording, and the seconds that it holds."""
    path = harness.folder / "raw"
    write_stream(path, RATE)
    loops = harness.scaled(SECONDS * RATE // (LOOP_RECORDS * RECORD_BYTES))
    path.write_bytes(bytes(WARM_UP_BYTES) + path.read_bytes() * loops)
    return ["--driver", "scanaplus:conn=file/raw", "--samples",
            "0"], loops * LOOP_RECORDS * RECORD_BYTES / RATE


def samples_in(harness: Harness, path: Path) -> int:
    found = re.search(rb"sample count: (\d+)", harness.run([*harness.cli, "-i", path, "--show"]).stdout)
    return int(found[1]) if found else 0


def measure(harness: Harness, arguments: Command, seconds: float, kept_samples: int) -> list[str]:
    timing = harness.best_of(OUR_RUNS, [*harness.cli, *arguments, "-o", harness.output])
    saved = samples_in(harness, harness.output)
    require(abs(saved - kept_samples) <= kept_samples // 10000, f"{saved} samples saved of {kept_samples}")
    return [f"{timing.seconds:.2f}", f"{timing.seconds / seconds:.2f}", f"{timing.peak_mib:.0f}"]


def save(switches: Command, harness: Harness) -> list[str]:
    replay, seconds = record(harness)
    return measure(harness, [*replay, *switches], seconds, round(seconds * SAMPLE_RATE))


def cut_last_moments(harness: Harness) -> list[str]:
    replay, seconds = record(harness)
    harness.run([*harness.cli, *replay, "-o", "whole.sr"])
    return measure(harness, ["-i", "whole.sr", "--config", "triggerpattern=stop", "--samples", "1000"],
                   seconds, 1000)


SECTION = Section(
    "A stream of 35 MB/s",
    ["job", "s", "share of the time captured", "peak MiB"],
    {
        "save a recording": partial(save, []),
        "deglitch and save it": partial(save, DEGLITCH),
        "cut the end out of its .sr file": cut_last_moments,
    })
