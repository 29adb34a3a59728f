"""The benchmark behind bench/run. The two sides of a pair take turns, so that a busy machine slows both alike."""

from __future__ import annotations

import argparse
import io
import json
import subprocess
import sys
import tempfile
import time
import urllib.parse
import zipfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median

from runtime_api import Function, cold_start
from servers import ROOT, call, create_table, duocthu, dynalite, event, scripted_model, serve

FUNCTIONS = ROOT / "target/lambda"
PARTS = ("starts", "routes", "names", "ingest")
DIRECT_UPLOAD_MB = 50


def in_turns(runs: int, *sides: Callable[[], float]) -> list[float]:
    """The median of each side."""
    return [median(samples) for samples in zip(*([side() for side in sides] for _ in range(runs)), strict=True)]


def report(what: str, ours: float, theirs: float, unit: str, target: float | None = None) -> None:
    verdict = "" if target is None else f"; target {target:g}, {'met' if ours <= target * theirs else 'MISSED'}"
    print(f"{what}: {ours:.2f} against {theirs:.2f} {unit}, {ours / theirs:.2f} times{verdict}", flush=True)


def ingest(book: Path, brands: Path, pack: Path) -> float:
    started = time.perf_counter()
    done = duocthu("ingest", book, "--brands", brands, "--out", pack)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started


def start(binary: str, sent: object, env: Mapping[str, str]) -> Callable[[], float]:
    return lambda: cold_start(FUNCTIONS / binary / "bootstrap", sent, env)[0]


def turn(message: str) -> object:
    return event("chat") | {"body": json.dumps({"message": message, "style": "quote"}), "isBase64Encoded": False}


def starts(full: Path, tenfold: Path, questions: list[str]) -> None:
    at_full, at_tenfold = {"DUOCTHU_PACK": str(full)}, {"DUOCTHU_PACK": str(tenfold)}
    typed = event("autocomplete")
    empty, ours, larger = in_turns(101, start("empty-function", typed, {}), *(start("autocomplete", typed, at) for at in (at_full, at_tenfold)))
    report("autocomplete start / empty function", ours, empty, "ms", 1.5)
    report("autocomplete start, ten times the book / full size", larger, ours, "ms", 1.2)

    with dynalite() as table, scripted_model("faithful") as model:
        clients = create_table(table, "bench") | model
        asked = turn("Người lớn uống paracetamol tối đa bao nhiêu một ngày?")
        sides = [start("chat", asked, env) for env in (model | at_full, clients | at_full, clients | at_tenfold)]
        empty, unsaved, ours, larger = in_turns(101, start("empty-clients", asked, clients), *sides)
        report("chat start, saving to DynamoDB / empty function with the clients", ours, empty, "ms", 1.25)
        report("chat start, saving to memory / the same", unsaved, empty, "ms")
        report("chat start, ten times the book / full size", larger, ours, "ms", 1.2)

        for name, events in (("autocomplete", [typed, event("autocomplete-page")]), ("chat", [turn(it) for it in questions]), ("eval", [])):
            zipped = io.BytesIO()
            with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.write(FUNCTIONS / name / "bootstrap", "bootstrap")
                archive.write(full, "book.pack")
            print(f"{name}: zip with the pack {zipped.tell() / 1e6:.1f} MB of {DIRECT_UPLOAD_MB}", flush=True)
            if events:
                with Function(FUNCTIONS / name / "bootstrap", clients | at_full) as function:
                    assert not any(function.invoke(sent).failed for sent in events * 3)
                    print(f"{name}: peak memory {function.peak_megabytes():.1f} MB of 64", flush=True)


def wrk(url: str, lines: Path) -> dict[str, float]:
    command = ["wrk", "-t1", "-c1", "-d2s", "-s", str(ROOT / "bench/requests.lua"), url, "--", str(lines)]
    latency: dict[str, float] = json.loads(subprocess.run(command, check=True, capture_output=True).stdout.splitlines()[-1])
    assert not latency["errors"], f"{lines.name} got errors"
    return latency


def routes(full: Path, questions: list[str], scratch: Path) -> None:
    with serve({"DUOCTHU_PACK": str(full)}) as server:
        names = [it["label"] for first in "acdgmopw" for it in call(f"{server.url}/v1/autocomplete?q={first}&k=20")["suggestions"]]
        loads = {
            "health": ["/v1/health"],
            "suggestion": [f"/v1/autocomplete?q={urllib.parse.quote(name[: 2 + n % 5])}" for n, name in enumerate(names)],
            "turn": [json.dumps({"message": question}) for question in questions],
        }
        for name, lines in loads.items():
            (scratch / name).write_text("\n".join(lines))
        health, suggestion, answer = in_turns(5, *(partial(lambda name: wrk(server.url, scratch / name)["median"], name) for name in loads))
    report("suggestion / health", suggestion, health, "µs", 1.5)
    report("no-model turn / health", answer, health, "µs", 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("book", "book_x10", "brands", "cases"):
        parser.add_argument(name, type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    args = parser.parse_args()
    parts = args.parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    questions = [json.loads(line)["turns"][0]["say"] for line in args.cases.read_text().splitlines() if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        full, tenfold = Path(folder, "full.pack"), Path(folder, "tenfold.pack")
        build_full, build_tenfold = partial(ingest, args.book, args.brands, full), partial(ingest, args.book_x10, args.brands, tenfold)
        if "ingest" in parts:
            larger, ours = in_turns(3, build_tenfold, build_full)
            report("ingest, ten times the book / full size", larger, ours, "s", 11)
        else:
            in_turns(1, build_full, *([build_tenfold] if "starts" in parts else []))
        if "starts" in parts:
            starts(full, tenfold, questions)
        if "routes" in parts:
            routes(full, questions, Path(folder))
        if "names" in parts:
            subprocess.run([sys.executable, ROOT / "tests/names/near_miss.py", full], check=True)


if __name__ == "__main__":
    main()
