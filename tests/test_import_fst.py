"""FST import, through the real sigrok-cli. Each file is compared with the VCD of the same simulation."""

import struct

from pulseview import PulseView
from support import SOURCE, Case, contents_of, needs

ICARUS_PACKINGS = ("-fst", "-fst-speed", "-fst-space", "-fst-space-speed")
CONVERTER_PACKINGS = (["-4"], ["-F"], ["-Z"], ["-4", "-c"], ["-Z", "-c"])
VALUES, GZIP_NAMES = 8, 4
SMALL = """$timescale 10 us $end
$scope module top $end
$var wire 1 ! clk $end
$var wire 4 " bus [3:0] $end
$var string 0 # state $end
$upscope $end
$enddefinitions $end
#0
0!
b1 "
sIDLE #
#2
1!
#3
b1010 "
#5
"""


def blocks_of(data):
    """Each block's type, start and end."""
    at = 0
    while at < len(data):
        end = at + 1 + struct.unpack_from(">Q", data, at + 1)[0]
        yield data[at], at, end
        at = end


@needs("sigrok-cli", "iverilog", "vvp", "vcd2fst")
class FstCase(Case):
    def simulate(self, name, *packing):
        if not (self.folder / "kinds").exists():
            self.run_command("iverilog", "-o", "kinds", SOURCE / "tests/data/kinds.v")
        self.run_command("vvp", "kinds", *packing, f"+file={name}")
        return (self.folder / name).read_bytes()

    def convert(self, text, *packing):
        self.write("in.vcd", text)
        self.run_command("vcd2fst", *packing, "in.vcd", "in.fst")
        return (self.folder / "in.fst").read_bytes()

    def contents(self, name, options="", status=0, stdin=b""):
        named = ["-I", f"{name[-3:]}:{options}"] if options else []
        self.said = self.cli(*named, "-i", name, "-o", "out.sr", status=status, stdin=stdin).said
        return contents_of(self.session())

    def assert_as_vcd(self, options="", fst="in.fst"):
        # As text, since NaN is not equal to itself.
        self.assertEqual(repr(self.contents(fst, options)), repr(self.contents("in.vcd", options)))


class SameAsVcd(FstCase):
    def test_icarus_in_each_packing(self):
        self.simulate("in.vcd")
        rate, levels, values = self.contents("in.vcd")
        self.assertEqual((rate, len(levels["clk"]), list(values)), (10 ** 9, 396, ["level"]))
        for packing in ICARUS_PACKINGS:
            with self.subTest(packing):
                self.simulate("in.fst", packing)
                self.assert_as_vcd()

    def test_converted_in_each_packing(self):
        text = self.simulate("in.vcd")
        for packing in CONVERTER_PACKINGS:
            with self.subTest(packing):
                self.convert(text, *packing)
                self.assert_as_vcd()

    def test_every_option(self):
        self.simulate("in.vcd")
        data = self.simulate("in.fst", "-fst")
        self.assertEqual([kind for kind, _, _ in blocks_of(data)].count(VALUES), 3)
        for options in ("signals=late", "signals=wide[60-140],inner.*", "skip=250ns:signals=data,late,sda",
                        "skip=130:stop=0.3us", "stop=60", "downsample=4", "compress=2:signals=late",
                        "names=full", "integers=analog", "numchannels=9", "z_level=high",
                        "threshold=0:hysteresis=0.1", "samplerate_overwrite=24M"):
            with self.subTest(options):
                self.assert_as_vcd(options)

    def test_long_chains_with_far_matches(self):
        pattern = [time * time * 2654435761 >> 7 & 0xffff for time in range(4000)]
        changes = "".join(f'#{time}\nb{pattern[time % 4000]:b} "\n' + "1!\n" * (time == 20_000)
                          for time in range(1, 30_000))
        text = SMALL.replace("4 \" bus [3:0]", "16 \" bus [15:0]").split("#2")[0] + changes
        for packing in CONVERTER_PACKINGS[:3]:
            with self.subTest(packing):
                self.convert(text, *packing)
                self.assert_as_vcd()

    def test_ports_of_an_extended_vcd(self):
        self.convert("$timescale 1ns $end\n$scope module top $end\n$var port 1 <0 a $end\n"
                     "$var port [2:0] <1 b $end\n$upscope $end\n$enddefinitions $end\n"
                     "#0\npD 6 0 <0\npHLH 060 606 <1\n#2\npU 0 6 <0\n#3\n")
        self.assertEqual(list(self.contents("in.fst")[1].values()), ["001", "111", "000", "111"])

    def test_open_drain_that_shows_itself_late(self):
        """By then the rate is long settled, and other files would be streaming."""
        ticks = 150_000
        values = {0: 'z" z#', ticks - 9: '0" 0#', ticks - 6: 'z" z#', ticks - 3: "1#"}
        wires = {"!": "clk", '"': "sda", "#": "oe"}
        text = "\n".join(["$timescale 1 us $end", "$scope module top $end",
                          *(f"$var wire 1 {code} {name} $end" for code, name in wires.items()),
                          "$upscope $end", "$enddefinitions $end", ""])
        for tick in range(ticks):
            text += "\n".join([f"#{tick}", f"{tick % 2}!", *values.get(tick, "").split(), ""])
        self.convert(text)
        for source in "in.vcd", "in.fst", "-":
            with self.subTest(source):
                levels = self.contents(source, stdin=text.encode() if source == "-" else b"")[1]
                self.assert_same(levels["sda"], "1" * (ticks - 9) + "000" + "1" * 6)
                self.assert_same(levels["oe"], "0" * (ticks - 3) + "111")
                self.assertRegex(self.said, "open drain.*'sda'")

    def test_notices_name_floating_wires_and_the_pause(self):
        self.simulate("in.fst", "-fst")
        self.contents("in.fst")
        self.assertRegex(self.said, "'sda'.*z_level=high")
        self.assertIn("tick 122: the simulation switched its dump off", self.said)

    def test_uart_decodes_with_no_options(self):
        self.run_command("iverilog", "-o", "uart", SOURCE / "tests/data/uart.v")
        self.run_command("vvp", "uart", "-fst")
        done = self.cli("-i", "uart.vcd", "-P", "uart:rx=tx", "-B", "uart=rx")
        self.assertEqual(done.text, "Hello, sigrok")


