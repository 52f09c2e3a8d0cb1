"""The shipped driver, through the real libusb and libftdi, on an emulated ScanaPLUS."""

import os
import random
import re
import signal
import subprocess
import time
from pathlib import Path

from support import CLI, EMULATOR, LAUNCHER, SANITIZER_RUNTIME, SOURCE, STOCK_CLI, Case, needs

WARM_UP = 65536
TRANSFERS = 120
# Until all transfers are in flight, a stall of a few milliseconds would lose samples.
PACED = f"--lead-in={TRANSFERS} --rate"
DEVICE_ID = "8c12 8e34 8f56"
# Root may open anything, unless it gives that up.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def start_commands(low=0x7F, high=0x7F, mode=0x40):
    return bytes.fromhex("8841 8964 8a64 8841 8840 8d01 8d05 8d01 8d02" + "8d06 8d02" * 57 + DEVICE_ID
                         + f"8840 89{low:02x} 8a{high:02x} 88{mode:02x} 8c00 8e00 8f00" + DEVICE_ID)


def encode(runs):
    return b"".join((length << 9 | levels).to_bytes(2, "big") for levels, length in runs)


def expand(runs):
    return b"".join(levels.to_bytes(2, "little") * length for levels, length in runs)


@needs(EMULATOR, "sigrok-cli")
class UsbCase(Case):
    """The device sends `runs` over and over."""

    def setUp(self):
        super().setUp()
        rng = random.Random(1)
        self.send([(rng.randrange(512), rng.choice([0, 1, 2, 127, rng.randrange(128)]))
                   for _ in range(20000)])

    def send(self, runs):
        self.runs, self.samples = runs, expand(runs)
        self.count = len(self.samples) // 2
        self.write("stream", encode(runs))

    def send_at(self, length):
        """Send runs of one length, and give the emulator's option that makes them 100 MHz."""
        rng = random.Random(length)
        self.send([(rng.randrange(512), length) for _ in range(20011)])
        return f"{PACED} {200000000 // length}"

    def on_bus(self, device, *command):
        return [EMULATOR, "--stream", "stream", "--log", "commands", *device.split(), "--", *command]

    def capture(self, *arguments, device="", driver="scanaplus", **options):
        return self.run_command(*self.on_bus(device, *CLI, "--driver", driver, *arguments), **options)

    def captured(self, *arguments, **options):
        return self.capture(*arguments, "-O", "binary", **options).stdout

    def commands(self):
        return (self.folder / "commands").read_bytes()

    def assert_start_of_stream(self, samples):
        self.assertTrue(samples)
        self.assert_same(samples, (self.samples * (len(samples) // len(self.samples) + 1))[:len(samples)])


class Stream(UsbCase):
    def test_exact_samples_and_commands(self):
        self.assert_same(self.captured("--samples", 3 * self.count), 3 * self.samples)
        self.assertEqual(self.commands(), start_commands())

    def test_same_as_the_stock_driver(self):
        arguments = ["--driver", "ikalogic-scanaplus", "--samples", 2 * self.count, "-o", "out.sr"]
        self.run_command(*self.on_bus("", *STOCK_CLI, *arguments))
        stock, stock_commands = self.session(), self.commands()
        self.run_command(*self.on_bus("", *CLI, *arguments))
        ours = self.session()
        self.assertEqual(len(stock.samples), 4 * self.count)
        self.assert_same(ours.samples, stock.samples)
        self.assertEqual((ours.rate, ours.logic_bits), (stock.rate, stock.logic_bits))
        self.assertEqual(self.commands(), stock_commands)

    def test_reads_of_odd_sizes(self):
        for size in (509, 511, 40001, WARM_UP + 1):
            with self.subTest(size):
                self.assert_same(self.captured("--samples", self.count, device=f"--short {size}"),
                                 self.samples)

    def test_exactly_the_warm_up_is_dropped(self):
        self.assert_same(self.captured("--samples", 1000, device=f"--warmup {WARM_UP + 2}"),
                         (bytes(2 * 127) + self.samples)[:2000])

    def test_limits_are_exact_and_the_nearer_wins(self):
        for limits, count in [("--samples 1", 1), ("--samples 12345", 12345), ("--time 3", 300000),
                              ("--time 1 --samples 300000", 100000), ("--time 3 --samples 777", 777)]:
            with self.subTest(limits):
                self.assert_same(self.captured(*limits.split()), self.samples[:2 * count])

    def test_many_transfers_are_in_flight(self):
        said = self.capture("--samples", 1, "-O", "null").said
        self.assertGreaterEqual(int(re.search(r"max_in_flight=(\d+)", said)[1]), 32)

    def test_closing_line(self):
        self.assertRegex(self.capture("--samples", 5000, "-O", "null", "-l", 3).said,
                         r"capture ended: 5000 samples, link rate [\d.]+ \w?B/s, "
                         r"queue high-water mark .+B, CPU time .+s, peak memory .+B\n")

    def test_continuous_until_a_key(self):
        process = self.start(*self.on_bus(self.send_at(127), *CLI, "--driver", "scanaplus", "--continuous",
                                          "-O", "binary"), stdout=subprocess.PIPE)
        first = process.stdout.read(2 * len(self.samples))
        process.stdin.write(b"\n")
        process.stdin.flush()
        at = len(first)
        while block := process.stdout.read(len(self.samples)):
            self.assertTrue(self.samples.startswith(block), f"wrong after byte {at}")
            at += len(block)
        self.assertEqual(process.wait(), 0, process.stderr.read())
        self.assertEqual(first, 2 * self.samples)


class Finding(UsbCase):
    def units(self, *arguments, device=""):
        done = self.run_command(*self.on_bus(device, *CLI, "--scan", *arguments))
        self.assertIn(" claims=0", done.said)
        self.assertEqual(self.commands(), b"")
        return re.findall(r"scanaplus:conn=(\S+) - IKALOGIC ScanaPLUS \[S/N: (\w+)\]", done.text), done.text

    def test_one_unit_is_listed_once_and_left_alone(self):
        units, text = self.units()
        self.assertEqual(units, [("1.2", "FAKE0001")])
        self.assertEqual(text.count("ScanaPLUS"), 1)

    def test_another_ft232h_is_not_listed(self):
        self.assertEqual(sorted(self.units("--driver", "scanaplus", device="--neighbours")[0]),
                         [("1.2", "FAKE0001"), ("1.4", "FAKE0002")])

    def test_conn_chooses_a_unit(self):
        for conn, serials in [("1.2", ["FAKE0001"]), ("001.004", ["FAKE0002"]), ("FAKE0002", ["FAKE0002"]),
                              ("0403.6014", ["FAKE0001", "FAKE0002"]), ("1.3", []), ("OTHER001", [])]:
            with self.subTest(conn):
                units, _ = self.units("--driver", f"scanaplus:conn={conn}", device="--neighbours")
                self.assertEqual(sorted(serial for _, serial in units), serials)

    def test_the_chosen_unit_captures(self):
        for driver in ("scanaplus:conn=FAKE0001", "ikalogic-scanaplus:conn=1.2"):
            self.assert_same(self.captured("--samples", 999, device="--neighbours", driver=driver),
                             self.samples[:1998])

    def test_busy_unit(self):
        self.assertIn("at 1.2 is busy; close the other program",
                      self.capture("--samples", 1, device="--busy", status=1).said)

    def test_missing_permission(self):
        command = self.on_bus("--neighbours", *UNPRIVILEGED, *CLI, "--driver", "scanaplus:conn=FAKE0002",
                              "--samples", 1)
        self.assertRegex(self.run_command(*command, status=1).said,
                         "no permission to open the ScanaPLUS at 1.4; install the udev rule")

    def test_doctor(self):
        if SANITIZER_RUNTIME:
            self.skipTest("a sanitized overlay loads only after the sanitizer's runtime")
        text = self.run_command(*self.on_bus("--neighbours", *UNPRIVILEGED, LAUNCHER, "--doctor"),
                                status=1).text
        self.assertRegex(text, "ok +the ScanaPLUS FAKE0001 at conn=1.2 can be opened")
        self.assertRegex(text, r"(?s)PROBLEM +no permission to open the ScanaPLUS at 1.4.*sudo cp ")
        self.assertEqual(text.count("PROBLEM"), 1, text)


class FullSpeed(UsbCase):
    COMPLAINT = "at 1.2 is on a full-speed USB link .*; plug it straight into the computer"

    def test_it_is_listed_but_refused(self):
        self.assertIn("conn=1.2", self.capture("--scan", device="--full-speed").text)
        done = self.capture("--samples", 100000, "-O", "binary", device="--full-speed", status=1)
        self.assertRegex(done.said, self.COMPLAINT)
        self.assertEqual((done.stdout, self.commands()), (b"", b""))

    def test_doctor(self):
        if SANITIZER_RUNTIME:
            self.skipTest("a sanitized overlay loads only after the sanitizer's runtime")
        text = self.run_command(*self.on_bus("--full-speed", LAUNCHER, "--doctor"), status=1).text
        self.assertRegex(text, f"PROBLEM +the ScanaPLUS {self.COMPLAINT}")

    def test_libftdi_reads_the_emulators_small_packets(self):
        self.run_command(*self.on_bus("--full-speed", *STOCK_CLI, "--driver", "ikalogic-scanaplus",
                                      "--samples", 100000, "-o", "out.sr"))
        self.assert_start_of_stream(self.session().samples)


class UdevRule(Case):
    def test_an_unknown_group_costs_only_the_group(self):
        lines = (SOURCE / "contrib/60-edgewise.rules").read_text().splitlines()
        rules = [set(line.split(", ")) for line in lines if line and not line.startswith("#")]
        conditions = [{term for term in rule if re.search("[=!]=", term)} for rule in rules]
        self.assertEqual([rule - condition for rule, condition in zip(rules, conditions)],
                         [{'MODE="0660"', 'TAG+="uaccess"', 'ENV{ID_MM_DEVICE_IGNORE}="1"'},
                          {'GROUP="plugdev"'}])
        self.assertEqual(conditions[0], conditions[1])
        self.assertIn('ATTR{product}=="SCANAPLUS"', conditions[0])


class Settings(UsbCase):
    def assert_commands(self, settings, wanted):
        with self.subTest(settings):
            self.capture(*settings.split(), "--samples", 1, "-O", "null")
            self.assertEqual(self.commands(), wanted)

    def test_thresholds(self):
        for volts, code in [(0.6, 0x2E), (0.75, 0x39), (0.9, 0x45), (1.4, 0x6C), (1.65, 0x7F),
                            (0.8, 0x39), (1.6, 0x7F)]:
            self.assert_commands(f"--config voltage_threshold={volts}-{volts}", start_commands(code, code))

    def test_threshold_of_one_group(self):
        self.assert_commands("-g 1-4 --config voltage_threshold=0.9-0.9", start_commands(low=0x45))
        self.assert_commands("-g 5-9 --config voltage_threshold=0.9-0.9", start_commands(high=0x45))

    def test_coupling(self):
        for name, mode in [("single-ended", 0x40), ("diff-5-6", 0x50), ("diff-7-8", 0x48),
                           ("diff-both", 0x58)]:
            self.assert_commands(f"-g 5-9 --config coupling={name}", start_commands(mode=mode))

    def test_a_wrong_value_starts_nothing(self):
        for settings, cause in [("--config voltage_threshold=2.5-2.5", "the threshold must be"),
                                ("-g 5-9 --config coupling=AC", "the coupling must be"),
                                ("--config samplerate=3M", "must divide 100 MHz"),
                                ("--config captureratio=101", "must be 0 to 100"),
                                ("--config buffersize=10", "4096 bytes or more")]:
            with self.subTest(settings):
                self.assertIn(cause, self.capture(*settings.split(), "--samples", 1, status=1).said)
                self.assertEqual(self.commands(), b"")


class Triggers(UsbCase):
    def test_each_kind_of_match(self):
        self.send([(0, 100), (1, 100), (3, 100), (2, 100), (0x102, 1), (6, 99)])
        for trigger, at in [("1=1", 100), ("1=0,2=1", 300), ("2=r", 200), ("1=f", 300), ("9=e", 400),
                            ("9=f,3=r", 401), ("3=f", 500)]:
            with self.subTest(trigger):
                self.assert_same(self.captured("-t", trigger, "--config", "captureratio=25",
                                               "--samples", 200),
                                 (2 * self.samples)[2 * (at - 50):2 * (at + 150)])

    def test_the_mark_is_on_the_sample(self):
        self.send([(0, 127)] * 9 + [(1, 127)])
        text = self.capture("-t", "1=r", "--config", "captureratio=50", "--samples", 4, "-C", "1",
                            "-O", "csv:trigger=true:header=false:label=off").text
        self.assertEqual(text.split(), ["0,0", "0,0", "1,1", "1,0"])


class Faults(UsbCase):
    def test_every_received_sample_is_saved(self):
        for fault, cause in [("--unplug-after", "was unplugged"), ("--stall-after", "has been silent"),
                             ("--mute --stall-after", "has been silent")]:
            with self.subTest(fault):
                said = self.capture("--samples", "1G", "-o", "out.sr", status=1,
                                    device=f"{fault} {WARM_UP + 2 * 15000 + 1}").said
                wanted = expand(self.runs[:15000])
                self.assertIn(f"capture ended after {len(wanted) // 2} samples: the ScanaPLUS {cause}", said)
                self.assert_same(self.session().samples, wanted)

    def test_a_fault_in_the_warm_up_leaves_an_old_file(self):
        old = self.write("out.sr", "old")
        self.capture("--samples", 1000, "-o", old, device="--unplug-after 5000", status=1)
        self.assertEqual(old.read_text(), "old")

    def test_a_fault_past_the_limit_is_none(self):
        self.assert_same(self.captured("--samples", 100, device=f"--unplug-after {WARM_UP + 4000}"),
                         self.samples[:200])

    def test_a_full_queue_keeps_the_part_without_a_gap(self):
        done = self.capture("--config", "buffersize=100000", "--samples", "100G", "-O", "binary", status=1)
        self.assertRegex(done.said, f"after {len(done.stdout) // 2} samples: the output could not keep up")
        self.assert_start_of_stream(done.stdout)


class Gaps(UsbCase):
    """The rates are low, so that the transfers in flight cover any stall but that of the test."""

    def stall(self, seconds, device, *arguments):
        raw = self.write("raw", "")
        process = self.start(*self.on_bus(device, *CLI, "--driver", "scanaplus", "-o", "out.sr", "--config",
                                          "capturefile=raw:samplerate=1M", *arguments))
        self.wait_until(lambda: raw.stat().st_size > WARM_UP)
        client = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
        os.kill(client, signal.SIGSTOP)
        time.sleep(seconds)
        os.kill(client, signal.SIGCONT)
        said = process.stderr.read().decode()
        return process.wait(), said

    def recorded_records(self):
        """How many there are. They must be the start of the stream."""
        raw, stream = (self.folder / "raw").read_bytes()[WARM_UP:], encode(self.runs)
        self.assert_same(raw, (stream * (len(raw) // len(stream) + 1))[:len(raw)])
        return len(raw) // 2

    def test_a_stall_ends_the_capture_at_the_gap(self):
        status, said = self.stall(2, self.send_at(40), "--time", "100s")
        self.assertEqual(status, 1, said)
        records = self.recorded_records()
        self.assertGreater(2 * records, TRANSFERS // 2 * 65536)
        self.assertEqual(len(self.session().samples) // 2, records * 40 // 100)
        self.assertIn(f"after {records * 40 // 100} samples: the ScanaPLUS lost samples "
                      f"{records * 40 / 1e8:.6f} s after its start, as the computer did not read", said)

    def test_a_stall_that_the_transfers_cover_is_no_fault(self):
        status, said = self.stall(0.5, self.send_at(127), "--time", "1s")
        self.assertEqual(status, 0, said)
        self.assertGreaterEqual(self.recorded_records() * 127, 100000000)

    def test_a_link_that_is_too_slow(self):
        self.send([(0, 2), (1, 2)])
        for arguments, state in [("--samples 1000", ""), ("--samples 1000 -t 2=r", ""),
                                 ("--samples 1000 --frames 3", "with 0 of 3 frames whole, ")]:
            with self.subTest(arguments):
                done = self.capture(*arguments.split(), "-O", "binary", device=f"{PACED} 2000000", status=1)
                self.assertRegex(done.said, f"after 0 samples: {state}the ScanaPLUS lost .* faster than USB")
                self.assertEqual(done.stdout, b"")

    def test_signals_that_become_too_fast(self):
        idle = [(number % 2, 127) for number in range(300000)]
        self.runs = idle + [(2, 1), (3, 1)] * 1000000
        self.write("stream", encode(self.runs))
        self.assertIn("faster than USB", self.capture("--config", "capturefile=raw", "--time", "9s", "-O",
                                                      "null", device=f"{PACED} 1574803", status=1).said)
        self.assertLessEqual(self.recorded_records(), len(idle) + 1000)


class Recording(UsbCase):
    def record(self, *arguments, **options):
        return self.captured("--config", "capturefile=raw", *arguments, **options)

    def replay(self, *arguments, **options):
        return self.cli("--driver", "scanaplus:conn=file/raw", *arguments, "-O", "binary", **options)

    def test_replay_gives_the_same_samples(self):
        live = self.record("--samples", 500000, device="--short 509")
        self.assert_start_of_stream(live)
        self.assert_same(self.replay("--samples", 500000).stdout, live)

    def test_a_fault_is_recorded_to_its_last_byte(self):
        live = self.record("--samples", "1G", device=f"--unplug-after {WARM_UP + 999}", status=1)
        self.assertEqual((self.folder / "raw").read_bytes()[WARM_UP:], encode(self.runs)[:999])
        self.assert_same(self.replay("--samples", 0).stdout, live)
        self.assertIn("the recording ends before the limit", self.replay("--samples", "1G", status=1).said)

    def test_a_replay_cannot_overwrite_its_recording(self):
        raw = self.write("raw", bytes(WARM_UP) + encode(self.runs))
        self.assertIn("would overwrite",
                      self.replay("--config", "capturefile=./raw", "--samples", 1, status=1).said)
        self.assertEqual(raw.stat().st_size, WARM_UP + 2 * len(self.runs))

    def test_a_run_that_cannot_start_keeps_an_old_file(self):
        raw = self.write("raw", "old")
        (self.folder / "link").hardlink_to(raw)
        for arguments, cause in [("-o nowhere/out.sr", "nowhere/out.sr"), ("-O csv:time=maybe", "maybe"),
                                 ("-o raw", "the same file"), ("-o ./link -O vcd", "the same file"),
                                 ("-t 1=r --config triggerpattern=stop", "stop")]:
            with self.subTest(arguments):
                self.assertIn(cause, self.capture("--config", "capturefile=raw", "--samples", 9,
                                                  *arguments.split(), status=1).said)
                self.assertEqual(raw.read_bytes(), b"old")

    def test_a_run_that_cannot_start_leaves_no_new_file(self):
        self.capture("--config", "capturefile=raw", "--samples", 9, "-o", "raw", status=1)
        self.assertFalse((self.folder / "raw").exists())

    def test_a_full_disk_is_an_error(self):
        self.assertIn("cannot record to /dev/full: No space left",
                      self.capture("--config", "capturefile=/dev/full", "--samples", 9, status=1).said)
