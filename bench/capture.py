"""Real-time captures from the emulated device to a .sr file."""

import re
import subprocess
import time
from functools import partial
from pathlib import Path

from device import IDLE_RATE, SAMPLE_RATE, Device, check_dropped
from harness import MB, TIMEOUT_SECONDS, Command, Harness, Usage, require
from report import Section

CAPTURE_SECONDS = 5
SOAK_SECONDS = 60
SOAK_EARLY_SHARE = 1 / 6
START_UP_SECONDS = 1  # At most this much of a soak passes before the first sample.


def capture(rate: int, harness: Harness) -> list[str]:
    device = Device(harness, rate)
    wanted = harness.scaled(CAPTURE_SECONDS * SAMPLE_RATE)
    record = harness.folder / "usage"
    done = harness.run(device.command(Usage.recorder(record), ["--samples", str(wanted)]))
    dropped = check_dropped(done.stderr)
    saved = device.check_saved()
    require(saved == wanted, f"{saved} samples saved of {wanted}")
    usage = Usage.read(record)
    return [f"{usage.seconds:.2f}", f"{usage.cpu_seconds:.2f}", f"{usage.cpu_seconds / usage.seconds:.0%}",
            f"{usage.peak_mib:.0f}", str(dropped)]


def resident_mib(pid_file: Path) -> float:
    status = Path("/proc", pid_file.read_text().strip(), "status").read_text()
    found = re.search(r"VmRSS:\s*(\d+) kB", status)
    return int(found[1]) / 1024 if found else 0


def soak(rate: int, harness: Harness) -> list[str]:
    device = Device(harness, rate)
    seconds = SOAK_SECONDS * harness.scale
    pid_file = harness.folder / "pid"
    tell_pid: Command = ["sh", "-c", 'echo $$ > "$0" && exec "$@"', pid_file]
    resident = []
    # The log has a line for each packet, which would fill a pipe and block the client.
    log = harness.folder / "log"
    with log.open("wb") as errors, subprocess.Popen(
            device.command(tell_pid, ["--continuous", "-l", "3"]),
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors) as emulator:
        time.sleep(START_UP_SECONDS)
        for share in (SOAK_EARLY_SHARE, 1 - SOAK_EARLY_SHARE):
            time.sleep(share * seconds)
            if emulator.poll() is None:
                resident.append(resident_mib(pid_file))
        # Any key ends a continuous capture.
        emulator.communicate(b"\n", TIMEOUT_SECONDS)
    said = re.sub(rb"(?m)^cli: Received.*\n", b"", log.read_bytes())
    require(emulator.returncode == 0, f"the capture failed: {said.decode(errors='replace').strip()}")
    dropped = check_dropped(said)
    saved_seconds = device.check_saved() / SAMPLE_RATE
    require(saved_seconds >= seconds, f"{saved_seconds:.1f} s saved of {seconds:.1f} s")
    fullest = re.findall(r"high-water mark ([^,]*)", said.decode(errors="replace"))
    return [f"{saved_seconds:.1f}", *(f"{mib:.1f}" for mib in resident), fullest[-1], str(dropped)]


SECTION = Section(
    "Real-time capture to .sr",
    ["stream", "wall s", "CPU s", "share of a core", "peak MiB", "bytes dropped"],
    {
        f"idle ({IDLE_RATE / MB:.1f} MB/s)": partial(capture, IDLE_RATE),
        "35 MB/s": partial(capture, 35 * MB),
    })

SOAK_SECTION = Section(
    "Continuous capture to .sr",
    ["stream", "s saved", "early MiB", "late MiB", "buffer at most", "bytes dropped"],
    {"35 MB/s": partial(soak, 35 * MB)})
