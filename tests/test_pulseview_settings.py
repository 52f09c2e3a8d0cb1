"""PulseView's saved tabs, as it is started by turns with and without edgewise."""

import gzip
import os

from captures import SMALL_FILES
from pulseview import PulseView
from support import Case, needs

VCD = ("$timescale 1 us $end\n$var wire 1 ! a $end\n$var wire 1 % b $end\n$enddefinitions $end\n"
       "#0\n1!\n0%\n#2\n0!\n#3\n1%\n#5\n")
CSV = "a,b\n1,0\n1,0\n0,0\n0,1\n0,1\n"

# What the dialogs of edgewise 0.1.0 saved, with Signals set to b.
RELEASED_OPTIONS = {
    "vcd": dict(signals="b", numchannels=0, skip="", stop="", downsample=0, compress="",
                samplerate_overwrite="", names="short", integers="logic"),
    "csv": dict(signals="b", column_formats="", single_column=0, first_column=0, logic_channels=0,
                single_format="bin", start_line=1, header="auto", samplerate="", column_separator="auto",
                comment_leader="auto", decimal_mark="auto", time_unit="", date_order="auto", threshold="",
                hysteresis="", downsample=0),
}


def saved_tab(number, kind, options):
    """A tab of PulseView's settings. Its values are GVariants, of text or of 64 bits."""
    lines = [f"filename=in.{kind}", f"format={kind}", f"options={len(options)}"]
    for nth, (name, value) in enumerate(options.items()):
        letter, data = ("s", value + r"\0") if isinstance(value, str) else ("t", rf"\x{value:x}" + r"\0" * 7)
        lines += [rf"option{nth}\name={name}", rf"option{nth}\type={letter}",
                  rf"option{nth}\value=@ByteArray({data})"]
    return f"[Session{number}]\ndevice_type=inputfile\n" + "".join(f"device\\{line}\n" for line in lines)


