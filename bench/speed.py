"""Import and export, side by side with the programs that users have."""

from dataclasses import replace
from functools import partial

import agreement
import inputs
from harness import MB, OUR_RUNS, PEER_RUNS, STOCK, Command, Harness, Timing, require
from inputs import Input
from report import Section

INPUT_BYTES = 100 * MB


def import_arguments(source: Input, input_format: str) -> Command:
    return ["-I", input_format, "-i", source.path, "--show"]


def time_import(harness: Harness, source: Input, input_format: str, runs: int = OUR_RUNS) -> Timing:
    timing = harness.best_of(runs, [*harness.cli, *import_arguments(source, input_format)])
    count, wanted = timing.shown(b"sample count"), source.samples_at(timing.shown(b"Samplerate"))
    require(count == wanted, f"we read {count} samples of {wanted}")
    return timing


def cells(size: int, ours: Timing, peer: tuple[str, Timing] | None = None) -> list[str]:
    own = [f"{size / MB:.0f}", f"{ours.seconds:.3f}", f"{size / MB / ours.seconds:.0f}",
           f"{ours.peak_mib:.0f}"]
    if not peer:
        return [*own, "none", "-", "-"]
    name, theirs = peer
    return [*own, name, f"{theirs.seconds:.2f}", f"{theirs.seconds / ours.seconds:.1f}x"]


def beside_vcd2fst(harness: Harness, source: Input) -> list[str]:
    ours = time_import(harness, source, "vcd")
    theirs = harness.best_of(PEER_RUNS, ["vcd2fst", source.path, harness.output])
    return cells(source.size, ours, ("vcd2fst", theirs))


def read_beside_stock(kind: str, input_format: str, harness: Harness) -> list[str]:
    agreement.check_against_stock(harness, kind, input_format)
    source = inputs.generate(harness, kind, harness.scaled(INPUT_BYTES))
    ours = time_import(harness, source, input_format)
    theirs = harness.best_of(PEER_RUNS, [*STOCK, *import_arguments(source, input_format)])
    return cells(source.size, ours, ("stock", theirs))


def read_buses(harness: Harness) -> list[str]:
    agreement.check_against_generator(harness, "vcd-buses", "vcd")
    return beside_vcd2fst(harness, inputs.generate(harness, "vcd-buses", harness.scaled(INPUT_BYTES)))


def read_simulation(harness: Harness) -> list[str]:
    agreement.check_against_gtkwave(harness)
    return beside_vcd2fst(harness, inputs.simulate(harness, harness.scaled(INPUT_BYTES)))


def read_fst(harness: Harness, source: Input, packing: str, signals: str = "") -> list[str]:
    """Convert the VCD, and check first that a part of both gives the same samples."""
    packed = replace(source, path=harness.folder / "input.fst")
    harness.run(["vcd2fst", packing, source.path, packed.path])
    inputs.settle(packed.path)
    parts = [harness.run([*harness.cli, "-I", f"{kind}:stop=20us:signals={signals or '*'}", "-i", path,
                          "-O", "binary"]).stdout
             for kind, path in (("vcd", source.path), ("fst", packed.path))]
    require(bool(parts[0]) and parts[0] == parts[1], "the FST and its VCD give different samples")
    ours = time_import(harness, packed, f"fst:signals={signals}" if signals else "fst")
    theirs = harness.best_of(PEER_RUNS, ["fst2vcd", packed.path, "-o", "/dev/null"])
    return cells(packed.size, ours, ("fst2vcd", theirs))


def read_fst_buses(harness: Harness) -> list[str]:
    return read_fst(harness, inputs.generate(harness, "vcd-buses", harness.scaled(INPUT_BYTES)), "--fourpack")


def read_fst_simulation(signals: str, harness: Harness) -> list[str]:
    return read_fst(harness, inputs.simulate(harness, harness.scaled(INPUT_BYTES)), "--zlibpack", signals)


def read_changes(harness: Harness) -> list[str]:
    agreement.check_against_generator(harness, "csv-changes", f"csv:samplerate={inputs.CHANGES_GRID_RATE}")
    source = inputs.generate(harness, "csv-changes", harness.scaled(INPUT_BYTES))
    return cells(source.size, time_import(harness, source, "csv"))


def write(output_format: str, expansion: int, harness: Harness) -> list[str]:
    """For a format that is `expansion` times as large as the samples, it is the output that has the
    usual size."""
    agreement.check_writer(harness, output_format, expansion)
    source = inputs.generate(harness, "raw", harness.scaled(INPUT_BYTES // expansion))
    arguments: Command = ["-I", agreement.RAW_FORMAT, "-i", source.path,
                          "-O", output_format, "-o", harness.output]
    ours = harness.best_of(OUR_RUNS, [*harness.cli, *arguments])
    theirs = harness.best_of(PEER_RUNS, [*STOCK, *arguments])
    return cells(source.size, ours, ("stock", theirs))


SECTION = Section(
    "Speed",
    ["work", "input MB", "our s", "input MB/s", "our peak MiB", "peer", "peer s", "speed-up"],
    {
        "VCD, 16 wires": partial(read_beside_stock, "vcd-wires", "vcd"),
        "VCD, wires and buses": read_buses,
        "VCD from Icarus Verilog": read_simulation,
        "FST, wires and buses, LZ4": read_fst_buses,
        "FST of the Icarus Verilog dump, zlib": partial(read_fst_simulation, ""),
        "FST of that dump, only its clock": partial(read_fst_simulation, "clk"),
        "CSV, 8 logic columns": partial(read_beside_stock, "csv-logic", "csv"),
        "CSV, time and 4 analog columns": partial(read_beside_stock, "csv-analog", "csv:column_formats=t,4a"),
        "CSV, changes only": read_changes,
        "write .sr": partial(write, "srzip", 1),
        "write VCD": partial(write, "vcd", 1),
        "write CSV": partial(write, "csv", 9),  # A sample of 2 bytes becomes a row of 18.
    })
