"""Import tables of the shapes that FPGA tools, data frames, analyzers and spreadsheets write."""

import random
from collections.abc import Callable, Iterator
from functools import partial

import agreement
import inputs
import session_file
from harness import Harness, require
from inputs import Input
from report import Section
from speed import INPUT_BYTES, SECTION as SPEED, cells, time_import

# A row's text, its levels, and how many samples lie between the row before and it.
Rows = Iterator[tuple[str, bytes, int]]
ISO_GRID_RATE = 25_000_000


def hex_buses(rng: random.Random) -> Rows:
    yield "address[31:0],data[7:0],valid,ready\n", b"", 0
    while True:
        bits = rng.getrandbits(42)
        yield (f"{bits & 0xffffffff:08x},{bits >> 32 & 255:02x},{bits >> 40 & 1},{bits >> 41}\n",
               bits.to_bytes(6, "little"), 1)


def data_frame(rng: random.Random) -> Rows:
    yield "ready,fault,volts,amps\n", b"", 0
    while True:
        bits = rng.getrandbits(2)
        amps = f"{rng.randrange(2000) / 1000:g}" if rng.random() < 0.75 else ""
        yield f"{bool(bits & 1)},{bool(bits & 2)},{rng.randrange(33000) / 10000:g},{amps}\n", bytes([bits]), 1


def iso_changes(rng: random.Random) -> Rows:
    yield "Time [s],Channel 0,Channel 1,Channel 2,Channel 3\n", b"", 0
    steps, bits, step = 0, 0, 1
    while True:
        second, ns = divmod(steps * 10**9 // ISO_GRID_RATE, 10**9)
        levels = ",".join(str(bits >> bit & 1) for bit in range(4))
        time = f"2024-03-01T10:{second // 60:02}:{second % 60:02}.{ns:09}+00:00"
        yield f"{time},{levels}\n", bytes([bits]), step
        step = rng.randint(1, 50)
        steps, bits = steps + step, bits ^ 1 << rng.randrange(4)


def spreadsheet(rng: random.Random) -> Rows:
    yield '"gate";"left";"right"\r\n', b"", 0
    while True:
        bit = rng.getrandbits(1)
        values = f'"{rng.uniform(-200, 200):.5g}"; {rng.uniform(-5, 5):9.4f}'.replace(".", ",")
        yield f'"{bit}";{values}\r\n', bytes([bit]), 1


def unused_column(rng: random.Random) -> Rows:
    yield "gate,volts,Comment\n", b"", 0
    while True:
        bit = rng.getrandbits(1)
        yield f"{bit},{rng.uniform(-5, 5):.6f},\n", bytes([bit]), 1


def generate(harness: Harness, shape: Callable[[random.Random], Rows], size: int,
             levels: bytearray | None = None) -> Input:
    """Make an input of about this size. `levels` gets its logic samples."""
    path, samples, before = harness.folder / "input", 0, b""
    with path.open("w", newline="") as file:
        for text, row_levels, step in shape(random.Random(1)):
            size -= file.write(text)
            samples += step
            if levels is not None:
                levels += before * (step - 1) + row_levels
            before = row_levels
            if size <= 0:
                break
    inputs.settle(path)
    return Input(path, samples, ISO_GRID_RATE if shape is iso_changes else 0)


def read(shape: Callable[[random.Random], Rows], harness: Harness) -> list[str]:
    levels = bytearray()
    path = generate(harness, shape, harness.scaled(agreement.CHECKED_BYTES), levels).path
    ours = agreement.imported(harness, harness.cli, f"csv:samplerate={ISO_GRID_RATE}", path)
    require(ours[session_file.LOGIC] == levels, "our levels differ from the generator's")
    source = generate(harness, shape, harness.scaled(INPUT_BYTES))
    input_format = "csv" if source.grid_rate else "csv:samplerate=1M"
    return cells(source.size, time_import(harness, source, input_format))


SECTION = Section("Tables", SPEED.columns, {
    "CSV, hex buses": partial(read, hex_buses),
    "CSV, words and ragged numbers with gaps": partial(read, data_frame),
    "CSV, changes with ISO times": partial(read, iso_changes),
    "CSV, quotes, CRLF, padding and decimal commas": partial(read, spreadsheet),
    "CSV, an empty column that is searched for 16 MiB": partial(read, unused_column),
})
