"""An emulated ScanaPLUS that sends at a set rate, and the check of what was saved from it."""

import random
import re
from pathlib import Path

import session_file
from harness import Command, Harness, require

SAMPLE_RATE = 100_000_000
CHANNELS = 9
SAMPLE_BYTES = 2
RECORD_BYTES = 2
LONGEST_RUN = 127
IDLE_RATE = SAMPLE_RATE * RECORD_BYTES // LONGEST_RUN
LOOP_RECORDS = 100_000  # So many that the compressor cannot see the stream repeat.


class Device:
    """Sends a loop of records at `rate` bytes a second, which stand for 100 million samples a second."""

    def __init__(self, harness: Harness, rate: int) -> None:
        self._harness, self._rate = harness, rate
        self._stream = harness.folder / "stream"
        self._saved = harness.folder / "capture.sr"
        self._loop = write_stream(self._stream, rate)

    def command(self, wrapper: Command, limit: Command) -> Command:
        """Capture to a .sr file. The wrapper goes around the client alone, inside the emulator."""
        return [self._harness.build / "tests/fake-scanaplus", "--stream", self._stream,
                "--rate", str(self._rate), "--",
                *wrapper, *self._harness.cli, "--driver", "scanaplus", *limit, "-o", self._saved]

    def check_saved(self, starts_anywhere: bool = False) -> int:
        """The number of samples saved, each of which must be the one that was sent."""
        first = offset = 0
        for number, (_, chunk) in enumerate(session_file.chunks(self._saved)):
            if starts_anywhere and not number:
                first = offset = max(0, (2 * self._loop).find(chunk[:len(self._loop)]))
            rest = memoryview(chunk)
            while rest:
                start = offset % len(self._loop)
                piece = rest[:len(self._loop) - start]
                require(self._loop.startswith(piece, start),
                        f"the saved samples are wrong somewhere after {offset // SAMPLE_BYTES}")
                offset += len(piece)
                rest = rest[len(piece):]
        return (offset - first) // SAMPLE_BYTES


def write_stream(path: Path, rate: int) -> bytes:
    """Write records in which one channel changes at a time, or none when idle. Return their samples."""
    rng = random.Random(rate)
    records, samples = bytearray(), bytearray()
    levels = 0
    for number in range(1, LOOP_RECORDS + 1):
        due = number * RECORD_BYTES * SAMPLE_RATE // rate
        run = min(LONGEST_RUN, due - len(samples) // SAMPLE_BYTES)
        if rate > IDLE_RATE:
            levels ^= 1 << rng.randrange(CHANNELS)
        records += (run << CHANNELS | levels).to_bytes(RECORD_BYTES, "big")
        samples += levels.to_bytes(SAMPLE_BYTES, "little") * run
    path.write_bytes(records)
    return bytes(samples)


def check_dropped(said: bytes) -> int:
    """The bytes that the emulator says it dropped, which must be none."""
    counts = re.findall(rb"fake-scanaplus: .* dropped=(\d+)", said)
    require(bool(counts), "the emulator gave no closing line")
    dropped = int(counts[-1])
    require(dropped == 0, f"the device dropped {dropped} bytes")
    return dropped
