"""Transactions as JSON lines, CSV and pcapng, through sigrok-cli."""

import csv
import datetime
import io
import json
import os
import re
import shlex
import subprocess

from support import BUILD, CLI, SOURCE, Case, needs
from traffic import RATE, Traffic

SIM = ("-d", "scanaplus:conn=sim")
UART, I2C, SPI = ("-P", "uart:rx=1"), ("-P", "i2c:scl=6:sda=7"), ("-P", "spi:clk=2:mosi=3:miso=4:cs=5")
HELLO = "Hello from edgewise!\r\n"
MODBUS = bytes.fromhex("0A 03 00 0A 00 01 A5 73")


def column(rows, name):
    return [row.get(name) for row in rows]


class TableCase(Case):
    def source(self, traffic):
        return "-I", "vcd:downsample=1", "-i", self.write("in.vcd", traffic.vcd()).name

    def rows(self, *arguments, form="jsonl"):
        return [json.loads(line) for line in self.cli(*arguments, "-O", form).text.splitlines()]

    def capture(self, time="10ms"):
        self.cli(*SIM, "--time", time, "-o", "capture.sr")
        return "-i", "capture.sr"


class Rows(TableCase):
    def test_a_row_of_each_protocol(self):
        traffic = Traffic(rx=1, clk=0, mosi=0, miso=0, cs=1, scl=1, sda=1, can=1)
        traffic.uart(b"ok\n").spi(b"\x9f\0", b"\xff\xc2").i2c(0x3C, is_answered=False).can(0x123, b"\xde\xad")
        rows = self.rows(*self.source(traffic), "-P", "can:can_rx=can", "-P", "i2c:scl=scl:sda=sda",
                         "-P", "spi:clk=clk:mosi=mosi:miso=miso:cs=cs", "-P", "uart:rx=rx")
        self.assertEqual([(round(row.pop("start") * RATE), round(row.pop("end") * RATE)) for row in rows][:2],
                         [(1000, 3609), (3610, 3780)])
        self.assertEqual(rows, [
            {"decoder": "uart-1", "type": "rx", "data": "6F 6B 0A", "text": "ok\n", "errors": []},
            {"decoder": "spi-1", "type": "transfer", "mosi": "9F 00", "miso": "FF C2", "errors": []},
            {"decoder": "i2c-1", "type": "write", "address": 0x3C, "data": "", "errors": ["address-nack"]},
            {"decoder": "can-1", "type": "data", "id": 0x123, "extended": False, "fd": False, "data": "DE AD",
             "errors": []}])

    def test_rows_go_by_their_starts_though_they_end_in_another_order(self):
        rows = self.rows(*self.capture(), *SPI, *I2C, *UART, "-P", "counter:data=9")
        self.assertEqual(len(set(column(rows, "decoder"))), 4)
        self.assertEqual(column(rows, "start"), sorted(column(rows, "start")))

    def test_both_directions_at_once(self):
        traffic = Traffic(rx=1, tx=1).uart(b"a long", "tx").uart(b"ok\n").uart(b" line\n", "tx")
        rows = self.rows(*self.source(traffic), "-P", "uart")
        self.assertEqual(column(rows, "text"), ["a long line\n", "ok\n"])

    def test_annotations_are_those_that_stock_prints(self):
        capture = self.capture()
        for stack, choice in (("i2c:scl=6:sda=7,eeprom24xx", "eeprom24xx"), ("uart:rx=1", "uart=RX_data"),
                              ("i2c:scl=6:sda=7,eeprom24xx", "i2c=addr-data,eeprom24xx=ops")):
            with self.subTest(choice=choice):
                words = (*capture, "-P", stack, "-A", choice, "--protocol-decoder-samplenum")
                got = [f"{row['start_sample']}-{row['end_sample']} {row['decoder']}: {row['text']}"
                       for row in self.rows(*words)]
                self.assertTrue(got)
                self.assertEqual(sorted(got), sorted(self.stock(*words).text.splitlines()))

    def test_only_the_top_of_a_stack_gives_rows(self):
        rows = self.rows(*self.capture(), "-P", "i2c:scl=6:sda=7,eeprom24xx", *UART)
        self.assertEqual(set(column(rows, "decoder")), {"eeprom24xx-1", "uart-1"})

    def test_a_stock_driver_and_a_stock_format(self):
        for source in (("-d", "demo:analog_channels=1", "--samples", 2000),
                       ("-I", "binary:samplerate=1000", "-i", self.write("raw", bytes([0, 1, 2, 3] * 64)))):
            words = (*source, "-P", "spi:clk=D0:mosi=D1" if source[0] == "-d" else "spi:clk=0:mosi=1")
            rows = self.rows(*words)
            self.assertEqual(bytes.fromhex(" ".join(column(rows, "mosi"))),
                             self.stock(*words, "-B", "spi=mosi").stdout)
            self.assertEqual("time" in rows[0], source[0] == "-d")

    def test_the_last_word_of_a_file_of_changes(self):
        self.write("in.csv", "Time [s],rx\n0,1\n0.001,0\n0.0010434,1\n")
        self.assertEqual(column(self.rows("-i", "in.csv", "-P", "uart:rx=rx"), "data"), ["F0"])

    def test_a_channel_past_the_first_64(self):
        traffic = Traffic(**{f"idle{number}": 0 for number in range(70)}, rx=1).uart(b"far\n")
        self.assertEqual(column(self.rows(*self.source(traffic), "-P", "uart:rx=rx"), "text"), ["far\n"])


