"""VCD import, through the real sigrok-cli."""

import codecs
import gzip
import re

from support import SOURCE, Case, ImportCase, levels_of, needs

WIRES = """$timescale 1 us $end
$scope module top $end
$var wire 1 ! clk $end
$var wire 1 " tx $end
$upscope $end
$enddefinitions $end
"""
PLAIN = WIRES + '#0 0! 1"\n#2 1!\n#4 0! 0"\n#6 1!\n#12 0! 1"\n#16\n'
PLAIN_LEVELS = {"clk": "0011001111110000", "tx": "1111000000001111"}
LATE = WIRES + '#7 1! 0"\n#12 0!\n#16 1"\n#20\n'

DESIGN = """$timescale 1 ns $end
$scope module top $end
$var wire 1 ! clk $end
$var reg 3 " data [2:0] $end
$scope module core $end
$var wire 1 # clk $end
$var integer 4 $ count $end
$var real 64 % level $end
$upscope $end
$upscope $end
$enddefinitions $end
#0 0! b1 " 1# b0 $ r0.5 %
#1 1! b110 " b11 $
#2 0! 0# b1110 $ r-2.25 %
#4
"""
COUNT_BITS = ["count[0]", "count[1]", "count[2]", "count[3]"]


def toggling(changes):
    """A dump whose clk changes with every tick."""
    return WIRES + '#0 0! 1"\n' + "".join(f"#{time} {time & 1}!\n" for time in range(1, changes))


class VcdCase(ImportCase):
    FORMAT = "vcd"


@needs("sigrok-cli", "iverilog", "vvp")
class Simulation(Case):
    def test_uart_simulated_at_1_ps_decodes_with_no_options(self):
        self.run_command("iverilog", "-o", "uart", SOURCE / "tests/data/uart.v")
        self.run_command("vvp", "uart")
        self.assertRegex((self.folder / "uart.vcd").read_text(), r"\$timescale\s+1ps")
        done = self.cli("-i", "uart.vcd", "-P", "uart:rx=tx:baudrate=115200", "-B", "uart=rx")
        self.assertEqual(done.text, "Hello, sigrok")
        self.assertIn("sampled at 200 MHz: every change lies on a grid of 50 ns", done.said)


@needs("sigrok-cli")
class Sources(VcdCase):
    def test_is_detected_whatever_the_file_is_called(self):
        for name in ("dump.vcd", "dump.txt", "dump"):
            with self.subTest(name):
                self.write(name, PLAIN)
                self.assertEqual(self.cli("-i", name, "-o", "out.sr").said, "")
                self.assertEqual(levels_of(self.session()), PLAIN_LEVELS)
                self.assertEqual(self.session().rate, 1_000_000)

    def test_short_standard_input(self):
        for format_option in ([], ["-I", "vcd"]):
            with self.subTest(format_option):
                self.cli(*format_option, "-i", "-", "-o", "out.sr", stdin=PLAIN.encode())
                self.assertEqual(levels_of(self.session()), PLAIN_LEVELS)

    def test_standard_input_longer_than_one_chunk(self):
        text = toggling(500_000).encode()
        self.assertGreater(len(text), 4 << 20)
        for format_option in ([], ["-I", "vcd"]):
            with self.subTest(format_option):
                done = self.cli(*format_option, "-i", "-", "-O", "binary", stdin=text)
                self.assertEqual(done.stdout, b"\2\3" * 250_000)

    def test_saved_forms_are_detected_and_read_alike(self):
        windows = PLAIN.replace("\n", "\r\n")
        forms = {
            "gzip": gzip.compress(PLAIN.encode()),
            "CRLF": windows.encode(),
            "BOM": codecs.BOM_UTF8 + PLAIN.encode(),
            "UTF-16LE": codecs.BOM_UTF16_LE + windows.encode("utf-16-le"),
            "UTF-16BE": codecs.BOM_UTF16_BE + PLAIN.encode("utf-16-be"),
            "gzip of UTF-16": gzip.compress(windows.encode("utf-16")),
            "no final newline": PLAIN.rstrip().encode(),
        }
        for form, content in forms.items():
            self.write("dump", content)
            for source in ("dump", "-"):
                with self.subTest(form=form, source=source):
                    done = self.cli("-i", source, "-o", "out.sr", stdin=content)
                    self.assertEqual(done.said, "")
                    self.assertEqual(levels_of(self.session()), PLAIN_LEVELS)

    def test_header_longer_than_one_chunk(self):
        comment = "$comment " + "padding " * (600 << 10) + "$end\n"
        self.assertEqual(levels_of(self.read(comment + PLAIN)), PLAIN_LEVELS)


