"""`-O inspect` on four busy buses at once."""

import json
from functools import partial

from buses import SAMPLES_PER_BIT, Traffic, can_frame, flash_read, i2c_message, runs_of, uart_message
from decoding import session_file
from harness import OUR_RUNS, Harness, require
from report import Section

RATE = SAMPLES_PER_BIT * 10**6
ROUND_SAMPLES = RATE // 10

# Each bus, its first channel, and how many of its messages take less than a round.
BUSES: list[tuple[Traffic, int, int]] = [
    (flash_read, 0, 95), (uart_message, 4, 1240), (i2c_message, 5, 640), (can_frame, 7, 820)]
WANTED = ["spi:clk=0:miso=2:mosi=1:cs=3", "uart:rx=4:baudrate=1000000", "i2c:scl=5:sda=6",
          "can:can_rx=7:nominal_bitrate=1000000"]


def one_round() -> bytes:
    """A tenth of a second, in which each bus rests only at the start."""
    merged = 0
    for traffic, channel, count in BUSES:
        samples = b"".join(bytes([levels << channel]) * length for levels, length in runs_of(traffic, count))
        require(len(samples) < ROUND_SAMPLES, "a bus has too much to say")
        merged |= int.from_bytes(samples.rjust(ROUND_SAMPLES, samples[-1:]))
    return merged.to_bytes(ROUND_SAMPLES)


def inspect(rounds: int, harness: Harness) -> list[str]:
    samples = one_round() * harness.scaled(rounds)
    captured = len(samples) / RATE
    source = session_file(harness, samples, RATE)
    ours = harness.best_of(OUR_RUNS, [*harness.cli, *source, "-O", "inspect:json=true"])
    report = json.loads(ours.printed)
    require([decoder["argument"] for decoder in report["decoders"]] == WANTED, "the buses are not found")
    edges = sum(channel["edges"] for channel in report["channels"])
    return [f"{captured:.1f}", f"{edges / 1e6:.1f}", f"{ours.seconds:.3f}", f"{ours.seconds / captured:.2f}",
            f"{ours.peak_mib:.0f}"]


SECTION = Section(
    "Inspection", ["Capture", "Captured s", "Million edges", "Wall s", "Share", "MiB"], {
        "Four busy buses at 20 MHz": partial(inspect, 10),
        "The same, ten times as long": partial(inspect, 100),
    })
