"""Sessions, other analyzers' captures and files that cannot be opened, through the real sigrok-cli."""

import random
import re
import shlex
import shutil
import struct
import zipfile

from captures import LEVELS, SMALL_FILES, dsl, pack, sal, sr_members
from support import BUILD, CLI, SOURCE, Case, levels_of, needs

SESSION_CLIENT = BUILD / "tests/clients/session-file"
CHUNKS = [bytes([number]) * 50 + bytes([0, 1, 2, 3]) * 20 for number in range(4)]


class AsStock(Case):
    """A session gives what stock sigrok gives."""

    def assert_as_stock_with_named_channels(self, *arguments):
        """Only stock counts the channels that have no name."""
        stock = re.sub(rb"with (\d+)/\d+ channels", rb"with \1/\1 channels", self.stock(*arguments).stdout)
        self.assert_same(self.cli(*arguments).stdout, stock)

    def test_logic_in_every_stock_output(self):
        self.stock("-d", "demo:analog_channels=0", "-c", "samplerate=1M", "--samples", 300,
                   "-C", "D1,D4=clk", "-o", "in.sr")
        self.assertIn("Channels: 2\n- D1: logic\n- clk: logic\n", self.cli("-i", "in.sr", "--show").text)
        for output in "bits", "hex", "ascii", "binary", "ols", "chronovu-la8":
            with self.subTest(output):
                self.assert_as_stock_with_named_channels("-i", "in.sr", "-O", output)
        # Stock leaves a comma before a last channel that is off.
        self.assertEqual(self.cli("-i", "in.sr", "-O", "wavedrom").text,
                         self.stock("-i", "in.sr", "-O", "wavedrom").text.replace("},]", "}]"))

    def test_analog(self):
        self.stock("-d", "demo", "--samples", 200, "-o", "in.sr")
        for arguments in ["--show"], ["-O", "bits"], ["-O", "hex"]:
            with self.subTest(arguments):
                self.assert_as_stock("-i", "in.sr", *arguments)

    def test_analog_shorter_than_the_logic(self):
        members = sr_members(CHUNKS)
        members["metadata"] += "total analog=1\nanalog3=v\n"
        self.write("in.sr", pack({**members, "analog-1-3-1": struct.pack("<3f", 1, 2, 3)}))
        self.assert_as_stock("-i", "in.sr", "--show")

    def test_unit_size_that_does_not_fit_the_channels(self):
        for total, unitsize in (16, 1), (2, 4):
            with self.subTest(unitsize):
                self.write("in.sr", pack(sr_members([b"\1\2\3\0" * 9], total=total, unitsize=unitsize)))
                self.assert_as_stock_with_named_channels("-i", "in.sr", "-O", "bits")

    def test_other_packings_and_orders(self):
        members = dict(reversed({**sr_members(CHUNKS), "notes": random.Random(1).randbytes(300000)}.items()))
        for method, zip64 in (zipfile.ZIP_BZIP2, False), (zipfile.ZIP_STORED, True):
            with self.subTest(method):
                self.write("in.sr", pack(members, method, zip64))
                self.assert_as_stock("-i", "in.sr", "-O", "binary")

    def test_another_input_format_gives_way_with_a_notice(self):
        self.write("in.vcd", SMALL_FILES["sr"])
        words = ["-I", "binary", "-i", "in.vcd", "-O", "bits"]
        done = self.cli(*words)
        self.assert_same(done.text, self.stock(*words).text)
        self.assertIn("in spite of -I binary", done.said)

    def test_another_zip_is_no_session(self):
        self.write("in.zip", pack({"version": "2", "readme": "hello"}))
        self.assertEqual(self.cli("-I", "binary", "-i", "in.zip", "-O", "binary").stdout,
                         (self.folder / "in.zip").read_bytes())
        self.assertIn("no input module", self.cli("-i", "in.zip", status=1).said)

    def test_equal_chunks_are_inverted_each_once(self):
        chunk = random.Random(1).randbytes(200000)
        self.write("in.sr", pack(sr_members([chunk] * 12)))
        self.assert_same(self.cli("-i", "in.sr", "-T", "invert", "-O", "binary").stdout,
                         bytes(each ^ 0xFF for each in chunk) * 12)


