"""Protocol decoding, with the real libsigrokdecode as the judge."""

import random
import shutil
import subprocess

from support import BUILD, CLI, LAUNCHER, SOURCE, STOCK_CLI, Case

CLIENT = BUILD / "tests/clients/decoding"
LATER_LIBRARY = BUILD / "tests/clients/later-libsigrokdecode.so"
OWN_DECODERS = {"SIGROKDECODE_DIR": str(SOURCE / "tests/data/decoders")}
SIMULATED = ("-d", "scanaplus:conn=sim")
UART = ("-P", "uart:rx=1", "-B", "uart=rx")
EDGES = ("-I", "binary:numchannels=2", "-i", "edges")


class DecodeCase(Case):
    def run_command(self, *command, env=None, **options):
        return super().run_command(*command, env={**OWN_DECODERS, **(env or {})}, **options)

    def capture(self, time="10ms"):
        self.cli(*SIMULATED, "--time", time, "-o", "capture.sr")
        return "-i", "capture.sr"

    def write_edges(self):
        self.write("edges", bytes([0, 0, 1, 1, 0, 1, 1, 1, 0, 0, 1]))


class Wait(DecodeCase):
    def client(self, *arguments, overlay=True):
        # In a sanitizer's build the client has its runtime, and needs the same preload.
        return self.run_command(*CLI[:-1 if overlay else -2], CLIENT, *arguments).text

    def test_random_conditions_signals_and_chunks(self):
        wanted = self.client("turns", 0, 40, overlay=False)
        self.assertGreater(wanted.count("\n"), 20000)
        self.assert_same(self.client("turns", 0, 40), wanted)

    def test_sessions_on_threads_that_are_cancelled(self):
        self.assert_same(self.client("threads", 100, 4), self.client("turns", 100, 4, overlay=False))

    def test_runs_of_every_length_from_the_bus(self):
        for seed, (channels, longest) in enumerate([(3, 18), (11, 19), (20, 12), (11, 6), (300, 14)]):
            chance = random.Random(seed)
            time, changes = 0, []
            while time < 1 << longest + 3:
                changes.append(f"#{time} b{chance.getrandbits(channels):b} !\n")
                time += chance.randrange(1, 2 << chance.randrange(longest + 1))
            self.write("in.vcd", f"$timescale 1 us $end $var wire {channels} ! d $end $enddefinitions $end\n"
                       f"{''.join(changes)}#{time}\n")
            names = [line[2:-7] for line in self.cli("-i", "in.vcd", "--show").text.splitlines()
                     if line.endswith(": logic")]
            wiring = ":".join(f"c{i}={chance.choice(names)}" for i in range(4))
            decode = ("-P", f"wanderer:seed={seed}:reach={1 << longest - 4}:{wiring}")
            with self.subTest(channels=channels):
                self.cli("-i", "in.vcd", "-o", "in.sr")
                wanted = self.stock("-i", "in.sr", *decode).text
                self.assertGreater(wanted.count("\n"), 20)
                self.assert_same(self.cli("-i", "in.vcd", *decode).text, wanted)


class InstalledDecoders(DecodeCase):
    def test_annotations_and_binary_output(self):
        capture = self.capture()
        for decode in (("-P", "uart:rx=1"), UART, ("-P", "spi:clk=2:mosi=3:miso=4:cs=5"),
                       ("-P", "i2c:scl=6:sda=7,eeprom24xx"), ("-P", "timing:data=9"),
                       ("-P", "i2c:scl=6:sda=7", "-M", "i2c"),
                       ("-P", "uart:rx=1", "--protocol-decoder-jsontrace")):
            with self.subTest(decode=decode):
                self.assert_as_stock(*capture, *decode, "--protocol-decoder-samplenum")

    def test_a_stock_driver(self):
        self.assert_as_stock("-d", "demo:analog_channels=0", "--samples", 5000, "-P", "spi:clk=D0:mosi=D1")

    def test_live_stacks_each_give_their_own_lines(self):
        stacks = ("-P", "uart:rx=1", "-P", "i2c:scl=6:sda=7", "--protocol-decoder-samplenum")
        ours = self.cli(*SIMULATED, "--time", "20ms", *stacks).text.splitlines()
        stock = self.stock(*self.capture("20ms"), *stacks).text.splitlines()
        for name in "uart-1", "i2c-1":
            wanted = [line for line in stock if name in line]
            self.assertTrue(wanted)
            self.assertEqual([line for line in ours if name in line], wanted)

    def test_decoders_that_ask_for_their_channels_at_every_edge(self):
        self.write("count", bytes(range(256)) * 40)
        count = ("-I", "binary:samplerate=1000", "-i", "count")
        items = self.cli(*count, "-P", "parallel:clk=0:d0=1:d1=2", "-A", "parallel=items").text.split()[1::2]
        self.assertEqual(items, (list("0123") * 1280)[:-1])
        self.assertIn("graycode-1", self.cli(*count, "-P", "graycode:d0=3:d1=4").text)


