#!/usr/bin/env python3
"""Compares the near-miss lookup with rapidfuzz on the same names and slips. Usage: near_miss.py PACK"""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time

from rapidfuzz import process  # type: ignore[import-not-found, unused-ignore]
from rapidfuzz.distance import Levenshtein  # type: ignore[import-not-found, unused-ignore]

EXAMPLE = ["cargo", "run", "--quiet", "--release", "-p", "duocthu-ingest", "--example", "near_miss"]
MOST_EDITS = 2


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    ours = json.loads(subprocess.run([*EXAMPLE, sys.argv[1]], check=True, stdout=subprocess.PIPE).stdout)
    names, lookups = ours["names"], ours["lookups"]
    seconds, same = [], 0
    for lookup in lookups:
        start = time.perf_counter()
        best = process.extractOne(lookup["typed"], names, scorer=Levenshtein.distance, score_cutoff=MOST_EDITS)
        seconds.append(time.perf_counter() - start)
        same += (best[0] if best else None) == lookup["nearest"]
    theirs, own = statistics.median(seconds), statistics.median(lookup["seconds"] for lookup in lookups)
    print(f"{len(names)} names, {len(lookups)} slips, the same best match for {same}")
    print(f"median: duocthu {own * 1e6:.1f} µs, rapidfuzz {theirs * 1e6:.1f} µs, {theirs / own:.1f} times faster")
    return int(same != len(lookups))


if __name__ == "__main__":
    sys.exit(main())
