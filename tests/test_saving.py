"""What becomes of the file that -o names: beside a decoder, another run, or as the input."""

import os
import random
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

from support import BUILD, CLI, Case, contents_of, needs

CONVERTER = BUILD / "tests/clients/convert"
SIMULATED = ("-d", "scanaplus:conn=sim")
DEMO = ("-d", "demo:logic_channels=8:analog_channels=1", "--config", "samplerate=1M")
OUTPUTS = ("srzip", "vcd", "csv", "binary", "bits")
BROKEN_DECODER = """
import sigrokdecode
class Decoder(sigrokdecode.Decoder):
    api_version, id, name, longname, desc, license = 3, "broken", "B", "B", "B", "gplv3+"
    inputs, outputs, tags, annotations = ["logic"], [], ["Util"], (("a", "A"),)
    channels = ({"id": "data", "name": "D", "desc": "D"},)
    def reset(self): pass
    def start(self): pass
    def decode(self):
        self.wait({"skip": 10})
        raise ValueError("it is broken")
"""


@needs("sigrok-cli")
class SavingCase(Case):
    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def has_bytes(self, name):
        return (self.folder / name).exists() and (self.folder / name).stat().st_size

    def broken_decoder(self):
        """The environment in which -P broken raises an exception."""
        (self.folder / "decoders/broken").mkdir(parents=True)
        self.write("decoders/broken/__init__.py", BROKEN_DECODER)
        return {"SIGROKDECODE_DIR": str(self.folder / "decoders"), "PYTHONDONTWRITEBYTECODE": "1"}