class Faults(DecodeCase):
    def assert_ends_as_in_stock(self, status, *arguments):
        self.write_edges()
        stock, ours = self.stock(*EDGES, *arguments), self.cli(*EDGES, *arguments, status=status)
        self.assertTrue(stock.stdout)
        self.assertEqual(ours.stdout, stock.stdout)
        return stock.said, ours.said

    def test_an_exception_ends_with_status_1(self):
        for stack, name in ("faulty:mistake=raise", "faulty-1"), ("faulty,faulty:mistake=raise", "faulty-2"):
            with self.subTest(stack=stack):
                stock, ours = self.assert_ends_as_in_stock(1, "-P", stack)
                self.assertIn("ZeroDivisionError", stock)
                self.assertEqual(ours, f"{stock}edgewise: {name} raised an exception, so the decoding is "
                                 "not complete\n")

    def test_an_exception_that_the_library_overlooks(self):
        self.write("in.csv", "a\n0\n1\n")
        done = self.cli("-I", "csv:samplerate=5", "-i", "in.csv", "-P", "faulty:mistake=refuse the rate",
                        status=1)
        self.assertIn("too fast", done.said)

    def test_a_message_keeps_its_place_among_the_annotations(self):
        self.write_edges()
        stock, ours = (self.run_command("sh", "-c", '"$@" 2>&1 || true', "sh", *client, *EDGES, "-P",
                                        "faulty,faulty:mistake=raise").text for client in (STOCK_CLI, CLI))
        self.assertIn("ZeroDivisionError", stock)
        self.assertEqual(ours[:len(stock)], stock)

    def test_calls_that_the_library_refuses(self):
        for mistake in ("wait for a number", "wait for a list of lists", "wait for a level", "wait twice",
                        "wait for half a sample", "put at no time", "put nowhere"):
            with self.subTest(mistake=mistake):
                stock, ours = self.assert_ends_as_in_stock(1, "-P", f"faulty:mistake={mistake}")
                self.assertEqual(ours.splitlines()[0], stock.splitlines()[0])

    def test_output_that_the_library_drops_or_mends(self):
        for mistake in "before the start", "no list", "no class", "no text", "many texts", "no bytes":
            with self.subTest(mistake=mistake):
                output = ("-B", "faulty") if mistake == "no bytes" else ()
                stock, ours = self.assert_ends_as_in_stock(0, "-P", f"faulty:mistake=put {mistake},faulty",
                                                           *output)
                self.assertEqual(ours, stock)

    def test_an_exception_ends_an_endless_capture(self):
        process = self.start("env", *(f"{name}={value}" for name, value in OWN_DECODERS.items()), *CLI,
                             *SIMULATED, "--continuous", "-P", "faulty:data=1:mistake=raise", "-B", "faulty",
                             stdout=subprocess.DEVNULL)
        self.assertIn(b"faulty-1 raised an exception", process.stderr.read())
        self.assertEqual(process.wait(), 1)

    def test_an_exception_does_not_cut_the_saved_file_short(self):
        for source in (*SIMULATED, "--time", "30ms"), self.capture("30ms"):
            self.cli(*source, "-P", "faulty:data=1:mistake=raise", "-o", "out.sr", status=1)
            self.assertEqual(len(self.session().samples), 6000000)


