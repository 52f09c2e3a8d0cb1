"""CSV import, through the real sigrok-cli."""

import codecs
import gzip
import math
import re

from support import ImportCase, contents_of, levels_of, needs

LOGIC = "clk,tx,cs\n0,1,1\n1,1,0\n0,0,0\n1,0,1\n"
LOGIC_LEVELS = {"clk": "0101", "tx": "1100", "cs": "1001"}
SCOPE = "Time (ms),CH1 (mV),gate\n0.000,250,0\n0.002,-500,1\n0.004,1500,1\n0.006,125,0\n"
CHANGES = "Time [s],clk,tx\n0.000000,0,1\n0.002000,1,1\n0.003000,0,0\n0.007000,1,0\n0.009000,1,1\n"
WORDS = "note,bin,hex,oct\n7,0101,a5,17\n7,1100,3c,02\n7,0011,ff,70\n"


def uart_trace(text):
    """A 3.3 V line at 100 kbaud and 2 MS/s, whose edges linger and dither around 1.65 V."""
    bits = [1, 1]
    for byte in text.encode():
        bits += [0, *(byte >> bit & 1 for bit in range(8)), 1]
    volts = []
    for before, bit in zip([1] + bits, bits + [1]):
        edge = [1.6, 1.7, 1.6, 1.7] if bit != before else []
        volts += edge + [3.3 * bit] * (20 - len(edge))
    return "Time (s),CH1 (V)\n" + "".join(f"{row * 5e-7:.7f},{volt:.2f}\n" for row, volt in enumerate(volts))


class CsvCase(ImportCase):
    FORMAT = "csv"


@needs("sigrok-cli")
class Sources(CsvCase):
    SCOPE_CONTENTS = (500_000, {"gate": "0110"}, {"CH1": [0.25, -0.5, 1.5, 0.125]})

    def test_is_detected_whatever_the_file_is_called(self):
        for name in ("scope.csv", "scope.txt", "scope"):
            with self.subTest(name):
                self.write(name, SCOPE)
                self.assertEqual(self.cli("-i", name, "-o", "out.sr").said, "")
                self.assertEqual(contents_of(self.session()), self.SCOPE_CONTENTS)

    def test_is_detected_with_a_comment_in_one_row(self):
        self.write("run.lvm", "Time\ta\tb\tComment\n0.0\t1.5\t0\tstart\n0.1\t2.5\t1\n0.2\t3.5\t0\n")
        self.cli("-i", "run.lvm", "-o", "out.sr")
        self.assertEqual(self.session().values("a"), [1.5, 2.5, 3.5])

    def test_short_standard_input(self):
        for format_option in ([], ["-I", "csv"]):
            with self.subTest(format_option):
                self.cli(*format_option, "-i", "-", "-o", "out.sr", stdin=SCOPE.encode())
                self.assertEqual(contents_of(self.session()), self.SCOPE_CONTENTS)

    def test_standard_input_longer_than_one_chunk(self):
        text = b"clk,tx\n" + b"0,1\n1,1\n1,0\n" * 400_000
        self.assertGreater(len(text), 4 << 20)
        for format_option in ([], ["-I", "csv"]):
            with self.subTest(format_option):
                done = self.cli(*format_option, "-i", "-", "-O", "binary", stdin=text)
                self.assertEqual(done.stdout, b"\2\3\1" * 400_000)

    def test_saved_forms_are_detected_and_read_alike(self):
        windows = SCOPE.replace("\n", "\r\n")
        forms = {
            "gzip": gzip.compress(SCOPE.encode()),
            "CRLF": windows.encode(),
            "CR": SCOPE.replace("\n", "\r").encode(),
            "BOM": codecs.BOM_UTF8 + SCOPE.encode(),
            "UTF-16 with tabs": windows.replace(",", "\t").encode("utf-16"),
            "decimal commas": SCOPE.replace(",", ";").replace(".", ",").encode(),
            "title in Latin-1": ("Prüfstand 3\n\n" + SCOPE).encode("latin-1"),
            "no final newline": SCOPE.rstrip().encode(),
        }
        for form, content in forms.items():
            self.write("scope", content)
            for source in ("scope", "-"):
                with self.subTest(form=form, source=source):
                    self.cli("-i", source, "-o", "out.sr", stdin=content)
                    self.assertEqual(contents_of(self.session()), self.SCOPE_CONTENTS)

    def test_log_level_3_shows_the_layout(self):
        self.read(SCOPE, "", "-l", "3")
        self.assertEqual(re.findall("CSV (.*)", self.said), [
            "layout: no particular vendor, separator ',', decimal mark '.', data from line 2, "
            "stated rate none",
            "column 1 'Time': time, in units of 1 ms",
            "column 2 'CH1': analog, scaled by 1e-3",
            "column 3 'gate': logic",
            "rows are evenly spaced, and give a sample each"])

    def test_options_are_listed_with_those_of_stock_first(self):
        ours, stock = (re.findall(r"^  (\w+): ", run("-I", "csv", "--show").text, re.M)
                       for run in (self.cli, self.stock))
        self.assertEqual(ours, stock + ["decimal_mark", "time_unit", "date_order", "threshold", "hysteresis",
                                        "signals", "deglitch", "downsample", "skip", "stop"])