class OutputIsInput(SavingCase):
    ROWS = "a,b\n" + "0,1\n" * 100 + "0,oops\n" + "1,0\n" * 100000

    def test_a_failed_import_leaves_it(self):
        for output in OUTPUTS:
            with self.subTest(output):
                path = self.write("in.csv", self.ROWS)
                said = self.cli("-i", "in.csv", "-O", output, "-o", "in.csv", status=1).said
                self.assertRegex(said, "(?s)in.csv is left as it was.*line 102")
                self.assert_same(path.read_text(), self.ROWS)
                self.assertEqual(self.names(), ["in.csv"])

    def test_through_a_link_or_standard_input(self):
        path = self.write("in.csv", self.ROWS)
        (self.folder / "link").symlink_to("in.csv")
        self.cli("-i", "in.csv", "-o", "link", status=1)
        self.run_command("sh", "-c", '"$@" -I csv -i - -o in.csv < in.csv', "-", *CLI, status=1)
        self.assert_same(path.read_text(), self.ROWS)

    def test_an_empty_output_leaves_it(self):
        path = self.write("in.csv", "a\n0\n1\n")
        said = self.cli("-i", "in.csv", "-O", "null", "-o", "in.csv", status=1).said
        self.assertIn("the output is empty", said)
        self.assertEqual(path.read_text(), "a\n0\n1\n")

    def test_a_damaged_session_file_is_left(self):
        self.cli(*SIMULATED, "--time", "100ms", "-o", "in.sr")
        whole = (self.folder / "in.sr").read_bytes()
        path = self.write("in.sr", whole[:len(whole) // 2])
        self.assertIn("left as it was", self.cli("-i", "in.sr", "-o", "in.sr", status=1).said)
        self.assert_same(path.read_bytes(), whole[:len(whole) // 2])

    def test_a_stock_input_and_output_replace_it_whole(self):
        noise = random.Random(1).randbytes(9 << 20)
        path = self.write("in.bin", noise)
        self.cli("-I", "binary", "-i", "in.bin", "-O", "binary", "-o", "in.bin")
        self.assert_same(path.read_bytes(), noise)
        self.assertEqual(self.names(), ["in.bin"])

    def test_a_full_disk_leaves_it(self):
        rows = "a,b\n" + "0,1\n1,0\n" * 100000
        path = self.write("in.csv", rows)
        said = self.run_command("sh", "-c", 'trap "" XFSZ; ulimit -f 100; exec "$@"', "-", *CLI,
                                "-i", "in.csv", "-O", "vcd", "-o", "in.csv", status=1).said
        self.assertIn("File too large", said)
        self.assert_same(path.read_text(), rows)
        self.assertEqual(self.names(), ["in.csv"])

    def test_a_signal_leaves_it(self):
        # The decoder's text fills a pipe that is not read yet, which holds the import half-way.
        rows = "a\n" + "0\n1\n" * 20000
        path = self.write("in.csv", rows)
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
            with self.subTest(number.name):
                process = self.start(*CLI, "-i", "in.csv", "-P", "counter:data=a", "-o", "in.csv",
                                     stdout=subprocess.PIPE)
                process.stdout.readline()
                process.send_signal(number)
                said = process.communicate()[1]
                self.assert_same(path.read_text(), rows)
                if number != signal.SIGKILL:
                    self.assertIn(b"in.csv is left as it was", said)
                    self.assertEqual((process.returncode, self.names()), (1, ["in.csv"]))

    def test_a_decoder_that_fails_leaves_it(self):
        self.cli(*SIMULATED, "--time", "100ms", "-o", "in.sr")
        before = (self.folder / "in.sr").read_bytes()
        self.cli("-i", "in.sr", "-P", "broken:data=1", "-o", "in.sr", env=self.broken_decoder(), status=1)
        self.assert_same((self.folder / "in.sr").read_bytes(), before)

    def test_in_a_program_of_ones_own(self):
        path = self.write("in.csv", self.ROWS)
        self.run_command(*CLI[:-1], CONVERTER, "csv", "in.csv", "in.csv", status=1)
        self.assert_same(path.read_text(), self.ROWS)
        self.write("in.csv", "a\n0\n1\n")
        self.run_command(*CLI[:-1], CONVERTER, "csv", "in.csv", "in.csv")
        self.assertEqual((self.session("in.csv").levels("a"), self.names()), ("01", ["in.csv"]))

    def test_a_side_file_cannot_replace_it(self):
        path = self.write("in.csv", "a\n0\n1\n")
        said = self.cli("-i", "in.csv", "-O", "csv:gnuplot=in.csv", status=1).said
        self.assertIn("this run is reading it", said)
        self.assertEqual(path.read_text(), "a\n0\n1\n")


class TwoRuns(SavingCase):
    def start_import(self, output):
        """It writes `out` and goes on until its standard input is closed."""
        process = self.start(*CLI, "-I", "binary", "-i", "-", "-O", output, "-o", "out", bufsize=0)
        self.wait_until(lambda: process.stdin.write(b"\1\0" * 500) and self.has_bytes("out"))
        return process

    def test_the_second_is_refused(self):
        for output in OUTPUTS:
            with self.subTest(output):
                (self.folder / "out").unlink(missing_ok=True)
                first = self.start_import(output)
                said = self.cli(*SIMULATED, "--time", "1ms", "-O", output, "-o", "./out", status=1).said
                self.assertIn("cannot write ./out: another run is writing it", said)
                first.communicate()
                self.assertEqual(first.returncode, 0)

    def test_the_first_file_is_whole_and_free_afterwards(self):
        first = self.start_import("srzip")
        self.cli(*DEMO, "--continuous", "-O", "vcd", "-o", "out", status=1)
        first.communicate()
        samples = self.session("out").samples
        self.assert_same(samples, b"\1\0" * 500 * max(1, len(samples) // 1000))
        self.cli(*SIMULATED, "--time", "1ms", "-o", "out")

    def test_an_import_that_sends_nothing_until_its_end_has_the_file(self):
        first = self.start(*CLI, "-I", "csv", "-i", "-", "-o", "out.sr", bufsize=0)
        first.stdin.write(b"time,v\n0,1.5\n0.001,2.5\n")
        self.wait_until((self.folder / "out.sr").exists)
        self.cli(*SIMULATED, "--time", "1ms", "-o", "out.sr", status=1)
        first.communicate()
        self.assertEqual(self.session().values("v"), [1.5, 2.5])

    def test_a_run_that_writes_nothing_needs_no_file(self):
        self.write("in.csv", "a\n0\n1\n")
        for arguments in ["-L"], ["-i", "in.csv", "--show"]:
            self.cli(*arguments, "-o", "no/out.sr")
        self.assertIn("No such file", self.cli("-i", "out.sr", "-o", "out.sr", status=1).said)

    def start_waiting_for_trigger(self):
        process = self.start(*CLI, *SIMULATED, "-t", "9=1,1=0", "--samples", 10, "-o", "out.sr")
        self.wait_until((self.folder / "out.sr").exists)
        return process

    def test_a_run_that_waits_for_its_trigger_has_the_file(self):
        first = self.start_waiting_for_trigger()
        self.cli(*SIMULATED, "--time", "1ms", "-o", "out.sr", status=1)
        first.terminate()
        first.wait()
        self.assertEqual(self.names(), [])

    def test_the_empty_file_may_be_removed_during_the_wait(self):
        process = self.start(*CLI, *SIMULATED, "--config", "triggerpattern=stop:captureratio=100",
                             "--samples", 10, "-o", "out.sr")
        self.wait_until((self.folder / "out.sr").exists)
        (self.folder / "out.sr").unlink()
        time.sleep(0.5)  # nothing shows that the first samples have come
        process.terminate()
        process.wait()
        self.assertEqual(len(self.session().levels("1")), 10)

    def test_a_folder_that_is_missing_shows_before_the_trigger(self):
        said = self.cli(*SIMULATED, "-t", "9=1,1=0", "--samples", 10, "-o", "no/out.sr", status=1).said
        self.assertIn("cannot write no/out.sr: No such file", said)

    def test_two_recordings(self):
        record = (*SIMULATED, "--config", "capturefile=raw", "-O", "null")
        self.start(*CLI, *record, "--continuous")
        self.wait_until(lambda: self.has_bytes("raw"))
        self.assertIn("another run is writing it", self.cli(*record, "--time", "1ms", status=1).said)


class DecodeAndSave(SavingCase):
    def sources(self):
        """The arguments of each kind of source, and a decoder for it."""
        self.cli(*SIMULATED, "--time", "1ms", "-o", "in.sr")
        self.cli("-i", "in.sr", "-O", "vcd", "-o", "in.vcd")
        self.write("in.bin", b"\0\0\1" * 100)
        return {"our driver": ((*SIMULATED, "--time", "1ms"), "counter:data=1"),
                "a trigger": ((*SIMULATED, "--samples", 90000, "-t", "9=r"), "counter:data=1"),
                "frames": ((*SIMULATED, "--time", "1ms", "--frames", 2, "-t", "9=r"), "counter:data=1"),
                "a stock driver": ((*DEMO, "--samples", 500), "counter:data=D0"),
                "our input": (("-i", "in.vcd"), "counter:data=1"),
                "a stock input": (("-I", "binary:samplerate=1000", "-i", "in.bin"), "counter:data=0"),
                "a session": (("-i", "in.sr"), "counter:data=1")}

    def saved(self, name, output):
        if output == "srzip":
            return contents_of(self.session(name))
        return [line for line in (self.folder / name).read_bytes().split(b"\n")
                if not line.startswith((b"$date", b"$comment edgewise start", b"; CSV generated", b"; from"))]

    def test_a_closed_pipe_does_not_cost_the_file(self):
        process = self.start(*CLI, *SIMULATED, "--time", "20ms", "-P", "uart:rx=1", "-o", "out.sr",
                             stdout=subprocess.PIPE)
        process.stdout.close()
        self.assertEqual((process.wait(), len(self.session().levels("1"))), (0, 2_000_000))

    def test_text_that_cannot_be_written_is_a_failure(self):
        done = self.run_command("sh", "-c", '"$@" >/dev/full', "-", *CLI, *SIMULATED, "--time", "5ms",
                                "-P", "uart:rx=1", status=1)
        self.assertIn("cannot write the decoded text: No space", done.said)

    def test_a_trigger_after_a_frame_marks_no_row_of_the_next(self):
        text = self.cli(*SIMULATED, "-t", "9=r", "--config", "captureratio=100", "--samples", 4,
                        "--frames", 2, "-C", "9", "-O", "csv:trigger=true:header=false:label=off").text
        self.assertEqual(text.split(), ["0,0"] * 8)

    def test_text_and_file_are_those_of_two_runs(self):
        for kind, (source, decoder) in self.sources().items():
            text = self.cli(*source, "-P", decoder).text
            self.assertIn("counter-1: 2", text)
            for output in *OUTPUTS, "chronovu-la8", *(["analog"] if kind == "a stock driver" else []):
                with self.subTest(kind=kind, output=output):
                    self.cli(*source, "-O", output, "-o", "alone")
                    self.assertEqual(self.cli(*source, "-P", decoder, "-O", output, "-o", "both").text, text)
                    self.assertTrue(self.saved("both", output) == self.saved("alone", output))
                    (self.folder / "both").unlink()

    def test_a_full_disk_sets_the_exit_status(self):
        for kind, (source, decoder) in self.sources().items():
            for output in "srzip", "vcd", "binary":
                with self.subTest(kind=kind, output=output):
                    said = self.cli(*source, "-P", decoder, "-O", output, "-o", "/dev/full", status=1).said
                    self.assertIn("cannot write /dev/full: No space left", said)

    def test_a_decoder_that_fails_costs_no_samples(self):
        self.cli(*SIMULATED, "--time", "50ms", "-P", "broken:data=1", "-o", "out.sr",
                 env=self.broken_decoder(), status=1)
        self.assertEqual(len(self.session().samples), 2 * 5000000)

    def test_without_a_file_there_is_only_the_decoded_text(self):
        self.assert_as_stock(*DEMO, "--samples", 500, "-P", "counter:data=D0", "-O", "vcd")

    def test_a_signal_ends_both(self):
        process = self.start(*CLI, *SIMULATED, "--continuous", "-P", "counter:data=9:data_edge=rising",
                             "-A", "counter=edge_count", "-o", "out.sr", stdout=subprocess.PIPE, bufsize=0)
        process.stdout.readline()
        process.terminate()
        lines = 1 + process.stdout.read().count(b"\n")
        process.wait()
        self.assertEqual(self.session().levels("9").count("01"), lines)


class StockOutputs(SavingCase):
    def test_files_are_as_stock_writes_them(self):
        for output in "bits", "hex", "ascii", "binary", "ols", "wav", "null", "chronovu-la8":
            with self.subTest(output):
                self.stock(*DEMO, "--samples", 300, "-O", output, "-o", f"{output}.stock")
                self.cli(*DEMO, "--samples", 300, "-O", output, "-o", output)
                self.assert_same((self.folder / output).read_bytes(),
                                 (self.folder / f"{output}.stock").read_bytes())

    def symbolic_library(self):
        """The environment for a copy of libsigrok that calls its own functions directly."""
        listed = self.run_command("ldd", shutil.which("sigrok-cli")).text
        name, _, path = next(line.split()[:3] for line in listed.splitlines() if "libsigrok.so" in line)
        image = bytearray(Path(path).read_bytes())
        if image[4:6] != b"\2\1":
            self.skipTest("needs a 64-bit, little-endian libsigrok")
        (table,), (size, count) = struct.unpack_from("<Q", image, 32), struct.unpack_from("<HH", image, 54)
        segments = dict(struct.unpack_from("<I4xQ", image, table + size * nth) for nth in range(count))
        pt_dynamic, dt_symbolic = 2, 16
        at = segments[pt_dynamic]
        while any(image[at:at + 8]):
            at += 16
        # The linker leaves spare entries after the one that ends the dynamic section.
        struct.pack_into("<Q", image, at, dt_symbolic)
        self.write(name, image)
        return {"LD_LIBRARY_PATH": os.fspath(self.folder)}

    def test_chronovu_gets_the_rate(self):
        self.write("in.csv", "a\n1\n0\n")
        for linking, env in ("as installed", {}), ("symbolic", self.symbolic_library()):
            with self.subTest(linking):
                done = self.cli(*SIMULATED, "--samples", 2, "-O", "chronovu-la8", env=env)
                self.assertEqual((done.stdout[:5], len(done.stdout), done.said), (bytes(5), 9, ""))
                done = self.cli("-I", "csv:samplerate=1M", "-i", "in.csv", "-O", "chronovu-la8", env=env)
                self.assertEqual((done.stdout, done.said), (bytes([99, 0, 0, 0, 0, 1, 0]), ""))

    def test_chronovu_says_when_it_has_no_such_rate(self):
        self.write("in.csv", "a\n1\n0\n")
        done = self.cli("-I", "csv:samplerate=1k", "-i", "in.csv", "-O", "chronovu-la8")
        self.assertEqual(done.stdout[0], 0xff)
        self.assertIn("cannot state a rate of 1 kHz", done.said)


class WidestSample(SavingCase):
    def show(self, width, **options):
        self.write("in.vcd", f"$timescale 1 us $end $var wire {width} ! v $end $enddefinitions $end\n"
                             "#0 b1 ! #3\n")
        return self.cli("-i", "in.vcd", "--show", **options)

    def test_the_limit_is_what_a_packet_can_hold(self):
        self.assertIn("Logic unitsize: 65535\nLogic sample count: 3\n", self.show(524280).text[-100:])
        self.assertIn("the limit is 524280", self.show(524281, status=1).said)
