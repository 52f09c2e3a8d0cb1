"""Small writers of .sr, .sal and .dsl files."""

import io
import json
import struct
import zipfile


def pack(members, method=zipfile.ZIP_DEFLATED, zip64=False):
    """A ZIP file of a dictionary's names and contents."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(content.encode() if isinstance(content, str) else content)
    return file.getvalue()


def sr_members(chunks, probes=("a", "b"), rate="1 MHz", total=None, unitsize=1):
    names = "".join(f"probe{number}={name}\n" for number, name in enumerate(probes, 1) if name)
    return {"version": "2",
            "metadata": f"[device 1]\ncapturefile=logic-1\ntotal probes={total or len(probes)}\n"
                        f"samplerate={rate}\n{names}unitsize={unitsize}\n",
            **{f"logic-1-{number}": chunk for number, chunk in enumerate(chunks, 1)}}


def sal_run(length):
    value, tail = length - 1, []
    while value >= 0x40:
        tail.insert(0, value & 0x7F | (0x80 if tail else 0))
        value >>= 7
    return bytes([value | (0x40 if tail else 0), *tail])


def sal(channels, rate=1e6, trigger=-1, start_ms=0):
    """`channels` maps names to the lengths of their runs, of which the first is high."""
    members = {}
    for number, runs in enumerate(channels.values()):
        data = b"".join(map(sal_run, runs))
        header = struct.pack("<8sIIBdQdHQ", b"<SALEAE>", 3, 100, 1, rate, start_ms, 0.25, 0, 1)
        members[f"digital-{number}.bin"] = header + struct.pack("<QQHQ", 0, sum(runs), 1, len(data)) + data
    identities = [{"type": "Digital", "deviceChannel": number} for number in range(len(channels))]
    members["meta.json"] = json.dumps({
        "binData": [{**identity, "file": f"./{name}"} for identity, name in zip(identities, members)],
        "data": {"digitalTriggerTime": trigger,
                 "rowsSettings": [{"name": name, "channel": identity}
                                  for identity, name in zip(identities, channels)]}})
    return pack(members)


def dsl(channels, mode=0, keys=""):
    """`channels` maps names to strings of 0 and 1."""
    samples = len(next(iter(channels.values())))
    names = "".join(f"probe{number} = {name}\n" for number, name in enumerate(channels))
    return pack({"header": f"[version]\nversion = 3\n[header]\ndevice mode = {mode}\n"
                           f"total samples = {samples}\ntotal blocks = 1\nsamplerate = 1 MHz\n{names}{keys}",
                 **{f"L-{number}/0": int(levels[::-1], 2).to_bytes((samples + 7) // 8, "little")
                    for number, levels in enumerate(channels.values())}})


LEVELS = {"a": "1100011", "b": "1111000"}
SMALL_FILES = {
    "sr": pack(sr_members([bytes([3, 3, 2]), bytes([2, 0, 1, 1])])),
    "sal": sal({"a": [2, 3, 2], "b": [4, 3]}),
    "dsl": dsl(LEVELS),
}
