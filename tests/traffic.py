"""Draws UART, SPI, I2C and CAN traffic, and writes it as a VCD or as samples."""

RATE = 10_000_000


def bits(value, width):
    return [value >> bit & 1 for bit in reversed(range(width))]


def can_start(number, is_extended):
    """The bits of a frame up to RTR."""
    return [0, *bits(number >> 18, 11), 1, 1, *bits(number, 18)] if is_extended else [0, *bits(number, 11)]


def stuffed(frame):
    wire = []
    for bit in frame:
        wire.append(bit)
        if wire[-5:] == [bit] * 5:
            wire.append(not bit)
    return wire


class Traffic:
    """Named wires, drawn from left to right at RATE. `now` is in samples."""

    def __init__(self, pause=1000, **levels):
        self.names, self.now, self.lines = list(levels), 0, []
        self.changes = []
        self.hold(pause, **levels)

    def hold(self, samples, **levels):
        self.lines += [f"#{self.now}", *(f"{int(level)}{name}" for name, level in levels.items())]
        self.changes.append((samples, levels))
        self.now += samples
        return self

    def samples(self):
        """A byte for each, with the first wire in its lowest bit."""
        present, parts = {}, []
        for count, levels in self.changes:
            present.update(levels)
            parts.append(bytes([sum(present[name] << bit for bit, name in enumerate(self.names))]) * count)
        return b"".join(parts)

    def vcd(self):
        return "\n".join(["$timescale 100 ns $end",
                          *(f"$var wire 1 {name} {name} $end" for name in self.names),
                          "$enddefinitions $end", *self.lines, f"#{self.now + 10_000}\n"])

    def uart(self, data, line="rx", stop=1, bit=87):
        """8N1; 87 samples a bit are 115200 baud."""
        for byte in data:
            for level in (0, *reversed(bits(byte, 8)), stop):
                self.hold(bit, **{line: level})
        return self.hold(0, **{line: 1})

    def spi(self, mosi, miso):
        self.hold(5, cs=0)
        for sent, received in zip(mosi, miso):
            for out, back in zip(bits(sent, 8), bits(received, 8)):
                self.hold(5, clk=0, mosi=out, miso=back).hold(5, clk=1)
        return self.hold(5, clk=0).hold(100, cs=1)

    def i2c(self, address, data=b"", is_read=False, is_answered=True, stops=True):
        levels = [*bits(address, 7), is_read, not is_answered]
        for count, byte in enumerate(data, 1):
            levels += [*bits(byte, 8), is_read and count == len(data)]
        self.hold(25, sda=0).hold(25, scl=0)
        for level in levels:
            self.hold(25, sda=level).hold(50, scl=1).hold(25, scl=0)
        if not stops:
            return self.hold(25, sda=1).hold(25, scl=1)
        return self.hold(25, sda=0).hold(25, scl=1).hold(1000, sda=1)

    def can(self, number, data, is_remote=False, cut=None, is_extended=False, is_answered=True, crc_flip=0):
        """A classic frame at 1 Mbit/s. After `cut` bits an error flag breaks it off."""
        frame = [*can_start(number, is_extended), is_remote, 0, 0, *bits(len(data), 4)]
        frame += [bit for byte in data if not is_remote for bit in bits(byte, 8)]
        crc = 0
        for bit in frame:
            crc = (crc << 1 ^ 0x4599 * (crc >> 14 ^ bit)) & 0x7FFF
        wire = stuffed(frame + bits(crc ^ crc_flip, 15))
        for level in (*(wire[:cut] + [0] * 6 if cut else wire + [1, not is_answered]), *[1] * 12):
            self.hold(10, can=level)
        return self

    def can_fd_head(self, number, code, data, switches_rate, brs_samples=9):
        """A CAN FD frame at 1 and 2 Mbit/s, which breaks off after its data."""
        is_extended = number > 0x7FF
        head = [*can_start(number, is_extended), *[0] * (2 - is_extended), 1, 0]
        rest = [switches_rate, 0, *bits(code, 4), *(bit for byte in data for bit in bits(byte, 8))]
        brs = len(stuffed(head))
        for index, level in enumerate(stuffed(head + rest)):
            fast = brs_samples if index == brs else 5
            self.hold(10 if index < brs or not switches_rate else fast, can=level)
        return self.hold(1000, can=1)
