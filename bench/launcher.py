"""What the launcher and the overlay add to the start of a client."""

import statistics
import time
from functools import partial

from harness import STOCK, Command, Harness
from report import Section

PAIRS = 100


def milliseconds(harness: Harness, command: Command) -> float:
    start = time.perf_counter()
    harness.run(command)
    return (time.perf_counter() - start) * 1000


def start_up(arguments: Command, harness: Harness) -> list[str]:
    # The two take turns, so that a drift in the machine's speed falls on both.
    pairs = [(milliseconds(harness, [*STOCK, *arguments]), milliseconds(harness, [*harness.cli, *arguments]))
             for _ in range(harness.scaled(PAIRS))]
    stock = statistics.median(pair[0] for pair in pairs)
    ours = statistics.median(pair[1] for pair in pairs)
    return [f"{stock:.1f}", f"{ours:.1f}", f"{ours - stock:.1f}"]


SECTION = Section(
    "Launcher",
    ["command", "stock ms", "our ms", "added ms"],
    {"`sigrok-cli --version`": partial(start_up, ["--version"])})
