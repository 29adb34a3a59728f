"""The benchmark behind bench/run. The two sides of a pair take turns, so that a busy machine slows both alike."""

from __future__ import annotations

import argparse
import io
import json
import os
import ssl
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
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from runtime_api import Function, cold_start
from servers import ROOT, call, create_bucket, create_table, down, duocthu, dynalite, event, moto, serve

FUNCTIONS = ROOT / "target/lambda"
PARTS = ("starts", "footprint", "routes", "names", "ingest")
DIRECT_UPLOAD_MB = 50
# Its client is built and never called: the turns ask for quotes.
MODEL = "bedrock:anthropic.claude-sonnet-5"


def in_turns(runs: int, *sides: Callable[[], float]) -> list[float]:
    """The median of each side."""
    return [median(samples) for samples in zip(*([side() for side in sides] for _ in range(runs)), strict=True)]


def report(what: str, ours: float, theirs: float, unit: str, target: float | None = None) -> None:
    verdict = "" if target is None else f"; target {target:g}, {'met' if ours <= target * theirs else 'MISSED'}"
    print(f"{what}: {ours:.2f} against {theirs:.2f} {unit}, {ours / theirs:.3g} times{verdict}", flush=True)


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


def starts(full: Path, tenfold: Path) -> None:
    at_full, at_tenfold = {"DUOCTHU_PACK": str(full)}, {"DUOCTHU_PACK": str(tenfold)}
    typed = event("autocomplete")
    empty, ours, larger = in_turns(101, start("empty-function", typed, {}), *(start("autocomplete", typed, at) for at in (at_full, at_tenfold)))
    report("autocomplete start / empty function", ours, empty, "ms", 1.5)
    report("autocomplete start, ten times the book / full size", larger, ours, "ms", 1.2)

    with dynalite() as table, down() as nowhere:
        model = {"DUOCTHU_MODEL": MODEL, "AWS_ENDPOINT_URL": nowhere}
        clients = model | create_table(table, "bench")
        asked = turn("Người lớn uống paracetamol tối đa bao nhiêu một ngày?")
        one_bundle = {"SSL_CERT_FILE": ssl.get_default_verify_paths().cafile}
        empty, trimmed, ours, larger, unsaved, computed = in_turns(
            201,
            *(start("empty-clients", asked, env) for env in (clients, clients | one_bundle)),
            *(start("chat", asked, env) for env in (clients | at_full, clients | at_tenfold, model | at_full)),
            start("chat", turn("Bé 4 tuổi 16 kg, liều ibuprofen hạ sốt?"), clients | at_full),
        )
    report("chat start, saving to DynamoDB / empty function with the clients", ours, empty, "ms", 1.25)
    report("  saving to memory / the same", unsaved, empty, "ms")
    report("  a child's dose, with its cautions / the same", computed, empty, "ms")
    report("  saving to DynamoDB / the same, told to read one bundle of certificates as chat does", ours, trimmed, "ms")
    report("chat start, ten times the book / full size", larger, ours, "ms", 1.2)


