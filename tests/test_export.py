"""The .sr, VCD and CSV writers in sigrok-cli, with stock and GTKWave as the readers."""

import csv
import io
import random
import re
import resource
import signal
import struct
import zipfile
from fractions import Fraction

from support import CLI, Case, contents_of, needs

AWKWARD_NAMES = ["two words", 'a "quote"', "a,b;c", "line\nend", "tab\there", "=1+1", "-5 V", "@x", "$end",
                 "#5", " padded ", "42", "Ω\\", "'=kept", "100%"]
DEMO = ["--driver", "demo:logic_channels=8:analog_channels=2", "--config", "samplerate=1M"]


@needs("sigrok-cli")
class ExportCase(Case):
    def make_session(self, names, samples, rate="1 MHz", analog=None):
        """Write in.sr. `samples` are numbers, and `analog` maps names to lists of values."""
        analog = analog or {}
        unitsize = (len(names) + 7) // 8

        def escaped(name):
            return name.translate({92: "\\\\", 10: "\\n", 9: "\\t", 32: "\\s"})

        lines = ["[global]", "sigrok version=0.5.2", "[device 1]", "capturefile=logic-1",
                 f"total probes={len(names)}", f"samplerate={rate}", f"total analog={len(analog)}",
                 *(f"probe{number}={escaped(name)}" for number, name in enumerate(names, 1)),
                 *(f"analog{number}={escaped(name)}" for number, name in enumerate(analog, len(names) + 1)),
                 f"unitsize={unitsize}"]
        with zipfile.ZipFile(self.folder / "in.sr", "w") as archive:
            archive.writestr("version", "2")
            archive.writestr("metadata", "\n".join(lines) + "\n")
            archive.writestr("logic-1-1", b"".join(each.to_bytes(unitsize, "little") for each in samples))
            for number, values in enumerate(analog.values(), len(names) + 1):
                archive.writestr(f"analog-1-{number}-1", struct.pack(f"<{len(values)}f", *values))

    def make_random_session(self, names, count=300, **options):
        rng = random.Random(len(names))
        self.make_session(names, [rng.getrandbits(len(names)) for _ in range(count)], **options)

    def export(self, output, *arguments):
        return self.cli("-i", "in.sr", "-O", output, *arguments).text

    def contents(self, name):
        """What stock sigrok-cli makes of a .sr file."""
        self.stock("-i", name, "-o", "stock.sr")
        return contents_of(self.session("stock.sr"))


class RoundTrips(ExportCase):
    def assert_round_trips(self):
        wanted = self.contents("in.sr")
        for output in ("srzip", "vcd", "csv", "csv:label=channel:time=true", "csv:dedup=true"):
            with self.subTest(output):
                name = f"export.{output[:3].replace('srz', 'sr')}"
                self.export(output, "-o", name)
                self.cli("-i", name, "-o", "out.sr")
                self.assertEqual(self.contents("out.sr"), wanted)

    def test_logic_and_analog(self):
        self.make_random_session(["clk", "data"], 4, analog={"V": [0.1, -3.25, 1e-9, 1e9], "I": [0, 1, 1, 0]})
        self.assert_round_trips()

    def test_rates_whose_period_is_no_decimal(self):
        for rate in ("24 MHz", "33333333 Hz", "44100 Hz", "3 Hz"):
            self.make_random_session(["a", "b"], rate=rate)
            self.assert_round_trips()

    def test_more_channels_than_one_letter_codes(self):
        self.make_random_session([f"wire{number}" for number in range(200)], 20)
        self.assert_round_trips()

    def test_awkward_names(self):
        self.make_random_session(AWKWARD_NAMES, 20)
        self.assert_round_trips()