class Times(TableCase):
    def test_a_saved_capture_has_the_times_of_the_live_one(self):
        before = datetime.datetime.now(datetime.timezone.utc) - datetime.timedelta(seconds=1)
        live = self.rows(*SIM, "--time", "10ms", *UART, form="jsonl:samples=out.sr")
        self.assertEqual(column(live, "start"), [0.0001, 0.0051])
        self.assertRegex(live[0]["time"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}Z$")
        self.assertLess(before, datetime.datetime.fromisoformat(live[0]["time"][:26] + "+00:00"))
        self.assertEqual(self.rows("-i", "out.sr", *UART), live)

    def test_frames_keep_their_true_times_and_nothing_spans_a_gap(self):
        frames = (*SIM, "-t", "9=r", "--samples", 60000, "--frames", 3)
        for decode in (UART, (*UART, "-A", "uart=rx-data")):
            with self.subTest(decode=decode):
                live = self.rows(*frames, *decode, form="jsonl:samples=out.sr")
                periods = [round(row["start"] // 0.005) for row in live]
                self.assertEqual(periods, sorted([0, 1, 2] * (len(live) // 3)))
                self.assertEqual(len(set(column(live[::len(live) // 3], "text"))), 1)
                self.assertEqual(self.rows("-i", "out.sr", *decode), live)

    def test_without_a_rate_there_are_sample_numbers(self):
        raw = self.write("raw", Traffic(scl=1, sda=1).i2c(0x50, b"a").samples())
        words = ("-I", "binary", "-i", raw, "-P", "i2c")
        wanted = {"start": None, "end": None, "start_sample": 1000, "end_sample": 2900, "data": "61"}
        [row] = self.rows(*words)
        [cells] = csv.DictReader(io.StringIO(self.cli(*words, "-O", "table").text))
        for name, value in wanted.items():
            self.assertEqual((row[name], cells[name]), (value, str(value or "")))

    def test_frames_that_adjoin_do_not_cut_a_row(self):
        self.assertEqual(column(self.rows(*SIM, "--samples", 50000, "--frames", 9, *UART), "text"), [HELLO])

    def test_wait_for_the_trigger(self):
        words = (*SIM, "--config", "triggerpattern=uart when text=from:captureratio=50", "--time", "4ms",
                 *UART)
        self.assertEqual(column(self.rows(*words), "text"), [HELLO])
        self.assertEqual(column(self.rows(*words, "-w"), "text"), [HELLO[10:]])

    def test_rows_come_while_the_capture_runs_and_a_kill_leaves_them_whole(self):
        process = self.start(*CLI, *SIM, "--continuous", *UART, *I2C, "-o", "night.jsonl")
        path = self.folder / "night.jsonl"
        self.wait_until(lambda: path.exists() and path.read_bytes().count(b"\n") > 4)
        process.kill()
        process.wait()
        self.assertTrue(path.read_text().endswith("}\n"))
        self.assertIn(HELLO, column(map(json.loads, path.read_text().splitlines()), "text"))


class Text(TableCase):
    LINES = ['=cmd|"x",1\r\n', "\x1b[31mred\\\t\x9b\n", "+1;-2\n", "@grüß\u2028\u202e\n"]

    def words(self):
        traffic = Traffic(rx=1).uart("".join(self.LINES).encode()).hold(9999).uart(bytes(range(256)))
        return *self.source(traffic), "-P", "uart:rx=rx"

    def test_json_keeps_any_text_and_has_none_for_binary_data(self):
        rows = self.rows(*self.words())
        self.assertEqual(column(rows, "text"), [*self.LINES, None])
        self.assertEqual(bytes.fromhex(rows[-1]["data"]), bytes(range(256)))

    def test_csv_has_no_formula_and_no_control_character(self):
        text = self.cli(*self.words(), "-O", "table").text
        self.assertEqual(re.findall(r"[\0-\x1f\x7f-\x9f]", text), ["\n"] * 6)
        self.assertEqual(column(csv.DictReader(io.StringIO(text)), "text"),
                         ["'=cmd|\"x\",1\\r\\n", r"\u001B[31mred\\\t\u009B\n", r"'+1;-2\n",
                          r"'@grüß\u2028\u202E\n", ""])


@needs("tshark")
class Wireshark(TableCase):
    def fields(self, traffic, *arguments, fields):
        self.cli(*self.source(traffic), *arguments, "-o", "bus.pcapng")
        return self.run_command("tshark", "-r", "bus.pcapng", "-T", "fields", "-E", "separator=,",
                                *(f"-e{field}" for field in fields.split())).text.splitlines()

    def test_two_buses_in_one_file(self):
        traffic = Traffic(scl=1, sda=1, can=1).i2c(0x50, b"\1", is_read=True).i2c(0x3C, is_answered=False)
        traffic.can(0x123, b"\xde\xad").can(0x124, b"..", is_remote=True).can(0x555, b"UU", cut=30)
        fields = ("frame.interface_name i2c.addr can.id can.len can.flags.rtr can.flags.err frame.comment "
                  "_ws.malformed")
        self.assertEqual(self.fields(traffic, "-P", "i2c:scl=scl:sda=sda", "-P", "can:can_rx=can",
                                     fields=fields),
                         ["i2c-1,0x50,,,,,,", "i2c-1,0x3c,,,,,address-nack,", "can-1,,291,2,0,0,,",
                          "can-1,,292,2,1,0,,", "can-1,,,8,,1,stuff,"])

    def test_modbus_for_the_unit_whose_number_is_a_newline(self):
        self.assertEqual(self.fields(Traffic(tx=1).uart(MODBUS, "tx"), "-P", "uart:tx=tx", "-O",
                                     "pcapng:dissector=mbrtu",
                                     fields="frame.time_epoch mbrtu.unit_id modbus.func_code"),
                         ["0.000100000,10,3"])


class Refusals(TableCase):
    def refusal(self, *arguments):
        self.write("old", "yesterday's table")
        done = self.cli(*self.capture("1ms"), *arguments, "-o", "old", status=1)
        self.assertEqual((self.folder / "old").read_text(), "yesterday's table")
        return done.said

    def test_the_command_that_is_offered_works(self):
        for arguments in (("-O", "table"), (*SPI, "-O", "pcapng"),
                          ("-P", "uart:rx=1,modbus", *I2C, "-O", "pcapng")):
            with self.subTest(arguments=arguments):
                command = shlex.split(self.refusal(*arguments).partition(": edgewise sigrok-cli ")[2])
                self.assertTrue(self.cli(*command).text)

    def test_each_names_its_cause(self):
        for arguments, cause in (((*UART, "-B", "uart=rx", "-O", "jsonl"), "-B"),
                                 (("-P", "spi:clk=2", "-O", "jsonl"), "mosi=CHANNEL"),
                                 (("-P", "uart:rx=1:baudrate=0", "-O", "jsonl"), "baudrate"),
                                 (("-P", "uart:rx=1:baudrate=200000000", "-O", "jsonl"), "bits a second"),
                                 ((*UART, "-O", "jsonl:samples=more.jsonl"), "second table"),
                                 ((*UART, "-O", "jsonl:samples="), "needs a file's name"),
                                 (("-P", "", "-O", "jsonl"), "needs a decoder"),
                                 (("-P", "uart:rx=1:", "-O", "jsonl"), "colon"),
                                 ((*UART, "-O", "jsonl:samples=no/such.sr"), "no/such.sr"),
                                 ((*UART, "-O", "pcapng:dissector=a b"), "dissector"),
                                 ((*I2C, "-O", "pcapng:dissector=mbrtu"), "for -P uart")):
            with self.subTest(arguments=arguments):
                self.assertIn(cause, self.refusal(*arguments))

    def test_what_needs_a_rate_that_the_file_lacks(self):
        raw = ("-I", "binary", "-i", self.write("raw", b"abc"))
        self.assertIn("no sample rate", self.cli(*raw, "-P", "i2c", "-O", "pcapng", status=1).said)
        self.assertIn("uart needs a sample rate", self.cli(*raw, "-P", "uart", "-O", "jsonl", status=1).said)

    def test_an_old_table_outlasts_a_rate_that_a_file_tells_late(self):
        old = self.write("old.jsonl", "old")
        self.cli(*self.source(Traffic(rx=1)), "-P", "uart:baudrate=20000000", "-o", old, status=1)
        self.assertEqual(old.read_text(), "old")

    def test_no_report_replaces_its_capture(self):
        source = self.source(Traffic(rx=1).uart(b"a"))
        before = (self.folder / "in.vcd").read_text()
        for report in ("-P", "uart", "-O", "table"), ("-O", "inspect"):
            self.assertIn("it is the input", self.cli(*source, *report, "-o", "./in.vcd", status=1).said)
        self.assertEqual((self.folder / "in.vcd").read_text(), before)

    def test_samples_do_not_go_among_the_rows(self):
        done = self.cli(*SIM, "--time", "1ms", *UART, "-O", "jsonl:samples=/dev/stdout", status=1)
        self.assertIn("the rows go there too", done.said)

    def test_a_full_disk(self):
        self.assertIn("No space",
                      self.cli(*self.capture(), *UART, "-O", "jsonl", "-o", "/dev/full", status=1).said)

    def test_no_rows_replace_an_old_table(self):
        self.write("out.jsonl", "old")
        self.cli(*self.source(Traffic(rx=1)), "-P", "uart", "-o", "out.jsonl")
        self.assertEqual((self.folder / "out.jsonl").read_text(), "")


class Triggers(TableCase):
    def marks(self, source, pattern, *more, status=0):
        said = self.cli(*source, "--config", f"triggerpattern={pattern}", *more, "--samples", 1, "--frames",
                        3,
                        "-O", "null", status=status).said
        return [float(time) for time in re.findall(r"trigger at ([\d.]+) s", said)]

    def test_live_and_from_a_file_it_keeps_decoding_between_frames(self):
        # A byte comes every 11 bits from 100 us on, and the fifth is known in the middle of its stop bit.
        for source in SIM, self.capture("15ms"):
            for got, period in zip(self.marks(source, "uart rx=1 when text=Hello"), range(3), strict=True):
                self.assertAlmostEqual(got, 0.005 * period + 0.0001 + 53.5 / 115200, delta=5e-7)

    def test_settings_come_from_the_decoder_with_those_channels(self):
        source = self.source(Traffic(rx=1, tx=1).uart(b"ab\nab\nab\n", bit=1042).uart(b"ab\n" * 3, "tx"))
        slow, fast = ("-P", "uart:rx=rx:baudrate=9600"), ("-P", "uart:tx=tx")
        wanted = self.marks(source, "uart rx=rx baudrate=9600 when text=ab")
        self.assertEqual(len(wanted), 3)
        self.assertEqual(self.marks(source, "uart when text=ab", *slow), wanted)
        self.assertEqual(self.marks(source, "uart rx=rx when text=ab", *fast, *slow), wanted)
        done = self.cli(*source, "-c", "triggerpattern=uart when error", *fast, *slow, status=1)
        self.assertIn("more than one -P uart", done.said)

    def test_with_a_lower_rate_and_a_filter(self):
        traffic = Traffic(scl=1, sda=1)
        for _ in range(3):
            traffic.i2c(0x50, b"\1")
        clean = self.marks(self.source(traffic), "i2c scl=scl sda=sda when address=0x50")
        noisy = traffic.vcd().replace("#1075\n1scl", "#1060\n1scl\n#1061\n0scl\n#1075\n1scl")
        source = ("-I", "vcd:downsample=1", "-i", self.write("noisy.vcd", noisy))
        self.assertEqual(self.marks(source, "i2c scl=scl sda=sda when address=0x50:samplerate=1M",
                                    "-T", "deglitch:width=200ns"), clean)
        self.assertEqual(self.marks(source, "i2c scl=scl sda=sda when address=0x50", status=1), clean[1:])

    def test_as_a_scan_option(self):
        driver = ("-d", r'scanaplus:conn=sim:triggerpattern=uart rx=1 when text="o f\x72"')
        self.assertEqual(column(self.rows(*driver, "--time", "2ms", *UART), "text"), [HELLO[8:]])


@needs("jq", "tshark")
class Manual(TableCase):
    """Runs the examples of the manual's page, with the simulated device in place of a real one."""

    PAGE = (SOURCE / "docs/transactions.md").read_text()

    def shell(self, command, **options):
        command = command.replace("edgewise sigrok-cli", shlex.join(map(str, CLI)))
        return self.run_command("bash", "-o", "pipefail", "-c", command,
                                env={"PATH": f"{BUILD}:{os.environ['PATH']}"}, **options)

    def recipe(self, word):
        blocks = re.findall(r"(?:^    .*\n)+", self.PAGE.partition("## Recipes")[2].partition("\n## ")[0],
                            re.M)
        [block] = [block for block in blocks if word in block]
        return block

    def on_device(self, block, stream):
        return block.replace("-d scanaplus", f"-d scanaplus:conn=file/{self.write('stream', stream)}")

    @staticmethod
    def serial_stream(text):
        """A recording of the device with the text on channel 1, between two rests of 0.3 s."""
        def level(high, samples):
            return bytes((127 << 1, high)) * (samples // 127) + bytes((samples % 127 << 1, high))

        frames = (bit for byte in text for bit in (0, *(byte >> place & 1 for place in range(8)), 1))
        return level(1, 30_000_000) + b"".join(level(bit, 868) for bit in frames) + level(1, 30_000_000)

    def test_the_opening_example(self):
        command, *shown = re.search(r"^```console\n\$ (.*?)^```", self.PAGE, re.S | re.M)[1].splitlines()
        self.assertEqual(*([re.sub(r'"time":"[^"]*"', "", line) for line in lines]
                           for lines in (self.shell(command).text.splitlines(), shown)))

    def test_failed_i2c_messages(self):
        self.cli(*self.source(Traffic(scl=1, sda=1).i2c(0x50, b"ok").i2c(0x3C, is_answered=False)),
                 "-C", "scl=SCL,sda=SDA", "-o", "capture.sr")
        self.assertEqual(json.loads(self.shell(self.recipe("jq")).text)["address"], 0x3C)

    def test_a_night_of_uart(self):
        command = self.on_device(self.recipe("night.csv"), self.serial_stream(b"boot\nready\n"))
        self.start("bash", "-c", command.replace("edgewise sigrok-cli", shlex.join(map(str, CLI))),
                   stderr=subprocess.DEVNULL).wait()
        rows = list(csv.DictReader(io.StringIO((self.folder / "night.csv").read_text())))
        self.assertEqual(column(rows, "text"), [r"boot\n", r"ready\n"])
        self.assertEqual(column(self.rows("-i", "night.sr", *UART), "text"), ["boot\n", "ready\n"])

    def test_the_seconds_before_a_panic(self):
        self.shell(self.on_device(self.recipe("panic"),
                                  self.serial_stream(b"out of memory\nkernel panic\n") * 2)
                   .replace("--time 5s", "--time 500ms"))
        self.assertEqual(column(self.rows("-i", "crash.sr", *UART), "text"),
                         ["out of memory\n", "kernel panic\n"])

    def test_waiting_for_pass(self):
        for text, status in ((b"12 tests: PASS\n", 0), (b"12 tests: FAIL\n", 1)):
            self.shell(self.on_device(self.recipe("timeout"), self.serial_stream(text)), status=status)
            self.write("run.vcd", Traffic(uart_tx=1).uart(text, "uart_tx").vcd())
            self.shell(self.recipe("run.vcd"), status=status)

    def test_modbus_and_can_in_wireshark(self):
        self.cli(*self.source(Traffic(rs485=1, can=1).uart(MODBUS, "rs485", bit=521).can(0x123, b"\xde\xad")),
                 "-o", "capture.sr")
        self.assertIn("Read Holding Registers", self.shell(self.recipe("mbrtu")).text)
        self.assertIn("291", self.shell(self.recipe("can.pcapng")).text)
