"""`duocthu index`, turns with Qdrant on, and `duocthu doctor`.

The embeddings here are scripted, so these test our code and not a model; recall.py measures a real one.
QDRANT_TEST_URL names a real Qdrant to use in place of the stand-in.
"""

import json
import os
import re
import tempfile
import time
import unittest
import zlib
from pathlib import Path

from servers import (
    DEMO,
    answering,
    aws,
    call,
    create_table,
    down,
    duocthu,
    hung,
    moto,
    pack_of,
    qdrant,
    scripted_model,
    serve,
)

# Only the embeddings can lead from these words to gout.
LAY_QUESTION = "Bị sưng khớp ngón cái lúc nửa đêm thì dùng thuốc gì?"


def vector(text):
    counts = [0.0] * 256
    for word in re.findall(r"\w+", "cơn gút cấp tốt nhất trong vài giờ đầu" if "ngón" in text else text.lower()):
        counts[zlib.crc32(word.encode()) % len(counts)] += 1
    return counts


class Search(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.qdrant_url = os.environ.get("QDRANT_TEST_URL") or cls.enterClassContext(qdrant()).url

    def setUp(self):
        self.requests, self.failures = [], {}
        self.embeddings = self.enterContext(answering(self.embed))
        self.env = {
            "DUOCTHU_QDRANT_URL": self.qdrant_url,
            "DUOCTHU_QDRANT_ALIAS": f"test{time.time_ns()}",
            "DUOCTHU_QDRANT_TIMEOUT_MS": "20000",
            "AWS_ENDPOINT_URL": self.embeddings,
        }

    def embed(self, path, body):
        self.requests.append((path, body))
        if status := self.failures.get(len(self.requests)):
            return status, {"message": "scripted"}
        if path == "/v1/embeddings":
            return 200, {"data": [{"index": n, "embedding": vector(text)} for n, text in enumerate(body["input"])][::-1]}
        return 200, {"embeddings": [vector(text) for text in body["texts"]]}

    def index(self, **env):
        done = duocthu("index", "--json", env=self.env | env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def ask(self, question, **env):
        reply = json.loads(duocthu("ask", "--json", question, env=self.env | env).stdout)
        return reply["drugs"], "semantic_search_unavailable" in [notice["code"] for notice in reply["notices"]]

    def doctor(self, **env):
        done = duocthu("doctor", "--json", env=self.env | env)
        checks = {check["service"]: check for check in map(json.loads, done.stdout.splitlines())}
        self.assertEqual(done.returncode, int(any(check["status"] == "failed" for check in checks.values())))
        return checks

    def test_meaning_finds_what_words_miss_through_either_provider(self):
        self.assertNotIn("colchicin", self.ask(LAY_QUESTION, DUOCTHU_QDRANT_URL="")[0])
        for provider in ({}, {"DUOCTHU_EMBEDDING_MODEL": "openai:any", "DUOCTHU_EMBEDDING_URL": self.embeddings}):
            self.index(**provider)
            drugs, unavailable = self.ask(LAY_QUESTION, **provider)
            self.assertEqual(("colchicin" in drugs, unavailable), (True, False))
        cohere = [body for path, body in self.requests if path == "/model/cohere.embed-multilingual-v3/invoke"]
        self.assertEqual(max(len(body["texts"]) for body in cohere), 96)
        self.assertNotIn("Sốt.", [text for body in cohere for text in body["texts"]])
        self.assertEqual((cohere[0]["input_type"], cohere[-1]["input_type"]), ("search_document", "search_query"))

    def test_an_interrupted_index_is_not_served_and_is_taken_up_again(self):
        self.failures = {2: 429, 5: 403}
        interrupted = duocthu("index", env=self.env)
        self.assertEqual(interrupted.returncode, 2)
        self.assertIn("run it again", interrupted.stderr)
        self.assertIn("duocthu index", self.doctor()["qdrant"]["mend"])
        resumed = self.index()
        self.assertEqual(resumed["points"] - resumed["embedded"], 2 * 96)
        self.assertEqual(self.index()["embedded"], 0)
        self.assertEqual(self.doctor()["qdrant"]["status"], "ok")

    def test_words_go_on_with_a_notice_when_the_index_is_foreign_down_or_slow(self):
        old = self.index()
        with tempfile.TemporaryDirectory() as scratch, down() as refusing, hung() as silent:
            other_pack = pack_of(DEMO.read_text().replace("Bệnh Kawasaki.", "Kawasaki."), Path(scratch) / "other.pack")
            for fault in (
                {"DUOCTHU_PACK": other_pack},
                {"DUOCTHU_EMBEDDING_MODEL": "bedrock:cohere.embed-english-v3"},
                {"DUOCTHU_QDRANT_ALIAS": "absent"},
                {"DUOCTHU_QDRANT_URL": refusing},
                {"DUOCTHU_QDRANT_URL": silent, "DUOCTHU_QDRANT_TIMEOUT_MS": "200"},
                {"AWS_ENDPOINT_URL": silent, "DUOCTHU_QDRANT_TIMEOUT_MS": "200"},
            ):
                self.assertEqual(self.ask("Thuốc nào điều trị gút?", **fault), (["colchicin"], True), fault)
            self.assertEqual(self.index(DUOCTHU_PACK=other_pack)["replaced"], old["collection"])
            self.assertFalse(self.ask("Thuốc nào điều trị gút?", DUOCTHU_PACK=other_pack)[1])

    def test_a_changed_key_is_read_again_after_a_search_fails(self):
        with moto() as services, qdrant("new-key") as locked:
            secrets = aws("secretsmanager", services)
            secrets.create_secret(Name="qdrant", SecretString="old-key")
            self.env |= {"DUOCTHU_QDRANT_URL": locked.url, "DUOCTHU_QDRANT_KEY_SECRET": "qdrant", "AWS_ENDPOINT_URL_SECRETS_MANAGER": services.url}
            self.index(DUOCTHU_QDRANT_KEY="new-key")
            with serve(self.env) as server:
                before = call(f"{server.url}/v1/chat", {"message": LAY_QUESTION})
                secrets.put_secret_value(SecretId="qdrant", SecretString="new-key")
                after = call(f"{server.url}/v1/chat", {"message": LAY_QUESTION})
        self.assertIn("semantic_search_unavailable", [notice["code"] for notice in before["notices"]])
        self.assertIn("colchicin", after["drugs"])

    def test_doctor_tries_every_service_and_says_how_to_mend_each(self):
        with moto() as services, qdrant("the-key") as locked, scripted_model("faithful") as model, down() as refusing:
            aws("secretsmanager", services).create_secret(Name="qdrant", SecretString="the-key")
            self.env |= create_table(services, "checked") | {"DUOCTHU_QDRANT_URL": locked.url, "DUOCTHU_QDRANT_KEY_SECRET": "qdrant"}
            self.env |= model | {"DUOCTHU_EMBEDDING_MODEL": "openai:any", "DUOCTHU_EMBEDDING_URL": self.embeddings}
            self.index()
            self.assertIn("time to live", self.doctor()["table"]["mend"])
            ttl = {"Enabled": True, "AttributeName": "expires_at"}
            aws("dynamodb", services).update_time_to_live(TableName="checked", TimeToLiveSpecification=ttl)
            statuses = {service: check["status"] for service, check in self.doctor().items()}
            self.assertEqual(statuses, {"pack": "warning"} | dict.fromkeys(["model", "table", "embeddings", "qdrant"], "ok"))
            for service, fault, mend in [
                ("pack", {"DUOCTHU_PACK": __file__}, "duocthu ingest"),
                ("model", {"AWS_ENDPOINT_URL_BEDROCK_RUNTIME": refusing}, "server is up"),
                ("table", {"DUOCTHU_TABLE": "absent"}, "create the table"),
                ("embeddings", {"DUOCTHU_EMBEDDING_URL": refusing}, "DUOCTHU_EMBEDDING_MODEL"),
                ("qdrant", {"DUOCTHU_QDRANT_KEY": "another"}, "DUOCTHU_QDRANT_KEY"),
                ("qdrant", {"DUOCTHU_QDRANT_KEY_SECRET": "absent"}, "DUOCTHU_QDRANT_KEY_SECRET"),
                ("qdrant", {"DUOCTHU_QDRANT_URL": refusing}, "6334"),
            ]:
                failed = {name: check["mend"] for name, check in self.doctor(**fault).items() if check["status"] == "failed"}
                self.assertEqual(list(failed), [service])
                self.assertIn(mend, failed[service])
