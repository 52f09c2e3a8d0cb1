"""Frames, trigger marks, units, the start time and the choice of channels in saved files."""

import itertools
import random
import struct
import time
import zipfile

import pulseview as gui
from captures import LEVELS, dsl, pack, sal, sr_members
from pulseview import PulseView
from support import CLI, Case, SessionFile, levels_of, needs

SIM = ["-d", "scanaplus:conn=sim"]
FRAMES = [*SIM, "-t", "9=r", "--config", "captureratio=2", "--samples", 60000, "--frames", 3]
START = 1_700_000_000_123_456_789
AMPERES = "Time [s],I [A],T [°C],n\n0,0.5,20.5,7\n0.001,0.25,21,9\n0.002,0.75,22,8\n"


def marked_session(samples, marks, rate="1 MHz", values=None):
    members = sr_members([samples], probes="abcdefgh", rate=rate)
    if values:
        members["metadata"] += "total analog=1\nanalog9=I\n"
        members["analog-1-9-1"] = struct.pack(f"<{len(values)}f", *values)
        members["edgewise-units-1"] = "9 A\n"
    members["metadata"] += f"[edgewise]\nstart={START}\n"
    members["edgewise-marks-1"] = "".join(" ".join(map(str, mark)) + "\n" for mark in marks)
    return pack(members)


