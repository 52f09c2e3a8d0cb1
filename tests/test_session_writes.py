"""Replays the writes that made a .sr file, and opens the file as it was after each of them."""

import io
import random
import re
import zipfile

from support import CLI, Case, needs

PAGE = 4096
CALL = re.compile(r'pwrite64\(\d+, "([^"]*)", \d+, (\d+)|ftruncate\(\d+, (\d+)')


def written(state, offset, data):
    return state[:offset].ljust(offset, b"\0") + data + state[offset + len(data):]


@needs("sigrok-cli", "strace")
class Replay(Case):
    def steps(self, *arguments):
        """For each write: the states that a kill inside it could leave, and the state after it."""
        self.run_command("strace", "-f", "-o", "calls", "-xx", "-s", 1 << 24, "-P", self.folder / "out.sr",
                         "-e", "trace=pwrite64,ftruncate", *CLI, *arguments, "-o", "out.sr")
        state = b""
        for text, offset, size in CALL.findall((self.folder / "calls").read_text()):
            if size:
                cut, state = [], state[:int(size)]
            else:
                data, offset = bytes.fromhex(text.replace("\\x", "")), int(offset)
                cut = [written(state, offset, data[:end])
                       for end in range(PAGE - offset % PAGE, len(data), PAGE)
                       if state and offset + len(data) > len(state)]
                state = written(state, offset, data)
            if state:
                yield cut, state
        self.assert_same(state, (self.folder / "out.sr").read_bytes())

    def members(self, state):
        with zipfile.ZipFile(io.BytesIO(state)) as archive:
            names = archive.namelist()
            archive.read(names[-1])
            return [(member.filename, member.file_size) for member in archive.infolist()]

    def logic_bytes(self, members):
        return sum(size for name, size in members if name.startswith("logic"))

    def analog_values(self, members):
        return sum(size for name, size in members if name.startswith("analog")) // 4

    def test_stock_and_zipfile_open_every_state_of_a_capture(self):
        counts = []
        for _, state in self.steps("-d", "scanaplus:conn=sim", "--time", "100ms"):
            counts.append(self.logic_bytes(self.members(state)) // 2)
            shown = self.stock("-i", self.write("state.sr", state), "--show").text
            self.assertEqual(re.findall(r"sample count: (\d+)", shown), [str(counts[-1])] * bool(counts[-1]))
        self.assertEqual((counts, counts[0], counts[-1]), (sorted(counts), 0, 10 ** 7))

    def test_a_directory_of_many_pages_and_kills_inside_a_write(self):
        rng = random.Random(1)
        columns, rows = 250, 600
        self.write("in.csv", "".join(",".join(f"{rng.random():.6f}" for _ in range(columns)) + "\n"
                                     for _ in range(rows)))
        before, cuts = [], []
        for cut, state in self.steps("-I", "csv:samplerate=1k:header=false", "-i", "in.csv"):
            for part in cut:
                self.write("state.sr", part)
                values = self.stock("-i", "state.sr", "-O", "bits").text.count(" V")
                self.assertEqual(values, self.analog_values(before))
                # The channels that had no samples yet are reported.
                self.cli("-i", "state.sr", "-o", "mended.sr", status=int(len(before) < 3 + columns))
                mended = self.members((self.folder / "mended.sr").read_bytes())
                self.assertEqual(values, self.analog_values(mended))
            cuts.append(len(cut))
            members = self.members(state)
            self.assertEqual(members[:len(before)], before)
            before = members
        self.assertGreaterEqual(len(before), 3 + columns)
        self.assertGreater(max(cuts), 2, "no directory of several pages has moved")
