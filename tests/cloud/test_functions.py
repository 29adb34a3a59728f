"""The chat and autocomplete binaries, handling the events in events/ through the Runtime API."""

import json
import unittest

from servers import ROOT, create_bucket, create_table, dynalite, event, function, moto, scripted_model


def saying(message, caller=None, **more):
    chat = event("chat") | {"body": json.dumps({"message": message, **more})}
    if caller:
        chat["requestContext"]["authorizer"]["claims"]["sub"] = caller
    return chat


def body_of(invocation):
    status, _, body = invocation.http()
    assert status == 200, (status, body)
    return json.loads(body)


def counted(chat, name):
    return sum(line.get(name, 0) for line in chat.metrics() if "Reason" not in line)


class Autocomplete(unittest.TestCase):
    def test_it_handles_each_of_its_events_with_or_without_the_stage_variable(self):
        wanted = {
            "autocomplete": "paracetamol_acetaminophen",
            "autocomplete-drug": "lieu_luong_va_cach_dung",
            "autocomplete-health": '"status":"ok"',
            "autocomplete-openapi": "/v1/chat",
            "autocomplete-page": "1example23456789",
        }
        self.assertEqual({path.stem for path in (ROOT / "events").glob("autocomplete*")}, wanted.keys())
        for env in ({}, {"AWS_LAMBDA_HTTP_IGNORE_STAGE_IN_PATH": "true"}):
            with function("autocomplete", env) as autocomplete:
                for name, text in wanted.items():
                    invocation = autocomplete.invoke(event(name))
                    status, _, body = invocation.http()
                    self.assertEqual((status, invocation.streamed, text in body.decode()), (200, False, True), name)

    def test_the_page_may_reach_the_sign_in_domain(self):
        page = event("autocomplete-page")
        with function("autocomplete", {}) as autocomplete:
            _, headers, _ = autocomplete.invoke(page).http()
        self.assertIn(page["stageVariables"]["signInDomain"], headers["content-security-policy"])

    def test_a_foreign_pack_stops_a_function_with_the_cause(self):
        for name in ("autocomplete", "chat"):
            with function(name, {"DUOCTHU_PACK": __file__}) as broken, self.assertRaisesRegex(ChildProcessError, "not a duocthu pack"):
                broken.invoke(event(name))


class Chat(unittest.TestCase):
    def test_it_streams_each_of_its_events(self):
        with moto() as s3:
            client = create_bucket(s3, "images")
            for key in ("pages/12.png", "crops/p12-b3.png"):
                client.put_object(Bucket="images", Key=key, Body=b"\x89PNG\0" + key.encode())
            wanted = {
                "chat": "4 g/ngày".encode(),
                "chat-stream": b"event: reply\n",
                "chat-review": b'"status":"mentioned"',
                "chat-forget": b"true",
                "chat-page-image": b"\x89PNG\0pages/12.png",
                "chat-crop": b"\x89PNG\0crops/p12-b3.png",
            }
            self.assertEqual({path.stem for path in (ROOT / "events").glob("chat*")}, wanted.keys())
            env = {"DUOCTHU_IMAGE_BUCKET": "images", "AWS_ENDPOINT_URL": s3.url, "DUOCTHU_REQUIRE_CALLER": "true"}
            with function("chat", env) as chat:
                for name, part in wanted.items():
                    invocation = chat.invoke(event(name))
                    status, _, body = invocation.http()
                    self.assertEqual((status, invocation.streamed, part in body), (200, True, True), name)
                self.assertEqual(chat.invoke(event("chat-page-image") | {"path": "/v1/pages/13"}).http()[0], 404)
                self.assertEqual(chat.invoke(saying(" ")).http()[0] // 100, 4)

    def test_a_conversation_belongs_to_the_signed_in_caller(self):
        with function("chat", {"DUOCTHU_REQUIRE_CALLER": "true"}) as chat:
            started = {"conversation_id": body_of(chat.invoke(event("chat")))["conversation_id"]}
            theirs = body_of(chat.invoke(saying("còn chống chỉ định?", "someone-else", **started)))
            ours = body_of(chat.invoke(saying("còn chống chỉ định?", **started)))
            nobodys = event("chat")
            del nobodys["requestContext"]["authorizer"]
            self.assertEqual(chat.invoke(nobodys).http()[0], 401)
        self.assertEqual((ours["drugs"], theirs["drugs"]), (["paracetamol_acetaminophen"], []))
        self.assertIn("conversation_reset", [notice["code"] for notice in theirs["notices"]])

    def test_a_turn_whose_model_hangs_is_answered_before_the_deadline(self):
        with scripted_model("hung") as model, function("chat", model) as chat:
            chat.invoke(saying("Chống chỉ định của metformin", style="quote"))
            reply = body_of(chat.invoke(event("chat"), timeout=4))
            self.assertEqual((reply["decision"], reply["reason"]), ("abstain", "request_budget_exhausted"))
            self.assertEqual(counted(chat, "ProviderFaults"), 1)

    def test_the_daily_cap_holds_across_instances_for_each_caller(self):
        with dynalite() as dynamodb, scripted_model("faithful") as model:
            env = create_table(dynamodb, "capped") | model | {"DUOCTHU_DAILY_MODEL_TURNS": "1"}
            with function("chat", env) as one, function("chat", env) as other:
                turns = [(one, "an"), (other, "an"), (other, "binh")]
                replies = [body_of(chat.invoke(saying("Chống chỉ định của metformin", caller))) for chat, caller in turns]
        self.assertEqual([reply["generated"] for reply in replies], [True, False, True])
        self.assertIn("model_cap_reached", [notice["code"] for notice in replies[1]["notices"]])

    def test_metrics_are_in_the_embedded_format_and_logs_hold_no_question_unless_asked(self):
        question = "Bé 4 tuổi nặng 16,25 kg uống ibuprofen hạ sốt bao nhiêu?"
        with function("chat", {"DUOCTHU_METRICS_NAMESPACE": "duocthu/test"}) as chat:
            chat.invoke(saying(question))
            lines, log = chat.metrics(), chat.log()
        for line in lines:
            [directive] = line["_aws"]["CloudWatchMetrics"]
            self.assertEqual(directive["Namespace"], "duocthu/test")
            self.assertTrue(all(isinstance(line[metric["Name"]], float) for metric in directive["Metrics"]))
            self.assertTrue(all(line[name].isascii() for name in directive["Dimensions"][0]))
        self.assertIn(("answerable", "calculated", 1), [(x.get("Decision"), x.get("Reason"), x["Turns"]) for x in lines])
        [logged] = map(json.loads, log.splitlines())
        self.assertEqual((logged["message"], logged["reason"]), ("turn", "calculated"))
        self.assertNotRegex(json.dumps([logged | {"timestamp": None}, [list(line) for line in lines]]), "ibuprofen|16.25")
        with function("chat", {"DUOCTHU_LOG_QUESTIONS": "true"}) as chat:
            chat.invoke(saying(question))
            self.assertEqual(json.loads(chat.log())["question"], question)

    def test_a_cross_region_model_is_refused_at_start(self):
        with scripted_model("faithful") as model:
            env = model | {"DUOCTHU_MODEL": "bedrock:global.anthropic.claude-sonnet-5"}
            with function("chat", env) as chat, self.assertRaisesRegex(ChildProcessError, "ALLOW_CROSS_REGION"):
                chat.invoke(event("chat"))
            with function("chat", env | {"DUOCTHU_ALLOW_CROSS_REGION": "true"}) as chat:
                self.assertTrue(body_of(chat.invoke(event("chat")))["generated"])