@needs("pulseview", "Xvfb", "xdotool")
class SavedTabs(Case):
    def setUp(self):
        super().setUp()
        self.write("in.vcd", VCD)
        self.write("in.csv", CSV)

    def save_tabs(self, tabs):
        (self.folder / "home").mkdir(mode=0o700)
        (self.folder / "home/.config/sigrok").mkdir(parents=True)
        self.write("home/.config/sigrok/PulseView.conf", f"[General]\nsessions={len(tabs)}\n" + "".join(tabs))

    def use(self, *arguments, **options):
        view = PulseView(self, *arguments, **options)
        view.wait_for_runs(1)
        self.assertEqual(view.quit(), 0, view.said)

    def assert_stock_starts(self):
        view = PulseView(self, stock=True, restores=True)
        self.assertEqual(view.quit(), 0, view.said)
        self.assertNotRegex(view.said, "Exception|error|Could not find")

    def restored(self):
        view = PulseView(self, restores=True)
        view.wait_for_runs(1)
        session = view.save()
        view.kill()
        (self.folder / "out.sr").unlink()
        return {name: session.levels(name) for name in session.logic_bits}

    def import_through_dialog(self, kind, **options):
        view = PulseView(self, **options)
        view.open_import_options(kind, f"in.{kind}")
        view.press("Return")
        view.wait_for_runs(1)
        self.assertEqual(view.quit(), 0, view.said)

    def test_stock_starts_after_an_import_through_the_dialog(self):
        self.import_through_dialog("vcd")
        self.assert_stock_starts()

    def test_stock_starts_after_a_file_that_it_cannot_read(self):
        self.use(self.write("in.vcd.gz", gzip.compress(VCD.encode())))
        self.assert_stock_starts()

    def test_stock_starts_after_a_format_that_it_does_not_have(self):
        self.cli("-i", "in.vcd", "-o", "in.sr")
        self.use("-I", "srzip:skip=1", "-i", "in.sr")
        self.assertEqual(self.restored(), {"a": "1000", "b": "0011"})
        self.assert_stock_starts()

    @needs("vcd2fst")
    def test_stock_starts_after_an_fst_file(self):
        self.run_command("vcd2fst", "in.vcd", "in.fst")
        self.use("-I", "fst:z_level=high", "-i", "in.fst")
        self.assert_stock_starts()

    def test_stock_starts_after_a_session_file_that_it_refuses(self):
        self.cli("-i", "in.vcd", "-o", "in.sr")
        whole = (self.folder / "in.sr").read_bytes()
        self.write("in.sr", whole[:whole.index(b"PK\1\2")])
        view = PulseView(self, "in.sr")
        self.assertIn("cut short", view.failure())
        self.assertEqual(view.quit(), 0, view.said)
        self.assert_stock_starts()

    def test_stock_starts_after_a_session_file_that_is_too_wide_for_it(self):
        self.write("in.vcd", "$timescale 1 us $end $var wire 99 ! v $end $enddefinitions $end #0 b1 ! #3\n")
        self.cli("-i", "in.vcd", "-o", "in.sr")
        self.use("in.sr")
        self.assertEqual(self.restored()["v[0]"], "111")
        self.assert_stock_starts()

    def test_a_session_file_that_would_fill_the_memory_is_hidden(self):
        ticks = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 3 // 10**6 * 10**6
        self.write("in.vcd", "$timescale 1 ns $end $var wire 1 ! a $end $enddefinitions $end "
                             f"#0 1! #1000000 0! #{ticks}\n")
        self.cli("-I", "vcd:downsample=1", "-i", "in.vcd", "-o", "in.sr")
        self.use("in.sr")
        settings = (self.folder / "home/.config/sigrok/PulseView.conf").read_text()
        self.assertIn("in.sr", settings)
        self.assertNotIn("sessionfile", settings)

    def test_stock_starts_after_the_files_of_other_analyzers(self):
        view = PulseView(self, *(self.write(f"in.{kind}", SMALL_FILES[kind]) for kind in ("sal", "dsl")))
        view.wait_for_runs(2)
        self.assertEqual(view.quit(), 0, view.said)
        self.assert_stock_starts()

    def test_stock_starts_after_the_simulated_device(self):
        self.assertEqual(PulseView(self, "-d", "scanaplus:conn=sim").quit(), 0)
        self.assert_stock_starts()

    def test_edgewise_restores_the_options_and_stock_starts_after_a_kill(self):
        self.use("-I", "vcd:signals=b:stop=4", "-i", "in.vcd")
        for _ in range(2):
            self.assertEqual(self.restored(), {"b": "0001"})
        self.assert_stock_starts()

    def test_stock_keeps_its_own_tabs(self):
        self.cli("-i", "in.vcd", "-o", "saved.sr")
        view = PulseView(self, "in.vcd", "saved.sr")
        view.wait_for_runs(2)
        self.assertEqual(view.quit(), 0, view.said)
        view = PulseView(self, stock=True, restores=True)
        view.window("^saved.sr")
        self.assertEqual(view.quit(), 0, view.said)

    def test_a_vcd_that_stock_saved_loads(self):
        self.import_through_dialog("vcd", stock=True)
        self.assertEqual(self.restored(), {"a": "11000", "b": "00011"})

    def test_a_csv_that_stock_saved_loads(self):
        self.import_through_dialog("csv", stock=True)
        self.assertEqual(self.restored(), {"a": "11000", "b": "00011"})

    def assert_released_tab_loads(self, kind):
        self.save_tabs([saved_tab(0, kind, RELEASED_OPTIONS[kind])])
        self.assertEqual(self.restored(), {"b": "00011"})

    def test_a_vcd_that_the_first_release_saved(self):
        self.assert_released_tab_loads("vcd")

    def test_a_csv_that_the_first_release_saved(self):
        self.assert_released_tab_loads("csv")
