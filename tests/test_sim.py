"""The simulated device in sigrok-cli, and stock behaviour beside it."""

import os
import pty
import re
import signal
import subprocess
import zipfile

from support import CLI, Case, needs

SIM = ["--driver", "scanaplus:conn=sim"]


@needs("sigrok-cli")
class SimCase(Case):
    def sim(self, *arguments, **options):
        return self.cli(*SIM, *arguments, **options)


class Traffic(SimCase):
    def decoded(self, decoder, stream):
        return self.sim("--time", "5ms", "-P", decoder, "-B", stream).stdout

    def test_uart(self):
        self.assertEqual(self.decoded("uart:rx=1", "uart=rx"), b"Hello from edgewise!\r\n")

    def test_spi(self):
        spi = "spi:clk=2:mosi=3:miso=4:cs=5"
        self.assertEqual([self.decoded(spi, f"spi={wire}") for wire in ("mosi", "miso")],
                         [b"SPI ping", b"SPI pong"])

    def test_i2c(self):
        self.assertEqual(self.decoded("i2c:scl=6:sda=7", "i2c=data-write"), b"I2C data")


class ClientOptions(SimCase):
    def test_appears_only_when_asked_for(self):
        self.assertNotIn("conn=sim", self.cli("--driver", "scanaplus", "--scan").text)
        self.assertIn("scanaplus:conn=sim - IKALOGIC ScanaPLUS with 9 channels", self.sim("--scan").text)

    def test_the_lists_gain_only_our_new_modules(self):
        def names(listing):
            return sorted(re.findall(r"^  (\S+) ", listing, re.M))

        new = ["scanaplus", "fst", "srzip", "sal", "dsl", "deglitch", "inspect", "jsonl", "table", "pcapng"]
        self.assertEqual(names(self.cli("-L").text), sorted(names(self.stock("-L").text) + new))

    def test_show_lists_every_setting(self):
        text = self.sim("--show").text + self.sim("-g", "5-9", "--show").text
        for shown in ("1-4: channels 1 2 3 4", "5-9: channels 5 6 7 8 9", "Supported triggers: 0 1 r f e",
                      "continuous", "captureratio: 0 (current)", "100 MHz (current)", "268435456 (current)",
                      "0.6-0.6, 0.8-0.8, 0.9-0.9, 1.4-1.4, 1.6-1.6 (current)",
                      "single-ended (current), diff-5-6, diff-7-8, diff-both"):
            self.assertIn(shown, text)

    def test_settings_read_back(self):
        for group, key, value, shown in [([], "captureratio", "30", "30"),
                                         ([], "limit_samples", "5k", "5000"),
                                         ([], "limit_time", "7", "7"),
                                         ([], "buffersize", "1M", "1000000"),
                                         (["-g", "5-9"], "coupling", "diff-both", "diff-both"),
                                         (["-g", "1-4"], "voltage_threshold", "0.75-0.75", "0.75")]:
            with self.subTest(key):
                self.assertIn(shown, self.sim(*group, "--config", f"{key}={value}", "--get", key).text)

    def test_channels_are_chosen_and_renamed(self):
        self.sim("--samples", 2000, "-C", "8=clock,9", "-o", "out.sr")
        session = self.session()
        self.assertEqual(session.logic_bits, {"clock": 0, "9": 1})
        self.assertEqual(session.levels("clock"), ("0" * 500 + "1" * 500) * 2)

    def test_transforms(self):
        def samples(*transform):
            return self.sim("--samples", 20000, "-O", "binary", *transform).stdout

        plain = samples()
        self.assertEqual(len(plain), 40000)
        self.assert_same(samples("-T", "nop"), plain)
        self.assert_same(samples("-T", "invert"), bytes(byte ^ 0xFF for byte in plain))

    def test_stock_outputs_give_what_they_give_for_a_saved_capture(self):
        def without_rate_line(data):
            return re.sub(rb"(?m)^META samplerate: \d+\n", b"", data)

        self.sim("--samples", 20000, "-o", "out.sr")
        for output in ("ascii", "binary", "bits", "chronovu-la8", "hex", "null", "ols", "wavedrom"):
            with self.subTest(output):
                self.assert_same(self.sim("--samples", 20000, "-O", output).stdout,
                                 without_rate_line(self.stock("-i", "out.sr", "-O", output).stdout))

    def test_quiet_unless_asked(self):
        self.assertEqual(self.sim("--samples", 10, "-O", "null").said, "")
        self.assertIn("capture ended: 10 samples", self.sim("--samples", 10, "-O", "null", "-l", 5).said)

    def test_progress_on_a_terminal(self):
        terminal, its_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = self.start(*CLI, *SIM, "--continuous", "-O", "null", stderr=its_end)
        os.close(its_end)
        shown = b""
        while b"MB/s" not in shown:
            shown += os.read(terminal, 1000)
        process.communicate(b"\n")
        self.assertRegex(shown, rb"\r.*captured \d+\.\d s, link \d")
        self.assertEqual(process.returncode, 0)


class Stopping(SimCase):
    def has_chunks(self):
        try:
            with zipfile.ZipFile(self.folder / "out.sr") as archive:
                return "logic-1-3" in archive.namelist()
        except (OSError, zipfile.BadZipFile):
            return False

    def test_a_killed_capture_opens_in_stock(self):
        period = self.sim("--time", "5ms", "-O", "binary").stdout
        for how in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.subTest(how):
                (self.folder / "out.sr").unlink(missing_ok=True)
                process = self.start(*CLI, *SIM, "--continuous", "-o", "out.sr", stdout=subprocess.DEVNULL,
                                     preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
                self.wait_until(self.has_chunks)
                process.send_signal(how)
                self.assertEqual(process.wait(), -how)
                saved = self.session().samples
                self.assert_same(saved, (period * (len(saved) // len(period) + 1))[:len(saved)])
                self.assertIn(f"Logic sample count: {len(saved) // 2}\n",
                              self.stock("-i", "out.sr", "--show").text)

    def test_a_trigger_that_never_comes(self):
        process = self.start(*CLI, *SIM, "--continuous", "-t", "9=1,1=0", "-o", "out.sr")
        _, said = process.communicate(b"\n")
        self.assertIn(b"stopped before the trigger came", said)
        self.assertFalse((self.folder / "out.sr").exists())


class StockIsUnchanged(SimCase):
    def test_driver(self):
        demo = ["--driver", "demo:analog_channels=0"]
        self.assert_as_stock(*demo, "--show")
        self.assert_as_stock(*demo, "--samples", 500, "-O", "bits", "-T", "invert", "-t", "D0=f")

    def test_input_format(self):
        self.write("in.bin", bytes(range(256)))
        self.assert_as_stock("-I", "binary:samplerate=1000", "-i", "in.bin", "-O", "hex")

    def test_session_file(self):
        self.stock("--driver", "demo", "--samples", 500, "-o", "out.sr")
        self.assert_as_stock("-i", "out.sr", "--show")
        self.assert_as_stock("-i", "out.sr", "-O", "ascii")
