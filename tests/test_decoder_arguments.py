"""The words of -P: which wires they name, and what their options mean."""

from support import Case

SIMULATED = ("-d", "scanaplus:conn=sim", "--time", "5ms")


def simulation(*wires):
    """A VCD of (path, code). The wire with the code N has one falling edge, at time N."""
    lines = ["$timescale 1us $end"]
    for path, code in wires:
        *scopes, name = path.split("/")
        lines += [f"$scope module {scope} $end" for scope in scopes]
        lines += [f"$var wire 1 {code} {name} $end", *["$upscope $end"] * len(scopes)]
    codes = sorted({code for _, code in wires})
    lines += ["$enddefinitions $end", "#0", *(f"1{code}" for code in codes)]
    return "\n".join([*lines, *(f"#{code}\n0{code}" for code in codes), "#9\n"])


class Paths(Case):
    def decode(self, name, *more, status=0):
        return self.cli("-i", "in.vcd", *more, "-P", f"counter:data={name}", "-A", "counter=edge_count",
                        "--protocol-decoder-samplenum", status=status)

    def wire(self, name, *more):
        done = self.decode(name, *more)
        self.assertEqual(done.said, "")
        return int(done.text.split()[0].split("-")[1])

    def test_any_unique_end_of_a_path(self):
        self.write("in.vcd", simulation(("top/gps/tx", 1), ("top/dbg/tx", 2), ("top/dbg/uart/rx", 3)))
        for name, wire in (("gps.tx", 1), ("top.gps.tx", 1), ("dbg.tx", 2), ("top.dbg.tx", 2), ("rx", 3),
                           ("uart.rx", 3), ("top.dbg.uart.rx", 3), ("DBG.TX", 2)):
            with self.subTest(name=name):
                self.assertEqual(self.wire(name), wire)
        for name in "bg.tx", "top.tx", ".rx", "top.dbg", "x.top.gps.tx":
            with self.subTest(name=name):
                self.assertIn("there is no channel", self.decode(name, status=1).said)

    def test_a_name_of_two_wires_is_refused(self):
        self.write("in.vcd", simulation(("top/gps/tx", 1), ("top/dbg/tx", 2)))
        self.assertIn("name one of 'top.gps.tx', 'top.dbg.tx'", self.decode("tx", status=1).said)

    def test_a_name_of_one_wire_in_two_scopes(self):
        self.write("in.vcd", simulation(("top/clk", 1), ("top/tx", 2), ("top/dut/tx", 2)))
        self.assertEqual(self.wire("tx"), 2)

    def test_a_whole_path_wins_over_an_end(self):
        self.write("in.vcd", simulation(("top/a/tx", 1), ("a/tx", 2)))
        self.assertEqual((self.wire("a.tx"), self.wire("top.a.tx")), (2, 1))

    def test_a_choice_by_other_switches_settles_it(self):
        self.write("in.vcd", simulation(("top/gps/tx", 1), ("top/dbg/tx", 2)))
        self.assertEqual(self.wire("tx", "-C", "dbg.tx=tx"), 2)
        self.assertEqual(self.wire("tx", "-I", "vcd:signals=top.dbg.*"), 2)


class Channels(Case):
    def test_more_required_channels_than_there_are(self):
        self.write("in.vcd", simulation(("a", 1)))
        self.assertIn("-P i2c needs sda=CHANNEL", self.cli("-i", "in.vcd", "-P", "i2c", status=1).said)

    def test_optional_ones_past_the_last_are_not_connected(self):
        self.write("clock", bytes([0, 3] * 8))
        self.assertEqual(self.cli("-I", "binary:numchannels=2:samplerate=1", "-i", "clock", "-P", "spi",
                                  "-A", "spi=miso-data:mosi-data").text, "spi-1: FF\n")

    def test_the_first_channels_are_not_read_if_they_are_switched_off(self):
        self.assertIn("-P i2c needs scl=CHANNEL",
                      self.cli(*SIMULATED, "-C", "6,7", "-P", "i2c", status=1).said)

    def test_a_channel_that_is_switched_off_is_its_own_wire_or_refused(self):
        self.cli(*SIMULATED, "-o", "all.sr")
        for source in SIMULATED, ("-i", "all.sr"):
            self.assertIn("Hello", self.cli(*source, "-C", "2", "-P", "uart:rx=1", "-B", "uart=rx").text)
        said = self.cli("-d", "demo", "--samples", 10, "-C", "D1", "-P", "uart:rx=D0", status=1).said
        self.assertIn("'D0' is switched off", said)

    def test_only_a_device_has_numbers(self):
        self.assertIn("Hello", self.cli(*SIMULATED, "-C", "1=log", "-P", "uart:rx=ch1", "-B", "uart=rx").text)
        self.write("in.vcd", simulation(("a", 1)))
        self.assertIn("no channel '1'", self.cli("-i", "in.vcd", "-P", "uart:rx=1", status=1).said)


class Options(Case):
    def decode(self, options, **more):
        return self.cli(*SIMULATED, "-P", f"uart:rx=1:{options}", "-A", "uart=rx-data", **more)

    def test_a_word_outside_the_values_lists_them(self):
        self.assertIn("-P uart:parity: 'E' is not one of: none, odd, even,",
                      self.decode("parity=E", status=1).said)
        self.assertIn("-P modbus:scchannel", self.decode("format=hex,modbus:scchannel=up", status=1).said)

    def test_other_spellings(self):
        for typed, meant in (("invert_rx=true", "invert_rx=yes"), ("invert_rx=YES", "invert_rx=yes"),
                             ("bit_order=MSB-first", "bit_order=msb-first")):
            with self.subTest(typed=typed):
                self.assertEqual(self.decode(typed).text, self.decode(meant).text)
                self.assertNotEqual(self.decode(typed).text, self.decode("invert_rx=False").text)

    def test_a_number_outside_the_list(self):
        self.assert_same(self.decode("stop_bits=2").text, self.decode("stop_bits=1").text)
