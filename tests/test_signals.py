"""Signals end a running session in good order, and a second one ends it at once."""

import fcntl
import os
import re
import signal
import subprocess
import termios
import time
import zipfile

from support import CLI, Case, needs

SIM = ["--driver", "scanaplus:conn=sim"]
BOTH_SIGNALS = (signal.SIGINT, signal.SIGTERM)
LONGER_THAN_AN_ECHO = 0.3


def allow_signals():
    for how in (signal.SIGINT, signal.SIGHUP):
        signal.signal(how, signal.SIG_DFL)


@needs("sigrok-cli")
class Signals(Case):
    def start_cli(self, *arguments):
        return self.start(*CLI, *arguments, stdout=subprocess.PIPE, bufsize=0,
                          preexec_fn=allow_signals)

    def interrupt(self, process, *signals):
        """Signal it once it has printed something. Gives its output, and its messages."""
        first = process.stdout.read(1)
        for how in signals:
            process.send_signal(how)
        out, said = first + process.stdout.readall(), process.stderr.readall().decode()
        self.assertIn(-process.wait(), signals, said)
        return out, said

    def test_every_sample_that_arrived_is_saved(self):
        for how in (*BOTH_SIGNALS, signal.SIGHUP):
            with self.subTest(how):
                raw = self.write("raw", "")
                process = self.start_cli(*SIM, "--config", "capturefile=raw", "--time", "99s", "-o", "out.sr")
                self.wait_until(lambda: raw.stat().st_size > 100000)
                process.send_signal(how)
                self.assertEqual(process.wait(), -how)
                arrived = sum(first_byte >> 1 for first_byte in raw.read_bytes()[65536::2])
                with zipfile.ZipFile(self.folder / "out.sr") as archive:
                    saved = sum(entry.file_size for entry in archive.infolist() if "logic" in entry.filename)
                self.assertEqual(saved, 2 * arrived)

    def test_a_vcd_file_gets_its_end(self):
        process = self.start_cli(*SIM, "--time", "1000s", "-O", "vcd", "-l", 3)
        text, said = self.interrupt(process, signal.SIGTERM)
        self.assertEqual(text.split()[-1].decode(), "#" + re.search(r"capture ended: (\d+)", said)[1])

    def test_a_stock_device_and_a_saved_file_are_ended_too(self):
        self.cli(*SIM, "--time", "100ms", "-o", "in.sr")
        for source in (["--driver", "demo:analog_channels=0", "--time", "1000s"], ["-i", "in.sr"]):
            with self.subTest(source):
                process = self.start_cli(*source, "-O", "binary", "-l", 4)
                self.wait_until(lambda: b"SR_DF_HEADER" in process.stderr.readline())
                process.send_signal(signal.SIGINT)
                out, said = process.communicate()
                self.assertEqual(process.returncode, -signal.SIGINT)
                self.assertIn(b"Received SR_DF_END", said)
                self.assertLess(len(out), 20000000)

    def test_a_second_signal_ends_it_at_once(self):
        process = self.start_cli(*SIM, "--time", "1000s", "-O", "binary")
        # The rest of its first packet is more than the pipe holds, so it cannot end in good order.
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        time.sleep(LONGER_THAN_AN_ECHO)
        self.assertIsNone(process.poll())
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), -signal.SIGTERM)

    def test_one_request_that_arrives_twice_counts_once(self):
        process = self.start_cli(*SIM, "--time", "1000s", "-O", "vcd", "-l", 3)
        self.assertIn("capture ended", self.interrupt(process, *BOTH_SIGNALS)[1])

    def test_a_closed_terminal_costs_no_sample(self):
        def take_terminal():
            allow_signals()
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        master, terminal = os.openpty()
        raw = self.write("raw", "")
        process = self.start(*CLI, *SIM, "--config", "triggerpattern=stop:captureratio=100:capturefile=raw",
                             "--time", "50ms", "-P", "uart:rx=1", "-o", "out.sr", stdin=terminal,
                             stdout=terminal, stderr=terminal, start_new_session=True,
                             preexec_fn=take_terminal)
        os.close(terminal)
        self.wait_until(lambda: raw.stat().st_size > 300000)
        os.close(master)
        process.wait()
        self.assertEqual(len(self.session().samples), 2 * 5000000)

    def test_a_stop_is_how_the_last_moments_of_a_pipe_are_meant_to_end(self):
        process = self.start(*CLI, "-I", "vcd", "-i", "-", "--config", "triggerpattern=stop", "--samples", 4,
                             "-o", "out.sr", stdin=subprocess.PIPE, preexec_fn=allow_signals)
        # This is more than a pipe holds, so the import has begun once it is written.
        process.stdin.write(b"$timescale 1us $end $var wire 1 ! a $end $enddefinitions $end\n"
                            + b"".join(b"#%d\n%d!\n" % (at, at % 2) for at in range(500001)))
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        self.assertEqual((process.wait(), self.session().levels("a")), (0, "1010"))

    def test_a_second_hangup_does_not_hurry_it(self):
        process = self.start_cli(*SIM, "--time", "1000s", "-O", "binary", "-l", 3)
        process.stdout.read(1)
        process.send_signal(signal.SIGHUP)
        time.sleep(LONGER_THAN_AN_ECHO)
        self.assertIn("capture ended", self.interrupt(process, signal.SIGHUP)[1])

    def test_an_ignored_signal_stays_ignored(self):
        for how in (signal.SIGINT, signal.SIGHUP):
            process = self.start(*CLI, *SIM, "--time", "20ms", "-O", "binary", stdout=subprocess.PIPE,
                                 bufsize=0, preexec_fn=lambda: signal.signal(how, signal.SIG_IGN))
            first = process.stdout.read(1)
            process.send_signal(how)
            self.assertEqual((len(first + process.stdout.readall()), process.wait()), (4000000, 0))
