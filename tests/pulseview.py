"""Drives the real PulseView on a private X server. Needs Xvfb, xdotool and the DejaVu fonts."""

import os
import re
import signal
import struct
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from support import BUILD, CLI, SessionFile

DEADLINE = 60
BUSY_COMPUTER = ["env", f"LD_PRELOAD={BUILD / 'tests/clients/busy-computer.so'}"]

# With no window manager, the main window sits in the corner of the screen.
BARE_SCREEN = (1190, 890)
NEW_TAB = (14, 15)
FIRST_TAB = (180, 15)
SECOND_TAB = (285, 15)
IMPORT_MENU = (107, 71)
EXPORT_MENU = (153, 71)
DEVICE_SETTINGS = (502, 71)
SAMPLE_COUNT = (615, 71)
CHANNEL_9_LABEL = (46, 543)
CHANNEL_9_FALLING_EDGE = (333, 590)

# The menus are sorted by the formats' ids, and Up starts at the bottom.
IMPORT_KEYS = {"vcd": ["Up"] * 2, "sal": ["Up"] * 5, "csv": ["Down"] * 5}
EXPORT_BINARY_KEYS = ["Down"] * 6
EXPORT_VCD_KEYS = ["Up"] * 3

HIGH_COLOUR = "00c000"
LOW_COLOUR = "c00000"

MAIN_WINDOW = " - PulseView$"
UNTITLED_WINDOW = "^$"  # pop-ups, menus and message boxes