class Sessions(Case):
    def test_options_in_each_spelling(self):
        self.write("in.sr", SMALL_FILES["sr"])
        options = "srzip:skip=1us:stop=6:signals=a"
        for arguments in ["-I", options], ["--input-format", options], [f"--input-format={options}"]:
            with self.subTest(arguments):
                self.cli("-i", "in.sr", *arguments, "-o", "out.sr")
                self.assertEqual(levels_of(self.session()), {"a": "10001"})

    def test_logic_that_was_off_needs_no_chunks(self):
        members = sr_members([], probes=[], total=8)
        members["metadata"] += "total analog=1\nanalog9=v\n"
        self.write("in.sr", pack({**members, "analog-1-9-1": struct.pack("<2f", 1, 2)}))
        self.cli("-i", "in.sr", "-o", "out.sr")
        self.assertEqual(self.session().values("v"), [1, 2])

    def test_saved_over_itself(self):
        self.write("out.sr", SMALL_FILES["sr"])
        self.cli("-i", "out.sr", "-C", "b", "-o", "out.sr")
        self.assertEqual(levels_of(self.session()), {"b": LEVELS["b"]})

    def assert_keeps(self, content, samples, cause):
        self.write("in.sr", content)
        self.assertRegex(self.cli("-i", "in.sr", "-o", "out.sr", status=1).said, f"in.sr: {cause}")
        self.assertEqual(self.session().samples, samples)

    def test_missing_chunk(self):
        members = sr_members(CHUNKS)
        del members["logic-1-3"]
        self.assert_keeps(pack(members), b"".join(CHUNKS[:2]), "'logic-1-3' is missing.* sample 260 ")

    def test_bad_checksum(self):
        content = pack(sr_members(CHUNKS), zipfile.ZIP_STORED).replace(b"\2" * 50, b"\2" * 49 + b"\3")
        self.assert_keeps(content, b"".join(CHUNKS[:2]), "'logic-1-3' is damaged: its checksum")

    def test_cut_short(self):
        for zip64 in False, True:
            with self.subTest(zip64):
                content = pack(sr_members(CHUNKS), zipfile.ZIP_STORED, zip64)
                self.assert_keeps(content[:content.index(b"\2" * 50) + 7], b"".join(CHUNKS)[:267],
                                  r"the file is cut short at byte \d+, in 'logic-1-3'")

    def test_bad_metadata(self):
        self.write("in.sr", pack(sr_members(CHUNKS, rate="quick")))
        self.assertIn("in.sr: in 'metadata', samplerate is 'quick'", self.cli("-i", "in.sr", status=1).said)

    def test_a_program_of_its_own(self):
        self.write("small.sr", SMALL_FILES["sr"])
        self.write("long.sr", pack(sr_members([bytes(range(4)) * 1000000] * 40)))
        self.write("cut.sr", SMALL_FILES["sr"][:-1])
        self.assertRegex(self.run_command(*CLI[:-1], SESSION_CLIENT, "--tap").text, r"\nok 6 ")


