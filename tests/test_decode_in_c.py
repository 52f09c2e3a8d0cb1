"""UART, SPI, I2C and CAN in C, with the installed Python decoders as the judge."""

import random
import re
import shutil
import subprocess
from pathlib import Path

from support import BUILD, CLI, SOURCE
from test_decode import DecodeCase
from traffic import RATE, Traffic, bits

CLIENT = BUILD / "tests/clients/decoder-outputs"
INSTALLED = Path(subprocess.check_output(["pkg-config", "--variable=decodersdir", "libsigrokdecode"],
                                         text=True).strip())
FORCED = {"EDGEWISE_PYTHON_DECODERS": "1"}
SPI = "spi:clk=clk:mosi=mosi:miso=miso:cs=cs"
I2C = "i2c:scl=scl:sda=sda"
CAN = "can:can_rx=can"


def some_options(chance, **choices):
    return "".join(f":{name}={chance.choice(values)}" for name, values in choices.items()
                   if chance.random() < 0.4)


def add_noise(traffic, chance, longest):
    for _ in range(chance.randrange(40)):
        traffic.hold(chance.randint(1, longest), **{chance.choice(traffic.names): chance.randrange(2)})


def any_uart(chance):
    traffic, bit = Traffic(rx=1, tx=1, pause=chance.randrange(2)), chance.choice((1, 2, 3, 4, 10, 25))
    for _ in range(6):
        traffic.uart(chance.randbytes(chance.randrange(6)), chance.choice(traffic.names), bit=bit)
        traffic.hold(chance.randrange(40 * bit))
        if chance.random() < 0.4:
            add_noise(traffic, chance, chance.choice((2, 15)) * bit)
    baudrate = round(RATE / bit * chance.choice((1, 1, 0.97, 0.99)))
    wires = chance.choice(("rx=0", "tx=1", "rx=0:tx=1", "rx=0:tx=1", "rx=1:tx=1"))
    return traffic, 2, f"uart:{wires}:baudrate={baudrate}" + some_options(
        chance, data_bits=(1, 5, 7, 9, 17, 64, 70), parity=("odd", "even", "zero", "one", "ignore"),
        stop_bits=(0.0, 0.5, 1.5, 2.0), bit_order=("msb-first",), format=("ascii", "dec", "oct", "bin"),
        invert_tx=("yes",), rx_packet_len=(0, 1, 3), tx_packet_delim=(-2, 0, 31))


