"""Captures, imports and exports in the real PulseView, judged by the files that it saves."""

import pulseview as gui
from pulseview import PulseView
from support import EMULATOR, Case, needs

needs_gui = needs("pulseview", "Xvfb", "xdotool")

SIMULATED = ("-d", "scanaplus:conn=sim")
MARKER_PERIOD = "0" * 5000 + "1" * 5000 + "0" * 490000
VCD_HEADER = "$timescale 1 us $end\n$var wire 1 ! a $end\n$var wire 1 % b $end\n$enddefinitions $end\n"
VCD = VCD_HEADER + "#0 1! 0%\n#2 0!\n#3 1%\n#5\n"


@needs_gui
class BusyComputer(Case):
    def test_the_view_is_not_laid_out_around_an_empty_segment(self):
        view = PulseView(self, self.write("in.vcd", VCD), wrapper=gui.BUSY_COMPUTER)
        view.wait_for_runs(1)
        view.run()
        self.assertEqual(view.save("file.sr").levels("a"), "11000")
        view = PulseView(self, "-d", "scanaplus:conn=sim:limit_samples=1000", wrapper=gui.BUSY_COMPUTER)
        view.run()
        self.assertEqual(view.save("capture.sr").levels("9"), MARKER_PERIOD[:1000])


@needs_gui
class Capture(Case):
    def start_long_capture(self):
        view = PulseView(self, *SIMULATED)
        view.press_in_popup(gui.SAMPLE_COUNT, "End", "Return")
        view.wait_until_closed(gui.UNTITLED_WINDOW)
        idle = view.resident_bytes()
        view.press_run()
        view.wait_for("samples", lambda: view.resident_bytes() > idle + (32 << 20))
        return view

    def assert_gap_free(self, session):
        marker = session.levels("9")
        self.assertGreater(len(marker), 1000000)
        self.assert_same(marker, (MARKER_PERIOD * (len(marker) // len(MARKER_PERIOD) + 1))[:len(marker)])

    def test_twice_in_a_row(self):
        view = PulseView(self, *SIMULATED)
        for name in "first.sr", "second.sr":
            view.run()
            session = view.save(name)
            self.assertEqual(session.rate, 100000000)
            self.assert_same(session.levels("9"), MARKER_PERIOD * 2)

    @needs(EMULATOR)
    def test_trigger_and_threshold_on_the_usb_device(self):
        # Channel 9 is low for 100 samples, high for 20, low for 3 and high for 2.
        self.write("stream", bytes([200, 0, 41, 0, 6, 0, 5, 0]))
        view = PulseView(self, "-d", "scanaplus",
                         wrapper=[EMULATOR, "--stream=stream", "--log=commands", "--"])
        view.press_in_popup(gui.DEVICE_SETTINGS, "Tab", "Tab", "Up", "Up", "Escape")
        view.wait_until_closed(gui.UNTITLED_WINDOW)
        view.open_popup(gui.CHANNEL_9_LABEL)
        view.click(gui.CHANNEL_9_FALLING_EDGE)
        view.close_popup()
        view.run()
        self.assert_same(view.save().levels("9"), ("00011" + "0" * 100 + "1" * 20) * 8000)
        view.end_inside_wrapper()
        commands = (self.folder / "commands").read_bytes()
        self.assertEqual(commands[commands.rindex(0x89):][:4].hex(" "), "89 45 8a 45")

    def test_stop_keeps_a_gap_free_prefix(self):
        view = self.start_long_capture()
        view.run()
        self.assert_gap_free(view.save())

    def test_import_in_one_tab_while_another_captures(self):
        self.write("in.vcd", VCD)
        view = self.start_long_capture()
        view.click(gui.NEW_TAB)
        view.window("^Session 2")
        view.open_import_options("vcd", "in.vcd")
        view.press("Return")
        view.wait_for_runs(1)
        view.focus("^in.vcd")
        view.click(gui.FIRST_TAB)
        view.window("^Session 1")
        view.run()
        self.assert_gap_free(view.save())
        view.click(gui.SECOND_TAB)
        view.window("^in.vcd")
        self.assertEqual(view.save("imported.sr").levels("a"), "11000")

    def test_export_to_vcd(self):
        view = PulseView(self, *SIMULATED)
        view.run()
        saved = view.save()
        self.cli("-I", "vcd", "-i", view.export_vcd("out.vcd"), "-o", "back.sr")
        exported = self.session("back.sr")
        self.assertEqual((exported.rate, exported.logic_bits), (saved.rate, saved.logic_bits))
        self.assert_same(exported.samples, saved.samples)


@needs_gui
class Import(Case):
    def start(self, name, content):
        self.write(name, content)
        return PulseView(self, "-I", name.split(".")[-1], "-i", name)

    def load(self, name, content):
        view = self.start(name, content)
        view.wait_for_runs(1)
        return view

    def test_vcd_and_reload(self):
        view = self.load("in.vcd", VCD)
        session = view.save()
        self.assertEqual((session.rate, session.levels("a"), session.levels("b")), (10**6, "11000", "00011"))
        self.write("in.vcd", VCD_HEADER + "#0 0! 1%\n#1 1!\n#4 0%\n#6\n")
        view.run()
        session = view.save("reloaded.sr")
        self.assertEqual((session.levels("a"), session.levels("b")), ("011111", "111100"))

    def test_mixed_csv_and_reload(self):
        view = self.load("in.csv", "time,clk,volts\n0,0,0.5\n0.001,1,1.5\n0.002,0,-2.25\n")
        session = view.save()
        self.assertEqual((session.rate, session.levels("clk")), (1000, "010"))
        self.assertEqual(session.values("volts"), [0.5, 1.5, -2.25])
        self.write("in.csv", "time,clk,volts\n0,1,3.5\n0.001,1,2.5\n0.002,0,1.25\n0.003,1,0.75\n")
        view.run()
        session = view.save("reloaded.sr")
        self.assertEqual((session.levels("clk"), session.values("volts")), ("1101", [3.5, 2.5, 1.25, 0.75]))

    def open_as_the_desktop_entry_does(self, name, content):
        view = PulseView(self, self.write(name, content))
        view.wait_for_runs(1)
        return view.save()

    def test_vcd_by_name_alone(self):
        self.assertEqual(self.open_as_the_desktop_entry_does("in.vcd", VCD).levels("a"), "11000")

    def test_csv_by_name_alone(self):
        session = self.open_as_the_desktop_entry_does("in.csv", "Time [us],a\n0,1\n1,1\n2,0\n3,0\n")
        self.assertEqual((session.rate, session.levels("a")), (10**6, "1100"))

    def test_more_than_64_bits(self):
        session = self.load("in.vcd", """$timescale 1 us $end
            $scope module top $end
            $var parameter 8 P width $end $var wire 32 B bus [31:0] $end $var wire 1 C clk $end
            $scope module inner $end
            $var wire 1 C alias $end $var wire 64 D deep [63:0] $end $var wire 1 F flag $end
            $upscope $end $upscope $end $enddefinitions $end
            #0 b1000 P b0 B 0C b0 D 1F #1 1C b1 B #2 0F #3
            """).save()
        names = list(session.logic_bits)
        self.assertEqual(len(names), 56)
        self.assertEqual(sum(name.startswith("bus") for name in names), 32)
        self.assertEqual([name for name in names if name.startswith(("alias", "width"))], [])
        self.assertEqual((session.levels("clk"), session.levels("flag")), ("011", "110"))

    def test_header_longer_than_the_first_read(self):
        session = self.load("in.vcd", "$comment " + "padding\n" * 700000 + "$end\n" + VCD).save()
        self.assertEqual((session.levels("a"), session.levels("b")), ("11000", "00011"))

    def test_damaged_body(self):
        error = self.start("in.vcd", VCD_HEADER + "#0 1! 0%\n#2 0!\n#oops\n#5\n").failure()
        self.assertRegex(error, "in.vcd: line 7: '#oops' is not a timestamp")

    def test_damaged_header(self):
        error = self.start("in.vcd", VCD.replace("wire 1 %", "wire oops %")).error()
        self.assertRegex(error, r"in.vcd: line 3: '\$var wire oops % b' must have .*a width")

    def test_option_from_the_dialog(self):
        self.write("in.vcd", VCD)
        view = PulseView(self)
        view.open_import_options("vcd", "in.vcd")
        # Signals is the fifth field from the end, and each has a help button.
        view.press(*["shift+Tab"] * 10, "b", "Return")
        view.wait_for_runs(1)
        session = view.save()
        self.assertEqual((list(session.logic_bits), session.levels("b")), (["b"], "00011"))
