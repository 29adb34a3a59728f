"""Times an ingest, images aside, against `pdftotext -bbox-layout` on a PDF as long as the book."""

from __future__ import annotations

import argparse
import dataclasses
import itertools
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

import manuscript
import pikepdf
import plan
from typeset import PRODUCERS, add_facing_pages

DEMO = Path(__file__).parent / "../../shared/ingest/demo/formulary.md"
PREFIXES = ["".join(letters) for letters in itertools.product("BDGKLMNPRSTVXZ", "AEIOU", "BDGKLMNPRSTVXZ")]


def page_count(pdf: Path) -> int:
    with pikepdf.open(pdf) as opened:
        return len(opened.pages)


def make_book(sources: list[Path], pages: int, pdf: Path) -> None:
    """Repeats the monographs under new titles."""
    monographs = manuscript.read(sources)
    PRODUCERS["reportlab"](plan.parts(monographs, flow=True), pdf)
    prefixes = PREFIXES[: math.ceil(pages / max(1, page_count(pdf) - 1))]
    copies = [dataclasses.replace(one, title=prefix + one.title) for prefix in prefixes for one in monographs]
    PRODUCERS["reportlab"](plan.parts(copies, flow=True), pdf)
    add_facing_pages(pdf, inline=True)


def measure(command: list[str | Path]) -> tuple[float, float, float]:
    """Seconds by the clock, seconds of CPU, and peak megabytes."""
    start = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, default=[DEMO], help="Markdown to fill the pages with")
    parser.add_argument("--bin", type=Path, required=True, help="a release build of duocthu")
    parser.add_argument("--pdf", type=Path, required=True, help="the PDF to time; it is typeset if it does not exist")
    parser.add_argument("--pages", type=int, default=1700)
    args = parser.parse_args()
    if not args.pdf.exists():
        make_book(args.sources, args.pages, args.pdf)
    with tempfile.TemporaryDirectory() as scratch:
        ours = measure([args.bin.resolve(), "ingest", args.pdf, "--out", f"{scratch}/book.pack", "--no-images"])
        theirs = measure(["pdftotext", "-bbox-layout", args.pdf, f"{scratch}/book.html"])
    print(f"{page_count(args.pdf)} pages")
    for name, (clock, cpu, memory) in (("duocthu ingest", ours), ("pdftotext", theirs)):
        print(f"{name:15} {clock:6.1f} s, {cpu:6.1f} s of CPU, {memory:5.0f} MB")
    print(f"ratio: {ours[0] / theirs[0]:.2f} by the clock, {ours[1] / theirs[1]:.2f} by CPU")


if __name__ == "__main__":
    main()