class Sources(FstCase):
    def test_by_content_from_a_file_or_a_pipe(self):
        for packing in ([], ["-c"]):
            data = self.convert(SMALL, *packing)
            wanted = self.contents("in.vcd")
            self.write("dump", data)
            for source in ("dump", "-", "/dev/stdin"):
                with self.subTest(packing=packing, source=source):
                    named = ["-I", "fst"] if source == "/dev/stdin" else []
                    self.cli(*named, "-i", source, "-o", "out.sr", stdin=data)
                    self.assertEqual(contents_of(self.session()), wanted)

    @needs("pulseview", "Xvfb", "xdotool")
    def test_pulseview_opens_and_reloads_it(self):
        self.convert(SMALL)
        view = PulseView(self, "-I", "fst", "-i", "in.fst")
        view.wait_for_runs(1)
        self.assertEqual(view.save().levels("clk"), "00111")
        self.convert(SMALL.replace("#2", "#1"))
        view.run()
        self.assertEqual(view.save("reloaded.sr").levels("clk"), "01111")


class Damage(FstCase):
    def killed(self):
        """Writes the first block of values as a killed simulation leaves it. Returns its names."""
        data = self.simulate("in.fst", "-fst")
        blocks = list(blocks_of(data))
        _, start, end = next(block for block in blocks if block[0] == GZIP_NAMES)
        header = data[:9] + bytes(16) + data[25:65] + bytes(8) + data[73:330]
        self.write("killed.fst", header + data[330:blocks[2][1]] + b"\xff" + bytes(40))
        return self.run_command("gunzip", stdin=data[start + 17:end]).stdout

    def assert_is_start_of_whole(self, levels, least):
        whole = self.contents("in.fst")[1]
        self.assertGreaterEqual(len(levels["clk"]), least)
        self.assertEqual(levels, {name: bits[:len(levels["clk"])] for name, bits in whole.items()})

    def test_killed_simulation_opens_with_its_names(self):
        self.write("killed.fst.hier", self.killed())
        levels = self.contents("killed.fst")[1]
        self.assertIn("names are taken from killed.fst.hier", self.said)
        self.assert_is_start_of_whole(levels, 60)

    def test_killed_simulation_without_them_says_what_is_missing(self):
        self.killed()
        done = self.cli("-i", "killed.fst", "--show", status=1)
        self.assertIn("killed.fst.hier, which is missing", done.said)

    def test_samples_before_a_damaged_block_are_kept(self):
        data = self.simulate("in.fst", "-fst")
        _, start, end = list(blocks_of(data))[2]
        files = {f"block at byte {start}: ": data[:end - 20] + b"\xff" * 20 + data[end:],
                 "3 blocks of values, and 2": data[:start] + b"\x63" + data[start + 1:]}
        for cause, damaged in files.items():
            with self.subTest(cause):
                self.write("bad.fst", damaged)
                levels = self.contents("bad.fst", status=1)[1]
                self.assertIn(cause, self.said)
                self.assertLess(len(levels["clk"]), 100)
                self.assert_is_start_of_whole(levels, 60)

    def test_a_stated_size_drives_no_allocation(self):
        data = self.convert(SMALL)
        start = list(blocks_of(data))[-1][1]
        self.write("bad.fst", data[:start + 9] + struct.pack(">Q", 1 << 40) + data[start + 17:])
        self.assertIn("a size that it cannot have", self.cli("-i", "bad.fst", "--show", status=1).said)

    def test_other_files_are_refused(self):
        for content, cause in ((b"", "the file is empty"), (b"time,a\n" * 99, "not an FST file")):
            self.write("bad.fst", content)
            self.assertIn(cause, self.cli("-I", "fst", "-i", "bad.fst", "--show", status=1).said)
