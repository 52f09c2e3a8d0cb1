"""Draws UART, SPI, I2C and CAN traffic, and writes it as a VCD."""

RATE = 10_000_000


def bits(value, width):
    return [value >> bit & 1 for bit in reversed(range(width))]


class Traffic:
    """Named wires, drawn from left to right at RATE. `now` is in samples."""

    def __init__(self, **levels):
        self.names, self.now, self.lines = list(levels), 0, []
        self.hold(1000, **levels)

    def hold(self, samples, **levels):
        self.lines += [f"#{self.now}", *(f"{int(level)}{name}" for name, level in levels.items())]
        self.now += samples
        return self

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

    def i2c(self, address, data=b"", is_read=False, is_answered=True):
        levels = [*bits(address, 7), is_read, not is_answered]
        for count, byte in enumerate(data, 1):
            levels += [*bits(byte, 8), is_read and count == len(data)]
        self.hold(25, sda=0).hold(25, scl=0)
        for level in levels:
            self.hold(25, sda=level).hold(50, scl=1).hold(25, scl=0)
        return self.hold(25, sda=0).hold(25, scl=1).hold(1000, sda=1)

    def can(self, number, data, is_remote=False, cut=None):
        """A classic frame at 1 Mbit/s. After `cut` bits an error flag breaks it off."""
        frame = [0, *bits(number, 11), is_remote, 0, 0, *bits(len(data), 4)]
        frame += [bit for byte in data if not is_remote for bit in bits(byte, 8)]
        crc, wire = 0, []
        for bit in frame:
            crc = (crc << 1 ^ 0x4599 * (crc >> 14 ^ bit)) & 0x7FFF
        for bit in frame + bits(crc, 15):
            wire.append(bit)
            if wire[-5:] == [bit] * 5:
                wire.append(not bit)
        for level in (*(wire[:cut] + [0] * 6 if cut else wire + [1, 0]), *[1] * 12):
            self.hold(10, can=level)
        return self