@needs("sigrok-cli")
class Channels(VcdCase):
    def test_first_of_a_name_keeps_it_bare(self):
        session = self.read(DESIGN)
        self.assertEqual(list(session.logic_bits),
                         ["clk", "data[0]", "data[1]", "data[2]", "core.clk", *COUNT_BITS])
        self.assertEqual([session.levels(f"data[{bit}]") for bit in range(3)], ["1000", "0111", "0111"])
        self.assertEqual(session.values("level"), [0.5, 0.5, -2.25, -2.25])

    def test_channels_are_chosen_by_name(self):
        session = self.read(DESIGN, "", "-C", "clk,data[1],core.clk")
        self.assertEqual(levels_of(session), {"clk": "0100", "data[1]": "0111", "core.clk": "1100"})

    def test_decoder_takes_a_bare_name(self):
        self.write("in.vcd", PLAIN)
        done = self.cli("-i", "in.vcd", "-P", "counter:data=clk", "-A", "counter=edge_count")
        self.assertEqual(done.text.splitlines(), [f"counter-1: {count}" for count in (1, 2, 3, 4)])

    def test_full_names(self):
        session = self.read(DESIGN, "names=full:signals=*clk,level")
        self.assertEqual(levels_of(session), {"top.clk": "0100", "top.core.clk": "1100"})
        self.assertEqual(list(session.analog_numbers), ["top.core.level"])

    def test_signals_takes_globs_ends_of_paths_and_bits(self):
        for patterns, names in {"top.core.c*": ["clk", *COUNT_BITS],
                                "clk": ["clk", "core.clk"],
                                "data[1-2],top.clk": ["clk", "data[1]", "data[2]"]}.items():
            with self.subTest(patterns):
                self.assertEqual(list(self.read(DESIGN, f"signals={patterns}").logic_bits), names)

    def test_integers_as_analog_are_signed(self):
        self.assertEqual(self.read(DESIGN, "integers=analog").values("count"), [0, 3, -2, -2])

    def test_unknown_levels_are_low_and_said_once(self):
        session = self.read(WIRES + '#0 x! 1"\n#1 1! z"\n#2 x!\n#3\n')
        self.assertEqual(levels_of(session), {"clk": "010", "tx": "100"})
        self.assertEqual(self.said.count("read as low"), 1)


@needs("sigrok-cli")
class Time(VcdCase):
    def test_options_are_listed(self):
        self.assertEqual(re.findall(r"^  (\w+): ", self.cli("-I", "vcd", "--show").text, re.M),
                         ["numchannels", "compress", "samplerate_overwrite", "names", "integers", "z_level",
                          "threshold", "hysteresis", "signals", "deglitch", "downsample", "skip", "stop"])

    def test_window_in_ticks_or_with_a_unit(self):
        for options in ("skip=3:stop=8", "skip=3us:stop=0.008ms"):
            with self.subTest(options):
                self.assertEqual(levels_of(self.read(PLAIN, options)), {"clk": "10011", "tx": "10000"})

    def test_window_in_a_file_too_long_to_expand(self):
        far = 10 ** 18
        text = WIRES + f'#0 0! 0"\n#{far + 1} 1!\n#{far + 2} 0!\n#{2 * far}\n'
        self.assertEqual(self.read(text, f"skip={far}:stop={far + 4}").levels("clk"), "0100")

    def test_late_first_timestamp(self):
        for options, levels in {"": "1111100000000", "skip=0": "00000001111100000000",
                                "skip=10": "1100000000", "downsample=4": "1100"}.items():
            with self.subTest(options):
                self.assertEqual(self.read(LATE, options).levels("clk"), levels)

    def test_femtoseconds_are_reduced_without_loss(self):
        microsecond = 10 ** 9
        session = self.read(WIRES.replace("1 us", "1 fs") +
                            f'#0 0! 0"\n#{microsecond} 1!\n#{3 * microsecond} 0!\n#{4 * microsecond}\n')
        self.assertEqual(session.rate, 10_000_000)
        self.assertEqual(session.levels("clk"), "0" * 10 + "1" * 20 + "0" * 10)
        self.assertIn("downsample=1 forces it", self.said)

    def test_samplerate_overwrite(self):
        session = self.read(PLAIN, "samplerate_overwrite=24M")
        self.assertEqual((session.rate, levels_of(session)), (24_000_000, PLAIN_LEVELS))

    def test_downsample_says_when_it_swallows_a_pulse(self):
        session = self.read(WIRES + '#0 0! 0"\n#11 1!\n#12 0!\n#30\n', "downsample=10")
        self.assertEqual((session.rate, session.levels("clk")), (100_000, "000"))
        self.assertIn("downsample swallows pulses", self.said)


