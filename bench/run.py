#!/usr/bin/env python3
"""Measure a build of edgewise beside its peers, and print the figures as Markdown.

The exit status is 1 if a command fails, results disagree or samples are lost; never for being slow.
Inputs are made under $TMPDIR, which needs about 2 GB.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import buses
import capture
import decoding
import growth
import inspection
import launcher
import reopening
import sources
import speed
import tables
import transactions
import waiting
from harness import Failure, Harness
from report import Section, describe_machine, print_head, print_row

SECTIONS = {
    "speed": speed.SECTION,
    "tables": tables.SECTION,
    "reopening": reopening.SECTION,
    "decoding": decoding.SECTION,
    "buses": buses.SECTION,
    "idle-uart": buses.IDLE_SECTION,
    "dense-stream": buses.STREAM_SECTION,
    "long-runs": decoding.LONG_RUNS_SECTION,
    "live-decoding": decoding.LIVE_SECTION,
    "transactions": transactions.SECTION,
    "inspection": inspection.SECTION,
    "growth": growth.SECTION,
    "capture": capture.SECTION,
    "sources": sources.SECTION,
    "waiting": waiting.SECTION,
    "launcher": launcher.SECTION,
    "soak": capture.SOAK_SECTION,
}
DEFAULT_SECTIONS = [name for name in SECTIONS if name != "soak"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--scale", type=float, default=1.0, metavar="FACTOR",
                        help="multiply all sizes and durations by this")
    parser.add_argument("sections", nargs="*", default=DEFAULT_SECTIONS, metavar="SECTION",
                        help=f"any of {', '.join(SECTIONS)}; all but soak by default")
    arguments = parser.parse_args()
    if not arguments.scale > 0:
        parser.error("the scale must be above 0")
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name}; choose from {', '.join(SECTIONS)}")
    return arguments


def run_section(section: Section, build: Path, scale: float) -> list[str]:
    """Print the table, with a fresh folder for each row. Return what went wrong."""
    failures = []
    print_head(section)
    for label, measure in section.rows.items():
        with tempfile.TemporaryDirectory(prefix="edgewise-bench-") as folder:
            try:
                cells = measure(Harness(build, Path(folder), scale))
            except (Failure, OSError, subprocess.TimeoutExpired) as error:
                failures.append(f"{section.title}: {label}: {error}")
                cells = ["FAILED"] + ["-"] * (len(section.columns) - 2)
        print_row([label, *cells])
    return failures


def main() -> int:
    arguments = parse_arguments()
    print(f"CPU: {describe_machine()}. Scale: {arguments.scale:g}.")
    failures = []
    for name in arguments.sections:
        failures += run_section(SECTIONS[name], arguments.build.resolve(), arguments.scale)
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
