"""Waiting for a fault that does not come, on the emulated device at 35 MB/s."""

import os
import re
import signal
import subprocess
import time
from functools import partial

from capture import SOAK_EARLY_SHARE, START_UP_SECONDS, resident_mib
from device import SAMPLE_RATE, Device, check_dropped
from harness import MB, TIMEOUT_SECONDS, Command, Harness, require
from report import Section

RATE = 35 * MB
WAIT_SECONDS = 60
CONTENT_SECONDS = 15
KEPT_SECONDS = 5
GLITCH = "triggerpattern=3 high < 20ns:captureratio=50"

# All channels change at random, so each receiver has the most to do and finds none of these.
CONTENTS = {
    "UART": "uart rx=1 tx=2 baudrate=3000000 when text=kernel-panic",
    "SPI": "spi clk=1 mosi=2 miso=3 cs=4 when mosi=DEADBEEF0BAD",
    "I2C": "i2c scl=1 sda=2 when address=0x50 data=DEADBEEF",
    "CAN": "can can_rx=1 when id=0x123 data=DEADBEEF",
}


def cpu_seconds(pid: int) -> float:
    with open(f"/proc/{pid}/stat") as status:
        user, system = status.read().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def wait(settings: str, milliseconds: int, full_seconds: int, harness: Harness) -> list[str]:
    device = Device(harness, RATE)
    seconds, milliseconds = full_seconds * harness.scale, harness.scaled(milliseconds)
    pid_file = harness.folder / "pid"
    tell_pid: Command = ["sh", "-c", 'echo $$ > "$0" && exec "$@"', pid_file]
    command = device.command(tell_pid, ["--config", settings, "--time", str(milliseconds)])
    resident, cpu = [], 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as emulator:
        time.sleep(START_UP_SECONDS)
        for share in (SOAK_EARLY_SHARE, 1 - SOAK_EARLY_SHARE):
            time.sleep(share * seconds)
            if emulator.poll() is None:
                resident.append(resident_mib(pid_file))
                cpu = cpu_seconds(int(pid_file.read_text()))
        emulator.terminate()
        _, said = emulator.communicate(timeout=TIMEOUT_SECONDS)
    is_stop = "stop" in settings
    require(len(resident) == 2 and emulator.returncode == (0 if is_stop else 128 + signal.SIGTERM),
            f"the wait failed: {said.decode(errors='replace').strip()}")
    dropped = check_dropped(said)
    watched_seconds = int(re.findall(rb" sent=(\d+)", said)[-1]) / RATE
    require(watched_seconds >= seconds, f"{watched_seconds:.1f} s watched of {seconds:.1f} s")
    if is_stop:
        saved = device.check_saved(starts_anywhere=True)
        require(saved == milliseconds * SAMPLE_RATE // 1000, f"{saved} samples saved for {milliseconds} ms")
    return [f"{watched_seconds:.1f}", f"{cpu / (START_UP_SECONDS + seconds):.0%}",
            *(f"{mib:.1f}" for mib in resident), str(dropped)]


SECTION = Section(
    "Waiting at 35 MB/s",
    ["waiting for", "s watched", "share of a core", "early MiB", "late MiB", "bytes dropped"],
    {
        "a glitch, with 5 ms before it": partial(wait, GLITCH, 10, WAIT_SECONDS),
        **{f"content on {name}": partial(wait, f"triggerpattern={pattern}:captureratio=50", 10,
                                         CONTENT_SECONDS)
           for name, pattern in CONTENTS.items()},
        f"a stop, with {KEPT_SECONDS} s before it": partial(wait, "triggerpattern=stop", 1000 * KEPT_SECONDS,
                                                            WAIT_SECONDS),
    })
