"""Conversations through whole processes that share a table."""

import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from servers import aws, call, create_table, dynalite, hung, serve

FULL_QUESTION = "Người lớn uống paracetamol tối đa bao nhiêu một ngày?"


def say(server, message, **more):
    return call(f"{server.url}/v1/chat", {"message": message, **more})


def converse(servers, messages):
    replies, state = [], {}
    for number, message in enumerate(messages):
        reply = say(servers[number % len(servers)], message, **state)
        state["conversation_id"] = reply.pop("conversation_id")
        replies.append(reply | {"usage": None})
    return replies


def notices(reply):
    return {notice["code"] for notice in reply["notices"]}


class SharedTable(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.dynamodb = cls.enterClassContext(dynalite())
        settings = create_table(cls.dynamodb, "shared")
        cls.servers = [cls.enterClassContext(serve(settings)) for _ in range(2)]

    def state_of(self, conversation_id):
        key = {"pk": {"S": f"conversation#local#{conversation_id}"}, "sk": {"S": "state"}}
        return aws("dynamodb", self.dynamodb).get_item(TableName="shared", Key=key)["Item"]

    def test_a_conversation_that_alternates_between_processes_reads_the_same_as_on_one(self):
        messages = ["Liều ibuprofen hạ sốt cho trẻ em", "4 tuổi", "15 kg", "nhầm, 17 kg", "còn chống chỉ định?"]
        alternating = converse(self.servers, messages)
        with serve({}) as alone:
            self.assertEqual(alternating, converse([alone], messages))
        self.assertEqual([reply["decision"] for reply in alternating], ["clarify"] * 2 + ["answerable"] * 3)
        self.assertEqual((alternating[-1]["drugs"], alternating[-1]["context"]["weight_kg"]), (["ibuprofen"], 17))

    def test_racing_turns_lose_no_update(self):
        started = {"conversation_id": say(self.servers[0], "Liều ibuprofen hạ sốt cho trẻ em")["conversation_id"]}
        facts = ["4 tuổi", "15 kg", "cao 100 cm", "dị ứng penicilin"] * 2
        with ThreadPoolExecutor(len(facts)) as pool:
            replies = list(pool.map(lambda n: say(self.servers[n % 2], facts[n], **started), range(len(facts))))
        self.assertEqual({reply["conversation_id"] for reply in replies}, {started["conversation_id"]})
        self.assertEqual(self.state_of(started["conversation_id"])["version"], {"N": str(1 + len(facts))})
        context = say(self.servers[1], "còn chống chỉ định?", **started)["context"]
        self.assertEqual((context["age_months"], context["weight_kg"], context["height_cm"]), (48, 15, 100))
        self.assertEqual(len(context["allergies"]), 1)

    def test_a_repeated_request_gets_the_stored_reply_until_its_conversation_is_deleted(self):
        first = say(self.servers[0], FULL_QUESTION, request_id="once")
        self.assertEqual(say(self.servers[1], FULL_QUESTION, request_id="once"), first)
        expires_at = int(self.state_of(first["conversation_id"])["expires_at"]["N"])
        self.assertAlmostEqual(expires_at, time.time() + 24 * 3600, delta=600)
        call(f"{self.servers[1].url}/v1/conversations/{first['conversation_id']}", method="DELETE")
        again = say(self.servers[0], FULL_QUESTION, request_id="once", conversation_id=first["conversation_id"])
        self.assertIn("conversation_reset", notices(again))


class LostTable(unittest.TestCase):
    def assert_answered_without_memory(self, reply):
        self.assertIn("4 g/ngày", reply["answer"])
        self.assertIn("memory_unavailable", notices(reply))

    def test_a_full_question_is_answered_after_the_store_stops(self):
        with dynalite() as dynamodb, serve(create_table(dynamodb, "stopping")) as server:
            before = say(server, FULL_QUESTION)
            self.assertNotIn("memory_unavailable", notices(before))
            dynamodb.stop()
            self.assert_answered_without_memory(say(server, FULL_QUESTION, conversation_id=before["conversation_id"]))

    def test_a_full_question_is_answered_while_the_store_hangs(self):
        with hung() as url, serve({"DUOCTHU_TABLE": "any", "AWS_ENDPOINT_URL": url, "DUOCTHU_STORE_TIMEOUT_MS": "100"}) as server:
            self.assert_answered_without_memory(say(server, FULL_QUESTION, request_id="r"))
