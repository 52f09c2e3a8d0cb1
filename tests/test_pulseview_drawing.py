"""What PulseView draws of a wide file, judged by the pixels on its screen."""

import shutil
from pathlib import Path

import pulseview as gui
from pulseview import PulseView
from support import Case, needs

SAMPLES = 100000
PULSE = (40000, 60000)


def wide_vcd(wires):
    def levels(level):
        return "".join(f"{level}c{wire}\n" for wire in range(wires))

    variables = "".join(f"$var wire 1 c{wire} w{wire} $end\n" for wire in range(wires))
    return (f"$timescale 1 us $end\n{variables}$enddefinitions $end\n"
            f"#0\n{levels(0)}#{PULSE[0]}\n{levels(1)}#{PULSE[1]}\n{levels(0)}#{SAMPLES}\n")


@needs("pulseview", "Xvfb", "xdotool")
class WideFiles(Case):
    def assert_draws_the_pulse(self, name):
        """Every wire on the screen is high for the middle fifth of the file."""
        def shows_it():
            view.press("f")  # zoom to fit
            high, low = view.lines(gui.HIGH_COLOUR), view.lines(gui.LOW_COLOUR)
            if len(high) < 8 or not low:
                return False
            left, right = min(low)[0], max(low)[1]
            return all(abs((column - left) / (right - left) - sample / SAMPLES) < 0.005
                       for line in high for column, sample in zip(line, PULSE))

        view = PulseView(self, name)
        view.wait_for_runs(1)
        view.focus()
        view.xdotool("mousemove", *gui.BARE_SCREEN)
        view.wait_for("true picture", shows_it)
        return view

    def test_the_most_that_fit(self):
        self.assertNotIn("showing", self.assert_draws_the_pulse(self.write("in.vcd", wide_vcd(56))).said)

    def test_a_sample_of_eight_bytes(self):
        for wires in 57, 64, 200:
            with self.subTest(wires):
                view = self.assert_draws_the_pulse(self.write("in.vcd", wide_vcd(wires)))
                self.assertRegex(view.said, f"showing 56 of the {wires} .*PulseView holds 56 logic channels")
                view.kill()

    def test_a_table(self):
        self.cli("-i", self.write("in.vcd", wide_vcd(60)), "-O", "csv:dedup=true", "-o", "in.csv")
        self.assertIn("holds 56", self.assert_draws_the_pulse("in.csv").said)

    def test_a_session_file(self):
        self.cli("-i", self.write("in.vcd", wide_vcd(64)), "-o", "in.sr")
        self.assertIn("holds 56", self.assert_draws_the_pulse("in.sr").said)

    def test_a_later_version_gets_64(self):
        program = Path(shutil.which("pulseview")).read_bytes()
        self.write("pulseview", program.replace(b"0.4.2\0", b"0.5.0\0")).chmod(0o700)
        view = PulseView(self, self.write("in.vcd", wide_vcd(70)), program="./pulseview")
        view.wait_for_runs(1)
        self.assertIn("showing 64 of the 70", view.said)