class Srzip(ExportCase):
    def test_stock_device_gives_what_stock_saves(self):
        for channels in ("D0,D1,D2,D3,D4,D5,D6,D7,A0,A1", "D1,D6,A1", "A0", "D3"):
            with self.subTest(channels):
                self.stock(*DEMO, "-C", channels, "--samples", 5000, "-o", "theirs.sr")
                self.cli(*DEMO, "-C", channels, "--samples", 5000, "-o", "out.sr")
                rate, levels, values = ours = self.contents("out.sr")
                self.assertEqual([*levels, *values], channels.split(","))
                self.assertEqual(ours, self.contents("theirs.sr"))

    def test_needs_a_file(self):
        self.assertIn("name it with -o", self.cli(*DEMO, "--samples", 1, "-O", "srzip", status=1).said)

    def test_a_disk_that_fills_keeps_what_fitted(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (7 << 20, 7 << 20))

        noise = random.Random(1).randbytes(12 << 20)
        self.write("in.bin", noise)
        process = self.start(*CLI, "-I", "binary", "-i", "in.bin", "-o", "out.sr", preexec_fn=limit_file_size)
        self.assertIn(b"cannot write out.sr: File too large", process.communicate()[1])
        self.assertEqual(process.returncode, 1)
        saved = self.stock("-i", "out.sr", "-O", "binary").stdout
        self.assertTrue(saved and noise.startswith(saved))


class Files(ExportCase):
    def test_full_disk(self):
        self.make_random_session(["a"])
        for output in ("srzip", "vcd", "csv"):
            with self.subTest(output):
                self.assertIn("cannot write /dev/full: No space left",
                              self.cli("-i", "in.sr", "-O", output, "-o", "/dev/full", status=1).said)

    def test_an_import_that_fails_early_leaves_an_old_file(self):
        self.write("bad.vcd", "$timescale 1 ns $end\n$var wire 1 ! a $end\n$enddefinitions $end\n#oops\n")
        for output in ("srzip", "vcd", "csv"):
            with self.subTest(output):
                old = self.write("old", "precious")
                self.cli("-i", "bad.vcd", "-O", output, "-o", old, status=1)
                self.assertEqual(old.read_text(), "precious")

    def test_a_file_can_replace_its_own_input(self):
        rows = "".join(f"{row & 1},{row >> 1 & 1}\n" for row in range(4)) * 700000
        self.write("data.csv", "a,b\n" + rows)
        self.cli("-I", "csv:samplerate=1000", "-i", "data.csv", "-O", "csv:header=false:label=channel",
                 "-o", "data.csv")
        self.assert_same((self.folder / "data.csv").read_text(), "a,b\n" + rows)

    def test_a_session_file_can_replace_itself_through_a_link(self):
        noise = random.Random(1).randbytes(12 << 20)
        self.cli("-I", "binary", "-i", self.write("in.bin", noise), "-o", "out.sr")
        (self.folder / "out.sr").chmod(0o600)
        (self.folder / "link.sr").symlink_to("out.sr")
        self.cli("-i", "out.sr", "-o", "link.sr")
        self.assert_same(self.stock("-i", "out.sr", "-O", "binary").stdout, noise)
        self.assertEqual((self.folder / "out.sr").stat().st_mode & 0o777, 0o600)

    def test_options_are_stocks(self):
        def options(shown):
            return re.findall(r"^  (\w+):", shown, re.M)

        for output in ("srzip", "vcd", "csv"):
            self.assertEqual(options(self.cli("-O", output, "--show").text),
                             options(self.stock("-O", output, "--show").text))


