"""What PulseView brings to the screen, through a session bus and a notification service of the test's own."""

import base64
import subprocess

import pulseview as gui
from captures import SMALL_FILES
from pulseview import PulseView
from support import BUILD, EMULATOR, Case, needs

SERVICE = BUILD / "tests/fake-notifications"
# With no folders of services, this bus starts no program by itself.
BUS_SETTINGS = """<busconfig><listen>unix:path={}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
NOTICE, ERROR = 1, 2
HEADER = "$timescale 1 us $end\n$var wire 1 ! a $end\n$enddefinitions $end\n"


@needs("pulseview", "Xvfb", "xdotool", "dbus-daemon", SERVICE)
class Notifications(Case):
    def start_desktop(self, *capabilities):
        settings = self.write("bus.conf", BUS_SETTINGS.format(self.folder / "bus"))
        self.bus = self.start("dbus-daemon", "--config-file", settings, "--print-address",
                              stdout=subprocess.PIPE)
        self.address = self.bus.stdout.readline().decode().strip()
        with open(self.folder / "shown", "w") as shown:
            self.start(SERVICE, self.address, *capabilities, stdout=shown)
        self.wait_until((self.folder / "shown").read_text)

    def open(self, *arguments, capabilities=(), **options):
        self.start_desktop("body", *capabilities)
        return PulseView(self, *arguments, bus=self.address, **options)

    def shown(self):
        """The urgency and the text of each notification, as it now stands."""
        lines = (self.folder / "shown").read_text().split("\n")[1:-1]
        return list({number: (int(urgency), base64.b64decode(body).decode())
                     for number, urgency, body in map(str.split, lines)}.values())

    def wait_for_text(self, view, urgency, text):
        view.wait_for(text, lambda: any(urgency == its_urgency and text in body
                                        for its_urgency, body in self.shown()))

    def assert_fails_without_a_dialog(self, view, cause):
        self.wait_for_text(view, ERROR, cause)
        view.wait_for_runs(1)
        self.assertEqual(view.windows(gui.UNTITLED_WINDOW), [])
        self.assertNotIn("session error", view.said)

    def test_a_file_that_is_cut_short(self):
        view = self.open(self.write("in.sr", SMALL_FILES["sr"][:-30]))
        self.assert_fails_without_a_dialog(view, "in.sr: the file is cut short")
        self.assertEqual(view.quit(), 0, view.said)

    def test_a_failed_import_keeps_its_samples_and_can_be_reloaded(self):
        view = self.open(self.write("in.vcd", HEADER + "#0 1!\n#2 0!\n#3\n#oops\n" + "#5\n" * 3000000))
        self.assert_fails_without_a_dialog(view, "line 7: '#oops' is not a timestamp")
        self.assertEqual(view.save().levels("a")[:3], "110")
        self.write("in.vcd", HEADER + "#0 0!\n#1 1!\n#4\n")
        view.run()
        self.assertEqual(view.save("mended.sr").levels("a"), "0111")

    def test_a_start_that_fails(self):
        self.write("raw", "too short")
        view = self.open("-d", "scanaplus:conn=file/raw")
        view.press_run()
        self.assert_fails_without_a_dialog(view, "shorter than the 65536 bytes of warm-up")

    @needs(EMULATOR)
    def test_an_unplugged_device(self):
        self.write("stream", bytes([200, 0, 41, 0]))
        view = self.open("-d", "scanaplus",
                         wrapper=[EMULATOR, "--stream=stream", f"--unplug-after={65536 + 400}", "--"])
        view.press_run()
        self.assert_fails_without_a_dialog(view, "after 12000 samples: the ScanaPLUS was unplugged")
        view.end_inside_wrapper()

    def test_channels_that_are_left_out_and_a_bus_that_goes_away(self):
        view = self.open(self.write("in.vcd", HEADER.replace("wire 1", "wire 99") + "#0 b1 !\n#3\n"))
        self.wait_for_text(view, NOTICE, "showing 56 of the 99 bits")
        self.bus.kill()
        view.run()
        self.assertEqual(view.quit(), 0, view.said)

    def test_text_stays_text_where_there_is_markup(self):
        view = self.open(self.write("<b>&.vcd", HEADER + "#0 1!\n#<i>\n"), capabilities=["body-markup"])
        self.wait_for_text(view, ERROR, "&lt;b&gt;&amp;.vcd: line 5: &apos;#&lt;i&gt;&apos;")

    def test_many_notices_share_one_notification(self):
        self.write("in.vcd", HEADER + "#0 1!\n#3\n")
        view = self.open("-I", "vcd:signals=a," + ",".join(f"<{n}>" for n in range(40)), "-i", "in.vcd")
        self.wait_for_text(view, NOTICE, "'<39>' matches no signal\nThere are more under Settings, Logging.")
        self.assertEqual([(urgency, body.count("\n")) for urgency, body in self.shown()], [(NOTICE, 5)])

    def test_a_good_capture_shows_nothing(self):
        view = self.open("-d", "scanaplus:conn=sim:limit_frames=3")
        view.run()
        self.assertIn("frame 3 of 3 begins", view.said)
        # Notifications come in order, so one that is known to come proves that there was no other.
        self.write("in.vcd", HEADER + "#0 1!\n#2 0?\n#3\n")
        view.click(gui.NEW_TAB)
        view.window("^Session 2")
        view.open_import_options("vcd", "in.vcd")
        view.press("Return")
        self.wait_for_text(view, NOTICE, "no variable has the code '?'")
        self.assertEqual([body.count("\n") for _, body in self.shown()], [0])
