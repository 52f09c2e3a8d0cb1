"""A decoder that reports edges or, when stacked, what it gets, and makes one mistake at the third."""

import sigrokdecode as srd

ANNOTATION, PYTHON, BINARY, META = range(4)

MISTAKES = {
    "none": lambda decoder: None,
    "refuse the rate": lambda decoder: None,
    "raise": lambda decoder: 1 / 0,
    "wait for a number": lambda decoder: decoder.wait(1),
    "wait for a list of lists": lambda decoder: decoder.wait([[]]),
    "wait for a level": lambda decoder: decoder.wait({0: 1}),
    "wait for half a sample": lambda decoder: decoder.wait({"skip": 0.5}),
    "wait twice": lambda decoder: decoder.wait({}, {}),
    "put at no time": lambda decoder: decoder.put(None, 0, ANNOTATION, [0, ["text"]]),
    "put nowhere": lambda decoder: decoder.put(0, 0, 9, [0, ["text"]]),
    "put before the start": lambda decoder: [decoder.put(-1, True, output, [0, ["text"]])
                                             for output in (ANNOTATION, PYTHON)],
    "put no list": lambda decoder: decoder.put(0, 0, ANNOTATION, (0, ["text"])),
    "put no class": lambda decoder: decoder.put(0, 0, ANNOTATION, [1, ["text"]]),
    "put no text": lambda decoder: decoder.put(0, 0, ANNOTATION, [0, ["text", 1]]),
    "put many texts": lambda decoder: decoder.put(0, 0, ANNOTATION, [0, ["\u00b5s"] * 40]),
    "put no bytes": lambda decoder: decoder.put(0, 0, BINARY, [0, b""]),
}


class Decoder(srd.Decoder):
    api_version = 3
    id = name = longname = desc = "faulty"
    license = "gplv3+"
    inputs = ["logic", "faulty"]
    outputs = ["faulty"]
    optional_channels = ({"id": "data", "name": "data", "desc": "data"},)
    options = ({"id": "mistake", "desc": "mistake", "default": "none"},)
    annotations = (("event", "event"),)
    binary = (("event", "event"),)

    def reset(self):
        self.events = 0

    def start(self):
        self.reset()
        for kind in srd.OUTPUT_ANN, srd.OUTPUT_PYTHON, srd.OUTPUT_BINARY:
            self.register(kind)
        self.register(srd.OUTPUT_META, meta=(int, "events", "events"))

    def metadata(self, key, value):
        if self.options["mistake"] == "refuse the rate":
            raise ValueError("too fast")

    def report(self, start, end, what):
        self.events += 1
        if self.events == 3:
            MISTAKES[self.options["mistake"]](self)
        self.put(start, end, ANNOTATION, [0, [f"{start!r} {end!r} {what}"]])
        self.put(start, end, PYTHON, what)
        self.put(start, end, BINARY, [0, bytes([self.events % 256])])
        self.put(start, end, META, self.events)

    def decode(self, *from_below):
        if from_below:
            self.report(*from_below)
        while not from_below:
            levels = self.wait({0: "e"})
            self.report(self.samplenum, self.samplenum + 1, levels)