class Vcd(ExportCase):
    def test_text(self):
        self.make_session(["a", "b"], [0, 0, 3, 3, 1], analog={"V": [1.5, 1.5, 1.5, -2, -2]})
        head, body = self.export("vcd").split("$enddefinitions $end\n")
        self.assertIn("$timescale 1 us $end\n", head)
        self.assertIn('$var wire 1 ! a $end\n$var wire 1 " b $end\n$var real 64 # V $end\n', head)
        self.assertEqual(body.splitlines(), ["#0", "$dumpvars", "0!", '0"', "r1.5 #", "$end",
                                             "#2", "1!", '1"', "#3", "r-2 #", "#4", '0"', "#5"])

    def test_no_drift_at_24_mhz(self):
        self.make_session(["a"], [0] * 2399999 + [1, 0], rate="24 MHz")
        text = self.export("vcd")
        number, unit = re.search(r"\$timescale (\d+) (\w+)", text).groups()
        tick = Fraction(int(number), {"ns": 10 ** 9, "ps": 10 ** 12}[unit])
        self.assertEqual([int(time) for time in re.findall(r"^#(\d+)", text, re.M)],
                         [round(Fraction(sample, 24000000) / tick)
                          for sample in (0, 2399999, 2400000, 2400001)])

    def test_stock_reads_it(self):
        self.make_random_session(["a", "b", "c"])
        self.export("vcd", "-o", "out.vcd")
        self.stock("-I", "vcd", "-i", "out.vcd", "-o", "out.sr")
        self.assertEqual(self.contents("out.sr"), self.contents("in.sr"))

    @needs("vcd2fst", "fst2vcd")
    def test_gtkwave_reads_it(self):
        self.make_random_session(AWKWARD_NAMES + [f"wire{number}" for number in range(100)], 50,
                                 analog={"V": [step / 4 for step in range(50)]})
        self.export("vcd", "-o", "out.vcd")
        self.run_command("vcd2fst", "out.vcd", "out.fst")
        self.write("back.vcd", self.run_command("fst2vcd", "out.fst").stdout)
        self.cli("-i", "back.vcd", "-o", "out.sr")
        rate, levels, values = self.contents("out.sr")
        wanted_rate, wanted_levels, wanted_values = self.contents("in.sr")
        self.assertEqual((rate, list(levels.values()), values),
                         (wanted_rate, list(wanted_levels.values()), wanted_values))


class Csv(ExportCase):
    def rows(self, options):
        return self.export(f"csv:header=false:{options}").splitlines()

    def test_logic_rows_are_stocks(self):
        def without_comments(text):
            return [line for line in text.splitlines() if not line.startswith((";", "META"))]

        self.make_random_session(["a", "b", "c"])
        for output in ("csv", "csv:label=off", "csv:value=|", "csv:label=channel"):
            with self.subTest(output):
                self.assertEqual(without_comments(self.export(output)),
                                 without_comments(self.stock("-i", "in.sr", "-O", output).text))

    def test_exact_times(self):
        self.make_session(["a"], [0, 1] * 1200001, rate="24 MHz")
        rows = self.rows("time=true")
        self.assertEqual(rows[:4], ["nanoseconds,logic", "0.000,0", "41.667,1", "83.333,0"])
        self.assertEqual(rows[-2:], ["100000000.000,0", "100000041.667,1"])

    def test_dedup_keeps_the_changes_and_the_last_row(self):
        self.make_session(["a"], [0, 0, 1, 1, 1, 1, 1], analog={"V": [2, 2, 2, 2, 0.5, 0.5, 0.5]})
        self.assertEqual(self.rows("dedup=true:label=channel"),
                         ["Time [us],a,V", "0,0,2", "2,1,2", "4,1,0.5", "6,1,0.5"])

    def test_mixed_rows_of_a_stock_device(self):
        self.stock(*DEMO, "--samples", 9000, "-o", "out.sr")
        session = self.session()
        wanted = zip(*map(session.levels, session.logic_bits), *map(session.values, session.analog_numbers))
        text = self.cli(*DEMO, "--samples", 9000, "-O", "csv:header=false:label=off").text
        self.assert_same([struct.pack("10f", *map(float, line.split(","))) for line in text.splitlines()],
                         [struct.pack("10f", *map(float, row)) for row in wanted])

    def test_no_name_breaks_a_row_or_becomes_a_formula(self):
        self.make_random_session(AWKWARD_NAMES, 3)
        rows = list(csv.reader(io.StringIO(self.export("csv:label=channel"))))
        self.assertEqual([len(row) for row in rows if not row[0].startswith(";")], [len(AWKWARD_NAMES)] * 4)
        self.assertEqual([cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@"))], [])

    def test_gnuplot_script(self):
        self.make_session(["it's"], [0, 1], analog={"V": [0, 4]})
        self.export("csv:gnuplot=plot.gp:time=true")
        self.assertRegex((self.folder / "plot.gp").read_text(),
                         r"(?s)using 1:\(column\(2\).*title 'it''s'.*using 1:\(column\(3\).*title 'V'")