class Recognition(Case):
    def assert_opens(self, *arguments, **options):
        self.assertEqual(self.cli(*arguments, "-o", "out.sr", **options).said, "")
        self.assertEqual((self.session().rate, levels_of(self.session())), (10**6, LEVELS))

    def test_by_content_whatever_the_name(self):
        for kind, content in SMALL_FILES.items():
            for name in f"in.{kind}", "in", "in.csv", "in.sal", "in.dsl", "in.sr", "in.raw":
                with self.subTest(kind=kind, name=name):
                    self.assert_opens("-i", self.write(name, content))

    def test_from_standard_input(self):
        for kind, content in SMALL_FILES.items():
            with self.subTest(kind):
                self.assert_opens("-i", "-", stdin=content)
                self.assert_opens("-I", kind.replace("sr", "srzip"), "-i", "-", stdin=content)

    def test_from_a_slow_command(self):
        for kind, content in {**SMALL_FILES, "csv": "time,a,b\n" + "".join(
                f"{i}e-6,{a},{b}\n" for i, (a, b) in enumerate(zip(*LEVELS.values())))}.items():
            self.write("in", content)
            writer = "head -c 3 in; sleep 0.1; tail -c +4 in"
            for command in f"{{}} -i <({writer})", f"({writer}) | {{}} -i -":
                with self.subTest(kind=kind, command=command):
                    self.run_command("bash", "-c", command.format(shlex.join(map(str, CLI))) + " -o out.sr")
                    self.assertEqual(levels_of(self.session()), LEVELS)
                    (self.folder / "out.sr").unlink()

    def test_by_name_when_the_content_says_nothing(self):
        for name, kind in ("in.SAL", "a Saleae"), ("in.dsl", "a DSView"), ("in.sr", "a sigrok session"):
            with self.subTest(name):
                self.assertIn(f"{name}: this is not {kind}",
                              self.cli("-i", self.write(name, bytes(99)).name, status=1).said)


@needs("update-mime-database", "gio")
class Desktop(Case):
    def test_the_entry_opens_each_type(self):
        packages = self.folder / "mime/packages"
        packages.mkdir(parents=True)
        shutil.copy(SOURCE / "contrib/edgewise.xml", packages)
        self.run_command("update-mime-database", "mime")
        entry = (SOURCE / "contrib/edgewise-pulseview.desktop").read_text()
        offered = re.search("^MimeType=(.*);$", entry, re.MULTILINE)[1].split(";")
        for kind, content in {**SMALL_FILES, "fst": bytes(9), "vcd": "$date", "csv": "a,b"}.items():
            with self.subTest(kind):
                shown = self.run_command("gio", "info", "-a", "standard::content-type",
                                         self.write(f"in.{kind}", content),
                                         env={"XDG_DATA_HOME": str(self.folder)}).text
                self.assertIn(shown.split()[-1], offered)


class Analyzers(Case):
    def test_decodes_billions_of_samples(self):
        bit = 500000000 // 100000
        letter_u = [bit] * 9
        self.write("in.sal", sal({"rx": [3 * 10**9, *letter_u, 2 * 10**9, *letter_u, 10**9]}, 5e8, trigger=6))
        shown = self.cli("-i", "in.sal", "--show").text
        self.assertIn(f"Logic sample count: {6 * 10**9 + 18 * bit}\nTrigger count: 1\n", shown)
        decoded = self.cli("-i", "in.sal", "-P", "uart:rx=rx:baudrate=100000", "-B", "uart=rx")
        self.assertEqual(decoded.text, "UU")

    def test_cut_files_keep_their_samples(self):
        for kind in "sal", "dsl":
            with self.subTest(kind):
                self.write("in", SMALL_FILES[kind][:-30])
                done = self.cli("-i", "in", "-o", "out.sr", status=1)
                self.assertIn("in: the file is cut short", done.said)
                self.assertEqual(levels_of(self.session()), LEVELS)

    def test_oscilloscope_file(self):
        self.write("in.dsl", dsl(LEVELS, mode=1))
        self.assertRegex(self.cli("-i", "in.dsl", status=1).said, "oscilloscope mode.* export it as CSV")