class ChannelNames(DecodeCase):
    TABLE = "tx,rx,volts\n" + "0,1,0.5\n1,1,2.5\n" * 3

    def refusal(self, *decode, source=("-I", "csv:samplerate=1000", "-i", "in.csv")):
        self.write("in.csv", self.TABLE)
        done = self.cli(*source, *decode, status=1, stdin=self.TABLE.encode())
        self.assertEqual(done.text, "")
        return done.said

    def test_an_unknown_name_lists_the_known_ones(self):
        for decode in (("-P", "counter:data=txd"), ("--protocol-decoders=counter:data=tx:reset=txd",),
                       ("-P", "faulty:data=tx,faulty", "-P", "counter:data=txd")):
            with self.subTest(decode=decode):
                self.assertIn("no channel 'txd'; the logic channels are 'tx', 'rx'\n", self.refusal(*decode))

    def test_from_every_source(self):
        for source in ((*SIMULATED, "--time", "1ms"), ("-d", "demo", "--samples", 100), self.capture("1ms"),
                       ("-I", "binary", "-i", "in.csv"), ("-i", "-")):
            with self.subTest(source=source):
                self.assertIn("no channel 'txd'", self.refusal("-P", "counter:data=txd", source=source))

    def test_a_short_input_from_a_pipe_is_wired_as_named(self):
        vcd = b"$timescale 1us $end $var wire 1 ! a $end $var wire 1 % b $end $enddefinitions $end\n" \
              b"#0 0! 0%\n#1 1!\n#2 1%\n#3\n"
        self.assertEqual(self.cli("-i", "-", "-P", "faulty:data=b", stdin=vcd).text, "faulty-1: 2 3 (1,)\n")

    def test_an_analog_channel_or_none(self):
        self.assertIn("cannot read the analog channel 'volts'", self.refusal("-P", "counter:data=volts"))
        self.assertIn("no channel ''", self.refusal("-P", "counter:data"))

    def test_a_missing_channel_is_refused_unless_the_others_are_where_stock_reads_them(self):
        self.assertIn("-P i2c also needs sda=CHANNEL", self.refusal("-P", "i2c:scl=rx"))
        self.write("start", bytes([3, 1, 1]))
        self.assertEqual(self.cli("-I", "binary:samplerate=1", "-i", "start", "-P", "i2c:scl=0").text,
                         "i2c-1: Start\n")


class Loading(DecodeCase):
    def with_later_library(self, *arguments, **options):
        script = f'LD_PRELOAD="$LD_PRELOAD:{LATER_LIBRARY}" exec sigrok-cli "$@"'
        return self.run_command(*CLI[:-1], "sh", "-c", script, "sh", *arguments, **options)

    def test_the_module_is_loaded_only_to_decode(self):
        for decode, is_loaded in ((), False), (UART, True):
            said = self.cli(*SIMULATED, "--samples", 10, *decode, env={"LD_DEBUG": "files"}).said
            self.assertEqual("libedgewise-decode.so" in said, is_loaded)

    def test_an_unknown_library_decodes_as_it_is(self):
        done = self.with_later_library(*SIMULATED, "--time", "5ms", *UART, "-l", 3)
        self.assertIn("Hello from edgewise", done.text)
        self.assertIn("libsigrokdecode's own search", done.said)
        self.write_edges()
        for decoder in "faulty:mistake=raise", "faulty,faulty:mistake=raise", "faulty:data=txd":
            self.with_later_library(*EDGES, "-P", decoder, status=1)

    def test_an_unknown_library_gives_transactions_but_its_decoders_are_not_looked_into(self):
        source = (*SIMULATED, "--time", "3ms")
        self.assertIn("Hello", self.with_later_library(*source, "-P", "uart:rx=CH1", "-O", "jsonl").text)
        self.cli(*source, "-o", "in.sr")
        source = ("-i", "in.sr")
        self.assertIn("needs more channels",
                      self.with_later_library(*source, "-P", "i2c:scl=6", status=1).said)
        self.assertIn("to be built with",
                      self.with_later_library(*source, "-P", "counter:data=9", "-O", "jsonl", status=1).said)

    def test_the_release_is_known_however_it_was_built(self):
        for version, is_known in ("0.5.3-git-1a2b3c4", True), ("0.5.30", False):
            done = self.with_later_library(*SIMULATED, "--time", "5ms", *UART, "-l", 3,
                                           env={"PRETENDED_VERSION": version})
            self.assertEqual("uart-1 runs in C" in done.said, is_known)

    def test_a_missing_module_is_mentioned(self):
        for name in "edgewise", "libedgewise.so":
            shutil.copy(BUILD / name, self.folder)
        done = self.run_command(*CLI[:-2], "./edgewise", "sigrok-cli", *SIMULATED, "--time", "5ms", *UART)
        self.assertIn("Hello from edgewise", done.text)
        self.assertIn("libedgewise-decode.so", done.said)

    def test_doctor_says_which_search_is_in_use(self):
        def finding(env):
            text = self.run_command("sh", "-c", '"$@" --doctor || true', "sh", *CLI[:-1], env=env).text
            return next(line for line in text.splitlines() if "decoding with" in line)

        self.assertRegex(finding({}), "^ok .*edgewise's search")
        if CLI[0] == LAUNCHER:
            self.assertRegex(finding({"LD_PRELOAD": f"{BUILD}/libedgewise.so:{LATER_LIBRARY}"}),
                             "^note .*0.6.0-git")