def footprint(full: Path, questions: list[str]) -> None:
    """The turns go through every monograph, with a patient and a pair, so that each cache is full."""
    with serve({"DUOCTHU_PACK": str(full)}) as server:
        found = (call(f"{server.url}/v1/autocomplete?q={a}{b}&k=50")["suggestions"] for a in ascii_lowercase for b in ascii_lowercase)
        drugs = {it["drug_id"]: it["label"] for some in found for it in some if it["kind"] == "generic"}
    forms = ("Bé 6 tuổi 20 kg bị hen, liều {} khi viêm họng?", "{} dùng chung với warfarin được không?")
    turns = [turn(it) for it in questions + [form.format(name) for name in drugs.values() for form in forms]]
    lookups = [event("autocomplete"), event("autocomplete-page")]
    lookups += [event("autocomplete-drug") | {"path": f"/v1/drugs/{drug}"} for drug in drugs]

    with dynalite() as table, moto() as storage:
        create_bucket(storage, "reports")
        at_full = {"DUOCTHU_PACK": str(full)}
        for name, events, env in (
            ("autocomplete", lookups, at_full),
            ("chat", turns, at_full | create_table(table, "bench") | {"DUOCTHU_MODEL": MODEL}),
            ("eval", [event("eval")], at_full | {"DUOCTHU_EVAL_BUCKET": "reports", "AWS_ENDPOINT_URL": storage.url}),
        ):
            zipped = io.BytesIO()
            with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.write(FUNCTIONS / name / "bootstrap", "bootstrap")
                archive.write(full, "book.pack")
            with Function(FUNCTIONS / name / "bootstrap", env) as function:
                assert not any(function.invoke(sent, timeout=900).failed for sent in events)
                peak = function.peak_megabytes()
            size = f"zip with the pack {zipped.tell() / 1e6:.1f} MB of {DIRECT_UPLOAD_MB}"
            print(f"{name}: peak memory {peak:.1f} MB of 64 after {len(events)} events; {size}", flush=True)


def names(full: Path) -> None:
    ours = json.loads(subprocess.run([FUNCTIONS / "near-miss/bootstrap", full], check=True, stdout=subprocess.PIPE).stdout)
    seconds, same = [], 0
    for lookup in ours["lookups"]:
        started = time.perf_counter()
        best = process.extractOne(lookup["typed"], ours["names"], scorer=Levenshtein.distance, score_cutoff=2)
        seconds.append(time.perf_counter() - started)
        same += (best[0] if best else None) == lookup["nearest"]
    own = median(lookup["seconds"] for lookup in ours["lookups"])
    report(f"near miss among {len(ours['names'])} names / rapidfuzz", own * 1e6, median(seconds) * 1e6, "µs", 0.1)
    print(f"  the same best match for {same} of {len(seconds)} slips", flush=True)


def wrk(url: str, lines: Path, cores: str) -> dict[str, float]:
    command = ["taskset", "-c", cores, "wrk", "-t1", "-c1", "-d2s", "-s", str(ROOT / "bench/requests.lua"), url, "--", str(lines)]
    latency: dict[str, float] = json.loads(subprocess.run(command, check=True, capture_output=True).stdout.splitlines()[-1])
    assert not latency["errors"], f"{lines.name} got errors"
    return latency


def routes(full: Path, questions: list[str], scratch: Path) -> None:
    with serve({"DUOCTHU_PACK": str(full)}) as server:
        labels = [it["label"] for first in "acdgmopw" for it in call(f"{server.url}/v1/autocomplete?q={first}&k=20")["suggestions"]]
        loads = {
            "health": ["/v1/health"],
            "suggestion": [f"/v1/autocomplete?q={urllib.parse.quote(name[: 2 + n % 5])}" for n, name in enumerate(labels)],
            "turn": [json.dumps({"message": question}) for question in questions],
        }
        for name, lines in loads.items():
            (scratch / name).write_text("\n".join(lines))
        # Waking another core adds the same wait to every route, which can flatter the ratios.
        cores = sorted(os.sched_getaffinity(0))
        for place, chosen in (("any core", ",".join(map(str, cores))), ("one core", str(cores[0]))):
            subprocess.run(["taskset", "-acp", chosen, str(server.process.pid)], check=True, stdout=subprocess.DEVNULL)
            load = partial(wrk, server.url, cores=chosen)
            health, suggestion, answer = in_turns(7, *(partial(lambda run, name: run(scratch / name)["median"], load, name) for name in loads))
            report(f"suggestion / health, on {place}", suggestion, health, "µs", 1.5)
            report(f"no-model turn / health, on {place}", answer, health, "µs", 10)
            report("  the same, by their means", load(scratch / "turn")["mean"], load(scratch / "health")["mean"], "µs")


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
            starts(full, tenfold)
        if "footprint" in parts:
            footprint(full, questions)
        if "routes" in parts:
            routes(full, questions, Path(folder))
        if "names" in parts:
            names(full)


if __name__ == "__main__":
    main()
