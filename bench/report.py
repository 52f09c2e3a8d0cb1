"""What a section of the benchmark is, and how it is printed as Markdown."""

import os
import platform
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import Harness

Row = Callable[[Harness], Sequence[str]]


@dataclass(frozen=True)
class Section:
    """A table. Each row has a label, and a function that measures the rest of its cells."""

    title: str
    columns: Sequence[str]
    rows: Mapping[str, Row]


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def print_row(cells: Sequence[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(section: Section) -> None:
    print(f"\n## {section.title}\n")
    print_row(section.columns)
    print_row(["---"] + ["---:"] * (len(section.columns) - 1))