class ForeignFiles(Case):
    BY_CONTENT = {
        "Saleae Logic 2": b"<SALEAE>" + bytes(40),
        "Kingst": b'<?xml version="1.0"?>\n<settings>\n</settings>\nkvdat\0\0\0' + bytes(40),
        "ScanaStudio": b"[General]\nversion=5\n\n[workspace]\nrates=1,2,3\nlevels=4,5,6\n",
        "Git LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"5e" * 32
        + b"\nsize 48213\n",
        "Vivado": b"PK\3\4" + bytes(22) + b"\14\0\0\0waveform.vcd",
        "OLS": b";Size: 3\n;Rate: 1000\n;Channels: 8\n00000001@0\n00000000@5\n00000001@9\n",
        "Logic Sniffer": b";Rate: 1000\n;Channels: 8\n01@0\n00@5\n",
        "Keysight": b"AG10" + bytes(40),
        "Rigol": b"RG03" + bytes(40),
        "GHDL": b"GHDLwave\n" + bytes(40),
        "Tektronix": b":WFMPRE:BYT_NR 2;BIT_NR 16;:CURVE #41000" + bytes(1000),
        "SPICE": b"Title: rc\nDate: today\nPlotname: Transient\nValues:\n0\t0.0\n1\t0.5\n2\t0.7\n3\t0.9\n",
    }

    def assert_explained(self, kind, *arguments, **options):
        done = self.cli(*arguments, status=1, **options)
        self.assertRegex(done.said,
                         rf"\A.*this is .*{kind}.*, which cannot be opened\. .*(CSV|vcd|text|pull).*\n\Z")

    def test_by_content(self):
        for kind, content in self.BY_CONTENT.items():
            with self.subTest(kind):
                self.assert_explained(kind, "-i", self.write("in", content))
                self.assert_explained(kind, "-i", "-", stdin=content)

    def test_lfs_pointer_under_the_name_of_any_format(self):
        for extension in "csv", "vcd", "vcd.gz", "fst", "sr", "sal", "dsl":
            with self.subTest(extension):
                self.assert_explained("Git LFS", "-i",
                                      self.write(f"in.{extension}", self.BY_CONTENT["Git LFS"]))

    def test_lfs_pointer_that_is_given_to_any_format(self):
        pointer = self.BY_CONTENT["Git LFS"]
        for name in "csv", "vcd", "fst", "srzip", "sal", "dsl":
            with self.subTest(name):
                self.assertIn("Git LFS", self.cli("-I", name, "-i", self.write("in", pointer), status=1).said)
                self.assertIn("Git LFS", self.cli("-I", name, "-i", "-", stdin=pointer, status=1).said)

    def test_table_that_starts_like_an_ols_file(self):
        self.write("in.csv", ";Rate: 1000\na,b\n0,1\n1,0\n")
        self.assertIn("Samplerate: 1000", self.cli("-i", "in.csv", "--show").text)

    def test_by_name(self):
        for extension, kind in {"logicdata": "Logic 1", "isf": "Tektronix", "WFM": "Rigol", "trc": "LeCroy",
                                "raw": "SPICE", "ila": "Vivado", "ols": "OLS", "bin": "Siglent"}.items():
            with self.subTest(extension):
                self.assert_explained(kind, "-i", self.write(f"in.{extension}", bytes(range(256))))

    def test_nothing_is_taken_from_a_format_that_reads_it(self):
        self.write("in.raw", b"AG10\0")
        self.assertEqual(self.cli("-I", "binary", "-i", "in.raw", "-O", "binary").stdout, b"AG10\0")
        self.write("in.trc", "AG10,a\n0,1\n1,0\n")
        self.assertIn("- a: logic", self.cli("-i", "in.trc", "--show").text)
        self.stock("-d", "demo:logic_channels=0:analog_channels=1", "--samples", 50,
                   "-O", "wav", "-o", "in.wfm")
        for name in "in.wfm", self.write("in.sal", (self.folder / "in.wfm").read_bytes()):
            self.assertEqual(self.cli("-i", name, "--show").text, self.stock("-i", name, "--show").text)
