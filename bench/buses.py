"""UART, SPI, I2C and CAN in C: busy buses beside stock, an idle hour, and a dense stream from the device."""

import random
from collections.abc import Callable, Iterable
from functools import partial

from decoding import session_file
from harness import OUR_RUNS, STOCK, Command, Harness, require
from report import Section

SPI = "spi:clk=0:mosi=1:miso=2:cs=3"
DESELECTED = 8
SAMPLES_PER_BIT = 20
MESSAGES = 12_000
PAGES = 1000
PAGE_BYTES = 256
GROWTH = 10

DEVICE_RATE = 100_000_000
WARM_UP = b"\xfe\0" * 32768

Runs = Iterable[tuple[int, int]]  # levels, and how many samples they last
Traffic = Callable[[random.Random], Runs]


def bits(value: int, width: int) -> list[int]:
    return [value >> bit & 1 for bit in reversed(range(width))]


def flash_read(chance: random.Random) -> Runs:
    """One page, with ten samples to a period of the clock."""
    sent = b"\3" + chance.randbytes(2) + bytes(1 + PAGE_BYTES)
    yield DESELECTED, 10
    for out, back in zip(sent, bytes(4) + chance.randbytes(PAGE_BYTES)):
        for mosi, miso in zip(bits(out, 8), bits(back, 8)):
            yield from ((mosi << 1 | miso << 2 | clock, 5) for clock in (0, 1))
    yield from ((0, 5), (DESELECTED, 5))


def uart_message(chance: random.Random) -> Runs:
    for byte in chance.randbytes(8):
        yield from ((level, SAMPLES_PER_BIT) for level in (0, *reversed(bits(byte, 8)), 1))


def i2c_message(chance: random.Random) -> Runs:
    """The clock is channel 0."""
    quarter = SAMPLES_PER_BIT // 4
    yield from ((3, quarter), (1, quarter), (0, quarter))
    for byte in b"\xa0" + chance.randbytes(16):
        for level in (*bits(byte, 8), 0):
            yield from ((level << 1 | clock, quarter) for clock in (0, 1, 1, 0))
    yield from ((0, quarter), (1, quarter), (3, quarter))


def can_frame(chance: random.Random) -> Runs:
    frame = [0, *bits(chance.randrange(0x7F0), 11), 0, 0, 0, *bits(8, 4), *bits(chance.getrandbits(64), 64)]
    crc = 0
    for bit in frame:
        crc = (crc << 1 ^ 0x4599 * (crc >> 14 ^ bit)) & 0x7FFF
    wire: list[int] = []
    for bit in frame + bits(crc, 15):
        wire.append(bit)
        if wire[-5:] == [bit] * 5:
            wire.append(1 - bit)
    return ((level, SAMPLES_PER_BIT) for level in (*wire, 1, 0, *[1] * 11))


def runs_of(traffic: Traffic, count: int) -> Runs:
    chance = random.Random(1)
    return (run for _ in range(count) for run in traffic(chance))


def compare(traffic: Traffic, count: int, rate: int, decode: str, harness: Harness) -> list[str]:
    def timed_source(samples: bytes) -> Command:
        return [*session_file(harness, samples, rate), "-P", *decode.split()]

    samples = b"".join(bytes([levels]) * length for levels, length in runs_of(traffic, harness.scaled(count)))
    # The lines begin at rest.
    samples = samples[-1:] * SAMPLES_PER_BIT + samples
    arguments = timed_source(samples)
    stock = harness.best_of(1, [*STOCK, *arguments])
    ours = harness.best_of(OUR_RUNS, [*harness.cli, *arguments])
    require(bool(stock.printed) and ours.printed == stock.printed, "the decoded output is not stock's")
    large = harness.best_of(2, [*harness.cli, *timed_source(samples * GROWTH)])
    require(len(large.printed) == GROWTH * len(ours.printed), "the longer capture gives other output")
    return [f"{ours.seconds:.3f}", f"{stock.seconds:.2f}", f"{stock.seconds / ours.seconds:.0f}x",
            f"{ours.peak_mib:.0f}", f"{large.seconds:.3f}", f"{large.peak_mib:.0f}"]


