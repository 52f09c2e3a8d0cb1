"""How time and memory grow when the input is ten times as long."""

from functools import partial

import inputs
from harness import MB, Harness
from report import Section
from speed import INPUT_BYTES, time_import

RUNS = 3


def grow(kind: str, input_format: str, harness: Harness) -> list[str]:
    cells, seconds = [], []
    for size in (INPUT_BYTES, 10 * INPUT_BYTES):
        source = inputs.generate(harness, kind, harness.scaled(size))
        timing = time_import(harness, source, input_format, RUNS)
        cells += [f"{source.size / MB:.0f}", f"{timing.seconds:.3f}", f"{timing.peak_mib:.0f}"]
        seconds.append(timing.seconds)
    return [*cells, f"{seconds[1] / seconds[0]:.1f}x"]


SECTION = Section(
    "Growth",
    ["input", "small MB", "s", "peak MiB", "large MB", "s", "peak MiB", "time ratio"],
    {
        "VCD, 16 wires": partial(grow, "vcd-wires", "vcd"),
        "VCD, wires and buses": partial(grow, "vcd-buses", "vcd"),
        "CSV, 8 logic columns": partial(grow, "csv-logic", "csv"),
        "CSV, time and 4 analog columns": partial(grow, "csv-analog", "csv"),
        "CSV, changes only": partial(grow, "csv-changes", "csv"),
    })
