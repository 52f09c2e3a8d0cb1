"""Sessions and other analyzers' captures in the real PulseView, judged by the files that it saves."""

import os

from captures import LEVELS, SMALL_FILES, pack, sal, sr_members
from pulseview import PulseView
from support import Case, levels_of, needs


@needs("pulseview", "Xvfb", "xdotool")
class Captures(Case):
    def open(self, name, content, *arguments):
        view = PulseView(self, *arguments, self.write(name, content))
        view.wait_for_runs(1)
        return view

    def check_open_and_reload(self, kind):
        view = self.open(f"in.{kind}", SMALL_FILES[kind])
        for name in "first.sr", "reloaded.sr":
            session = view.save(name)
            self.assertEqual((session.rate, levels_of(session)), (10**6, LEVELS))
            view.run()

    def test_sal(self):
        self.check_open_and_reload("sal")

    def test_dsl(self):
        self.check_open_and_reload("dsl")

    def test_session_reloads_a_replaced_file(self):
        view = self.open("in.sr", SMALL_FILES["sr"])
        self.write("in.sr", pack(sr_members([bytes([1, 2])], rate="2 kHz")))
        view.run()
        session = view.save()
        self.assertEqual((session.rate, levels_of(session)), (2000, {"a": "10", "b": "01"}))

    def test_session_with_options(self):
        view = self.open("in.sr", SMALL_FILES["sr"], "-I", "srzip:skip=2us:signals=b", "-i")
        self.assertEqual(levels_of(view.save()), {"b": "11000"})

    def test_from_the_import_menu(self):
        self.write("in.sal", SMALL_FILES["sal"])
        view = PulseView(self)
        view.open_import_options("sal", "in.sal")
        view.press("Return")
        view.wait_for_runs(1)
        self.assertEqual(levels_of(view.save()), LEVELS)

    def test_session_with_too_many_channels(self):
        names = [f"d{bit}" for bit in range(70)]
        view = self.open("in.sr", pack(sr_members([bytes(9) + b"\xff" * 9], names, unitsize=9)))
        self.assertEqual(levels_of(view.save()), dict.fromkeys(names[:56], "01"))
        self.assertIn("showing 56 of the 70", view.said)

    def test_too_large_for_memory(self):
        view = self.open("in.sal", sal({"a": [10**12, 10**12, 2 * 10**12]}, 5e8))
        session = view.save()
        quarter = len(session.samples) // 4
        self.assertEqual(session.rate * 2000, quarter)
        self.assert_same(session.levels("a"), "1" * quarter + "0" * quarter + "11" * quarter)

    def test_session_too_large_for_memory(self):
        third = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") // 10**9 * 10**8 + 10**8
        self.write("in.sal", sal({"a": [third] * 3}, 1e8))
        self.cli("-i", "in.sal", "-o", "in.sr")
        view = PulseView(self, self.folder / "in.sr")
        view.wait_for_runs(1)
        session = view.save()
        self.assertIn("own 100 MHz would take", view.said)
        self.assert_same(session.levels("a"), "".join(level * int(session.rate * third / 10**8)
                                                      for level in "101"))

    def test_damaged_session(self):
        view = PulseView(self, self.write("in.sr", SMALL_FILES["sr"][:-30]))
        self.assertIn("in.sr: the file is cut short", view.failure())

    def test_file_that_cannot_be_opened(self):
        view = PulseView(self, self.write("in.ghw", b"GHDLwave\n" + bytes(99)))
        self.assertRegex(view.error(), "a GHDL waveform.* --fst=")
