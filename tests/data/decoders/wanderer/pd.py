"""A decoder that waits for seeded random conditions, and reports all that wait() tells it."""

import random

import sigrokdecode as srd

CHANNELS = 11

# libsigrokdecode's has_channel() uses up a reference to its result at each call.
SPARE_REFERENCES = [True, False] * 100000


class Decoder(srd.Decoder):
    api_version = 3
    id = name = longname = desc = "wanderer"
    license = "gplv3+"
    inputs = ["logic"]
    outputs = []
    optional_channels = tuple({"id": f"c{i}", "name": "c", "desc": "c"} for i in range(CHANNELS))
    options = ({"id": "seed", "desc": "seed", "default": 0},
               {"id": "reach", "desc": "the longest skip", "default": 300})
    annotations = (("match", "match"),)

    def reset(self):
        self.random = random.Random(self.options["seed"])

    def start(self):
        self.reset()
        self.output = self.register(srd.OUTPUT_ANN)

    def skip(self):
        return self.random.choice([-1, 0, 1, 2, *self.random.choices(range(self.options["reach"]), k=4)])

    def condition(self):
        terms = {}
        for _ in range(self.random.choice([0, 1, 1, 1, 1, 2, 2, 3, 4])):
            kind = self.random.random()
            if kind < 0.2:
                terms["skip" if kind < 0.17 else "another skip"] = self.skip()
            else:
                channel = self.random.choice(self.connected if kind < 0.95 else [-1, CHANNELS])
                terms[channel] = self.random.choice("hlnrrffee")
        return terms

    def arguments(self):
        kind = self.random.random()
        if kind < 0.08:
            return self.random.choice([(), (None,), ({},), ([],), ([{}, {}],)])
        if kind < 0.1:
            channel = self.random.choice(self.connected)
            return (self.random.choice([{"skip": abs(self.skip())}, {channel: "l"}, {channel: "e"}]),)
        conditions = [self.condition() for _ in range(self.random.choice([1, 1, 2, 3, 12]))]
        # Without a way out, the first condition that never holds would be the last one tested.
        way_out = {"skip": self.random.randrange(self.options["reach"]) * 10}
        conditions.insert(self.random.randrange(len(conditions) + 1), way_out)
        return (conditions,)

    def decode(self):
        self.connected = [channel for channel in range(CHANNELS) if self.has_channel(channel)]
        while True:
            arguments = self.arguments()
            levels = self.wait(*arguments)
            self.put(self.samplenum, self.samplenum, self.output,
                     [0, [f"{arguments} {self.samplenum} {self.matched} {levels}"]])
