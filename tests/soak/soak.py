"""The soak test behind tests/soak/run. The model and the embeddings are scripted."""

from __future__ import annotations

import asyncio
import itertools
import re
import sys
import threading
import time
import urllib.error
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from servers import answering, call, create_table, duocthu, dynalite, qdrant, scripted_model, serve

CONVERSATIONS = 50
BUDGET_MS = 5000
MOST_GROWTH = 1.15
DRUGS = ("paracetamol", "ibuprofen", "clarithromycin", "ceftriaxon", "omeprazol")
OUTAGES = ("provider_unavailable", "request_budget_exhausted", "memory_unavailable", "semantic_search_unavailable")
# Each phase is a service, what it does, and its share of the turns. The whole round is played twice.
ROUND = [
    phase
    for service in ("model", "store", "search")
    for phase in ((service, "fails", 2), (service, "works", 3), (service, "hangs", 1), (service, "works", 4))
]


class Relay:
    """Stands between the product and one service, and can cut or stall what passes."""

    def __init__(self, loop: asyncio.AbstractEventLoop, url: str) -> None:
        self.mode, self._port = "works", int(url.rsplit(":", 1)[1])
        server = asyncio.run_coroutine_threadsafe(asyncio.start_server(self._relay, "127.0.0.1", 0, backlog=512), loop).result()
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        await asyncio.gather(self._copy(reader, far_writer), self._copy(far_reader, writer))

    async def _copy(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while (data := await reader.read(65536)) and self.mode != "fails":
                while self.mode == "hangs":
                    await asyncio.sleep(0.05)
                writer.write(data)
        writer.close()


def embed(_path: str, body: Any) -> tuple[int, object]:
    def vector(text: str) -> list[float]:
        counts = Counter(zlib.crc32(word.encode()) % 64 for word in re.findall(r"\w+", text.lower()))
        return [counts[place] + 0.01 for place in range(64)]

    return 200, {"data": [{"index": n, "embedding": vector(text)} for n, text in enumerate(body["input"])]}


class Soak:
    def __init__(self, url: str, pid: int, relays: dict[str, Relay], turns: int) -> None:
        self.url, self.pid, self.relays, self.turns = url, pid, relays, turns
        self.phases = [phase for phase in ROUND * 2 for _ in range(phase[2])]
        self.lock, self.sent, self.slowest = threading.Lock(), 0, 0.0
        self.seen: Counter[str] = Counter()
        self.faults: list[str] = []
        self.megabytes: list[float] = []

    def next_turn(self) -> bool:
        with self.lock:
            if self.sent in (self.turns // 2, self.turns):
                status = Path(f"/proc/{self.pid}/status").read_text()
                self.megabytes.append(int(status.split("VmRSS:")[1].split()[0]) / 1024)
            self.sent += 1
            if self.sent <= self.turns:
                service, mode, _ = self.phases[(self.sent - 1) * len(self.phases) // self.turns]
                for name, relay in self.relays.items():
                    relay.mode = mode if name == service else "works"
            return self.sent <= self.turns

    def converse(self, number: int) -> None:
        """Its weight is no other conversation's, so a fact that crosses over shows."""
        drug, weight = DRUGS[number % len(DRUGS)], round(18 + number / 10, 1)
        messages = [f"liều {drug} cho trẻ em", "6 tuổi", f"{weight} kg", "còn chống chỉ định?", "thuốc nào chữa đau khớp"]
        state: dict[str, str] = {}
        for message in itertools.cycle(messages):
            if not self.next_turn():
                return
            started = time.perf_counter()
            try:
                reply = call(f"{self.url}/v1/chat", {"message": message, **state})
            except (urllib.error.URLError, OSError) as error:
                self.faults.append(f"no reply: {error}")
                continue
            state["conversation_id"] = reply["conversation_id"]
            is_its_own = reply["turn_type"] == "symptom_to_drug" or all(drug in named for named in reply["drugs"])
            with self.lock:
                self.slowest = max(self.slowest, (time.perf_counter() - started) * 1000)
                self.seen.update([reply["turn_type"], reply["reason"], *(notice["code"] for notice in reply["notices"])])
            if reply["context"]["weight_kg"] not in (None, weight) or not is_its_own:
                self.faults.append(f"conversation {number} got {reply['drugs']} and {reply['context']}")

    def has_recovered(self) -> bool:
        """Each service serves a turn again, once it has worked off its queue."""
        for _ in range(30):
            replies = [call(f"{self.url}/v1/chat", {"message": it}) for it in ("chống chỉ định của ibuprofen", "thuốc nào chữa đau khớp")]
            if replies[0]["generated"] and not any(notice["code"] in OUTAGES for reply in replies for notice in reply["notices"]):
                return True
            time.sleep(1)
        return False

    def verdict(self) -> list[str]:
        halfway, last = self.megabytes
        print(f"{self.turns} turns; slowest {self.slowest:.0f} ms of {BUDGET_MS}; {halfway:.1f} MB halfway, {last:.1f} MB at the end")
        print(dict(self.seen.most_common()))
        faults = self.faults + [f"no turn showed {outage}" for outage in OUTAGES if not self.seen[outage]]
        faults += ["most searches failed"] * (2 * self.seen["semantic_search_unavailable"] > self.seen["symptom_to_drug"])
        faults += ["a reply came after its budget"] * (self.slowest > BUDGET_MS)
        faults += ["a service was not used again after it came back"] * (not self.has_recovered())
        return faults + ["memory grew"] * (last > MOST_GROWTH * halfway)


def main(pack: str, turns: str = "10000") -> int:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    with ExitStack() as stack:
        table, search, model = (stack.enter_context(server) for server in (dynalite(), qdrant(), scripted_model("faithful")))
        embeddings = stack.enter_context(answering(embed))
        env = {"DUOCTHU_PACK": pack, "DUOCTHU_QDRANT_URL": search.url, "AWS_ENDPOINT_URL": embeddings}
        env |= {"DUOCTHU_EMBEDDING_MODEL": "openai:scripted", "DUOCTHU_EMBEDDING_URL": f"{embeddings}/v1"}
        indexed = duocthu("index", env=env)
        assert indexed.returncode == 0, indexed.stderr

        urls = {"model": model["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"], "store": table.url, "search": search.url}
        relays = {name: Relay(loop, url) for name, url in urls.items()}
        env |= {
            "DUOCTHU_TABLE": create_table(table, "soak")["DUOCTHU_TABLE"],
            "DUOCTHU_BUDGET_MS": str(BUDGET_MS),
            "DUOCTHU_QDRANT_URL": relays["search"].url,
            "DUOCTHU_MODEL": model["DUOCTHU_MODEL"],
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": relays["model"].url,
            "AWS_ENDPOINT_URL_DYNAMODB": relays["store"].url,
        }
        server = stack.enter_context(serve(env))
        soak = Soak(server.url, server.process.pid, relays, int(turns))
        with ThreadPoolExecutor(CONVERSATIONS) as pool:
            list(pool.map(soak.converse, range(CONVERSATIONS)))
        faults = soak.verdict()
    print("\n".join(faults[:20]) or "no faults")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
