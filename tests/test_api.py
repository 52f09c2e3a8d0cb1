"""Programs of their own, written against libsigrok's C and C++ APIs, under the launcher."""

import re

from support import BUILD, CLI, SOURCE, Case, needs

EXAMPLE = BUILD / "examples/count-edges"
SESSIONS = BUILD / "tests/clients/sessions"
CXX_CLIENT = BUILD / "tests/clients/cxx-client"
LAUNCH = CLI[:-1]  # with a sanitizer's runtime, if there is one

VCD_HEAD = "$timescale 1 us $end\n$var wire 2 ! bus [1:0] $end\n$enddefinitions $end\n"


class Example(Case):
    def edges(self, *arguments):
        text = self.run_command(*LAUNCH, EXAMPLE, *arguments).text
        return [int(count) for count in re.findall(r"^channel \d: (\d+) edges$", text, re.MULTILINE)]

    def test_counts_what_sigrok_cli_captures(self):
        self.cli("-d", "scanaplus:conn=sim", "--samples", 1000000, "-o", "out.sr")
        session = self.session()
        channels = [session.levels(name) for name in "123456789"]
        edges = self.edges()
        self.assertEqual(edges, [levels.count("01") + levels.count("10") for levels in channels])
        self.assertEqual(edges[7:], [1999, 4])  # a 100 kHz clock, and a pulse every 5 ms

    def test_takes_a_connection(self):
        warm_up, pulse, rest = bytes(65536), bytes([2, 0, 3, 1]), bytes([254, 0]) * 8000
        self.write("recording", warm_up + pulse + rest)
        self.assertEqual(self.edges("file/recording"), [2, 0, 0, 0, 0, 0, 0, 0, 2])

    def test_fails_when_the_device_does_not_open(self):
        done = self.run_command(*LAUNCH, EXAMPLE, "file/absent", status=1)
        self.assertIn("cannot replay absent", done.said)
        self.assertEqual(done.text, "")

    def test_finds_no_driver_without_the_launcher(self):
        self.assertIn("no scanaplus driver", self.run_command(EXAMPLE, status=1).said)


class Sessions(Case):
    """Has one test for each case of clients/sessions.c."""

    @classmethod
    def add(cls, path):
        def test(self):
            # GTest also succeeds when the path matches nothing.
            self.assertIn(f"\nok 1 {path}\n", self.run_command(*LAUNCH, SESSIONS, "--tap", "-p", path).text)

        setattr(cls, "test" + re.sub(r"\W", "_", path), test)


for case in re.findall(r'g_test_add_func\("(.+?)"', (SOURCE / "tests/clients/sessions.c").read_text()):
    Sessions.add(case)


@needs(CXX_CLIENT)
class CxxClient(Case):
    def lines(self, *arguments, **options):
        return self.run_command(*LAUNCH, CXX_CLIENT, *arguments, **options).text.splitlines()

    def test_captures_twice(self):
        self.assertEqual(self.lines("capture"), ["channels 1 2 3 4 5 6 7 8 9",
                                                 "header", "end after 123456 samples",
                                                 "header", "end after 789 samples"])

    def test_imports_a_vector(self):
        self.write("in.vcd", VCD_HEAD + "#0 b00 !\n#1 b10 !\n#7\n")
        self.assertEqual(self.lines("import", "in.vcd"),
                         ["channels bus[0] bus[1]", "header", "end after 7 samples"])

    def test_exception_names_the_cause(self):
        self.write("in.vcd", VCD_HEAD + "#0 b00 !\n#1 b10 !\n#oops\n#7\n")
        self.assertRegex(self.lines("import", "in.vcd", status=1)[-1], "^failed: .*#oops")
