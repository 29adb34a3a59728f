"""Recall at 10 on symptom questions in lay words: by words alone, and fused with search by meaning.

    DUOCTHU_EMBEDDING_URL=http://127.0.0.1:PORT python recall.py [PACK [CASES...]]

It asks whole questions of `duocthu serve`, so a question that is misread counts as a miss. Any CASES are then run
with Qdrant on. It uses the Qdrant at DUOCTHU_QDRANT_URL, or else starts the stand-in.
"""

from __future__ import annotations

import os
import statistics
import sys
from contextlib import ExitStack

from servers import HERE, Env, call, duocthu, qdrant, serve


def measure(name: str, env: Env) -> float:
    rows = [line.split("\t") for line in (HERE / "lay-questions.tsv").read_text().splitlines() if not line.startswith("#")]
    recalls, listed, right, unfounded = [], 0, 0, []
    with serve(env) as server:
        for question, names in rows:
            # A drug that the pack lacks is due from neither search.
            found = (call(f"{server.url}/v1/autocomplete?k=1&q={drug}")["suggestions"] for drug in names.split())
            due = {suggestion["drug_id"] for suggestions in found for suggestion in suggestions}
            reply = call(f"{server.url}/v1/chat", {"message": question})
            assert "semantic_search_unavailable" not in [notice["code"] for notice in reply["notices"]]
            first = set(reply["drugs"][:10])
            if names == "-":
                unfounded.append(bool(first))
            elif due:
                recalls.append(len(first & due) / len(due))
                listed, right = listed + len(first), right + len(first & due)
    recall = statistics.mean(recalls)
    print(f"{name}: recall at 10 {recall:.3f} on {len(recalls)} questions; {right} of {listed} drugs listed were due;", end=" ")
    print(f"{sum(unfounded)} of {len(unfounded)} questions with no due drug got some")
    return recall


def main(pack: str = "", *cases: str) -> int:
    env = {"DUOCTHU_EMBEDDING_MODEL": "openai:local", "DUOCTHU_QDRANT_TIMEOUT_MS": "10000", "DUOCTHU_PACK": pack}
    env |= {name: value for name, value in os.environ.items() if name.startswith("DUOCTHU_") and name != "DUOCTHU_PACK"}
    with ExitStack() as stack:
        env["DUOCTHU_QDRANT_URL"] = env.get("DUOCTHU_QDRANT_URL") or stack.enter_context(qdrant()).url
        indexed = duocthu("index", env=env)
        if indexed.returncode:
            sys.exit(indexed.stderr)
        print(indexed.stdout, end="")
        is_better = measure("words", env | {"DUOCTHU_QDRANT_URL": ""}) < measure("fused", env)
        scored = duocthu("eval", "--built-in", *cases, env=env)
        print(scored.stdout, scored.stderr)
    return scored.returncode if is_better else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
