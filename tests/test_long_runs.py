"""Runs of every length through the writers, against a model that knows only the changes."""

import random
import re
import signal as signals
import struct
import subprocess

from support import CLI, PATIENCE_SECONDS, Case

HEAD = "$timescale 1 ns $end\n{}$enddefinitions $end\n"
WARM_UP_BYTES = 65536


class Signal:
    """Random runs on one-bit wires and reals. A run is its length, its levels and its values."""

    def __init__(self, seed, wires, reals, longest, total):
        chance = random.Random(seed)
        self.wires, self.reals, self.runs = wires, reals, []
        levels, values, self.length = 0, (0.0,) * reals, 0
        while self.length < total:
            # Stretches of like runs, so that packets of every kind follow each other.
            scale = 2 << chance.randrange(longest)
            for _ in range(chance.choice([1, 2, 5, min(300, total // scale // 8)])):
                if wires and (not reals or chance.random() < 0.7):
                    levels ^= 1 << chance.randrange(wires)
                else:
                    values = tuple((value + chance.randrange(1, 9) / 4) % 16 for value in values)
                self.runs.append((chance.randrange(1, scale), levels, values))
                self.length += self.runs[-1][0]

    def changes(self):
        time = 0
        for length, levels, values in self.runs:
            yield time, levels, values
            time += length

    def vcd(self):
        lines = [HEAD.format("".join([f"$var wire 1 w{i} w{i} $end\n" for i in range(self.wires)]
                                     + [f"$var real 64 r{i} r{i} $end\n" for i in range(self.reals)]))]
        before = None
        for time, levels, values in self.changes():
            lines.append(f"#{time}")
            lines += [f"{levels >> i & 1}w{i}" for i in range(self.wires)
                      if before is None or (before ^ levels) >> i & 1]
            lines += [f"r{value} r{i}" for i, value in enumerate(values)]
            before = levels
        return "\n".join(lines) + f"\n#{self.length}\n"

    def logic(self, flip=0):
        size = (self.wires + 7) // 8
        return b"".join(bytes(byte ^ flip for byte in levels.to_bytes(size, "little")) * length
                        for length, levels, _ in self.runs)

    def analog(self, channel):
        return b"".join(struct.pack("<f", values[channel]) * length for length, _, values in self.runs)

    def rows(self):
        rows = [(time, *(levels >> i & 1 for i in range(self.wires)), *values)
                for time, levels, values in self.changes()]
        return rows + [(self.length - 1, *rows[-1][1:])] * (self.runs[-1][0] > 1)


class LongRuns(Case):
    def convert(self, signal, *arguments):
        self.write("in.vcd", signal.vcd())
        return self.cli("-I", "vcd:downsample=1", "-i", "in.vcd", *arguments).text

    def rows(self, *source):
        text = self.cli(*source, "-O", "csv:dedup=true:header=false:label=off").text
        return [tuple(map(float, line.split(","))) for line in text.splitlines()]

    def signals(self, longest, total_bytes):
        for seed, (wires, reals) in enumerate([(1, 0), (9, 0), (20, 0), (64, 0), (1001, 0), (0, 1), (3, 2)]):
            size = (wires + 7) // 8 + 4 * reals
            yield Signal(seed, wires, reals, longest - size.bit_length(), total_bytes // size)

    def test_session_files(self):
        for signal in self.signals(23, 20 << 20):
            self.convert(signal, "-o", "out.sr")
            session = self.session()
            self.assert_same(session.samples, signal.logic())
            for i in range(signal.reals):
                self.assert_same(session.analog_bytes(f"r{i}"), signal.analog(i))

    def test_a_capture_inverted(self):
        signal = Signal(3, 8, 0, 20, 6 << 20)
        records = b"".join(bytes([2 * 127, levels]) * (length // 127) + bytes([2 * (length % 127), levels])
                           for length, levels, _ in signal.runs)
        self.write("stream", bytes(WARM_UP_BYTES) + records)
        self.cli("-d", "scanaplus:conn=file/stream", "--samples", signal.length, "-T", "invert",
                 "-o", "out.sr")
        self.assert_same(self.session().samples[::2], signal.logic(flip=0xff))

    def test_lists_of_changes(self):
        for signal in self.signals(34, 50 << 30):
            self.convert(signal, "-O", "vcd", "-o", "out.vcd")
            wanted = signal.rows()
            for name in "in.vcd", "out.vcd":
                self.assert_same(self.rows("-I", "vcd:downsample=1", "-i", name), wanted)
            self.assertEqual(set(re.findall(r"sample count: (\d+)", self.convert(signal, "--show"))),
                             {str(signal.length)})

    def test_outputs_that_show_every_sample(self):
        signal = Signal(1, 9, 0, 18, 500000)
        self.convert(signal, "-O", "binary", "-o", "out")
        self.assert_same((self.folder / "out").read_bytes(), signal.logic())
        wanted = "".join((",".join(str(levels >> i & 1) for i in range(9)) + "\n") * length
                         for length, levels, _ in signal.runs)
        self.assert_same(self.convert(signal, "-O", "csv:header=false:label=off"), wanted)

    def test_stock_reads_the_session_file(self):
        signal = Signal(2, 9, 0, 21, 6 << 20)
        self.convert(signal, "-o", "out.sr")
        self.assert_same(self.stock("-i", "out.sr", "-O", "binary").stdout, signal.logic())


class Limit(Case):
    def convert(self, seconds, *arguments, status=0):
        changes = "".join(f"#{time} {level}!\n" for time, level in ((0, 0), (1, 1), (seconds * 10**9 - 1, 0)))
        self.write("in.vcd", f"{HEAD.format('$var wire 1 ! a $end ')}{changes}#{seconds * 10**9}\n")
        return self.cli("-I", "vcd:downsample=1", "-i", "in.vcd", *arguments, status=status)

    def test_an_hour_at_1_ghz_passes_where_only_edges_count(self):
        for arguments, wanted in ((["--show"], "count: 3600000000000\n"),
                                  (["-O", "vcd"], "#3599999999999\n0!"),
                                  (["-O", "csv:dedup=true"], "\n3599999999999,0\n"),
                                  (["-P", "counter:data=a", "--protocol-decoder-samplenum"],
                                   "-3599999999999 counter-1: 2\n")):
            with self.subTest(arguments=arguments):
                self.assertIn(wanted, self.convert(3600, *arguments).text)
                self.assertIn("limit is 256 TiB", self.convert(300000, *arguments, status=1).said)

    def test_ctrl_c_ends_the_decoding_of_a_long_pause(self):
        # One byte, and then an hour in which the decoder wakes 41 million times.
        self.write("in.vcd", "$timescale 1 us $end $var wire 1 ! a $end $enddefinitions $end\n"
                             "#0 1!\n#11 0!\n#20 1!\n#3600000000\n")
        process = self.start(*CLI, "-I", "vcd:downsample=1", "-i", "in.vcd", "-P", "uart:rx=a",
                             "-B", "uart=rx", stdout=subprocess.PIPE)
        self.assertEqual(process.stdout.read(1), b"\xff")
        process.send_signal(signals.SIGINT)
        self.assertEqual(process.wait(PATIENCE_SECONDS), -signals.SIGINT)

    def test_it_is_refused_where_the_samples_would_fill_the_disk(self):
        for arguments in (["-o", "out.sr"], ["-O", "csv"], ["-O", "bits"],
                          ["-P", "counter:data=a", "-o", "out.sr"]):
            with self.subTest(arguments=arguments):
                self.assertIn("limit is 256 GiB", self.convert(3600, *arguments, status=1).said)
