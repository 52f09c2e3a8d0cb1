"""Check, on inputs small enough to hold in memory, that the work we time gives the right samples."""

from pathlib import Path

import inputs
import session_file
from harness import MB, STOCK, Command, Harness, require

CHECKED_BYTES = 6 * MB  # More than the 4 MiB that sigrok-cli hands over at a time.
RAW_FORMAT = "binary:numchannels=9:samplerate=100000000"


def imported(harness: Harness, client: Command, input_format: str, path: Path) -> dict[str, bytes]:
    saved = harness.folder / "imported.sr"
    saved.unlink(missing_ok=True)
    harness.run([*client, "-I", input_format, "-i", path, "-o", saved])
    samples = session_file.streams(saved)
    require(bool(samples), f"{client[0]} found no samples")
    return samples


def check_against_stock(harness: Harness, kind: str, input_format: str) -> None:
    path = inputs.generate(harness, kind, harness.scaled(CHECKED_BYTES)).path
    ours = imported(harness, harness.cli, input_format, path)
    require(ours == imported(harness, STOCK, input_format, path), "our samples differ from stock's")


def check_against_generator(harness: Harness, kind: str, input_format: str) -> None:
    expected = harness.folder / "expected"
    path = inputs.generate(harness, kind, harness.scaled(CHECKED_BYTES), expected).path
    ours = imported(harness, harness.cli, input_format, path)
    require(ours == {session_file.LOGIC: expected.read_bytes()}, "our samples differ from the generator's")


def check_against_gtkwave(harness: Harness) -> None:
    """A simulator's dump must give the same samples after GTKWave has read and rewritten it."""
    path = inputs.simulate(harness, harness.scaled(CHECKED_BYTES)).path
    rewritten = harness.folder / "rewritten.vcd"
    harness.run(["vcd2fst", path, "rewritten.fst"])
    harness.run(["fst2vcd", "-o", rewritten, "rewritten.fst"])
    ours = imported(harness, harness.cli, "vcd", path)
    require(ours == imported(harness, harness.cli, "vcd", rewritten), "our samples differ from GTKWave's")


def check_writer(harness: Harness, output_format: str, expansion: int) -> None:
    """Stock must read from our file the samples that went into it."""
    path = inputs.generate(harness, "raw", harness.scaled(CHECKED_BYTES // expansion)).path
    harness.run([*harness.cli, "-I", RAW_FORMAT, "-i", path, "-O", output_format, "-o", harness.output])
    if output_format == "srzip":
        read_back = harness.run([*STOCK, "-i", harness.output, "-O", "binary"]).stdout
    else:
        read_back = imported(harness, STOCK, output_format, harness.output)[session_file.LOGIC]
    require(read_back == path.read_bytes(), "stock reads other samples from our file than we were given")
