"""The time base's last step, and imports that a signal ends."""

import fcntl
import os
import re
import signal
import subprocess
import termios
import time
import zlib

from support import CLI, PATIENCE_SECONDS, ImportCase, contents_of, needs

CLOCK_HALF, BIT = 10_416_667, 8_680_555_555  # 48 MHz and 115200 baud, in femtoseconds
HEAD = "$timescale 1 fs $end\n$var wire 1 c clk $end\n$var wire 1 t tx $end\n$enddefinitions $end\n#0 0c 1t\n"


def dump_of(changes, end):
    return HEAD + "".join(f"#{time} {value}\n" for time, value in sorted(changes)) + f"#{end}\n"


def uart(text):
    bits = [bit for byte in text for bit in (0, *(byte >> shift & 1 for shift in range(8)), 1)]
    return [(BIT * (10 + index), f"{bit}t") for index, bit in enumerate(bits)]


@needs("sigrok-cli")
class NoCommonGrid(ImportCase):
    FORMAT = "vcd"

    def test_femtoseconds_decode_with_no_options(self):
        clock = [(CLOCK_HALF * count, f"{count % 2}c") for count in range(1, 60_000)]
        self.write("in.vcd", dump_of(clock + uart(b"GHDL"), BIT * 75))
        done = self.cli("-i", "in.vcd", "-P", "uart:rx=tx", "-B", "uart=rx")
        self.assertEqual(done.text, "GHDL")
        self.assertRegex(done.said, "sampled at 100 GHz.*may be off by up to 1?5 ps")

    def test_changes_a_tick_apart_keep_their_order(self):
        changes = [(BIT, "0t"), (BIT + 1, "1c"), (3 * BIT, "0c"), (3 * BIT + 1, "1t")]
        self.write("in.vcd", dump_of(changes, BIT * 500))
        text = self.cli("-i", "in.vcd", "-O", "vcd").text.split("$enddefinitions $end")[1]
        self.assertEqual([re.findall(r"[01]\S", values) for values in re.split(r"#\d+", text)[2:6]],
                         [['0"'], ["1!"], ["0!"], ['1"']])

    def test_a_rare_glitch_is_widened_and_said(self):
        clock = [(CLOCK_HALF * count, f"{count % 2}c") for count in range(1, 400)]
        self.write("in.vcd", dump_of([*clock, (BIT, "0t"), (BIT + 1, "1t")], BIT * 500))
        done = self.cli("-i", "in.vcd", "-O", "vcd")
        self.assertEqual(done.text.count('0"'), 1)
        self.assertIn("short pulses are widened to a sample (1 in all)", done.said)


@needs("sigrok-cli")
class StartTime(ImportCase):
    FORMAT = "csv"

    def first_byte(self, zone):
        rows = [(0, 1), (100, 0), (1000, 1), (5000, 1)]
        self.write("in.csv", "Time [s],tx\n"
                   + "".join(f"2026-01-30T15:06:06.{us:06}{zone},{level}\n" for us, level in rows))
        return self.cli("-i", "in.csv", "-P", "uart:baudrate=10000", "-O", "jsonl").text

    def test_a_date_with_a_zone_is_the_start(self):
        self.assertIn("2026-01-30T14:06:06.000100", self.first_byte("+01:00"))

    def test_one_without_is_not(self):
        self.assertNotIn("2026", self.first_byte(""))


@needs("sigrok-cli")
class OurOwnFiles(ImportCase):
    FORMAT = "vcd"

    def test_downsample_divides_the_rate_that_a_vcd_states(self):
        self.cli("-d", "demo:analog_channels=0", "--config", "samplerate=24M", "--samples", 240_000, "-o",
                 "in.sr")
        self.cli("-i", "in.sr", "-O", "vcd", "-o", "in.vcd")
        for options in "downsample=1", "downsample=2", "downsample=5:skip=1us":
            with self.subTest(options):
                self.cli("-I", f"vcd:{options}", "-i", "in.vcd", "-o", "out.sr")
                self.cli("-I", f"srzip:{options}", "-i", "in.sr", "-o", "wanted.sr")
                self.assertTrue(contents_of(self.session()) == contents_of(self.session("wanted.sr")))

    def test_a_csv_at_one_petahertz_reopens_at_that_rate(self):
        self.write("in.vcd",
                   "$timescale 1fs $end $var wire 1 ! a $end $enddefinitions $end #0 0! #1 1! #80\n")
        for form in "csv", "csv:time=true", "csv:dedup=true":
            with self.subTest(form):
                self.cli("-i", "in.vcd", "-O", form, "-o", "out.csv")
                self.assertRegex(self.cli("-i", "out.csv", "--show").text,
                                 rf"(?s)rate: {10**15}\n.*count: 80\n")

    def test_a_csv_with_time_and_trigger_says_its_unit(self):
        text = self.cli("-d", "scanaplus:conn=sim", "--samples", 4, "-C", "1",
                        "-O", "csv:time=true:trigger=true:label=channel").text
        self.assertIn("; Columns: nanoseconds, logic, Trigger\n", text)


