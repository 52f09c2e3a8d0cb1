"""Pulse triggers, frames, the last moments and lower rates, through the real sigrok-cli."""

import os
import re
import signal
import subprocess

from support import BUILD, CLI, EMULATOR, SANITIZER_RUNTIME, SOURCE, Case, needs
from test_usb import WARM_UP, encode, expand

SIM = ["--driver", "scanaplus:conn=sim"]
REPLAY = ["--driver", "scanaplus:conn=file/raw"]
USB = ["--driver", "scanaplus"]
GREETING = b"Hello from edgewise!\r\n"

# Channel 3 has glitches of 10 ns at samples 300 and 802, and a pulse of 20 ns at 601. Channel 1 is high
# during the second glitch.
GLITCHES = [(0, 100)] * 3 + [(4, 1)] + [(0, 100)] * 3 + [(4, 2), (0, 99), (1, 100), (5, 1), (1, 97), (2, 100)]
SHORT = ["--config", "triggerpattern=3 high < 20ns"]


def records(runs):
    """The same runs, cut to the length that the device can send."""
    return [(levels, min(127, left)) for levels, length in runs for left in range(length, 0, -127)]


def allow_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@needs("sigrok-cli")
class HuntingCase(Case):
    """The recording `raw` has the runs once, and the emulated device sends them over and over."""

    def setUp(self):
        super().setUp()
        self.send(GLITCHES)

    def send(self, runs):
        self.samples = expand(runs)
        self.write("stream", encode(records(runs)))
        self.write("raw", bytes(WARM_UP) + encode(records(runs)))

    def part(self, start, count):
        return (self.samples * (2 * (start + count) // len(self.samples) + 1))[2 * start:2 * (start + count)]

    def replay(self, *arguments, **options):
        return self.cli(*REPLAY, *arguments, "-O", "binary", **options)

    def on_usb(self, device, *arguments, **options):
        return self.run_command(EMULATOR, "--stream=stream", *device, "--", *CLI, *USB, *arguments, **options)


class Pulses(HuntingCase):
    def test_where_each_fires(self):
        for pattern, more, at in [("3 high < 20ns", [], 301), ("3 high < 20ns", ["-t", "1=1"], 803),
                                  ("3 high > 10ns", [], 602), ("3 low > 2us", [], 200),
                                  ("3 low < 2.5us", [], 802), ("CLK High<0.02 US", ["-C", "1,3=clk"], 301),
                                  ("3 high < 20ns", ["-C", "1,3=clk"], 301),
                                  ("3 high < 20ns", ["-C", "1"], 301)]:
            with self.subTest(pattern=pattern, more=more):
                done = self.replay("--config", f"triggerpattern={pattern}:captureratio=50", *more,
                                   "--samples", 300)
                self.assertEqual((done.stdout, done.said), (self.part(at - 150, 300), ""))

    def test_a_refusal_has_an_example_and_starts_nothing(self):
        for pattern, more, cause in [("3 high", [], "is not a channel, high or low"),
                                     ("3 high < 10ns", [], "can never fire"),
                                     ("3 high < 20ns", ["-t", "3=1"], "can never fire"),
                                     ("sda low > 1ms", [],
                                      "no channel 'sda'; the logic channels are '1', '2'")]:
            with self.subTest(pattern):
                done = self.replay("--config", f"triggerpattern={pattern}", *more, "--samples", 9, status=1)
                self.assertRegex(done.said, f'{cause}.*as in "3 high < 20ns"')
                self.assertEqual(done.stdout, b"")

    def test_it_reads_back(self):
        self.assertIn("'3 high < 20 ns'", self.cli(*SIM, *SHORT, "--get", "triggerpattern").text)

    def test_as_scan_options(self):
        driver = "scanaplus:conn=file/raw:limit_frames=2:captureratio=10:triggerpattern=3 high < "
        self.assertEqual(self.cli("-d", driver + "20ns", "--samples", 10, "-O", "binary").stdout,
                         self.part(300, 10) + self.part(802, 10))
        self.assertIn("needs ns, us", self.cli("-d", driver + "20", "--samples", 10, status=1).said)


class Frames(HuntingCase):
    THREE = [*SHORT, "--config", "captureratio=20", "--samples", 500, "--frames", 3]

    def three_frames(self):
        return self.part(201, 500) + self.part(703, 500) + self.part(1201, 500)

    @needs(EMULATOR)
    def test_from_the_device_with_their_times(self):
        done = self.on_usb(["--short=509"], *self.THREE, "-O", "binary")
        self.assertEqual(done.stdout, self.three_frames())
        self.assertIn("frame 3 of 3 begins at 0.000012010 s, trigger at 0.000013010 s (sample 1000 of",
                      done.said)

    def test_they_follow_each_other_in_each_kind_of_file(self):
        self.send(GLITCHES * 2)
        for kind in ("srzip", "vcd", "csv", "csv:dedup=true"):
            with self.subTest(kind):
                self.cli(*REPLAY, *self.THREE, "-O", kind, "-o", "saved")
                self.cli("-i", "saved", "-o", "out.sr")
                self.assertEqual(self.session().samples, self.three_frames())

    def test_time_is_for_each_and_no_trigger_leaves_no_gap(self):
        self.assert_same(self.cli(*SIM, "--time", "2ms", "--frames", 3, "-O", "binary").stdout,
                         self.cli(*SIM, "--time", "6ms", "-O", "binary").stdout)

    def test_they_need_a_length(self):
        self.assertIn("give --time or --samples", self.replay("--frames", 2, status=1).said)

    def test_a_recording_with_too_few(self):
        done = self.replay(*SHORT, "--samples", 10, "--frames", 5, status=1)
        self.assertEqual(done.stdout, self.part(301, 10) + self.part(803, 10))
        self.assertIn("with 2 of 5 frames whole, the recording ends before the trigger", done.said)

    def test_a_stop_keeps_those_that_came(self):
        process = self.start(*CLI, *SIM, "-t", "9=r", "--samples", 10, "--frames", "1M", "-o", "out.sr")
        self.wait_until(lambda: b"frame 3 of" in process.stderr.readline())
        process.terminate()
        whole = int(re.search(rb"stopped with (\d+) of 1000000 frames whole", process.stderr.read())[1])
        self.assertEqual((process.wait(), self.session().levels("9")), (-signal.SIGTERM, "1" * 10 * whole))


class DecodedFrames(HuntingCase):
    UART = ["-P", "uart:rx=1", "-B", "uart=rx"]

    def test_each_is_decoded_alone(self):
        # The shorter frame ends in the middle of a letter.
        for limit, text in [(["--samples", 56000], b"Hello"), (["--time", "1ms"], b"Hello from")]:
            with self.subTest(limit):
                done = self.cli(*SIM, "-t", "9=r", *limit, "--frames", 3, *self.UART)
                self.assertEqual(done.stdout, 3 * text)

    def test_adjoining_frames_are_decoded_as_one(self):
        self.assertEqual(self.cli(*SIM, "--samples", 25000, "--frames", 40, *self.UART).stdout, 2 * GREETING)

    def test_sample_numbers_are_those_of_the_saved_file(self):
        decoder = ["-P", "i2c:scl=6:sda=7,i2cfilter", "-P", "uart:rx=1", "-A", "uart=rx-data,i2c=data-write",
                   "--protocol-decoder-samplenum"]
        live = self.cli(*SIM, "-t", "9=r", "--samples", 150000, "--frames", 3, "--config", "samplerate=50M",
                        *decoder, "-o", "out.sr").text.splitlines()
        self.assertEqual(len(live), 3 * len(GREETING + b"I2C data"))
        self.assertCountEqual(live, self.stock("-i", "out.sr", *decoder).text.splitlines())


class LastMoments(HuntingCase):
    STOP = ["--config", "triggerpattern=stop:captureratio=100"]

    def test_each_way_to_stop(self):
        period = self.cli(*SIM, "--time", "5ms", "-O", "binary").stdout
        for how in (signal.SIGINT, signal.SIGTERM, "key"):
            with self.subTest(how):
                raw = self.write("raw", "")
                process = self.start(*CLI, *SIM, *self.STOP, "--config", "capturefile=raw", "--continuous",
                                     "--time", "7ms", "-o", "out.sr", preexec_fn=allow_ctrl_c)
                self.wait_until(lambda: raw.stat().st_size > 2 * WARM_UP)
                if how != "key":
                    process.send_signal(how)
                _, said = process.communicate(b"\n" if how == "key" else None)
                self.assertEqual((process.returncode, said), (0, b""))
                end = 2 * sum(first_byte >> 1 for first_byte in raw.read_bytes()[WARM_UP::2]) % len(period)
                self.assert_same(self.session().samples, (2 * period + period[:end])[-1400000:])

    @needs(EMULATOR)
    def test_a_failing_device_still_gives_them(self):
        sent = WARM_UP + 50 * (self.folder / "stream").stat().st_size
        for fault, cause in [("--unplug-after", "was unplugged"), ("--stall-after", "has been silent")]:
            with self.subTest(fault):
                done = self.on_usb([f"{fault}={sent}"], *self.STOP, "--samples", 1500, "-o", "out.sr",
                                   status=1)
                self.assertIn(f"after 1500 samples: the ScanaPLUS {cause}", done.said)
                self.assertEqual(self.session().samples, self.part(500, 1500))

    def test_a_recording_stops_at_its_end(self):
        for settings, samples, wanted in [("captureratio=100", 300, self.samples[-600:]),
                                          ("captureratio=0", 300, self.samples[-600:]),
                                          ("captureratio=100", 5000, self.samples),
                                          ("samplerate=1M", 3, expand([(1, 2), (2, 1)]))]:
            with self.subTest(settings):
                self.assertEqual(self.replay("--config", f"triggerpattern=stop:{settings}", "-C", "1,2",
                                             "--samples", samples).stdout, wanted)

    def test_no_room_for_them_keeps_what_there_is(self):
        self.write("raw", bytes(WARM_UP) + encode([(0, 1), (1, 1)]) * 5000000)
        done = self.replay(*self.STOP, "--time", "1s", env={"TMPDIR": "/nonexistent"}, status=1)
        self.assertIn("TMPDIR sets the folder", done.said)
        self.assertGreater(len(done.stdout), 16000000)
        self.assert_same(done.stdout, (expand([(0, 1), (1, 1)]) * 5000000)[:len(done.stdout)])

    def test_refusals(self):
        for more, cause in [(["--continuous"], "needs --time or --samples"),
                            (["--samples", 9, "--frames", 2], "cannot have several frames"),
                            (["--samples", 9, "-t", "1=r"], "cannot have a channel's trigger")]:
            with self.subTest(more):
                self.assertIn(cause, self.replay(*self.STOP, *more, status=1).said)


class LowerRates(HuntingCase):
    def test_the_last_of_each_group_and_the_notice(self):
        done = self.replay("--config", "samplerate=1M", "--samples", 0)
        self.assertEqual(done.stdout, memoryview(self.samples).cast("H")[99::100].tobytes())
        self.assertRegex(done.said, "^[^\n]*at 1 MHz, pulses .* are lost.* channel 3 near sample 3;[^\n]*\n$")

    def test_no_notice_for_a_pulse_outside_the_capture(self):
        for more in (["--samples", 3], ["--samples", 10, "-C", "1,2"], ["--samples", 1, "-t", "2=1"]):
            with self.subTest(more):
                self.assertEqual(self.replay("--config", "samplerate=1M", *more).said, "")

    def test_a_notice_for_a_pulse_that_the_trigger_misses(self):
        said = self.replay("--config", "samplerate=1M", "-t", "3=r", "--samples", 1, status=1).said
        self.assertEqual(said.count("the trigger has missed a pulse on channel 3"), 1)

    def test_a_pulse_trigger_sees_what_the_samples_do_not(self):
        done = self.replay(*SHORT, "--config", "samplerate=1M", "-t", "1=1", "--samples", 2, "--frames", 1)
        self.assertEqual(done.stdout, expand([(1, 1), (2, 1)]))
        self.assertIn("begins at 0.000008000 s, trigger at 0.000008030 s", done.said)

    def test_rates_as_users_type_them_and_time_at_those_rates(self):
        for typed, rate, count in [("1M", 10**6, 4000), ("1 MHz", 10**6, 4000), ("2.5M", 2500000, 10000),
                                   ("12.5MHz", 12500000, 50000), ("1.5625m", 1562500, 6250),
                                   ("6.4k", 6400, 26), ("390625", 390625, 1563), ("100", 100, 1)]:
            with self.subTest(typed):
                self.cli(*SIM, "--config", f"samplerate={typed}", "--time", "4ms", "-o", "out.sr")
                self.assertEqual((self.session().rate, len(self.session().levels("1"))), (rate, count))

    def test_decoders_get_the_rate(self):
        self.assertEqual(self.cli(*SIM, "--config", "samplerate=2M", "--time", "5ms", "-P", "uart:rx=1",
                                  "-B", "uart=rx").stdout, GREETING)

    def test_another_rate_is_refused_with_the_nearest_two(self):
        for typed, nearest in [("3M", "2.5 MHz and 3.125 MHz"), ("9600", "8 kHz and 10 kHz"),
                               ("200M", "50 MHz and 100 MHz"), ("0", "1 Hz and 2 Hz")]:
            with self.subTest(typed):
                self.assertIn(nearest,
                              self.replay("--config", f"samplerate={typed}", "--samples", 1, status=1).said)

    def test_the_list_is_1_2_5(self):
        listed = re.findall(r"(?m)^ +(\d+ \w?Hz)", self.cli(*SIM, "--show").text)
        self.assertEqual(listed, [f"{digit * decade} {prefix}Hz" for prefix in ("", "k", "M")
                                  for decade in (1, 10, 100) for digit in (1, 2, 5)][:-2])


@needs(EMULATOR)
class Recipes(HuntingCase):
    """Each runs as the manual prints it, with a device that shows its fault."""

    def recipe(self, heading, *device):
        if SANITIZER_RUNTIME:
            self.skipTest("a sanitized overlay loads only after the sanitizer's runtime")
        manual = (SOURCE / "docs/scanaplus.md").read_text()
        command = re.search(rf"(?ms)^### {heading}\n.*?^    (edgewise .*?[^\\])\n", manual)[1]
        return self.start(EMULATOR, "--stream=stream", *device, "--", "sh", "-c", f"exec {command}",
                          env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}, stdout=subprocess.PIPE,
                          preexec_fn=allow_ctrl_c)

    def result(self, process, status=0):
        out, said = process.communicate()
        self.assertEqual(process.returncode, status, said)
        return out.decode(), said.decode()

    def test_a_glitch(self):
        self.send([(0, 60000), (4, 500), (0, 200000), (4, 1)])
        _, said = self.result(self.recipe("A glitch"))
        self.assertIn("frame 10 of 10 begins at 0.025550100 s, trigger at 0.026050100 s", said)
        self.assert_same(self.session("glitches.sr").levels("3"), ("0" * 49999 + "1" + "0" * 50000) * 10)

    def test_a_stuck_i2c_bus(self):
        def byte(value):
            return [(scl | 2 * (value << 1 >> bit & 1), 250)
                    for bit in range(8, -1, -1) for scl in (0, 1, 1, 0)]

        self.send([(3, 9000000), (1, 500), *byte(0x50 << 1), *byte(0x2A), (0, 5000000)])
        text, _ = self.result(self.recipe("A stuck I2C bus"))
        self.assertRegex(text, "(?s)Address write: 50.*Data write: 2A\n$")
        self.assertEqual(len(self.session("stuck.sr").levels("SCL")), 1000000)

    def test_the_moments_before_a_crash(self):
        self.send([(0, 50800), (1, 50800)])
        process = self.recipe("The moments before a crash", f"--unplug-after={WARM_UP + 10000000}")
        self.assertIn("after 500000000 samples", self.result(process, status=1)[1])
        self.assertIn("Logic sample count: 500000000\n", self.cli("-i", "crash.sr", "--show").text)

    def test_a_night_of_uart(self):
        bits = [bit for letter in b"ok\n" for bit in (0, *(letter >> n & 1 for n in range(8)), 1)]
        self.send([(1, 1000000), *((bit, 10417) for bit in bits)])
        process = self.recipe("A night of UART", "--lead-in=120", "--rate=1574803")
        log = self.folder / "night.txt"
        self.wait_until(lambda: log.exists() and log.stat().st_size >= 30)
        process.send_signal(signal.SIGINT)
        self.result(process, status=128 + signal.SIGINT)
        self.assertTrue((b"ok\n" * 100000).startswith(log.read_bytes()))
        saved = self.stock("-i", "night.sr", "-P", "uart:rx=1:baudrate=9600", "-B", "uart=rx").stdout
        self.assertEqual(saved, log.read_bytes())
