"""Pulse triggers, frames, the last moments and lower rates in the real PulseView."""

import time

import pulseview as gui
from pulseview import PulseView
from support import Case, needs

SIM = "scanaplus:conn=sim"
SAMPLE_RATE = (724, 71)
MARKER_PERIOD = "0" * 5000 + "1" * 5000 + "0" * 490000

# The device's pop-up opens on its last field, the capture ratio.
PATTERN, TRIGGER_SOURCE, DATA_SOURCE = (["shift+Tab"] * steps for steps in (1, 2, 5))


@needs("pulseview", "Xvfb", "xdotool")
class Hunting(Case):
    def choose(self, view, *keys, place=gui.DEVICE_SETTINGS, closing_key="Escape"):
        view.press_in_popup(place, *keys, closing_key)
        view.wait_until_closed(gui.UNTITLED_WINDOW)

    def test_pattern_and_frames_from_the_menus(self):
        view = PulseView(self, "-d", f"{SIM}:limit_samples=1000")
        self.choose(view, *PATTERN, "greater")  # > 1 us
        self.choose(view, *PATTERN, "Down", "shift+Tab", "End", "Up")  # > 2 us, 9 high
        view.run()
        self.assertIn("capture ended: 1000 samples", view.said)
        self.choose(view, *DATA_SOURCE, "Down")  # 2 frames
        view.run()
        self.assertIn("frame 2 of 2 begins at 0.005052000 s", view.said)
        self.assertEqual(view.save().levels("9"), "1" * 2000)

    def test_scan_options_give_segments(self):
        view = PulseView(self, "-d", f"{SIM}:triggerpattern=9 high < 51us:limit_frames=3:captureratio=50"
                                     ":samplerate=12.5M:limit_samples=2000")
        view.run()
        self.assertIn("frame 3 of 3 begins at 0.010020000 s, trigger at 0.010100000 s", view.said)
        session = view.save()
        frame = "0" * 375 + "1" * 625 + "0" * 1000
        self.assertEqual((session.rate, session.levels("9")), (12500000, 3 * frame))
        self.assertEqual(session.marks, [("frame", 0, 250), ("trigger", 1000),
                                         ("frame", 2000, 62750), ("trigger", 3000),
                                         ("frame", 4000, 125250), ("trigger", 5000)])

    def test_a_trigger_on_content_as_a_scan_option(self):
        view = PulseView(self, "-d", f"{SIM}:triggerpattern=i2c scl=6 sda=7 when address=0x50:limit_frames=2"
                                     ":limit_samples=1000")
        view.run()
        self.assertRegex(view.said, r"frame 2 of 2 begins at [\d.]+ s, trigger at 0.005182500 s")

    def test_stop_delivers_the_last_moments(self):
        view = PulseView(self, "-d", f"{SIM}:limit_samples=10000")
        self.choose(view, *TRIGGER_SOURCE, "Down")
        view.press_run()
        time.sleep(1)
        self.assertNotIn("capture ended", view.said)
        view.run()
        self.assert_same(view.save().levels("9"), "0" * 10000)  # The first 10000 have the marker.

    def test_a_lower_rate_from_the_toolbar(self):
        view = PulseView(self, "-d", f"{SIM}:limit_samples=10000")
        self.choose(view, *["Up"] * 6, place=SAMPLE_RATE, closing_key="Return")
        view.run()
        session = view.save()
        self.assertEqual((session.rate, session.levels("9")), (10**6, MARKER_PERIOD[99::100] * 2))

    def test_a_refusal_is_shown(self):
        view = PulseView(self, "-d", f"{SIM}:triggerpattern=clock high < 1us")
        view.press_run()
        self.assertIn("no channel 'clock'", view.failure())