class PulseView:
    """One PulseView, which runs in the folder of a support.Case and ends with that test.

    Those of one test share their settings, but only one that `restores` opens the saved tabs.
    """

    def __init__(self, case, *arguments, wrapper=(), stock=False, restores=False, program="pulseview",
                 bus="disabled:"):
        self.folder = case.folder
        self._log = self.folder / "pulseview.log"
        home = self.folder / "home"
        home.mkdir(mode=0o700, exist_ok=True)
        self._screen = Path(tempfile.mkdtemp(dir=self.folder))
        self._environment = {name: value for name, value in os.environ.items()
                             if not name.startswith(("QT_", "XDG_", "WAYLAND_", "DBUS_"))}
        self._environment.update(HOME=str(home), XDG_RUNTIME_DIR=str(home), LC_ALL="C.UTF-8",
                                 DBUS_SESSION_BUS_ADDRESS=bus, DISPLAY=start_display(case, self._screen))
        self._root_window = self.xdotool("search", "--maxdepth", 0, "--name", "").split()
        command = [*wrapper, *([] if stock else CLI[:-1]), program, *([] if restores else ["-c"]),
                   "-D", "-l", "3", *arguments]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(command, cwd=self.folder, env=self._environment, stdout=log,
                                             stderr=log, start_new_session=True)
        case.addCleanup(self.kill)

    def kill(self):
        # It answers SIGTERM with a question about unsaved data.
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def quit(self):
        """Close the window, which saves the settings, and give the exit status."""
        def handles_sigterm():
            caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{self._process.pid}/status").read_text())
            return int(caught[1], 16) >> signal.SIGTERM - 1 & 1

        # It catches the signal once it has restored its tabs.
        self.wait_for("end of the start", handles_sigterm)
        self._process.terminate()
        return self._process.wait(DEADLINE)

    def end_inside_wrapper(self):
        """End PulseView alone, so that the wrapper can finish its files."""
        for children in Path("/proc").glob(f"{self._process.pid}/task/*/children"):
            for child in children.read_text().split():
                os.kill(int(child), signal.SIGKILL)
        self._process.wait(DEADLINE)

    @property
    def said(self):
        lines = self._log.read_text(errors="replace").splitlines()
        return "\n".join(line for line in lines if not line.startswith("Setting "))

    def wait_for(self, what, condition):
        deadline = time.monotonic() + DEADLINE
        while not (result := condition()):
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise AssertionError(f"no {what} (exit status {self._process.poll()}):\n{self.said}")
            time.sleep(0.03)
        return result

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self._environment, text=True,
                              capture_output=True, timeout=DEADLINE).stdout

    def windows(self, title):
        found = self.xdotool("search", "--onlyvisible", "--name", title).split()
        return [window for window in found if window not in self._root_window]

    def window(self, title):
        return self.wait_for(f"window {title}", lambda: self.windows(title))[0]

    def wait_until_closed(self, title):
        self.wait_for(f"end of window {title}", lambda: not self.windows(title))

    def focus(self, title=MAIN_WINDOW):
        self.xdotool("windowfocus", "--sync", self.window(title))

    def press(self, *keys):
        self.xdotool("key", *keys)

    def click(self, place):
        # A channel's label takes no click from a pointer that has only just entered.
        x, y = place
        self.xdotool("mousemove", x - 1, y, "mousemove", x, y, "click", 1)
        # Left there, it would raise a tooltip, which looks like a pop-up.
        self.xdotool("mousemove", *BARE_SCREEN)

    def close_popup(self):
        self.click(BARE_SCREEN)
        self.wait_until_closed(UNTITLED_WINDOW)

    def open_popup(self, place):
        self.focus()
        self.click(place)
        self.window(UNTITLED_WINDOW)

    def press_in_popup(self, place, *keys):
        """The last key has to close the pop-up or menu."""
        self.open_popup(place)
        self.press(*keys)

    def wait_for_runs(self, count):
        """Wait until this many captures and imports have ended since the start."""
        self.wait_for(f"end of run {count}", lambda: self.said.count("Acquisition took") >= count)

    def press_run(self):
        """The button that reads Run, Stop or Reload."""
        self.focus()
        self.press("space")

    def run(self):
        ended = self.said.count("Acquisition took")
        self.press_run()
        self.wait_for_runs(ended + 1)

    def resident_bytes(self):
        pages = Path(f"/proc/{self._process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGESIZE")

    def lines(self, colour):
        """The first and last column of each long horizontal line in that colour, from the top down."""
        dump = (self._screen / "Xvfb_screen0").read_bytes()
        header_bytes, row_bytes, colours = struct.unpack_from(">I44xI24xI", dump)
        pixels = dump[header_bytes + 12 * colours:]
        line = re.compile(b"(?:%s.){20,}" % re.escape(bytes.fromhex(colour)[::-1]), re.S)
        return [(found.start() // 4, found.end() // 4) for row in range(0, len(pixels), row_bytes)
                for found in line.finditer(pixels[row:row + row_bytes])]

    def choose_file(self, title, name):
        self.focus(title)
        self.xdotool("type", name)
        self.press("Return")
        self.wait_until_closed(title)

    def open_import_options(self, kind, name):
        self.press_in_popup(IMPORT_MENU, *IMPORT_KEYS[kind], "Return")
        self.choose_file("^Import File$", name)
        self.focus("^Import ")

    def _is_open(self, path):
        for descriptor in Path("/proc").glob(f"{self._process.pid}/fd/*"):
            with suppress(OSError):
                if descriptor.samefile(path):
                    return True
        return False

    def _store(self, name):
        path = self.folder / name
        self.choose_file("^Save File$", name)
        self.wait_for(name, lambda: path.exists() and path.stat().st_size and not self._is_open(path))
        self.wait_until_closed(UNTITLED_WINDOW)
        return path

    def save(self, name="out.sr"):
        self.focus()
        self.press("ctrl+s")
        return SessionFile(self._store(name))

    def ask_to_save_between_cursors(self):
        self.focus()
        self.press("c", "ctrl+r")

    def save_between_cursors(self, name):
        self.ask_to_save_between_cursors()
        return SessionFile(self._store(name))

    def export_binary(self, name):
        self.press_in_popup(EXPORT_MENU, *EXPORT_BINARY_KEYS, "Return")
        return self._store(name)

    def export_vcd(self, name):
        self.press_in_popup(EXPORT_MENU, *EXPORT_VCD_KEYS, "Return")
        return self._store(name)

    def error(self):
        """The cause that the error dialog is given, when a file cannot be opened at all."""
        lead = "Notifying user of session error:"
        self.wait_for("error", lambda: lead in self.said)
        self.window(UNTITLED_WINDOW)
        return self.said.partition(lead)[2].splitlines()[0]

    def failure(self):
        """The log of a run that fails once it has begun. That must not lead to the dialog."""
        self.wait_for_runs(1)
        if "session error" in self.said:
            raise AssertionError(self.said)
        return self.said


def start_display(case, screen_folder):
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1200x900x24", "-noreset",
                               "-nolisten", "tcp", "-fbdir", screen_folder],
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    case.addCleanup(server.communicate)
    case.addCleanup(server.terminate)
    return f":{int(server.stdout.readline())}"