def any_spi(chance):
    traffic = Traffic(clk=0, mosi=0, miso=0, cs=chance.randrange(2), pause=chance.randrange(2))
    for _ in range(4):
        count = chance.randrange(12)
        traffic.spi(chance.randbytes(count), bytes(count // 2) + chance.randbytes(count))
        add_noise(traffic, chance, 4)
    wires = chance.choice(("mosi=1:miso=2:cs=3", "mosi=1:miso=2:cs=3", "mosi=1", "miso=2:cs=3"))
    return traffic, 4, f"spi:clk=0:{wires}" + some_options(
        chance, cpol=(1,), cpha=(1,), bitorder=("lsb-first",), cs_polarity=("active-high",),
        wordsize=(1, 5, 9, 16, 64, 72))


def any_i2c(chance):
    traffic = Traffic(scl=1, sda=1, pause=chance.randrange(2))
    for _ in range(4):
        traffic.i2c(chance.randrange(128), chance.randbytes(chance.randrange(4)), chance.random() < 0.5,
                    chance.random() < 0.8, stops=chance.random() < 0.6)
    return traffic, 2, "i2c:scl=0:sda=1" + some_options(chance, address_format=("unshifted",))


def any_can(chance):
    traffic = Traffic(can=1, pause=chance.randrange(2))
    for _ in range(5):
        is_extended, is_remote = chance.random() < 0.5, chance.random() < 0.2
        number = chance.choice((chance.getrandbits(29), 0, (1 << 29) - 1)) >> (0 if is_extended else 18)
        traffic.can(number, chance.randbytes(0 if is_remote else chance.randrange(9)), is_remote,
                    is_extended=is_extended, is_answered=chance.random() < 0.8)
    return traffic, 1, "can:can_rx=0" + some_options(chance, sample_point=(45.0, 62.5, 80.0),
                                                     nominal_bitrate=(995000, 1004000))


class EveryOutput(DecodeCase):
    def jobs(self, make, count, *stacked):
        for seed in range(count):
            chance = random.Random(seed)
            traffic, channels, decoder = make(chance)
            # Another level before sample 0 would be a start that the installed i2c misreads.
            levels = "".join(chance.choice("2" if make is any_i2c else "012") for _ in range(channels))
            name = self.write(f"{make.__name__}-{seed}", traffic.samples()).name
            yield " ".join((name, str(RATE), levels, decoder, *stacked[:seed % 3]))

    def assert_jobs_as_in_stock(self, jobs, mode="turns", kept=""):
        # In a sanitizer's build the client has its runtime, and needs the same preload.
        wanted, got = ([line for line in self.run_command(*command, *jobs).text.splitlines()
                        if re.search(kept, line)]
                       for command in ((*CLI[:-2], CLIENT, "turns"), (*CLI[:-1], CLIENT, mode)))
        self.assertGreater(len(wanted), 20 * len(jobs))
        job = None
        for ours, theirs in zip(got, wanted):
            job = theirs if theirs.startswith("job ") else job
            self.assertEqual(ours, theirs, job)
        self.assertEqual(len(got), len(wanted))

    def test_uart(self):
        self.assert_jobs_as_in_stock(list(self.jobs(any_uart, 90, "echo")))

    def test_spi(self):
        self.assert_jobs_as_in_stock(list(self.jobs(any_spi, 40, "echo")))

    def test_i2c(self):
        self.assert_jobs_as_in_stock(list(self.jobs(any_i2c, 12, "echo")))

    def test_can(self):
        self.assert_jobs_as_in_stock(list(self.jobs(any_can, 12)))

    def test_can_fd_up_to_its_crc(self):
        traffic = Traffic(can=1)
        for number, code, size in (0x123, 9, 12), (0x1ABCDEF, 15, 64), (0x7, 0, 0), (0x12345, 3, 3):
            for switches_rate in False, True:
                traffic.can_fd_head(number, code, random.Random(number).randbytes(size), switches_rate)
        self.write("fd", traffic.samples())
        self.assert_jobs_as_in_stock([f"fd {RATE} 2 can:can_rx=0"], kept=r"annotation ([013-9]|10) ")

    def test_a_level_before_the_first_sample_makes_an_i2c_start(self):
        self.write("start", Traffic(scl=1, sda=1, pause=0).i2c(0x50, b"ab").samples())
        self.assert_jobs_as_in_stock([f"start {RATE} 21 i2c:scl=0:sda=1"])

    def test_sessions_on_threads(self):
        jobs = [job for make in (any_uart, any_spi, any_i2c) for job in self.jobs(make, 3, "echo")]
        self.assert_jobs_as_in_stock([*jobs, *self.jobs(any_can, 2)], "threads")

    def test_decoders_that_are_not_handed_bits_and_idle(self):
        table = (SOURCE / "src/decode/stand-ins/stacked-decoders.c").read_text()
        known = re.findall(r'\{ "(\w+)", "(\w+)",', table)
        self.assertGreater(len(known), 20)
        chance = random.Random(1)
        uart, spi, i2c = Traffic(rx=1), Traffic(clk=0, mosi=0, miso=0, cs=1), Traffic(scl=1, sda=1)
        for address in (0x50, 0x3A, 0x48, 0x25, 0x15, 0x64) * 2:
            uart.uart(chance.randbytes(6)).hold(5000)
            spi.spi(bytes([chance.randrange(8)]) + chance.randbytes(3), chance.randbytes(4))
            i2c.i2c(address, b"\0", stops=False).i2c(address, chance.randbytes(3), True)
        lower = {"uart": (uart, "22 uart:rx=0"), "spi": (spi, "2222 spi:clk=0:mosi=1:miso=2:cs=3"),
                 "i2c": (i2c, "22 i2c:scl=0:sda=1")}
        for name, (traffic, _) in lower.items():
            self.write(name, traffic.samples())
        self.assert_jobs_as_in_stock([f"{below} {RATE} {lower[below][1]} {upper}" for below, upper in known])


class CliCase(DecodeCase):
    def source(self, traffic):
        self.write("in", traffic.samples())
        names = ",".join(f"{number}={name}" for number, name in enumerate(traffic.names))
        return "-I", f"binary:samplerate={RATE}", "-i", "in", "-C", names

    def decoded(self, traffic, decoder, classes):
        lines = self.cli(*self.source(traffic), "-P", decoder, "-A", classes).text.splitlines()
        return [line.partition(": ")[2] for line in lines]


class Misreads(CliCase):
    def test_i2c_is_broken_off_at_any_bit(self):
        for count in range(8):
            traffic = Traffic(scl=1, sda=1).hold(25, sda=0).hold(25, scl=0)
            for level in bits(0x55, 8)[:count]:
                traffic.hold(25, sda=level).hold(50, scl=1).hold(25, scl=0)
            traffic.hold(25, sda=0).hold(25, scl=1).hold(25, sda=1).i2c(0x50)
            self.assertEqual(self.decoded(traffic, I2C, "i2c=addr-data"),
                             ["Start", "Stop", "Start", "Write", "Address write: 50", "ACK", "Stop"])

    def test_an_i2c_capture_that_ends_in_a_last_bit_keeps_its_byte(self):
        traffic = Traffic(scl=1, sda=1).hold(25, sda=0)
        for level in bits(0xA0, 8):
            traffic.hold(25, scl=0).hold(25, sda=level).hold(50, scl=1)
        self.assertEqual(self.decoded(traffic, I2C, "i2c=address-write"), ["Write", "Address write: 50"])

    def test_a_can_fd_capture_that_ends_before_the_crc_keeps_its_data(self):
        # The rate switches so late that the next edge could also be the one after a recessive ESI.
        traffic = Traffic(can=1).can_fd_head(0x123, 2, b"\x5a\xa5", True, brs_samples=13)
        self.write("in", traffic.samples()[:-1000])
        job = "-I", f"binary:samplerate={RATE}", "-i", "in", "-P", "can:can_rx=0", "-A", "can=dlc:data"
        self.assertIn("Data byte 1: 0xa5", self.cli(*job).text)
        self.assert_as_stock(*job)

    def test_a_remote_frame_has_no_data(self):
        traffic = Traffic(can=1).can(0x124, b"..", is_remote=True).can(0x125, b"\x5a")
        self.assertEqual(self.decoded(traffic, CAN, "can=dlc:data:warnings"),
                         ["Data length code: 2", "Data length code: 1", "Data byte 0: 0x5a"])

    def test_a_wrong_crc(self):
        traffic = Traffic(can=1).can(0x125, b"\x5a", crc_flip=4).can(0x125, b"\x5b")
        self.assertEqual(self.decoded(traffic, CAN, "can=data:warnings"),
                         ["Data byte 0: 0x5a", "CRC is invalid", "Data byte 0: 0x5b"])

    def test_the_frame_after_an_error_frame(self):
        traffic = Traffic(can=1).can(0x2AA, b"\x55\x55\x55", cut=29).can(0x125, b"\x5a")
        self.assertEqual(self.decoded(traffic, CAN, "can=data:warnings"),
                         ["Data byte 0: 0x55", "Stuff error: this bit must differ from the one before",
                          "Data byte 0: 0x5a"])


class Printing(CliCase):
    def spi(self):
        return self.source(Traffic(clk=0, mosi=0, miso=0, cs=1).spi(b"\x9f...", b".\xc2\x20\x15")
                           .spi(bytes(range(256)) * 2, bytes(512)))

    def test_each_switch_that_chooses_or_shapes_the_output(self):
        for switches in ("", "-A spi", "-A spi=MOSI_data:miso-transfer", "-A spi=other,spi=miso-bits",
                         "-A spiflash", "-B spi", "-B spi=mosi", "-M spi", "--protocol-decoder-samplenum",
                         "-A spi=mosi-data --protocol-decoder-jsontrace"):
            with self.subTest(switches=switches):
                self.assert_as_stock(*self.spi(), "-P", f"{SPI},spiflash", *switches.split())

    def test_a_row_of_annotations(self):
        self.assert_as_stock(*self.source(Traffic(can=1).can(1, b"ab")), "-P", CAN, "-A", "can=fields")

    def test_the_log_level_changes_the_lines_as_in_stock(self):
        for level in 3, 4:
            arguments = (*self.spi(), "-P", SPI, "-A", "spi=mosi-data", "-l", level)
            wanted, got = (re.findall(r".*spi-1: .*", run(*arguments).text) for run in (self.stock, self.cli))
            self.assertGreater(len(wanted), 500)
            self.assertEqual(got, wanted)

    def test_beside_a_python_stack_in_either_order(self):
        stacks = [("-P", "spi:clk=clk:mosi=mosi,echo"), ("-P", "counter:data=cs")]
        for first, second in stacks, reversed(stacks):
            self.assert_as_stock(*self.spi(), *first, *second)


class LongTransfers(CliCase):
    def transfers(self, *lengths):
        """Transfers of that many 8-bit words, at two samples a bit."""
        words = [bytes(level << 1 | clock for level in bits(word, 8) for clock in (0, 1))
                 for word in range(256)]
        chance = random.Random(1)
        self.write("in", b"\4".join(b"".join(words[word] for word in chance.randbytes(length))
                                    for length in (*lengths, 0)))
        return "-I", f"binary:samplerate={RATE}", "-i", "in"

    def test_their_texts_and_packets_are_whole_with_and_without_a_temporary_file(self):
        lengths = 3, 100_000, 2
        job = (*self.transfers(*lengths), "-P", "spi:clk=0:mosi=1:cs=2,echo", "-A", "spi=mosi-transfer,echo",
               "--protocol-decoder-samplenum")
        chance, start, wanted = random.Random(1), 0, []
        for length in lengths:
            words, span = chance.randbytes(length), f"{start}-{start + 16 * length}"
            entries = ", ".join(f"Data(ss={start + 16 * i + 1}, es={start + 16 * i + 17}, val={word})"
                                for i, word in enumerate(words))
            wanted += [f"{span} spi-1: {words.hex(' ').upper()}", f"['TRANSFER', [{entries}], []]"]
            start += 16 * length + 1
        for env in {}, {"TMPDIR": "/nonexistent"}:
            got = re.findall(r".* spi-1: .*|\['TRANSFER'.*\]", self.cli(*job, env=env).text)
            self.assertTrue(got == wanted, [line[:80] for line in got])


class Choice(CliCase):
    def hello(self):
        return self.source(Traffic(rx=1).uart(b"\x90\x40\x40").hold(5000))

    def edited_copy(self, name, old, new):
        shutil.copytree(INSTALLED / name, self.folder / "own" / name)
        path = self.folder / "own" / name / "pd.py"
        path.write_text(path.read_text().replace(old, new))
        return {"SIGROKDECODE_DIR": str(self.folder / "own")}

    def test_the_log_says_which_runs(self):
        for env, decoder, words in (({}, "uart:rx=rx", "uart-1 runs in C"),
                                    ({"EDGEWISE_PYTHON_DECODERS": "0"}, "uart:rx=rx", "uart-1 runs in C"),
                                    (FORCED, "uart:rx=rx", "since EDGEWISE_PYTHON_DECODERS is set"),
                                    ({}, "uart:rx=rx:data_bits=65", "as Python after all")):
            self.assertIn(words, self.cli(*self.hello(), "-P", decoder, "-l", 3, env=env).said)

    def test_the_variable_forces_python(self):
        arguments = (*self.source(Traffic(can=1).can(0x125, b"\x5a", crc_flip=4)), "-P", CAN)
        self.assertNotEqual(self.cli(*arguments).text, self.stock(*arguments).text)
        self.assertEqual(self.cli(*arguments, env=FORCED).text, self.stock(*arguments).text)

    def test_an_edited_copy_runs(self):
        done = self.cli(*self.hello(), "-P", "uart:rx=rx", "-l", 3,
                        env=self.edited_copy("uart", "'Start bit'", "'Begin'"))
        self.assertIn("Begin", done.text)
        self.assertIn("its pd.py is not that of libsigrokdecode 0.5.3", done.said)

    def test_an_edited_stacked_decoder_is_handed_every_packet(self):
        env = self.edited_copy("midi", "= data\n", "= data; self.put(ss, es, self.out_ann, [0, [ptype]])\n")
        self.assertIn("midi-1: IDLE", self.cli(*self.hello(), "-P", "uart:rx=rx,midi", env=env).text)

    def test_an_idle_day_does_not_wake_a_stacked_decoder(self):
        self.write("in.vcd", Traffic(rx=1).hold(86400 * RATE).uart(b"\xfe").vcd())
        self.assertIn("active sensing", self.cli("-i", "in.vcd", "-P", "uart:rx=rx,midi", "-A", "midi").text)

    def test_settings_that_python_refuses_fail_as_in_stock(self):
        self.write("in", b"\1\0\1")
        for rate, decoder, words in ((0, "uart:rx=0", "without samplerate"),
                                     (0, "can:can_rx=0", "samplerate"),
                                     (9, "spi:clk=0", "pins required"),
                                     (9, "uart:rx=0:baudrate=0", "ZeroDivisionError")):
            done = self.cli("-I", f"binary:samplerate={rate}", "-i", "in", "-P", decoder, status=1)
            self.assertIn(words, done.said)

    def test_an_exception_in_a_stacked_decoder(self):
        arguments = (*self.hello(), "-P", "uart:rx=rx,faulty:mistake=raise")
        done = self.cli(*arguments, status=1)
        self.assertEqual(done.text, self.stock(*arguments).text)
        self.assertIn("faulty-1 raised an exception", done.said)

    def test_doctor_says_which_runs(self):
        def findings(env):
            command = ("sh", "-c", '"$@" --doctor || true', "sh", *CLI[:-1])
            return re.findall(r"^(\w+) +(.* runs? .*)", self.run_command(*command, env=env).text,
                              re.MULTILINE)

        self.assertEqual(findings({}), [("ok", "uart, spi, i2c, can run in C")])
        self.assertEqual(findings(self.edited_copy("spi", "'MISO'", "'POCI'")),
                         [("note",
                           "spi runs as Python, since its pd.py is not that of libsigrokdecode 0.5.3"),
                          ("ok", "uart, i2c, can run in C")])