@needs("sigrok-cli")
class Time(CsvCase):
    def test_changes_are_expanded_by_their_times(self):
        session = self.read(CHANGES)
        self.assertEqual(session.rate, 10_000)
        self.assertEqual(levels_of(session), {"clk": "0" * 20 + "1" * 10 + "0" * 40 + "1" * 21,
                                              "tx": "1" * 30 + "0" * 60 + "1"})
        self.assertIn("every change lies on a grid of 1 ms", self.said)

    def test_samplerate_samples_changes(self):
        self.assertEqual(contents_of(self.read(CHANGES, "samplerate=1k")),
                         (1000, {"clk": "0010000111", "tx": "1110000001"}, {}))

    def test_downsample(self):
        session = self.read(CHANGES, "downsample=10")
        self.assertEqual((session.rate, session.levels("clk")), (1000, "0010000111"))

    def test_uneven_analog_rows_are_interpolated(self):
        session = self.read("time\tV(out)\n0\t0.0\n1e-3\t2.0\n5e-3\t4.0\n")
        self.assertEqual((session.rate, session.values("V(out)")), (1000, [0, 2, 2.5, 3, 3.5, 4]))
        self.assertIn("interpolated at 1 kHz", self.said)

    def test_rows_slower_than_1_hz_keep_their_duration(self):
        session = self.read("Time (s),level\n0,1.5\n2,2.5\n4,3.5\n")
        self.assertEqual((session.rate, session.values("level")), (1, [1.5, 1.5, 2.5, 2.5, 3.5, 3.5]))


@needs("sigrok-cli")
class Channels(CsvCase):
    def test_channels_are_chosen_by_name(self):
        self.assertEqual(levels_of(self.read(LOGIC, "samplerate=1k", "-C", "clk,cs")),
                         {"clk": "0101", "cs": "1001"})

    def test_signals_takes_globs_and_bits_of_a_bus(self):
        session = self.read("clk,cs,tx,data[7:0]\n0,1,1,0a\n1,0,1,f4\n", "samplerate=1k:signals=c*,data[1-2]")
        self.assertEqual(levels_of(session), {"clk": "01", "cs": "10", "data[1]": "10", "data[2]": "01"})

    def test_missing_analog_value_is_nan(self):
        session = self.read("Time (s),a,b\n0.0,1.5,2.5\n0.1,,3.5\n0.2,0.5,4.5\n")
        first, missing, last = session.values("a")
        self.assertEqual((first, math.isnan(missing), last), (1.5, True, 0.5))
        self.assertIn("line 3: a value is missing", self.said)

    def test_threshold_lets_a_decoder_read_an_analog_trace(self):
        self.write("in.csv", uart_trace("Scope"))
        done = self.cli("-I", "csv:threshold=1.65", "-i", "in.csv", "-P", "uart:rx=CH1:baudrate=100000",
                        "-B", "uart=rx")
        self.assertEqual(done.text, "Scope")

    def test_hysteresis_keeps_a_dithering_edge_single(self):
        for options, rises in {"threshold=1650mV": 1, "threshold=1.65:hysteresis=0": 4}.items():
            with self.subTest(options):
                self.assertEqual(self.read(uart_trace("\0"), options).levels("CH1").count("01"), rises)