def idle(decode: str, harness: Harness) -> list[str]:
    """A hundred notes for a synthesizer at 115200 baud and 100 MHz, within a second and within an hour."""
    levels = [level for byte in b"\x90\x40\x40" for level in (0, *reversed(bits(byte, 8)), 1)]
    timings = []
    for seconds in 1, harness.scaled(3600):
        gap = seconds * DEVICE_RATE // 100
        changes = "".join(f"#{note * gap + gap // 2 + 868 * place} {level}!\n"
                          for note in range(100) for place, level in enumerate(levels))
        (harness.folder / "idle.vcd").write_text(
            "$timescale 10 ns $end $var wire 1 ! rx $end $enddefinitions $end\n"
            f"#0 1!\n{changes}#{100 * gap}\n")
        timings.append(harness.best_of(OUR_RUNS, [*harness.cli, "-I", "vcd:downsample=1", "-i", "idle.vcd",
                                                  "-P", *decode.split()]))
    second, hour = timings
    require(bool(hour.printed) and hour.printed == second.printed, "the two give other output")
    return [f"{second.seconds:.3f}", f"{hour.seconds:.3f}", f"{hour.seconds / second.seconds:.1f}"]


def stream(shown: str, line_bytes: int, harness: Harness) -> list[str]:
    """A recording of the device's stream, which is read as fast as it can be."""
    pages, repeats = 100, harness.scaled(100)
    runs = list(runs_of(flash_read, pages))
    records = b"".join(bytes((length << 1, levels)) for levels, length in runs)
    (harness.folder / "stream").write_bytes(WARM_UP + records * repeats)
    captured = repeats * sum(length for _, length in runs) / DEVICE_RATE
    ours = harness.best_of(3, [*harness.cli, "--driver", "scanaplus:conn=file/stream", "--samples", "0",
                               "-P", "spi:clk=1:mosi=2:miso=3:cs=4", *shown.split()])
    require(len(ours.printed) == line_bytes * repeats * pages * (PAGE_BYTES + 4), "words are missing")
    return [f"{captured:.2f}", f"{ours.seconds:.2f}", f"{ours.seconds / captured:.2f}",
            f"{ours.peak_mib:.0f}"]


def dense_spi(decode: str, pages: int = PAGES) -> Callable[[Harness], list[str]]:
    return partial(compare, flash_read, pages, DEVICE_RATE, decode)


def busy(traffic: Traffic, decode: str) -> Callable[[Harness], list[str]]:
    return partial(compare, traffic, MESSAGES, SAMPLES_PER_BIT * 10**6, decode)


SECTION = Section(
    "Busy buses",
    ["Work", "edgewise s", "Stock s", "Speed-up", "MiB", "s at ten times the size", "MiB then"], {
        "10 MHz SPI, bytes": dense_spi(f"{SPI} -B spi=miso"),
        "10 MHz SPI, data annotations": dense_spi(f"{SPI} -A spi=mosi-data:miso-data"),
        "10 MHz SPI under spiflash": dense_spi(f"{SPI},spiflash -A spiflash"),
        "A short flash read, data": dense_spi(f"{SPI} -A spi=mosi-data:miso-data", 160),
        "A short flash read, every bit": dense_spi(SPI, 160),
        "UART, 1 Mbaud": busy(uart_message, "uart:rx=0:baudrate=1000000 -A uart=rx-data"),
        "I2C, 1 MHz": busy(i2c_message, "i2c:scl=0:sda=1 -A i2c=address-write:data-write"),
        "CAN, 1 Mbit/s": busy(can_frame, "can:can_rx=0 -A can=id:data"),
    })

IDLE_SECTION = Section(
    "An idle UART", ["Decoders", "s for a second", "s for an hour", "Ratio"], {
        "uart": partial(idle, "uart:rx=rx -B uart=rx"),
        "uart and midi": partial(idle, "uart:rx=rx,midi -A midi"),
        "uart and modbus": partial(idle, "uart:rx=rx,modbus -A modbus"),
    })

STREAM_SECTION = Section(
    "10 MHz SPI from the device's stream", ["Output", "Captured s", "Wall s", "Share", "MiB"], {
        "Bytes": partial(stream, "-B spi=miso", 1),
        "Data annotations": partial(stream, "-A spi=miso-data", len("spi-1: 00\n")),
    })
