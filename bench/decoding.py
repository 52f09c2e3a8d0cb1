"""Protocol decoding beside stock's, the cost of long runs, and decoding a live capture."""

import random
import re
from collections.abc import Callable
from functools import partial

from harness import OUR_RUNS, PEER_RUNS, STOCK, Command, Failure, Harness, Usage, require
from report import Section

SIMULATED = ["--driver", "scanaplus:conn=sim"]
SIMULATED_PERIOD_MS = 5
UART = ["-P", "uart:rx=1", "-B", "uart=rx"]
SPI = ["-P", "spi:clk=2:mosi=3:miso=4:cs=5", "-A", "spi=mosi-data:miso-data"]
I2C = ["-P", "i2c:scl=6:sda=7,eeprom24xx", "-A", "eeprom24xx"]
EDGES = 2000
MEAN_RUNS = (1_000, 100_000, 10_000_000)

Source = Callable[[Harness], Command]


def python_share(harness: Harness, command: Command) -> str:
    """The part of the CPU time that perf finds in libpython, or a dash where perf cannot run."""
    try:
        harness.run(["perf", "record", "--event", "cpu-clock", "--freq", "2000", "--output", "profile",
                     "--", *command])
        report = harness.run(["perf", "report", "--input", "profile", "--sort", "dso"]).stdout.decode()
    except (Failure, OSError):
        return "-"
    return f"{sum(map(float, re.findall(r'([0-9.]+)% +libpython', report))):.0f}%"


def simulated_capture(harness: Harness) -> Command:
    milliseconds = SIMULATED_PERIOD_MS * harness.scaled(100)
    harness.run([*harness.cli, *SIMULATED, "--time", f"{milliseconds}ms", "-o", "capture.sr"])
    return ["-i", "capture.sr"]


def session_file(harness: Harness, samples: bytes, rate: int) -> Command:
    (harness.folder / "samples").write_bytes(samples)
    harness.run([*harness.cli, "-I", f"binary:samplerate={rate}", "-i", "samples", "-o", "capture.sr"])
    return ["-i", "capture.sr"]


def slow_pulses(harness: Harness) -> Command:
    """A pulse a second on channel 1, as from a radio clock."""
    chance = random.Random(1)
    widths = (chance.choice([100_000, 200_000]) for _ in range(harness.scaled(100)))
    samples = b"".join(b"\2" * width + bytes(10**6 - width) for width in widths)
    return session_file(harness, samples, 10**6)


def endless_spi(harness: Harness) -> Command:
    """Random data on channels 3 and 4, with four samples to a period of the clock on channel 2."""
    bits = random.Random(1).randbytes(harness.scaled(200_000))
    samples = bytes(bit & 0x18 | clock for bit in bits for clock in (0, 0, 4, 4))
    return session_file(harness, samples, 16 * 10**6)


def idle_uart(harness: Harness) -> Command:
    """One byte on channel 1, and then nothing."""
    return session_file(harness, b"\2" * 10 + bytes(9) + b"\2" * harness.scaled(20_000_000), 10**6)


def compare(source: Source, decode: Command, harness: Harness) -> list[str]:
    arguments = [*source(harness), *decode]
    stock = harness.best_of(PEER_RUNS, [*STOCK, *arguments])
    ours = harness.best_of(OUR_RUNS, [*harness.cli, *arguments])
    require(bool(stock.printed) and ours.printed == stock.printed, "the decoded output is not stock's")
    return [f"{ours.seconds:.2f}", f"{stock.seconds:.2f}", f"{stock.seconds / ours.seconds:.1f}x",
            python_share(harness, [*harness.cli, *arguments])]


def write_changes(harness: Harness, mean_run: int, has_analog: bool) -> int:
    """The same edges for any length of run. Returns the number of samples."""
    chance = random.Random(1)
    lines = ["$timescale 1 ns $end $var wire 1 ! a $end", "$var real 64 % v $end" * has_analog,
             "$enddefinitions $end"]
    time = 0
    for edge in range(harness.scaled(EDGES) + 1):
        lines += [f"#{time} {edge % 2}!", f"r{edge % 7} %" * has_analog]
        time += chance.randrange(500, 1500) * mean_run // 1000
    (harness.folder / "changes.vcd").write_text("\n".join([*lines, f"#{time}\n"]))
    return time


def spread(job: Command, has_analog: bool, harness: Harness) -> list[str]:
    cells = []
    command = [*harness.cli, "-I", "vcd:downsample=1", "-i", "changes.vcd"]
    for mean_run in MEAN_RUNS:
        samples = write_changes(harness, mean_run, has_analog)
        require(harness.best_of(1, [*command, "--show"]).shown(b"Logic sample count") == samples,
                "samples are missing")
        cells.append(f"{harness.best_of(OUR_RUNS, [*command, *job]).seconds:.3f}")
    return cells


def live(decode: Command, mark: bytes, harness: Harness) -> list[str]:
    """`mark` is in the output as often for each of the simulated device's periods."""
    periods = harness.scaled(1000)
    usage_path = harness.folder / "usage"
    once, whole = ([*harness.cli, *SIMULATED, "--time", f"{SIMULATED_PERIOD_MS * count}ms", *decode]
                   for count in (1, periods))
    wanted = periods * harness.run(once).stdout.count(mark)
    found = harness.run([*Usage.recorder(usage_path), *whole]).stdout.count(mark)
    require(0 < wanted == found, f"{found} of {wanted} messages were decoded")
    usage = Usage.read(usage_path)
    return [f"{periods * SIMULATED_PERIOD_MS / 1000:g}", f"{usage.seconds:.2f}", f"{usage.cpu_seconds:.2f}",
            python_share(harness, whole)]


SECTION = Section(
    "Decoding a .sr file", ["Signal", "edgewise s", "Stock s", "Speed-up", "Python's share"], {
        "UART, 100 MHz": partial(compare, simulated_capture, UART),
        "SPI in bursts, 100 MHz": partial(compare, simulated_capture, SPI),
        "I2C and EEPROM, 100 MHz": partial(compare, simulated_capture, I2C),
        "A pulse a second, 1 MHz": partial(compare, slow_pulses, ["-P", "timing:data=1"]),
        "SPI without a pause": partial(compare, endless_spi, ["-P", "spi:clk=2:mosi=3:miso=4", *SPI[2:]]),
        "Idle UART, 1 MHz": partial(compare, idle_uart, UART),
    })

LONG_RUNS_SECTION = Section(
    "The same edges, further apart", ["Job", *(f"s at {run:,} samples an edge" for run in MEAN_RUNS)], {
        "Count": partial(spread, ["--show"], False),
        "Decode": partial(spread, ["-P", "counter:data=a"], False),
        "Write VCD": partial(spread, ["-O", "vcd", "-o", "output"], False),
        "Write VCD, with analog": partial(spread, ["-O", "vcd", "-o", "output"], True),
        "Write CSV changes, with analog": partial(spread, ["-O", "csv:dedup=true", "-o", "output"], True),
        "Write .sr": partial(spread, ["-O", "srzip", "-o", "output"], False),
    })

LIVE_SECTION = Section(
    "Decoding live at 100 MHz", ["Signal", "Captured s", "Wall s", "CPU s", "Python's share"], {
        "UART": partial(live, UART, b"Hello"),
        "SPI": partial(live, SPI, b"\n"),
        "I2C and EEPROM": partial(live, I2C, b"\n"),
    })