@needs("sigrok-cli")
class LikeStock(CsvCase):
    def assert_like_stock(self, text, *all_options, rate="samplerate=1000"):
        for options in all_options:
            with self.subTest(options):
                options = ":".join(filter(None, [options, rate]))
                ours = contents_of(self.read(text, options))
                self.stock("-I", f"csv:{options}", "-i", "in.csv", "-o", "stock.sr")
                _, levels, values = stock = contents_of(self.session("stock.sr"))
                self.assertTrue(any(levels.values()) or any(values.values()))
                self.assertEqual(ours, stock)

    def test_samplerate(self):
        self.assert_like_stock(LOGIC, "samplerate=1", "samplerate=24000000", rate="")

    def test_column_formats(self):
        self.assert_like_stock(LOGIC, "column_formats=*l", "column_formats=l,-,l", "column_formats=2l")
        self.assert_like_stock(WORDS, "column_formats=-,b4,x8,o6", "column_formats=2-,x8")
        self.assert_like_stock("a,b\n0.5,-1.25\n2,3e2\n", "column_formats=2a", "column_formats=-,a2")

    def test_column_formats_with_a_time(self):
        self.assert_like_stock("time,a,b\n0.001,0,1\n0.002,1,1\n0.003,1,1\n0.004,0,0\n",
                               "column_formats=t,2l", rate="")

    def test_single_column(self):
        self.assert_like_stock(WORDS, "single_column=2:logic_channels=4")

    def test_single_format(self):
        self.assert_like_stock(WORDS, "single_column=2:logic_channels=4:single_format=bin",
                               "single_column=3:logic_channels=8:single_format=hex",
                               "single_column=4:logic_channels=6:single_format=oct")

    def test_first_column(self):
        self.assert_like_stock(LOGIC, "first_column=1", "first_column=2")

    def test_logic_channels(self):
        self.assert_like_stock(LOGIC, "logic_channels=2", "first_column=2:logic_channels=1")

    def test_start_line(self):
        self.assert_like_stock("1,1,1\n0,0,0\n" + LOGIC, "start_line=3")

    def test_header(self):
        self.assert_like_stock(LOGIC, "header=true")
        self.assert_like_stock("0,1\n1,1\n1,0\n", "header=false", "header=true")

    def test_column_separator(self):
        for separator in ("|", "/", "--"):
            self.assert_like_stock(LOGIC.replace(",", separator), f"column_separator={separator}")

    def test_comment_leader(self):
        commented = "; bench 3\nclk,tx\n0,1 ; idle\n; pause\n1,0\n"
        self.assert_like_stock(commented, "")
        self.assert_like_stock(commented.replace(";", "//"), "comment_leader=//")


@needs("sigrok-cli")
class BadInput(CsvCase):
    def test_damage_keeps_earlier_rows_and_names_its_place(self):
        for damage, cause in {"1,?,0\n0,0,0\n": "column 2 'tx': '?' is not 0 or 1",
                              "1,0": "column 3 'cs': the cell is empty or missing",
                              "1,0,1,1\n0,0,0\n": "column 4: '1' is a cell more"}.items():
            with self.subTest(damage):
                self.assertEqual(levels_of(self.read(LOGIC + damage, "samplerate=1k", status=1)),
                                 LOGIC_LEVELS)
                self.assertIn(f"line 6: {cause}", self.said)

    def test_column_that_stops_being_logic_far_into_the_file(self):
        session = self.read("a,b\n" + "0,1\n1,0\n" * 50_000 + "1,2.5\n", "samplerate=1k", status=1)
        self.assertEqual(session.samples, b"\2\1" * 50_000)
        self.assertRegex(self.said, "line 100002: column 2 'b': '2.5' is not 0 or 1.*column_formats=")

    def test_time_that_goes_backwards(self):
        session = self.read(SCOPE + "0.001,0,0\n", status=1)
        self.assertEqual(contents_of(session), Sources.SCOPE_CONTENTS)
        self.assertIn("line 6: column 1 'Time': '0.001' is before that of the row above", self.said)

    def test_ambiguous_comma_names_the_option_that_settles_it(self):
        text = "a\tb\n1,250\t0\n2,500\t1\n"
        self.assertIn("decimal_mark=comma or decimal_mark=point", self.refusal(text))
        self.assertEqual(self.read(text, "samplerate=1:decimal_mark=comma").values("a"), [1.25, 2.5])
        self.assertEqual(self.read(text, "samplerate=1:decimal_mark=point").values("a"), [1250, 2500])

    def test_files_with_no_samples(self):
        for text, cause in {"Time [s],Packet ID,MOSI\n0.1,0,0x12\n0.2,1,0x34\n": "a decoder's results",
                            "name,colour\napple,green\n": "no row of numbers was found",
                            "": "it has no rows"}.items():
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(text))

    def test_files_past_a_limit(self):
        endless = "Time [s],a\n0,0\n0.000000001,1\n0.000000002,0\n100000.000000007,1\n"
        for cause, text in {"row is longer than the limit of 1048576 bytes": "0," * (1 << 20) + "0\n",
                            "more columns than the limit of 65536": ("0," * 65536 + "1\n") * 2,
                            "wider than the limit of 65536 bits": "a,b\n0,0x" + "f" * 16385 + "\n",
                            "the limit is 256 GiB": endless}.items():
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(text))