@needs("sigrok-cli")
class LikeStock(VcdCase):
    def assert_like_stock(self, text, *all_options):
        for options in all_options:
            with self.subTest(options):
                ours = self.read(text, options)
                self.stock("-I", f"vcd:{options}" if options else "vcd", "-i", "in.vcd", "-o", "stock.sr")
                stock = self.session("stock.sr")
                self.assertTrue(stock.samples)
                self.assertEqual((ours.rate, levels_of(ours)), (stock.rate, levels_of(stock)))

    def test_no_options(self):
        self.assert_like_stock(PLAIN, "")
        self.assert_like_stock(LATE, "")

    def test_numchannels(self):
        self.assert_like_stock(PLAIN, "numchannels=0", "numchannels=1", "numchannels=2")

    def test_skip(self):
        self.assert_like_stock(PLAIN, "skip=-1", "skip=0", "skip=4", "skip=5")
        self.assert_like_stock(LATE, "skip=-1", "skip=0", "skip=10")

    def test_downsample(self):
        self.assert_like_stock(PLAIN, "downsample=1", "downsample=2", "downsample=2:skip=4")
        self.assert_like_stock(LATE, "downsample=4:skip=0")

    def test_compress(self):
        self.assert_like_stock(PLAIN, "compress=0", "compress=3", "compress=2:downsample=2")


@needs("sigrok-cli")
class BadInput(VcdCase):
    def test_damage_keeps_what_came_before_and_names_its_line(self):
        for damage, cause in {"?!\n#20\n": "is neither a timestamp nor a value",
                              "#9\n#20\n": "takes the time backwards from #16",
                              "#1e3\n": "is not a timestamp",
                              "b10": "cut short"}.items():
            with self.subTest(damage):
                self.assertEqual(levels_of(self.read(PLAIN + damage, status=1)), PLAIN_LEVELS)
                self.assertRegex(self.said, f"line 13: .*{cause}")

    def test_damage_after_samples_have_been_sent(self):
        session = self.read(toggling(500_000) + "#500000\n?\n", status=1)
        self.assertEqual(session.samples, b"\2\3" * 250_000)
        self.assertIn("line 500008: ", self.said)

    def test_gzip_without_its_end(self):
        session = self.read(gzip.compress(PLAIN.encode())[:-8], status=1)
        self.assertEqual(levels_of(session), PLAIN_LEVELS)
        self.assertRegex(self.said, "line 13: .*gzip")

    def test_undeclared_code_is_only_a_warning(self):
        self.assertEqual(levels_of(self.read(PLAIN.replace("#6 ", "#6 1? 0? "))), PLAIN_LEVELS)
        self.assertEqual(self.said.count("line 10: no variable has the code"), 1)

    def test_files_with_nothing_to_show(self):
        for text, cause in {"$var string 1 ! state $end $enddefinitions $end #0 sidle !\n": "no signal",
                            "$timescale 1 ns $end $enddefinitions $end #0\n": "declares no variables",
                            WIRES: "holds no values",
                            WIRES[:50]: "ends before $enddefinitions",
                            "": "empty"}.items():
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(text))

    def test_files_past_a_limit(self):
        endless = WIRES + f'#0 0! 0"\n#1 1!\n#2 0!\n#{10 ** 15}\n'
        for cause, text in {"limit of 1048576 bits": "$var wire 1048577 ! wide $end\n" + PLAIN,
                            "limit is 524280;": "$var wire 524279 ? wide $end\n" + PLAIN,
                            "limit of 1024": "$scope module deep $end\n" * 1024 + PLAIN,
                            "limit is 256 GiB. Use downsample=10000000 ": endless}.items():
            with self.subTest(cause):
                self.assertIn(cause, self.refusal(text))

    def test_options_that_leave_nothing_or_mean_nothing(self):
        for options, cause in {"signals=rx": "matches no signal",
                               "skip=17": "after the file's end at tick 16",
                               "skip=4:stop=4": "is not after the start",
                               "stop=soon": "neither a number of ticks nor a time"}.items():
            with self.subTest(options):
                self.assertIn(cause, self.refusal(PLAIN, options))


@needs("sigrok-cli")
class StockFormats(Case):
    SAMPLES = bytes(range(256)) * 4
    BINARY = ("-I", "binary:numchannels=8:samplerate=1000000", "-i", "in.bin")

    def test_binary(self):
        self.write("in.bin", self.SAMPLES)
        self.assert_as_stock(*self.BINARY, "-O", "bits")
        self.assert_as_stock("-I", "binary", "--show")

    def test_session_file(self):
        self.write("in.bin", self.SAMPLES)
        self.stock(*self.BINARY, "-o", "in.sr")
        self.assert_as_stock("-i", "in.sr", "-O", "hex")
        self.assert_as_stock("-i", "in.sr", "--show")
