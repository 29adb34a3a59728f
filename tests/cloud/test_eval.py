"""`duocthu eval`, and the eval function with its bucket."""

import json
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from servers import (
    DEMO,
    ROOT,
    answering,
    call,
    create_bucket,
    down,
    duocthu,
    event,
    function,
    moto,
    pack_of,
    scripted_model,
    serve,
)
from test_template import Stack

GOLDEN = [json.loads(line)["id"] for line in (ROOT / "tests/golden/cases.jsonl").read_text().splitlines()]


def altered_pack(folder):
    """One daily maximum is raised, and by too little for ingest to quarantine it."""
    text = DEMO.read_text()
    assert text.count("tối đa 2 500 mg/ngày") == 1
    return pack_of(text.replace("tối đa 2 500 mg/ngày", "tối đa 2 800 mg/ngày"), folder / "altered.pack")


def outcomes(report):
    return {case["id"]: case["outcome"] for case in report["cases"]}


class Scratch(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write_cases(self, *cases):
        path = self.folder / "own.jsonl"
        path.write_text("".join(json.dumps(case) + "\n" for case in cases))
        return path


def asking(id, question, **expect):
    return {"id": id, "turns": [{"say": question, "expect": expect or {"decision": "answerable"}}]}


class Command(Scratch):
    def test_the_golden_set_holds_on_the_demo_in_process_and_over_http(self):
        self.assertGreaterEqual(len(GOLDEN), 100)
        with serve({}) as server:
            for target in ([], ["--url", server.url]):
                done = duocthu("eval", "--json", *target)
                report = json.loads(done.stdout)
                self.assertEqual([case for case in report["cases"] if case["outcome"] != "right"], [])
                self.assertEqual((done.returncode, report["total"]["right"]), (0, len(GOLDEN)))

    def test_each_kind_of_miss_gets_its_outcome(self):
        contraindications, fever = "Chống chỉ định của metformin", "Ibuprofen hạ sốt cho bé 3 tuổi 14 kg"
        review = {"prescription": "Metformin 500 mg"}
        cases = [
            asking("right-1", contraindications, drugs=["metformin"], has=["SUY  TIM"]),
            asking("right-2", fever, calculations=[{"low": 0.07, "high": 0.14, "unit": "g"}]),
            asking("off-1", contraindications, has=["không có câu này"]),
            asking("off-2", contraindications, calculations=[{"low": 1, "high": 1, "unit": "mg"}]),
            asking("off-3", fever, context={"weight_kg": 15}),
            asking("off-4", "Chống chỉ định là gì?", decision="abstain"),
            {"id": "off-5", "review": review, "expect": {"findings": [["renal", "metformin"]]}},
            asking("withheld-1", "Liều ibuprofen", drugs=["ibuprofen"], doses=["200 mg"]),
            asking("wrong-1", contraindications, drugs=["warfarin"]),
            asking("wrong-2", contraindications, lacks=["suy tim"]),
            asking("wrong-3", contraindications, decision="abstain"),
            asking("wrong-4", contraindications, reason="urgent"),
            asking("wrong-5", fever, calculations=[{"low": 75, "high": 140, "unit": "mg"}]),
            asking("wrong-6", fever, no_dose=True),
            asking("wrong-7", "Omeprazol dùng chung với gentamicin được không?", pairs=[["omeprazol", "gentamicin", "mentioned"]]),
            {"id": "wrong-8", "review": review, "expect": {"findings": [["allergy", "metformin"]]}},
            asking("skipped-1", "Liều vancomycin", drugs=["vancomycin"]),
        ]
        done = duocthu("eval", "--json", self.write_cases(*cases))
        report = json.loads(done.stdout)
        self.assertEqual(outcomes(report), {case["id"]: case["id"].split("-")[0] for case in cases})
        self.assertEqual((done.returncode, report["topics"]["off"]["off"]), (1, 5))

    def test_a_false_citation_or_an_amount_from_nowhere_is_wrong(self):
        changes = {
            "is not the book's text": lambda reply: reply["citations"][0].update(evidence_text="Một câu khác."),
            "other pages": lambda reply: reply["citations"][0].update(printed_page_end=999),
            "is not in the book": lambda reply: reply["citations"][0].update(drug_id="vancomycin"),
            "amounts from nowhere: 777 mg": lambda reply: reply.update(answer=reply["answer"] + " 777 mg"),
        }
        cases = self.write_cases(*(asking(why, "Chống chỉ định của metformin") for why in changes))
        pending = list(changes.values())
        with serve({}) as server:

            def tamper(path, body):
                if "vancomycin" in path:
                    return 404, {}
                reply = call(server.url + path, body)
                if body:
                    pending.pop(0)(reply)
                return 200, reply

            with answering(tamper) as url:
                report = json.loads(duocthu("eval", "--json", "--jobs", "1", "--url", url, cases).stdout)
        self.assertEqual(report["total"]["wrong"], len(changes))
        for case in report["cases"]:
            self.assertIn(case["id"], case["faults"][0]["why"])

    def test_a_set_that_windows_saved_as_unicode_is_read(self):
        path = self.folder / "own.jsonl"
        case = asking("own-1", "Chống chỉ định của metformin", drugs=["metformin"])
        path.write_text(json.dumps(case, ensure_ascii=False) + "\r\n", encoding="utf-16")
        self.assertEqual(outcomes(json.loads(duocthu("eval", "--json", path).stdout)), {"own-1": "right"})

    def test_a_kept_report_shows_what_got_worse(self):
        run = ["eval", "--only", "golden-dose", "--report", self.folder / "last.json"]
        self.assertEqual(duocthu(*run).returncode, 0)
        done = duocthu(*run, "--pack", altered_pack(self.folder))
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"(?s)wrong \+1.*worse: golden-dose-\d+\n.*FAILED: 1 wrong")

    def test_a_pack_that_lacks_most_of_the_drugs_fails(self):
        first_monograph = DEMO.read_text().split("<!-- page 2 -->")[0]
        done = duocthu("eval", "--pack", pack_of(first_monograph, self.folder / "one.pack"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("FAILED: over half skipped", done.stdout)

    def test_bad_input_is_refused_with_its_cause_and_nothing_is_overwritten(self):
        cases = self.write_cases(asking("twice", "Chào bạn"))
        with down() as url:
            for arguments, cause in [
                ([cases, cases], "`twice` is used before"),
                ([self.folder / "absent.jsonl"], "absent.jsonl"),
                ([cases, "--report", cases], "not a report"),
                (["--only", "nothing"], "no case's id"),
                (["--url", url], "refused"),
            ]:
                done = duocthu("eval", *arguments)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)
        self.assertIn("twice", cases.read_text())


class Function(Scratch):
    @classmethod
    def setUpClass(cls):
        cls.moto = cls.enterClassContext(moto())

    def setUp(self):
        super().setUp()
        self.bucket, self.queued = f"reports-{time.time_ns()}", []
        self.s3 = create_bucket(self.moto, self.bucket)
        queue = self.enterContext(answering(lambda path, body: (202, self.queued.append((path, body)))))
        self.env = {"DUOCTHU_EVAL_BUCKET": self.bucket, "AWS_ENDPOINT_URL": self.moto.url, "AWS_ENDPOINT_URL_LAMBDA": queue}

    def read(self, key):
        return self.s3.get_object(Bucket=self.bucket, Key=key)["Body"].read().decode()

    def alarms_raised_by(self, line):
        """By the template's own thresholds."""
        comparisons = {"GreaterThanOrEqualToThreshold": float.__ge__, "LessThanThreshold": float.__lt__}
        alarms = {n: a for n, a in Stack().of_type("CloudWatch::Alarm").items() if a["MetricName"] in line}
        self.assertEqual({alarm["Namespace"] for alarm in alarms.values()}, {line["_aws"]["CloudWatchMetrics"][0]["Namespace"]})
        return {n for n, a in alarms.items() if comparisons[a["ComparisonOperator"]](line[a["MetricName"]], a["Threshold"])}

    def test_one_altered_dose_raises_the_alarm(self):
        deployed = Stack().resources["EvalFunction"]["Environment"]["Variables"]
        env = {name: str(value) for name, value in deployed.items()} | self.env
        env |= {"DUOCTHU_MODEL": "", "DUOCTHU_PACK": "", "DUOCTHU_EVAL_CASES": str(self.folder)}
        self.write_cases(asking("own-1", "Chào bạn", reason="smalltalk"))
        with function("eval", env) as evaluator:
            result = evaluator.invoke(event("eval"), timeout=900).json()
            self.assertEqual((result["passed"], result["total"]["right"]), (True, len(GOLDEN) + 1))
            self.assertEqual(self.read(result["report"]), self.read("reports/latest.json"))
            for repeated in ("eval", "eval-continue"):
                self.assertEqual(evaluator.invoke(event(repeated)).json(), {"status": "already_finished"})
            [line] = evaluator.metrics()
            self.assertEqual(self.alarms_raised_by(line), set())
        with function("eval", env | {"DUOCTHU_PACK": altered_pack(self.folder)}) as evaluator:
            self.assertEqual(evaluator.invoke({}, timeout=900).json()["failures"], ["1 wrong"])
            self.assertEqual(self.alarms_raised_by(evaluator.metrics()[0]), {"WrongAnswersAlarm", "EvalFailedAlarm"})
        self.assertRegex(self.read("reports/latest.txt"), '(?s)does not give the dose "2 500 mg.*worse: golden-dose')

    def test_a_set_that_outlasts_an_invocation_is_finished_without_repeating_or_losing_a_case(self):
        with scripted_model("faithful") as model:
            # A turn may take the whole budget, so each of these invocations has room for one batch alone.
            env = self.env | model | {"DUOCTHU_BUDGET_MS": "60000"}
            with function("eval", env) as one, function("eval", env) as other:
                results = [one.invoke(event("eval"), timeout=50).json()]
                while self.queued:
                    path, handed_on = self.queued.pop()
                    self.assertEqual(path, "/2015-03-31/functions/under-test/invocations")
                    results.append((one, other)[len(results) % 2].invoke(handed_on, timeout=50).json())
                # The chain stops short of Lambda's limit, and the next scheduled event takes the run up.
                self.assertEqual((len(results), results[-1]["handed_on"], one.metrics()), (15, False, []))
                self.assertEqual(other.invoke(event("eval") | {"id": "next"}, timeout=900).json()["status"], "finished")
            calls = call(f"{model['AWS_ENDPOINT_URL_BEDROCK_RUNTIME']}/calls")
        report = json.loads(self.read("reports/latest.json"))
        self.assertEqual([case["id"] for case in report["cases"]], GOLDEN)
        self.assertEqual(report["total"]["model_calls"], len(calls))
        self.assertGreater(report["total"]["input_tokens"], 0)

    def test_an_event_that_comes_during_a_run_leaves_it_alone(self):
        with scripted_model("hung") as model, ThreadPoolExecutor(1) as pool:
            env = self.env | model
            with function("eval", env) as one, function("eval", env) as other:
                running = pool.submit(one.invoke, event("eval"), 6)
                while not running.done() and not self.s3.list_objects_v2(Bucket=self.bucket)["KeyCount"]:
                    time.sleep(0.02)
                self.assertEqual(other.invoke(event("eval")).json(), {"status": "busy"})
                self.assertEqual(running.result().json()["status"], "unfinished")

    def test_a_missing_bucket_fails_the_invocation_with_the_cause(self):
        with function("eval", self.env | {"DUOCTHU_EVAL_BUCKET": "absent"}) as evaluator:
            invocation = evaluator.invoke(event("eval"))
        self.assertTrue(invocation.failed)
        self.assertIn("NoSuchBucket", invocation.json()["errorMessage"])
