"""A stacked decoder that shows each packet that it is handed."""

import ctypes

import sigrokdecode as srd

# Stock's has_channel() loses a reference to its result, so with many instances Python would abort.
for result in (True, False) * 2000:
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(result))


class Decoder(srd.Decoder):
    api_version = 3
    id = name = longname = desc = "echo"
    license = "gplv3+"
    inputs = ["uart", "spi", "i2c"]
    outputs = []
    tags = ["Util"]
    annotations = (("packet", "Packet"),)

    def reset(self):
        pass

    def start(self):
        self.output = self.register(srd.OUTPUT_ANN)

    def decode(self, start, end, packet):
        self.put(start, end, self.output, [0, [repr(packet)]])