@needs("sigrok-cli")
class Interrupted(ImportCase):
    def start_reading(self, arguments, content):
        process = self.start(*CLI, *arguments, "-i", "-", "-o", "out.sr", bufsize=0)
        for piece in (content[:-20], content[-20:]):
            process.stdin.write(piece)
            self.wait_until(lambda: not any(fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4))))
        return process

    def interrupt(self, arguments, content, number):
        process = self.start_reading(arguments, content)
        process.send_signal(number)
        self.assertIn(process.wait(PATIENCE_SECONDS), (0, -number))
        return self.session()

    def test_a_live_pipe_keeps_all_that_has_arrived(self):
        table = "time,a\n" + "".join(f"{row / 1000:.3f},{row % 2}\n" for row in range(50))
        dump = HEAD.replace("1 fs", "1 ms") + "".join(f"#{row} {row % 2}c\n" for row in range(1, 50))
        sources = (["-I", "csv"], table, "a"), ([], table, "a"), (["-I", "vcd"], dump, "clk")
        for arguments, content, name in sources:
            for number in (signal.SIGINT, signal.SIGTERM):
                with self.subTest(arguments=arguments, signal=number):
                    session = self.interrupt(arguments, content.encode(), number)
                    self.assertEqual((session.rate, session.levels(name)), (1000, "01" * 25))

    def test_a_slow_pipe_may_fill_its_columns_late(self):
        rows = [f"{row / 10},{'' if row < 25 else 1.5},{0 if row < 25 else 306}\n" for row in range(30)]
        process = self.start(*CLI, "-I", "csv", "-i", "-", "-o", "out.sr", bufsize=0)
        for row in ["time,mean,adc\n", *rows]:
            process.stdin.write(row.encode())
            time.sleep(0.1)  # a live pipe gets 2 s to show its layout
        process.stdin.close()
        self.assertEqual(process.wait(PATIENCE_SECONDS), 0)
        session = self.session()
        self.assertEqual(session.values("mean")[25:], [1.5] * 5)
        self.assertEqual(session.values("adc"), [0] * 25 + [306] * 5)

    def test_half_a_row_is_left_out(self):
        table = "time,volts\n" + "".join(f"{row / 1000:.3f},1.5\n" for row in range(20)) + "0.020,1"
        session = self.interrupt(["-I", "csv"], table.encode(), signal.SIGINT)
        self.assertEqual(session.values("volts"), [1.5] * 20)

    def test_a_row_that_ends_in_a_cr_is_whole(self):
        table = "time,volts\r" + "".join(f"{row / 1000:.3f},1.5\r" for row in range(20))
        session = self.interrupt(["-I", "csv"], table.encode(), signal.SIGINT)
        self.assertEqual(session.values("volts"), [1.5] * 20)

    def test_a_writer_that_dies_of_the_same_signal_leaves_no_false_sample(self):
        table = "time,a\n" + "".join(f"{row / 1000:.3f},12.5\n" for row in range(20))
        packer = zlib.compressobj(wbits=31)
        packed = packer.compress(table.encode()) + packer.flush(zlib.Z_SYNC_FLUSH)
        for content in (table + "0.020,1").encode(), packed:
            with self.subTest(content[:4]):
                process = self.start_reading(["-I", "csv"], content)
                # While it is stopped, the signal and the pipe's end both arrive.
                process.send_signal(signal.SIGSTOP)
                os.waitpid(process.pid, os.WUNTRACED)
                process.send_signal(signal.SIGINT)
                process.stdin.close()
                process.send_signal(signal.SIGCONT)
                self.assertIn(process.wait(PATIENCE_SECONDS), (0, -signal.SIGINT))
                self.assertEqual(self.session().values("a"), [12.5] * 20)

    def test_a_pipe_that_has_sent_nothing_leaves_no_file(self):
        process = self.start(*CLI, "-I", "csv", "-i", "-", "-o", "out.sr")
        self.wait_until((self.folder / "out.sr").exists)
        time.sleep(0.2)  # nothing shows that its handler has followed
        process.terminate()
        self.assertEqual((process.wait(PATIENCE_SECONDS), list(self.folder.iterdir())), (-signal.SIGTERM, []))

    def start_delivering(self, content):
        """It has read the whole file, and waits for room in the pipe."""
        self.write("in.vcd", HEAD.replace("1 fs", "1 ms") + content)
        process = self.start(*CLI, "-i", "in.vcd", "-O", "binary", stdout=subprocess.PIPE, bufsize=0)
        process.stdout.read(1)
        process.terminate()
        return process

    def test_a_file_that_has_been_read_is_delivered(self):
        process = self.start_delivering("#3 1c\n#20000000\n")
        self.assertEqual(1 + len(process.stdout.readall()), 20000000)

    def test_a_long_delivery_is_ended(self):
        process = self.start_delivering("#3 1c\n#200000000000\n")
        size = sum(map(len, iter(lambda: process.stdout.read(1 << 20), b"")))
        self.assertLess(size, 100000000000)
        self.assertIn(b"interrupted", process.stderr.read())

    def test_a_format_that_needs_the_whole_file_too(self):
        self.cli("-d", "scanaplus:conn=sim", "--samples", 12000, "-o", "in.sr")
        session = self.interrupt(["-I", "srzip"], (self.folder / "in.sr").read_bytes(), signal.SIGINT)
        self.assert_same(session.samples, self.session("in.sr").samples)

    def test_a_stock_format_too(self):
        content = bytes(range(100))
        session = self.interrupt(["-I", "binary:samplerate=1000"], content, signal.SIGINT)
        self.assertEqual(session.samples, content)

    def test_reading_ends_at_stop(self):
        process = self.start(*CLI, "-I", "vcd:stop=4", "-i", "-", "-O", "binary",
                             bufsize=0, stdout=subprocess.PIPE)
        process.stdin.write((HEAD + "#2 1c\n#5 0c\n").encode())
        self.assertEqual((process.wait(), process.stdout.read()), (0, b"\2\2\3\3"))
