"""Tables of dense SPI beside stock's annotations of the same transfers."""

import csv
import json
import random
from collections.abc import Callable
from functools import partial

from decoding import session_file
from harness import OUR_RUNS, STOCK, Command, Harness, require
from report import Section

SPI = ["-P", "spi:clk=0:mosi=1:miso=2:cs=3"]
DESELECTED = 8
TOTAL_BYTES = 130_000

Reader = Callable[[list[str]], list[dict[str, str]]]


def transfers(harness: Harness, size: int) -> Command:
    """Random transfers of `size` bytes, with four samples to a period of the clock."""
    chance = random.Random(1)
    samples = bytearray()
    for _ in range(harness.scaled(TOTAL_BYTES // size)):
        samples += bytes([DESELECTED] * 8)
        samples += bytes(bit & 6 | clock for bit in chance.randbytes(8 * size) for clock in (0, 0, 1, 1))
    return session_file(harness, bytes(samples) + bytes([DESELECTED] * 8), 16 * 10**6)


def read_json(lines: list[str]) -> list[dict[str, str]]:
    return [json.loads(line) for line in lines]


def read_csv(lines: list[str]) -> list[dict[str, str]]:
    return list(csv.DictReader(lines))


def compare(size: int, form: str, read: Reader, harness: Harness) -> list[str]:
    arguments = [*transfers(harness, size), *SPI]
    stock = harness.best_of(1, [*STOCK, *arguments, "-A", "spi=miso-transfer:mosi-transfer"])
    ours = harness.best_of(OUR_RUNS, [*harness.cli, *arguments, "-O", form])
    rows = read(ours.printed.decode().splitlines())
    got = [f"spi-1: {row[field]}" for row in rows for field in ("miso", "mosi")]
    require(bool(got) and got == stock.printed.decode().splitlines(), "the rows' bytes are not stock's")
    return [str(len(rows)), f"{ours.seconds:.3f}", f"{stock.seconds:.2f}",
            f"{stock.seconds / ours.seconds:.0f}x"]


SECTION = Section(
    "A table of dense SPI", ["Transfers", "Rows", "edgewise s", "Stock s", "Speed-up"], {
        "260 bytes, as JSON": partial(compare, 260, "jsonl", read_json),
        "2 bytes, as JSON": partial(compare, 2, "jsonl", read_json),
        "2 bytes, as CSV": partial(compare, 2, "table", read_csv),
    })
