"""Limits, triggers, frames and transforms on files, against a plain reference and against the device."""

import itertools
import os
import random
import zipfile

from support import CLI, PATIENCE_SECONDS, Case, needs
from test_usb import WARM_UP, encode

NAMES = "abc"
SIM = ["--driver", "scanaplus:conn=sim"]


def runs_of(samples):
    return [(levels, len(list(group))) for levels, group in itertools.groupby(samples)]


def random_samples(rng):
    samples = [rng.randrange(8)] * 40
    for _ in range(150):
        samples += [samples[-1] ^ 1 << rng.randrange(3)] * rng.choice((1, 2, 3, 9, 60))
    return samples + [samples[-1] ^ 7]


def deglitched(samples, width, channels):
    clean = list(samples)
    for bit in (1 << NAMES.index(name) for name in channels):
        at = 0
        for level, length in runs_of([sample & bit for sample in samples]):
            kept = clean[at - 1] & bit if at and length < width and at + length < len(samples) else level
            clean[at:at + length] = [sample & ~bit | kept for sample in clean[at:at + length]]
            at += length
    return clean


def frames_at_rises(samples, length, before, count):
    """What follows each rise of `a` that is not within the frame before."""
    frames, free = [], 1
    for at in range(1, len(samples)):
        if at >= free and samples[at] & ~samples[at - 1] & 1 and len(frames) < count:
            start = max(0, at - before)
            frames.append(samples[start:start + length])
            free = max(start + length, at + 1)
    return frames