def random_capture(rng, has_frames):
    """Samples and marks. Frames adjoin or have gaps, and a trigger may follow the last sample."""
    samples, marks, lead = b"", [], 0
    for _ in range(rng.randint(2, 6) if has_frames else 1):
        length = rng.choice([1, 2, 50, 3000, 40000])
        lead += rng.choice([0, 7, 10 ** 10])
        if has_frames:
            marks.append(("frame", len(samples), len(samples) + lead))
        for place in sorted({rng.choice([0, length, rng.randrange(length)])
                             for _ in range(rng.randrange(3))}):
            marks.append(("trigger", len(samples) + place))
        run = rng.choice([1, 40, length])
        samples += b"".join(rng.randbytes(1) * run for _ in range(length // run + 1))[:length]
    return samples, marks


def thinned(samples, marks, skip, stop, factor):
    """What an import is to give, worked out frame by frame."""
    first, count = skip // factor, min(stop, len(samples)) // factor - skip // factor
    frames = [(None, 0, [])]
    for word, position, *true_start in marks:
        place = max(position, skip) // factor - first
        if word == "frame" and position < stop:
            frames.append((true_start[0] - position, place, []))
        elif skip <= position < stop and place not in frames[-1][2]:
            frames[-1][2].append(place)
    wanted = []
    for (lead, place, triggers), end in zip(frames, [place for _, place, _ in frames[1:]] + [count]):
        if place < end:
            if lead is not None:
                wanted.append(("frame", place, place + first + (2 * lead + factor) // (2 * factor)))
            wanted += [("trigger", each) for each in triggers]
    return samples[(first + 1) * factor - 1:stop:factor], wanted


@needs("sigrok-cli")
class Marks(Case):
    def convert(self, *arguments, **options):
        self.cli(*arguments, "-o", "out.sr", **options)
        return self.session()

    def test_random_captures_survive_each_conversion(self):
        for seed in range(12):
            with self.subTest(seed=seed):
                rng = random.Random(seed)
                samples, marks = random_capture(rng, seed % 4)
                values = [float(each // 64) for each in samples] if seed % 3 == 0 else None
                self.write("in.sr", marked_session(samples, marks, rng.choice(["1 MHz", "24 MHz"]), values))
                self.cli("-i", "in.sr", "-o", "second.sr")
                text = self.cli("-i", "second.sr", "-O", "vcd").stdout
                back = self.convert("-I", "vcd", "-i", "-", stdin=text)
                self.assert_same(back.samples, samples)
                self.assertEqual((back.marks, back.start), (marks, START))
                self.assertEqual(back.units, "9 A\n" if values else "")

    def test_random_captures_under_the_options_of_an_import(self):
        for seed in range(16):
            rng = random.Random(100 + seed)
            samples, marks = random_capture(rng, seed % 4)
            factor = rng.choice([1, 1, 2, 10])
            skip = rng.choice([0, rng.randrange(len(samples)), *(mark[1] for mark in marks)])
            stop = rng.choice([10 ** 9, rng.randint(skip, len(samples)) + 1])
            if min(stop, len(samples)) - skip < 2 * factor:
                factor, skip = 1, 0
            has_analog = seed % 3 == 0
            self.write("in.sr", marked_session(samples, marks, values=has_analog and list(samples)))
            self.cli("-i", "in.sr", "-o", "in.vcd")
            wanted_samples, wanted_marks = thinned(samples, marks, skip, stop, factor)
            wanted_start = START + (0 if seed % 4 else skip // factor * factor * 1000)
            options = f"skip={skip}:stop={stop}:downsample={factor}" + ":threshold=127.5" * has_analog
            for kind, name in (("srzip", "in.sr"), ("vcd", "in.vcd")):
                with self.subTest(seed=seed, kind=kind, options=options):
                    got = self.convert("-I", f"{kind}:{options}", "-i", name)
                    self.assert_same(got.samples[::got.unitsize], wanted_samples)
                    self.assertEqual((got.marks, got.start), (wanted_marks, wanted_start))

    @needs("vcd2fst")
    def test_marks_survive_in_an_fst(self):
        samples = random.Random(3).randbytes(9000) + bytes(9000)
        marks = [("frame", 0, 4), ("trigger", 0), ("frame", 5000, 4000), ("trigger", 8000),
                 ("frame", 12000, 10 ** 10), ("trigger", 15000), ("trigger", 18000)]
        self.write("in.sr", marked_session(samples, marks, values=list(samples)))
        self.cli("-i", "in.sr", "-o", "in.vcd")
        self.run_command("vcd2fst", "in.vcd", "in.fst")
        whole = self.convert("-i", "in.fst")
        self.assert_same(whole.samples, samples)
        self.assertEqual((whole.marks, whole.start, whole.units), (marks, START, "9 A\n"))
        self.assertEqual(self.convert("-i", "in.fst", "-I", "fst:skip=6000:stop=13000").marks,
                         thinned(samples, marks, 6000, 13000, 1)[1])

    def test_a_reduced_time_base_keeps_marks_at_their_edges(self):
        head = self.cli("-i", self.write("in.sr", marked_session(b"\0", [("frame", 0, 0)])), "-O", "vcd").text
        head = head.partition("#0\n")[0].replace("1 us", "1 fs").replace("edgewise samplerate", "no")
        step = 10 ** 12
        self.write("in.vcd", head.replace("Acquisition", "no")
                   + f"#0\n0!\nr{step} )\n#{2 * step}\n$dumpon $end\n1!\n"
                   f"#{3 * step}\nr{50 * step} )\n0!\n#{4 * step + step // 2}\n$dumpon $end\n#{6 * step}\n")
        got = self.convert("-i", "in.vcd")
        self.assertEqual((got.rate, got.levels("a")), (10000, "0" * 20 + "1" * 10 + "0" * 30))
        self.assertEqual(got.marks, [("frame", 0, 10), ("trigger", 20), ("frame", 30, 500), ("trigger", 45)])

    def test_marks_move_with_shortened_gaps(self):
        marks = [("frame", 0, 0), ("trigger", 100), ("frame", 200, 1200)]
        self.cli("-i", self.write("in.sr", marked_session(bytes(300), marks)), "-o", "in.vcd")
        self.assertEqual(self.convert("-I", "vcd:compress=10", "-i", "in.vcd").marks,
                         [("frame", 0, 0), ("trigger", 10), ("frame", 20, 1020)])

    def test_deglitching_does_not_look_across_a_gap(self):
        samples = bytes([0] * 9 + [1, 1] + [0] * 9)
        for true_start, wanted in ((10, bytes(20)), (500, samples)):
            marks = [("frame", 0, 0), ("frame", 10, true_start), ("trigger", 20)]
            self.write("in.sr", marked_session(samples, marks))
            got = self.convert("-I", "srzip:deglitch=5us", "-i", "in.sr")
            self.assertEqual((got.samples, got.marks), (wanted, marks))

    def test_a_reopened_capture_decodes_as_it_did_live(self):
        for view in (["-P", "uart:rx=1", "-A", "uart=rx-data:rx-warnings"], ["-O", "csv:trigger:header=no"]):
            live = self.cli(*FRAMES, *view).stdout
            for name in ("frames.sr", "frames.vcd"):
                self.cli(*FRAMES, "-o", name)
                self.assert_same(self.cli("-i", name, *view).stdout, live)

    def test_stock_reads_all_samples(self):
        live = self.cli(*FRAMES, "-O", "binary").stdout
        for name, kind in (("frames.sr", []), ("frames.vcd", ["-I", "vcd"])):
            self.cli(*FRAMES, "-o", name)
            self.stock(*kind, "-i", name, "-o", "out.sr")
            self.assert_same(self.session().samples, live)

    def test_the_start_of_a_live_capture(self):
        before = time.time_ns() // 1000 * 1000
        self.assertTrue(before <= self.convert(*SIM, "--samples", 10).start <= time.time_ns())

    def test_the_start_of_other_analyzers_files(self):
        self.write("in.sal", sal({"a": [2, 3]}, trigger=3e-6, start_ms=1600000000123))
        got = self.convert("-i", "in.sal")
        self.assertEqual((got.start, got.marks), (1600000000123250000, [("trigger", 3)]))
        for stated, wanted in ((1600000000123, 1600000000122996000), (-28800000, None)):
            self.write("in.dsl", dsl(LEVELS, keys=f"trigger pos = 4\ntrigger time = {stated}\n"))
            self.assertEqual(self.convert("-i", "in.dsl").start, wanted)

    def test_frames_survive_a_kill(self):
        def saved_frames():
            try:
                return len(SessionFile(self.folder / "killed.sr").marks) // 2
            except (OSError, KeyError, zipfile.BadZipFile):
                return 0

        process = self.start(*CLI, *SIM, "-t", "9=r", "--samples", 1000, "--frames", 10 ** 6, "-o",
                             "killed.sr")
        self.wait_until(lambda: saved_frames() > 3)
        process.kill()
        process.wait()
        got = self.convert("-i", "killed.sr")
        count = -(-len(got.samples) // 2000)
        self.assertGreaterEqual(count, 1)
        self.assertEqual([mark for mark in got.marks if mark[0] == "frame"],
                         [("frame", 1000 * number, 5000 + 500000 * number) for number in range(count)])

    def test_damaged_marks_cost_no_samples(self):
        self.write("in.sr", marked_session(b"\1\2\3", [("trigger", 1), ("later", "word"), ("frame", 2)]))
        self.assertIn("line 3 of 'edgewise-marks-1'", self.cli("-i", "in.sr", "-o", "out.sr", status=1).said)
        self.assertEqual((self.session().samples, self.session().marks), (b"\1\2\3", [("trigger", 1)]))

    def test_units(self):
        self.write("in.csv", AMPERES)
        wanted = self.cli("-i", "in.csv", "-O", "csv:header=false").text
        self.assertTrue(wanted.startswith("A,°C,analog\n"))
        for source, target in itertools.pairwise(["in.csv", "1.sr", "2.vcd", "3.sr"]):
            self.cli("-i", source, "-o", target)
            self.assertEqual(self.cli("-i", target, "-O", "csv:header=false").text, wanted)


@needs("sigrok-cli")
class Channels(Case):
    def test_any_choice_is_saved_packed(self):
        for seed, count in enumerate((8, 8, 9, 16, 16, 24, 70, 200)):
            rng, size = random.Random(seed), (count + 7) // 8
            names = [f"w{number}" for number in range(count)]
            samples = rng.randbytes(size * 999) + rng.randbytes(size) * 70000 + rng.randbytes(size) * 900
            self.write("in.sr", pack(sr_members([samples], names, unitsize=size)))
            chosen = sorted(rng.sample(names, rng.randrange(1, count)), key=names.index)
            with self.subTest(chosen=chosen):
                self.cli("-i", "in.sr", "-C", ",".join(chosen), "-o", "out.sr")
                whole, saved = self.session("in.sr"), self.session()
                self.assertEqual(saved.logic_bits, {name: bit for bit, name in enumerate(chosen)})
                self.assertEqual(saved.unitsize, (len(chosen) + 7) // 8)
                self.assertTrue(levels_of(saved) == {name: whole.levels(name) for name in chosen})

    def test_stock_decodes_the_chosen_wires(self):
        self.cli(*SIM, "--time", "5ms", "-C", "2,6,7", "-o", "out.sr")
        self.assertEqual(self.stock("-i", "out.sr", "-P", "i2c:scl=6:sda=7", "-B", "i2c=data-write").text,
                         "I2C data")

    def test_a_channel_without_a_name_does_not_exist(self):
        samples = self.cli(*SIM, "--time", "5ms", "-O", "binary").stdout
        names = [name if name in "67" else None for name in "123456789"]
        self.write("in.sr", pack(sr_members([samples], names, "100 MHz", unitsize=2)))
        self.assertIn("Channels: 2\n- 6: logic\n- 7: logic\n", self.cli("-i", "in.sr", "--show").text)
        for decoder in ("i2c:scl=6:sda=7", "i2c"):
            self.assertEqual(self.cli("-i", "in.sr", "-P", decoder, "-B", "i2c=data-write").text, "I2C data")
        self.cli("-i", "in.sr", "-P", "uart:rx=1", status=1)

    def test_a_file_without_any_name_has_numbered_channels(self):
        self.write("in.sr", pack(sr_members([b"\1\2"], [], total=2)))
        self.cli("-i", "in.sr", "-o", "out.sr")
        self.assertEqual(levels_of(self.session()), {"0": "10", "1": "01"})

    def test_what_stock_passes_over(self):
        members = sr_members([b"\1\2", b"\3"])
        members["metadata"] = "[device-notes]\nprobe1=wrong\n" + members["metadata"]
        self.write("in.sr", pack({**members, "logic-1-0": b"\0"}))
        done = self.cli("-i", "in.sr", "-O", "binary")
        self.assertEqual((done.stdout, done.said), (b"\1\2\3", ""))


@needs("pulseview", "Xvfb", "xdotool")
class SavedByPulseView(Case):
    def test_all_frames_with_their_marks_and_units(self):
        rng = random.Random(1)
        samples = rng.randbytes(70000) + bytes(100000) + rng.randbytes(5)
        marks = [("frame", 0, 9), ("trigger", 66000), ("frame", 69000, 10 ** 6), ("trigger", 69000),
                 ("frame", 170001, 10 ** 7)]
        self.write("in.sr", marked_session(samples, marks, values=list(samples)))
        view = PulseView(self, "in.sr")
        view.wait_for_runs(1)
        self.cli("-i", view.export_vcd("out.vcd"), "-o", "exported.sr")
        for saved in (view.save(), self.session("exported.sr")):
            self.assert_same(saved.samples, samples)
            self.assert_same(saved.values("I"), list(samples))
            self.assertEqual((saved.marks, saved.start, saved.units), (marks, START, "9 A\n"))
        self.assert_same(view.export_binary("out.bin").read_bytes(), samples)

    def test_a_range_is_only_that(self):
        samples = random.Random(2).randbytes(30000)
        self.write("in.sr", marked_session(samples, [("frame", 0, 70), ("trigger", 5)]))
        view = PulseView(self, "in.sr")
        view.wait_for_runs(1)
        saved = view.save_between_cursors("out.sr")
        self.assertTrue(0 < len(saved.samples) < len(samples) and saved.samples in samples)
        self.assertEqual((saved.marks, saved.start), ([], None))

    def test_a_range_of_one_of_several_frames_is_refused(self):
        samples = random.Random(2).randbytes(30000)
        self.write("in.sr", marked_session(samples, [("frame", 0, 0), ("frame", 20000, 50000)]))
        view = PulseView(self, "in.sr")
        view.wait_for_runs(1)
        view.ask_to_save_between_cursors()
        view.choose_file("^Save File$", "part.sr")
        view.wait_for("refusal", lambda: "takes a range from the first frame" in view.said)
        view.wait_until_closed(gui.UNTITLED_WINDOW)
        self.assertFalse((self.folder / "part.sr").exists())
        self.assert_same(view.save().samples, samples)
        self.assertIn("all frames are saved", view.said)

    def test_a_disabled_channel_is_left_out(self):
        view = PulseView(self, "-d", "scanaplus:conn=sim:limit_samples=10000")
        view.run()
        whole = levels_of(view.save("whole.sr"))
        view.focus()
        view.click(gui.CHANNEL_9_LABEL)
        view.close_popup()
        view.focus()
        view.press("Delete")
        saved = view.save()
        del whole["9"]
        self.assertEqual((saved.unitsize, list(saved.logic_bits)), (1, list(whole)))
        self.assertTrue(levels_of(saved) == whole)
