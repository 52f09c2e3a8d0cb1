"""A file that is cut while it is read must not pass for a whole one."""

import os
import random
import subprocess
import zipfile

from captures import dsl, pack, sal, sr_members
from support import CLI, PATIENCE_SECONDS, Case, needs

SIZE = 12 << 20


@needs("sigrok-cli")
class Shrinking(Case):
    def assert_noticed(self, name, *arguments, **options):
        """The unread output holds the import up while its file is cut, at a line's end if it has one."""
        process = self.start(*CLI, *arguments, "-O", "binary", stdout=subprocess.PIPE, **options)
        self.assertTrue(process.stdout.read(1))
        content = (self.folder / name).read_bytes()
        cut = len(content) * 5 // 6
        os.truncate(self.folder / name, max(cut, content.find(b"\n", cut, -1) + 1))
        said = process.communicate(timeout=PATIENCE_SECONDS)[1].decode()
        self.assertEqual(process.returncode, 1, said)
        self.assertIn("the file shrank", said)

    def test_csv(self):
        self.write("in.csv", b"a,b\n" + b"0,1\n1,0\n" * (SIZE // 8))
        self.assert_noticed("in.csv", "-i", "in.csv")

    def test_standard_input(self):
        with self.write("in.csv", b"a,b\n" + b"0,1\n1,0\n" * (SIZE // 8)).open() as file:
            self.assert_noticed("in.csv", "-i", "-", stdin=file)

    def test_vcd(self):
        self.write("in.vcd", "$timescale 1 us $end $var wire 1 ! a $end $enddefinitions $end\n" +
                   "".join(f"#{time}\n{time % 2}!\n" for time in range(10**6, 10**6 + SIZE // 12)))
        self.assert_noticed("in.vcd", "-i", "in.vcd")

    def test_session(self):
        chunks = [random.Random(seed).randbytes(SIZE // 48) for seed in range(48)]
        for arguments in [], ["-I", "srzip"]:
            with self.subTest(arguments):
                self.write("in.sr", pack(sr_members(chunks), zipfile.ZIP_STORED))
                self.assert_noticed("in.sr", *arguments, "-i", "in.sr")

    def test_analyzers_files(self):
        for name, content in (("in.sal", sal({"a": [50, 70] * (SIZE // 120)})),
                              ("in.dsl", dsl({"a": "0011" * (SIZE // 4)}))):
            with self.subTest(name):
                self.assert_noticed(name, "-i", self.write(name, content))

    @needs("vcd2fst")
    def test_fst(self):
        self.write("in.vcd", "$timescale 1 us $end\n$var wire 1 ! a $end\n$enddefinitions $end\n" +
                   "".join(f"#{time}\n{time % 2}!\n" for time in range(SIZE // 4)))
        self.run_command("vcd2fst", "in.vcd", "in.fst")
        self.assert_noticed("in.fst", "-i", "in.fst")

    def test_stock_format(self):
        self.write("in.bin", b"\n" * (SIZE + (8 << 20)))
        self.assert_noticed("in.bin", "-I", "binary", "-i", "in.bin")
