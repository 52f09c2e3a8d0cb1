"""Decoding in the real PulseView, judged by the annotations that it exports."""

import re
import zipfile

from pulseview import BUSY_COMPUTER, UNTITLED_WINDOW, PulseView
from support import Case, needs

UART_ROW = (500, 276)
I2C_ROW = (500, 351)
EXPORT_ALL = (100, 91)  # from the corner of a row's menu

DECODER = """
[decode_signal{place}]
name={id}
enabled=true
decoders=1
decoder0\\id={id}
channels={count}
"""
CHANNEL = "channel{place}\\assigned_signal_name={name}\nchannel{place}\\initial_pin_state=2\n"


def setup_file(stacks):
    """PulseView's own record of a session's decoders, from their ids and their channels' names."""
    return f"[General]\ndecode_signals={len(stacks)}\n" + "".join(
        DECODER.format(place=place, id=decoder, count=len(names))
        + "".join(CHANNEL.format(place=place, name=name) for place, name in enumerate(names))
        for place, (decoder, names) in enumerate(stacks.items()))


@needs("pulseview", "Xvfb", "xdotool")
class Decoding(Case):
    def export(self, view, row):
        """All annotations of the decoder in that row, as its sample numbers and texts."""
        path = self.folder / "annotations.txt"
        path.unlink(missing_ok=True)
        view.focus()
        view.xdotool("mousemove", *row, "click", 3)
        view.window(UNTITLED_WINDOW)
        view.click((row[0] + EXPORT_ALL[0], row[1] + EXPORT_ALL[1]))
        view.choose_file("^Export annotations$", path.name)
        view.wait_for(path.name, path.exists)
        return sorted(re.findall(r"^(\S+) .*?: .*?: (.*)", path.read_text(), re.MULTILINE))

    def test_two_stacks_give_what_stock_does_also_after_a_reload(self):
        self.cli("-d", "scanaplus:conn=sim", "--time", "20ms", "-C", "1,6,7", "-O", "vcd", "-o", "in.vcd")
        self.cli("-i", "in.vcd", "-o", "in.sr")
        self.write("in.pvs", setup_file({"uart": ["1"], "i2c": ["6", "7"]}))
        view = PulseView(self, "-I", "vcd", "-i", "in.vcd", wrapper=BUSY_COMPUTER)
        for runs in 1, 2:
            view.wait_for_runs(runs)
            for row, decoder in (UART_ROW, "uart:rx=1"), (I2C_ROW, "i2c:scl=6:sda=7"):
                text = self.stock("-i", "in.sr", "-P", decoder, "--protocol-decoder-samplenum").text
                wanted = sorted(re.findall(r"^(\S+) .*?: (.*)", text, re.MULTILINE))
                self.assertGreater(len(wanted), 100)
                view.wait_for(f"whole output of {decoder}", lambda: self.export(view, row) == wanted)
            view.press_run()
        self.assertIn("decoding with edgewise's search", view.said)
        for decoder in "uart", "i2c":
            self.assertRegex(view.said, rf"{decoder}-\d+ runs in C")
        self.assertNotIn("runs as Python", view.said)

    def test_a_clean_exit_with_decoders(self):
        self.cli("-d", "scanaplus:conn=sim", "--time", "1ms", "-o", "in.sr")
        self.write("in.pvs", setup_file({"uart": ["1"], "counter": ["6"]}))
        view = PulseView(self, "in.sr")
        view.wait_for("decoder", lambda: "runs in C" in view.said)
        view.wait_for_runs(1)
        self.assertEqual(view.quit(), 0, view.said)

    def test_the_setup_file_of_an_inspection(self):
        name = '@tx "é1"; \\'
        self.cli("-d", "scanaplus:conn=sim", "--time", "20ms", "-C", "1,6,7", "-T", "invert:channels=1",
                 "-o", "plain.sr")
        with (zipfile.ZipFile(self.folder / "plain.sr") as plain,
              zipfile.ZipFile(self.folder / "in.sr", "w") as named):
            for member in plain.namelist():
                content = plain.read(member)
                renamed = content.replace(b"probe1=1", b"probe1=" + name.encode().replace(b"\\", b"\\\\"))
                named.writestr(member, renamed if member == "metadata" else content)
        self.cli("-i", "in.sr", "-O", "inspect:pvs=in.pvs")
        view = PulseView(self, "in.sr")
        view.wait_for_runs(1)
        for row, decoder in (UART_ROW, "uart:tx=1:invert_tx=yes"), (I2C_ROW, "i2c:scl=6:sda=7"):
            text = self.stock("-i", "plain.sr", "-P", decoder, "--protocol-decoder-samplenum").text
            wanted = sorted(re.findall(r"^(\S+) .*?: (.*)", text, re.MULTILINE))
            self.assertGreater(len(wanted), 100)
            view.wait_for(f"whole output of {decoder}", lambda: self.export(view, row) == wanted)
