"""The choice of a format, its options, and output that would be lost."""

import subprocess

from captures import SMALL_FILES
from support import CLI, PATIENCE_SECONDS, Case, needs

SIM = ["-d", "scanaplus:conn=sim"]
VOLTS = "Time [s],U [V]\n0,0.5\n0.001,0.25\n0.002,0.75\n"


@needs("sigrok-cli")
class Formats(Case):
    def setUp(self):
        super().setUp()
        self.write("in.sr", SMALL_FILES["sr"])
        self.write("in.bin", bytes(5000))
        self.write("in.csv", VOLTS)

    def test_the_name_chooses_the_format(self):
        for name, start in (("f.vcd", b"$date"), ("f.CSV", b"; CSV"), ("f.ols", b";Rate"), ("f.sr", b"PK"),
                            ("f.txt", b"PK"), ("f.dat", b"PK"), ("vcd", b"PK")):
            self.cli("-i", "in.sr", "-o", name)
            self.assertTrue((self.folder / name).read_bytes().startswith(start), name)
        self.cli("-i", "in.sr", "-O", "srzip", "-o", "f.vcd")
        self.assertTrue((self.folder / "f.vcd").read_bytes().startswith(b"PK"))

    def test_wrong_options_are_refused(self):
        for arguments, words in (("-i in.sr -I srzip:start=2s", "no option 'start'; the options are .*skip"),
                                 ("-i in.sr -I srzip:skip=00:00:02", "a colon ends the value in 'skip=00'"),
                                 ("-i in.sr -I srzip:skip", "skip needs a value"),
                                 ("-i in.sr -I srzip:downsample=2x", "downsample='2x'"),
                                 ("-i in.bin -I binary:rate=1", "the options are numchannels, samplerate"),
                                 ("-i in.bin -I binary:samplerate=fast", "samplerate='fast'"),
                                 ("-i in.sr -O csv:tiem=true", "'tiem'; the options are .*time"),
                                 ("-i in.sr -O csv:time=ture", "time='ture' is not one of"),
                                 ("-i in.sr -O vcd:time=true", "it has none"),
                                 ("-i in.sr -O csv:value=:", "no option follows a colon"),
                                 ("-i in.csv -I csv:", "no option follows a colon"),
                                 ("-i in.csv -O analog:digits=al", "digits='al' is not one of: all, spec"),
                                 ("-i in.sr -O bits:widht=8", "the options are width")):
            with self.subTest(arguments):
                self.assertRegex(self.cli(*arguments.split(), "-o", "out", status=1).said, words)
                self.assertFalse((self.folder / "out").exists())

    def test_a_session_file_under_another_format(self):
        for chosen in ("vcd:skip=2", "csv:nonsense", "binary:numchannels=4"):
            done = self.cli("-i", "in.sr", "-I", chosen, "-o", "out", status=1)
            self.assertRegex(done.said, "in.sr is a sigrok session.*-I srzip")
            self.assertFalse((self.folder / "out").exists())
        for chosen in ("vcd", "binary"):
            done = self.cli("-i", "in.sr", "-I", chosen, "-O", "binary")
            self.assert_same(done.stdout, self.cli("-i", "in.sr", "-O", "binary").stdout)
            self.assertIn("is read as one", done.said)

    def test_values_as_people_type_them(self):
        for rate in ("2500000", "2500000Hz", "2500k", "2.5M", "2.5 MHz", "2.5e6"):
            self.assertIn("Samplerate: 2500000\n",
                          self.cli("-i", "in.bin", "-I", f"binary:samplerate={rate}", "--show").text)
        self.assertIn("Samplerate: 1000\n",
                      self.cli("-i", "in.sr", "-I", "srzip:downsample=1k", "--show").text)
        wanted = self.cli("-i", "in.sr", "-O", "csv:header=false:time=true").text
        self.assertTrue(wanted.startswith("microseconds,"))
        for options in ("header=False:time=ON", "header=0:time", "Header=no: TIME =yes"):
            self.assertEqual(self.cli("-i", "in.sr", "-O", f"csv:{options}").text, wanted)

    def test_options_of_a_stock_format_and_a_table_in_any_case(self):
        self.assertEqual(self.cli("-i", "in.sr", "-O", "bits:Width=8").text,
                         self.stock("-i", "in.sr", "-O", "bits:width=8").text)
        self.cli(*SIM, "--samples", 100, "-P", "uart:rx=1", "-O", "jsonl:Samples=out.sr")
        self.assertEqual(len(self.session().levels("1")), 100)

    def test_the_analog_format_ends_well(self):
        done = self.cli("-i", "in.csv", "-O", "analog")
        self.assertEqual((done.text.count("U: "), done.said), (3, ""))

    def test_a_format_that_would_get_nothing_is_refused(self):
        for source, outputs in ((["-i", "in.csv"], ["binary", "ols", "chronovu-la8", "wavedrom"]),
                                (["-i", "in.sr"], ["wav", "analog"]),
                                (["-d", "demo", "--samples", 5, "-C", "D0"], ["wav"])):
            for output in outputs:
                old = self.write("old", "precious")
                self.assertIn("use srzip, vcd or csv",
                              self.cli(*source, "-O", output, "-o", old, status=1).said)
                self.assertEqual(old.read_text(), "precious")
        self.assertIn("U: ", self.cli("-i", "in.csv", "-O", "bits").text)

    def test_a_full_standard_output(self):
        for arguments in ([*SIM, "--time", "1000s", "-O", "bits"], ["-i", "in.sr", "-O", "binary"],
                          ["-i", "in.bin", "-I", "binary"], ["-i", "in.sr", "--show"], ["-L"]):
            with self.subTest(arguments), open("/dev/full", "wb") as full:
                done = subprocess.run([*CLI, *arguments], cwd=self.folder, stdout=full,
                                      stderr=subprocess.PIPE,
                                      timeout=PATIENCE_SECONDS)
                self.assertEqual(done.returncode, 1)
                self.assertIn(b"cannot write to standard output", done.stderr)
