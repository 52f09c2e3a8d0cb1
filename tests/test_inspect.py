"""`-O inspect` through the real sigrok-cli: what it says holds, and what it suggests works."""

import json
import os
import re
import shlex

from support import BUILD, CLI, SOURCE, Case, needs
from traffic import Traffic, bits

SIMULATED = ["-d", "scanaplus:conn=sim", "--time", "30ms"]
TEXT = b"The quick brown fox jumps over the lazy dog.\r\n"


@needs("sigrok-cli")
class Inspection(Case):
    def report(self, *source):
        return json.loads(self.cli(*source, "-O", "inspect:json=true").text)

    def arguments(self, *source):
        return [decoder["argument"] for decoder in self.report(*source)["decoders"]]

    def vcd(self, traffic):
        return "-I", "vcd:downsample=1", "-i", self.write("in.vcd", traffic.vcd())

    def paste(self, source, switches):
        """Run switches as the report gave them, through a shell."""
        return self.run_command("bash", "-c", f"{shlex.join(map(str, [*CLI, *source]))} {switches}").stdout

    def suggested(self, *source):
        return " ".join(re.findall(r"^    (-[PT] .*)", self.cli(*source, "-O", "inspect").text, re.MULTILINE))

    def test_the_manual(self):
        page = (SOURCE / "docs/inspect.md").read_text()
        blocks = "".join(re.findall(r"^```console\n(.*?)^```", page, re.S | re.M))
        examples = re.split(r"^\$ ", blocks, flags=re.M)
        self.assertGreater(len(examples), 2)
        for example in examples[1:]:
            command, *shown = example.splitlines()
            done = self.run_command("sh", "-c", command, env={"PATH": f"{BUILD}:{os.environ['PATH']}"})
            self.assertEqual(done.text.splitlines(), shown, command)

    def test_live_and_saved_agree(self):
        self.cli(*SIMULATED, "-o", "in.sr")
        report = self.report(*SIMULATED)
        self.assertEqual(report, self.report("-i", "in.sr"))
        self.assertEqual([decoder["argument"] for decoder in report["decoders"]],
                         ["uart:rx=1:baudrate=115200", "spi:clk=2:miso=4:mosi=3:cs=5", "i2c:scl=6:sda=7"])

    def test_measurements(self):
        traffic = Traffic(pwm=0, stuck=1, copy=0)
        for _ in range(20):
            traffic.hold(250, pwm=1, copy=1).hold(750, pwm=0, copy=0)
        report = self.report(*self.vcd(traffic))
        pwm, stuck, copy = report["channels"]
        self.assertEqual(pwm, {"name": "pwm", "edges": 40, "resting_level": 0, "frequency": 10_000,
                               "rhythm": "steady", "duty": 0.25, "shortest_high": 25e-6,
                               "shortest_low": 75e-6, "same_as": None})
        self.assertEqual([stuck[key] for key in ("edges", "resting_level", "frequency", "duty")],
                         [0, 1, None, 1])
        self.assertEqual((copy["same_as"], report["decoders"], report["warnings"]), ("pwm", [], []))

    def test_no_pulse_reaches_across_a_gap(self):
        report = self.report("-d", "scanaplus:conn=sim", "-t", "9=r", "--samples", "2300", "--frames", "5")
        self.assertEqual(report["samples"], 11500)
        clock = report["channels"][7]
        self.assertEqual((clock["shortest_high"], clock["shortest_low"], clock["frequency"]),
                         (5e-6, 5e-6, 100_000))
        self.assertEqual(report["channels"][8]["edges"], 0)

    def test_buses_in_turn_are_not_each_others_select_lines(self):
        traffic = Traffic(clk=0, mosi=0, miso=0, cs=1, rx=1, scl=1, sda=1, can=1)
        for start in range(0, 40, 4):
            data = TEXT[start:start + 4]
            traffic.spi(data, data[::-1]).uart(data).i2c(0x50, data).can(0x123, data)
        self.assertEqual(self.arguments(*self.vcd(traffic)),
                         ["spi:clk=clk:miso=miso:mosi=mosi:cs=cs", "uart:rx=rx:baudrate=115200",
                          "i2c:scl=scl:sda=sda", "can:can_rx=can:nominal_bitrate=1000000"])

    def test_test_bytes_are_not_taken_for_parity(self):
        traffic = Traffic(rx=1).uart(bytes(range(0, 256, 0x11)))
        self.assertEqual(self.arguments(*self.vcd(traffic)), ["uart:rx=rx:baudrate=115200"])

    def test_a_few_words_among_many_fillers(self):
        traffic = Traffic(rx=1)
        for message in [b"\xfe"] * 350 + [b"\x90\x3c\x47", b"\xfe", b"\x80\x3c\x40"]:
            traffic.uart(message, bit=320).hold(50_000)
        self.assertEqual(self.arguments(*self.vcd(traffic)), ["uart:rx=rx:baudrate=31250"])

    def test_lin_headers(self):
        traffic = Traffic(pause=20_000, rx=1)
        for identifier in b"\xc1\x42\xc1\x42\x03":
            traffic.hold(13 * 521, rx=0).hold(521, rx=1).uart([0x55, identifier], bit=521).hold(50_000)
        self.assertEqual(self.arguments(*self.vcd(traffic)), ["uart:rx=rx:baudrate=19200"])

    def test_the_suggested_filter_mends_the_decode(self):
        traffic = Traffic(rx=1)
        for byte in TEXT:
            for place, level in enumerate((0, *reversed(bits(byte, 8)), 1)):
                traffic.hold(42, rx=level).hold(2, rx=level ^ (place == byte % 16)).hold(43, rx=level)
        source = self.vcd(traffic)
        self.assertNotEqual(self.paste(source, "-P uart:rx=rx -B uart=rx"), TEXT)
        self.assertEqual(self.suggested(*source),
                         "-P uart:rx=rx:baudrate=115200 -T deglitch:width=300ns:channels=rx")
        self.assertEqual(self.paste(source, f"{self.suggested(*source)} -B uart=rx"), TEXT)

    def test_spi_that_begins_within_a_word(self):
        traffic = Traffic(pause=1, clk=0, mosi=0)
        for place, byte in enumerate(TEXT):
            for bit in bits(byte, 8)[0 if place else 3:]:
                traffic.hold(5, clk=0, mosi=bit).hold(5, clk=1)
            traffic.hold(50, clk=0)
        report = self.report(*self.vcd(traffic))
        skip = re.search(r"skip=\S+s", report["warnings"][0]["text"])[0]
        decoder = report["decoders"][0]["argument"]
        decoded = self.cli("-I", f"vcd:{skip}", "-i", "in.vcd", "-P", decoder, "-B", "spi=mosi")
        self.assertEqual(decoded.stdout, TEXT[1:])

    def test_no_spi_where_an_odd_burst_would_shift_all_later_words(self):
        for odd_bits, wanted in (8, ["spi:clk=clk:mosi=mosi"]), (11, []):
            traffic = Traffic(clk=0, mosi=0)
            for place, byte in enumerate(TEXT):
                for bit in bits(byte, odd_bits if place == 3 else 8):
                    traffic.hold(5, clk=0, mosi=bit).hold(5, clk=1)
                traffic.hold(50, clk=0)
            self.assertEqual(self.arguments(*self.vcd(traffic)), wanted)

    def test_too_few_samples_a_bit(self):
        warning, = self.report(*self.vcd(Traffic(rx=1).uart(2 * TEXT, bit=3)))["warnings"]
        self.assertEqual(warning["kind"], "samplerate")
        self.assertIn("only 3 samples a bit", warning["text"])

    def test_any_name_stays_text(self):
        for name in "it's $(rx) #1", 'r"x\\', "rx\x1b[2J":
            self.cli(*SIMULATED, "-C", f"1={name}", "-o", "in.sr")
            self.assertEqual(self.report("-i", "in.sr")["channels"][0]["name"], name)
            self.assertNotIn("\x1b", self.cli("-i", "in.sr", "-O", "inspect").text)
            switches = self.suggested("-i", "in.sr")
            self.assertIn(b"Hello", self.paste(["-i", "in.sr"], f"{switches} -B uart=rx"))

    def test_analog_needs_a_threshold(self):
        levels = [1] * 20 + [level for byte in TEXT for level in (0, *reversed(bits(byte, 8)), 1)]
        rows = (f"{place / 96000:.9f},{3 * levels[place // 10] + 0.3},5\n"
                for place in range(10 * len(levels)))
        self.write("in.csv", "Time [s],CH1 [V],CH2 [V]\n" + "".join(rows))
        report = self.report("-i", "in.csv")
        self.assertEqual([(each["name"], round(each["least"], 3), round(each["greatest"], 3))
                          for each in report["analog"]], [("CH1", 0.3, 3.3), ("CH2", 5, 5)])
        self.assertRegex(report["warnings"][0]["text"], "two levels: CH1\\. .*threshold=auto")
        self.assertEqual(self.arguments("-I", "csv:threshold=auto", "-i", "in.csv"),
                         ["uart:rx=CH1:baudrate=9600"])

    def test_the_last_frame_of_a_list_of_changes(self):
        changes = re.findall(r"#(\d+)\n([01])rx", Traffic(rx=1).uart(TEXT + b"\xf0").vcd())
        rows = (f"{int(time) / 1e7:.7f},{level}\n"
                for (time, level), (_, last) in zip(changes, [(0, ""), *changes]) if level != last)
        self.write("in.csv", "Time [s],rx\n" + "".join(rows))
        self.assertEqual(self.report("-i", "in.csv")["decoders"][0]["count"], len(TEXT) + 1)

    def test_thousands_of_channels(self):
        traffic = Traffic(**{f"n{number}": 0 for number in range(3000)}, rx=1)
        for step in range(1, 40):
            traffic.hold(7, **{f"n{number}": number * step // 41 % 2 for number in range(500)})
        text = self.cli(*self.vcd(traffic.hold(2000).uart(TEXT)), "-O", "inspect").text
        self.assertLess(len(text.splitlines()), 50)
        self.assertRegex(text, r"(?m)^rx +\d+ +high")
        self.assertEqual(re.findall("-P .*", text), ["-P uart:rx=rx:baudrate=115200"])

    def test_a_stock_device(self):
        report = self.report("-d", "demo", "--config", "samplerate=10M", "--samples", "20000")
        self.assertEqual((len(report["channels"]), report["decoders"]), (8, []))
        self.assertEqual((report["analog"][0]["least"], report["analog"][0]["greatest"]), (-10, 10))

    def test_without_a_rate(self):
        self.write("in.bin", b"\0\0\0\1" * 50)
        report = self.report("-I", "binary", "-i", "in.bin")
        self.assertEqual((report["samplerate"], report["channels"][0]["frequency"]), (None, None))
        self.assertRegex(self.cli("-I", "binary", "-i", "in.bin", "-O", "inspect").text, "1 in 4 samples")

    def test_beside_a_decoder(self):
        both = [*SIMULATED, "-P", "uart:rx=1", "-B", "uart=rx", "-O", "inspect"]
        self.assertIn("give the report a file", self.cli(*both, status=1).said)
        self.assertIn("Hello", self.cli(*both, "-o", "report.txt").text)
        self.assertIn("-P i2c:scl=6:sda=7", (self.folder / "report.txt").read_text())

    def test_a_setup_file_that_cannot_be_written(self):
        said = self.cli(*SIMULATED, "-O", "inspect:pvs=missing/in.pvs", status=1).said
        self.assertIn("missing/in.pvs", said)
        self.cli(*SIMULATED, "-o", "in.sr")
        capture = (self.folder / "in.sr").read_bytes()
        self.cli("-i", "in.sr", "-O", "inspect:pvs=in.sr", status=1)
        self.assertEqual((self.folder / "in.sr").read_bytes(), capture)
