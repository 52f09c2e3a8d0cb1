"""Read the samples of a .sr file without libsigrok."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

LOGIC = "logic-1"


def chunks(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each chunk with the name of its stream, such as logic-1 or analog-1-3, a stream at a time."""
    with zipfile.ZipFile(path) as archive:
        names = [name.rpartition("-") for name in archive.namelist() if name.startswith(("logic", "analog"))]
        for stream, number in sorted((stream, int(number)) for stream, _, number in names):
            yield stream, archive.read(f"{stream}-{number}")


def streams(path: Path) -> dict[str, bytes]:
    """All the samples of a small file, by stream."""
    pieces = defaultdict(list)
    for stream, chunk in chunks(path):
        pieces[stream].append(chunk)
    return {stream: b"".join(parts) for stream, parts in pieces.items()}
