"""What the tests that go through the real clients share."""

import configparser
import os
import shutil
import struct
import subprocess
import tempfile
import time
import unittest
import zipfile
from fractions import Fraction
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("EDGEWISE_BUILD", SOURCE / "build/default")).resolve()
LAUNCHER = BUILD / "edgewise"
EMULATOR = BUILD / "tests/fake-scanaplus"
CLI = [LAUNCHER, "sigrok-cli"]
STOCK_CLI = ["sigrok-cli"]
PATIENCE_SECONDS = 120

# A sanitizer's runtime has to be loaded first into a client that was built without it.
SANITIZER_RUNTIME = os.environ.get("SANITIZER_RUNTIME")
if SANITIZER_RUNTIME:
    CLI = ["env", f"LD_PRELOAD={SANITIZER_RUNTIME}", *CLI]


def needs(*programs):
    """Skip a test, or a class of them, unless these programs are there."""
    missing = [str(program) for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}")


class SessionFile:
    """A .sr file, read without libsigrok."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self._entries = {name: archive.read(name) for name in archive.namelist()}
        metadata = configparser.RawConfigParser(delimiters="=")
        metadata.read_string(self._entries["metadata"].decode())
        device = metadata["device 1"]
        number, unit = device["samplerate"].split()
        self.rate = Fraction(number) * 1000 ** ["Hz", "kHz", "MHz", "GHz", "THz", "PHz"].index(unit)
        self.unitsize = int(device.get("unitsize", "0"))
        self.logic_bits = {name: int(key[5:]) - 1 for key, name in device.items()
                           if key.startswith("probe")}
        self.analog_numbers = {name: int(key[6:]) for key, name in device.items()
                               if key.startswith("analog")}
        self.samples = self._stream("logic-1")
        self.start = metadata.getint("edgewise", "start", fallback=None)
        lines = map(str.split, self._stream("edgewise-marks").decode().splitlines())
        self.marks = [(word, *map(int, numbers)) for word, *numbers in lines]
        self.units = self._stream("edgewise-units").decode()

    def _stream(self, prefix):
        chunks = []
        while f"{prefix}-{len(chunks) + 1}" in self._entries:
            chunks.append(self._entries[f"{prefix}-{len(chunks) + 1}"])
        return b"".join(chunks)

    def levels(self, name):
        """A logic channel as a string of 0 and 1."""
        byte, bit = divmod(self.logic_bits[name], 8)
        digits = bytes(ord("0") + (value >> bit & 1) for value in range(256))
        return self.samples[byte::self.unitsize].translate(digits).decode()

    def analog_bytes(self, name):
        return self._stream(f"analog-1-{self.analog_numbers[name]}")

    def values(self, name):
        data = self.analog_bytes(name)
        return list(struct.unpack(f"<{len(data) // 4}f", data))


def levels_of(session):
    return {name: session.levels(name) for name in session.logic_bits}


def contents_of(session):
    return session.rate, levels_of(session), {name: session.values(name) for name in session.analog_numbers}


class Case(unittest.TestCase):
    """A test with an empty folder of its own, in which its commands run."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_command(self, *command, status=0, stdin=b"", env=None, timeout=PATIENCE_SECONDS):
        """Run it and check its exit status. The result has `text` and `said` for its two outputs."""
        done = subprocess.run([str(word) for word in command], input=stdin, capture_output=True,
                              cwd=self.folder, env={**os.environ, **(env or {})}, timeout=timeout)
        done.text = done.stdout.decode(errors="replace")
        done.said = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, done.said)
        return done

    def cli(self, *arguments, **options):
        return self.run_command(*CLI, *arguments, **options)

    def stock(self, *arguments, **options):
        return self.run_command(*STOCK_CLI, *arguments, **options)

    def start(self, *command, **options):
        """Start it with its standard input held open, as a terminal's is."""
        process = subprocess.Popen([str(word) for word in command], cwd=self.folder,
                                   **{"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, **options})
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.02)

    def assert_same(self, got, wanted):
        """As assertEqual, for data too long to print."""
        if got != wanted:
            self.fail(f"{len(got)} items for {len(wanted)}; the first "
                      f"{len(os.path.commonprefix([got, wanted]))} agree")

    def assert_as_stock(self, *arguments):
        stock, ours = self.stock(*arguments), self.cli(*arguments)
        self.assertTrue(stock.stdout)
        self.assert_same(ours.stdout, stock.stdout)
        self.assertEqual(ours.said, stock.said)

    def session(self, name="out.sr"):
        return SessionFile(self.folder / name)


class ImportCase(Case):
    """Imports files of the format that a subclass names."""

    FORMAT = None

    def input_arguments(self, content, options):
        name = self.write(f"in.{self.FORMAT}", content).name
        return "-I", f"{self.FORMAT}:{options}" if options else self.FORMAT, "-i", name

    def read(self, content, options="", *arguments, status=0):
        """Import it to a session file, and leave the messages in `said`."""
        self.said = self.cli(*self.input_arguments(content, options), *arguments, "-o", "out.sr",
                             status=status).said
        return self.session()

    def refusal(self, content, options=""):
        done = self.cli(*self.input_arguments(content, options), "-O", "binary", status=1)
        self.assertEqual(done.stdout, b"")
        return done.said