@needs("sigrok-cli")
class SwitchCase(Case):
    def sources(self, samples):
        """The same samples at 100 MHz in each kind of source, as the arguments that read it."""
        changes = list(itertools.accumulate([0] + [length for _, length in runs_of(samples)]))
        levels = [[(samples[at] >> bit & 1, name) for bit, name in enumerate(NAMES)] for at in changes[:-1]]
        with zipfile.ZipFile(self.folder / "in.sr", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("version", "2")
            archive.writestr("metadata",
                             "[device 1]\ncapturefile=logic-1\ntotal probes=3\nsamplerate=100 MHz\n"
                             "probe1=a\nprobe2=b\nprobe3=c\nunitsize=1\n")
            for number, at in enumerate(range(0, len(samples), 777), 1):
                archive.writestr(f"logic-1-{number}", bytes(samples[at:at + 777]))
        self.write("in.vcd", "$timescale 10ns $end\n"
                   + "".join(f"$var wire 1 {name} {name} $end\n" for name in NAMES)
                   + "$enddefinitions $end\n"
                   + "".join(f"#{at}\n" + "".join(f"{level}{name}\n" for level, name in row)
                             for at, row in zip(changes, levels)) + f"#{len(samples)}\n")
        self.write("in.csv", "Time [ns],a,b,c\n" + "".join(
            f"{10 * at}," + ",".join(str(level) for level, _ in row) + "\n" for at,
            row in zip(changes, levels)))
        self.write("raw", bytes(WARM_UP) + encode([(sample, 1) for sample in samples]))
        return {"sr": ["-i", "in.sr"], "vcd": ["-i", "in.vcd"],
                "csv": ["-I", "csv:samplerate=100M", "-i", "in.csv"],
                "device": ["--driver", "scanaplus:conn=file/raw", "-C", "1=a,2=b,3=c"]}

    def saved(self, *arguments, **options):
        self.said = self.cli(*arguments, "-o", "out.sr", **options).said
        session = self.session()
        return [sample & 7 for sample in session.samples[::session.unitsize]]


class AgainstTheReference(SwitchCase):
    def test_deglitching_and_frames(self):
        for seed in range(6):
            rng = random.Random(seed)
            samples, width = random_samples(rng), rng.randrange(1, 12)
            channels = rng.sample(NAMES, rng.randrange(1, 4))
            length, ratio, count = rng.randrange(1, 80), rng.choice((0, 25, 100)), rng.randrange(1, 5)
            frames = frames_at_rises(deglitched(samples, width, channels), length, length * ratio // 100,
                                     count)
            is_whole = sum(map(len, frames)) == count * length
            messages = set()
            for name, source in self.sources(samples).items():
                with self.subTest(seed=seed, source=name):
                    got = self.saved(*source, "-T",
                                     f"deglitch:width={width}0ns:channels={','.join(channels)}",
                                     "-t", "a=r", "--config", f"captureratio={ratio}", "--samples", length,
                                     "--frames", count, status=0 if is_whole else 1)
                    self.assertEqual(got, sum(frames, []))
                    messages.add(tuple(line for line in self.said.splitlines() if " begins at " in line))
            self.assertEqual([len(lines) for lines in messages], [len(frames)])

    def test_the_option_of_an_import(self):
        samples = random_samples(random.Random(1))
        self.sources(samples)
        for words in (["-I", "srzip:deglitch=50ns", "-i", "in.sr"],
                      ["-I", "vcd:deglitch=0.05 us", "-i", "in.vcd"]):
            self.assertEqual(self.saved(*words), deglitched(samples, 5, NAMES))
        self.assertEqual(self.saved("-I", "srzip:deglitch=50ns:downsample=4", "-i", "in.sr"),
                         deglitched(samples, 5, NAMES)[3::4])

    def test_each_switch(self):
        samples = random_samples(random.Random(2))
        stuck = "".join(str(sample >> 1 & 1) for sample in samples).index("0" * 51) + 50
        for name, source in self.sources(samples).items():
            for switches, wanted in [
                    (["--time", "1.5us"], samples[:150]),
                    (["--samples", "1k", "--time", "1s"], samples[:1000]),
                    (["--samples", 50, "-T", "invert"], [sample ^ 7 for sample in samples[:50]]),
                    (["--samples", 500, "-T", "invert:channels=c, A"],
                     [sample ^ 5 for sample in samples[:500]]),
                    (["--samples", 50, "--config", "samplerate=25M"], samples[3:200:4]),
                    (["--samples", 9, "--config", "triggerpattern=b low > 500ns"], samples[stuck:stuck + 9]),
                    (["--samples", 70, "--config", "triggerpattern=stop"], samples[-70:])]:
                with self.subTest(source=name, switches=switches):
                    self.assertEqual(self.saved(*source, *switches), wanted)

    def test_switches_come_after_the_options(self):
        samples = random_samples(random.Random(3))
        self.sources(samples)
        self.assertEqual(self.saved("-I", "srzip:skip=1us:downsample=2", "-i", "in.sr", "--samples", 30),
                         samples[101:160:2])


class OtherFiles(SwitchCase):
    def test_times_as_people_write_them(self):
        self.write("in.vcd", "$timescale 1ms $end\n$var wire 1 ! a $end\n$enddefinitions $end\n"
                   "#0\n0!\n#1\n1!\n#99000000\n")
        for time, count in [("250", 250), ("1.5s", 1500), ("1,5 s", 1500), ("2min", 120000),
                            ("8H", 28800000)]:
            self.assertIn(f"count: {count}\n", self.cli("-i", "in.vcd", "--time", time, "--show").text)

    def test_analog_channels_come_along(self):
        self.write("in.csv", "Time [s],on,I [A]\n"
                   + "".join(f"{row / 1000},{int(row >= 20)},{row}.5\n" for row in range(40)))
        self.cli("-i", "in.csv", "-t", "on=r", "--config", "captureratio=50", "--samples", 4, "-o", "out.sr")
        self.assertEqual((self.session().levels("on"), self.session().values("I")),
                         ("0011", [18.5, 19.5, 20.5, 21.5]))

    def test_scaling_multiplies_analog_values(self):
        """The second value lasts long enough to be sent as mirrored memory."""
        self.write("in.vcd", "$timescale 1us $end\n$var real 64 ! v $end\n$enddefinitions $end\n"
                   "#0\nr1 !\n#1\nr-3 !\n#300001\nr0.5 !\n#300002\n")
        self.cli("-i", "in.vcd", "-T", "scale:factor=2.5", "-o", "out.sr")
        self.assertEqual(runs_of(self.session().values("v")), [(2.5, 1), (-7.5, 300000), (1.25, 1)])

    def test_a_transform_that_has_no_channel_to_work_on(self):
        for rows, transform in ("0.5\n1.5\n", "invert"), ("0\n1\n", "scale:factor=2"):
            done = self.cli("-i", self.write("in.csv", "a\n" + rows), "-T", transform, status=1)
            self.assertRegex(done.said, "invert needs a logic channel|scale needs an analog channel")

    def test_a_lower_rate_that_only_the_files_own_rate_gives(self):
        self.write("in.vcd", "$timescale 1ns $end\n$var wire 1 ! a $end\n$enddefinitions $end\n"
                   "#0\n0!\n#100000000\n1!\n#200000000\n0!\n#900000000\n")
        self.assertIn("Samplerate: 100\n", self.cli("-i", "in.vcd", "--show").text)
        self.assertEqual(runs_of(self.saved("-i", "in.vcd", "--config", "samplerate=1k")),
                         [(0, 100), (1, 100), (0, 700)])

    def test_the_limit_ends_a_pipe_that_stays_open(self):
        reading, writing = os.pipe()
        self.addCleanup(os.close, writing)
        os.write(writing, b"$timescale 1us $end $var wire 1 ! a $end $enddefinitions $end\n"
                 b"#0 0!\n#10 1!\n#20 0!\n#30 1!\n#40 0!\n")
        with open(reading) as pipe:
            process = self.start(*CLI, "-I", "vcd:downsample=1", "-i", "-", "--samples", 15, "-o", "out.sr",
                                 stdin=pipe)
        self.assertEqual(process.wait(PATIENCE_SECONDS), 0)
        self.assertEqual(self.session().levels("a"), "0" * 10 + "1" * 5)

    def test_a_run_without_samples_keeps_an_old_file_of_any_format(self):
        source = self.sources([0] * 10 + [1] * 10)["sr"]
        for output in "srzip", "vcd", "binary", "hex", "ols":
            for switches in ["-t", "a=f"], ["--frames", 2]:
                with self.subTest(output=output, switches=switches):
                    old = self.write("old", "precious")
                    self.cli(*source, *switches, "-O", output, "-o", old, status=1)
                    self.assertEqual(old.read_text(), "precious")

    def test_a_moment_in_a_long_and_wide_simulation(self):
        self.write("in.vcd", "$timescale 1ns $end\n$var wire 100 ! bus $end\n$var wire 1 # irq $end\n"
                   "$enddefinitions $end\n#0\nb0 !\n0#\n#1\nb1 !\n"
                   "#3600000000000\n1#\n#3600000000003\n0#\n#7200000000000\n")
        self.cli("-i", "in.vcd", "--config", "triggerpattern=irq high < 5ns:captureratio=50", "--samples", 8,
                 "-o", "out.sr")
        self.assertEqual((self.session().levels("irq"), self.session().levels("bus[0]")),
                         ("01110000", "1" * 8))

    def write_fine_dump(self):
        """A tenth of a second in femtoseconds, whose first changes allow no lower rate."""
        self.write("in.vcd", "$timescale 1fs $end\n$var wire 1 ! a $end\n$enddefinitions $end\n"
                   "#0\n1!\n#7\n0!\n#8\n1!\n#11\n0!\n#100000000000001\n1!\n")

    def test_the_limit_on_samples_is_for_the_part_that_is_kept(self):
        self.write_fine_dump()
        for switches in (["--time", "50ms"], ["--samples", "1000G"], ["--time", "1us", "--frames", 1000],
                         ["--config", "samplerate=100000G"]):
            with self.subTest(switches):
                self.assertIn("the limit is 256 GiB",
                              self.cli("-i", "in.vcd", *switches, "-o", "out.sr", status=1).said)
        self.assertEqual(self.saved("-i", "in.vcd", "--samples", 12), [1] * 7 + [0, 1, 1, 1, 0])
        self.assertEqual(len(self.saved("-i", "in.vcd", "--time", "1ns")), 1000000)
        self.assertEqual(self.saved("-i", "in.vcd", "--config", "samplerate=1k"), [0] * 100)

    def test_deglitching_holds_only_so_many_changes(self):
        self.write("in.vcd", "$timescale 1us $end\n$var wire 1 ! a $end\n$var wire 65536 # bus $end\n"
                   "$enddefinitions $end\n#0\nb0 #\n" + "".join(f"#{at}\n{at % 2}!\n" for at in range(9000)))
        for switches in (["-T", "deglitch:width=1s"], ["-I", "vcd:deglitch=1s"]):
            self.assertIn("give a shorter width",
                          self.cli("-i", "in.vcd", *switches, "-O", "null", status=1).said)

    def test_no_trigger_reaches_across_a_gap(self):
        """Each frame begins with a rise of channel 9 and ends while that is high."""
        self.cli(*SIM, "-t", "9=r", "--config", "captureratio=50", "--samples", 4, "--frames", 3, "-o",
                 "in.sr")
        self.assertIn("before the trigger", self.cli("-i", "in.sr", "-t", "9=f", "-O", "null", status=1).said)
        live = self.cli(*SIM, "-t", "9=r", "--samples", 2, "--frames", 3, "-O", "null").said
        self.assertEqual(self.cli("-i", "in.sr", "-t", "9=r", "--samples", 2, "--frames", 3, "-O",
                                  "null").said, live)

    def test_a_trigger_on_content_reads_what_the_decoders_read(self):
        """The line is inverted, and the file ends at the last edge of its one byte, 0xF0."""
        self.write("in.csv", "Time [us],tx\n0,0\n100,1\n600,0\n")
        words = ["-i", "in.csv", "--samples", 1, "-O", "null", "--config",
                 "triggerpattern=uart rx=tx baudrate=10000 when data=F0"]
        self.cli(*words, "-T", "invert")
        self.cli(*words, "-T", "invert:channels=tx")
        self.assertIn("before the trigger", self.cli(*words, status=1).said)
        self.cli(*words[:-1], "triggerpattern=tx low > 200us", status=1)

    def test_the_last_moments_of_a_csv_of_changes_have_its_last_word(self):
        self.write("in.csv", "Time [us],tx\n0,1\n300,0\n800,1\n")
        self.assertEqual(self.cli("-i", "in.csv", "--config", "triggerpattern=stop", "--time", "700us", "-P",
                                  "uart:baudrate=10000", "-A", "uart=rx-data").text, "uart-1: F0\n")

    def test_a_file_that_ends_too_soon_keeps_its_samples(self):
        samples = random_samples(random.Random(4))
        self.assertEqual(self.saved(*self.sources(samples)["sr"], "--time", "1s", status=1), samples)
        self.assertIn("ends before the limit", self.said)

    def test_damage_after_the_limit_does_no_harm(self):
        self.write("in.csv", "a,b\n" + "0,1\n1,0\n" * 200000 + "1,?!\n")
        self.assertEqual(self.saved("-I", "csv:samplerate=1000", "-i", "in.csv", "--samples", 3), [2, 1, 2])
        self.write("in.vcd", "$timescale 1us $end\n$var wire 1 ! a $end\n$enddefinitions $end\n"
                   "#0\n0!\n#2\n1!\n#5\n0!\n#4\n")
        self.assertEqual(self.saved("-i", "in.vcd", "--samples", 3), [0, 0, 1])
        self.saved("-i", "in.vcd", "--samples", 30, status=1)
        self.assertIn("backwards", self.said)


class Refusals(SwitchCase):
    def test_on_our_formats(self):
        self.sources(random_samples(random.Random(5)))
        for switches, cause in [(["-T", "nosuch"], "no transform 'nosuch'"),
                                (["-T", "deglitch"], "needs a width"),
                                (["-T", "deglitch:width=50"], "not a time"),
                                (["-T", "invert:chanels=a"], "chanels"),
                                (["-T", "invert:channels=a,x"], "no channel 'x'"),
                                (["-t", "x=r"], "no channel 'x'"),
                                (["-t", "a=up"], "one of 0, 1, r, f and e"),
                                (["-C", "b", "-t", "a=r"], "not among"),
                                (["--time", "soon"], "such as 100ms"),
                                (["--samples", "-5"], "needs a number"),
                                (["--samples", "0.5"], "needs a number"),
                                (["--samples", "99999999999999999999"], "needs a number"),
                                (["--samples", "20000000000G"], "needs a number"),
                                (["--frames", "2"], "frames need a length"),
                                (["-g", "1-4"], "-g does not work"),
                                (["--config", "samplerate=3M"], "2.5 MHz and 3.125 MHz"),
                                (["--config", "voltage_threshold=0.9-0.9"], "no setting 'voltage_threshold'"),
                                (["--config", "triggerpattern=a low > 1s"], "ends before the trigger")]:
            with self.subTest(switches):
                self.write("old.sr", "yesterday's")
                self.assertIn(cause, self.cli("-i", "in.vcd", *switches, "-o", "old.sr", status=1).said)
                self.assertEqual((self.folder / "old.sr").read_text(), "yesterday's")

    def test_without_a_rate(self):
        self.write("in.csv", "a,b\n0,1\n1,0\n")
        for switches in (["--time", "1s"], ["-T", "deglitch:width=1us"],
                         ["--config", "triggerpattern=a low > 1s"],
                         ["-I", "csv:deglitch=1us"]):
            self.assertIn("needs a sample rate", self.cli("-i", "in.csv", *switches, status=1).said)

    def test_deglitching_without_a_logic_channel(self):
        self.write("in.csv", "Time [s],U [V]\n0,0.1\n1,3.2\n2,0.2\n")
        self.assertIn("threshold=", self.cli("-i", "in.csv", "-T", "deglitch:width=2s", status=1).said)
        self.assertIn("has no effect", self.cli("-I", "csv:deglitch=2s", "-i", "in.csv", "--show").said)

    def test_on_what_stock_reads(self):
        self.write("in.bin", bytes(100))
        for switches in (["--samples", 5], ["-T", "invert"]):
            done = self.cli("-I", "binary", "-i", "in.bin", *switches, status=1)
            self.assertEqual((done.text, "save it as a .sr" in done.said), ("", True))
        for switches in (["-T", "deglitch:width=1us"], ["-T", "invert:channels=D0"], ["--time", "0.5ms"]):
            self.assertIn("stock driver",
                          self.cli("--driver", "demo", "--samples", 5, *switches, status=1).said)

    def test_stock_inverts_as_before(self):
        self.assert_as_stock("--driver", "demo:analog_channels=0", "--samples", 64, "-T", "invert", "-O",
                             "binary")
