"""The template as CloudFormation would see it: transformed, linted, and then read."""

import json
import logging
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import boto3
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse
from servers import ENV, ROOT, TOOLS, call, serve

logging.getLogger("samtranslator").setLevel(logging.ERROR)

ABSENT = object()
PSEUDO = {"AWS::Region": "ap-southeast-1", "AWS::Partition": "aws", "AWS::StackName": "stack", "AWS::NoValue": ABSENT}
MODELS = "arn:aws:bedrock:ap-southeast-1::foundation-model/"


def transformed(parameters):
    template = yaml_parse((ROOT / "infra/template.yaml").read_text())
    for name, resource in template["Resources"].items():
        for key in {"CodeUri", "ContentUri"} & resource["Properties"].keys():
            resource["Properties"][key] = f"s3://artifacts/{name}.zip"
    session = boto3.Session("testing", "testing", region_name=PSEUDO["AWS::Region"])
    return json.loads(json.dumps(Translator({}, Parser(), boto_session=session).translate(template, parameters)))


class Stack:
    """The resources, with parameters and conditions worked out. A reference to a resource becomes its name."""

    def __init__(self, **parameters):
        self.template = transformed(parameters)
        defaults = {name: found.get("Default") for name, found in self.template["Parameters"].items()}
        self.values = defaults | PSEUDO | parameters
        wanted = {n: r for n, r in self.template["Resources"].items() if "Condition" not in r or self.holds(r["Condition"])}
        self.types = {name: resource["Type"] for name, resource in wanted.items()}
        self.resources = {name: self.resolve(resource["Properties"]) for name, resource in wanted.items()}

    def holds(self, condition):
        return self.resolve(self.template["Conditions"][condition])

    def resolve(self, node):
        if isinstance(node, list):
            return [item for item in map(self.resolve, node) if item is not ABSENT]
        if not isinstance(node, dict):
            return node
        node = {key: self.resolve(value) if key != "Fn::If" else value for key, value in node.items()}
        match node:
            case {"Ref": name}:
                return self.values.get(name, name)
            case {"Fn::GetAtt": parts}:
                return ".".join(parts)
            case {"Fn::Sub": str(text)}:
                return re.sub(r"\$\{(.+?)\}", lambda found: str(self.values.get(found[1], found[1])), text)
            case {"Fn::If": [condition, yes, no]}:
                return self.resolve(yes if self.holds(condition) else no)
            case {"Condition": str(name)}:
                return self.holds(name)
            case {"Fn::Equals": [a, b]}:
                return a == b
            case {"Fn::Not": [a]}:
                return not a
            case {"Fn::And": parts}:
                return all(parts)
            case {"Fn::Or": parts}:
                return any(parts)
        return node

    def of_type(self, kind):
        return {name: self.resources[name] for name, found in self.types.items() if found == f"AWS::{kind}"}

    def routes(self):
        paths = self.resources["Api"]["Body"]["paths"]
        return {(method, path): route for path, methods in paths.items() for method, route in methods.items()}

    def grants(self, function):
        role = self.resources[self.resources[function]["Role"].removesuffix(".Arn")]
        policies = role["Policies"] + [self.resources[name] for name in role.get("ManagedPolicyArns", [])]
        statements = [statement for policy in policies for statement in policy["PolicyDocument"]["Statement"]]
        return {(a, r) for s in statements for a in listed(s["Action"]) for r in listed(s["Resource"])}

    def models(self, function):
        return {resource for action, resource in self.grants(function) if action.startswith("bedrock:")}


def listed(value):
    return value if isinstance(value, list) else [value]


class Template(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.stack = Stack()

    def test_the_transformed_template_passes_cfn_lint(self):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "transformed.json"
            path.write_text(json.dumps(self.stack.template))
            command = [TOOLS / "bin/cfn-lint", "--regions", "ap-southeast-1", "--template", path]
            linted = subprocess.run(command, env=ENV, capture_output=True, text=True)
        self.assertEqual((linted.returncode, linted.stdout, linted.stderr), (0, "", ""))

    def test_every_route_to_the_chat_function_streams_and_outwaits_it(self):
        self.assertEqual(self.stack.resources["ChatFunction"]["Timeout"], 40)
        self.assertEqual(self.stack.resources["Api"]["EndpointConfiguration"]["Types"], ["REGIONAL"])
        allowed = self.stack.template["Parameters"]["ChatTimeoutSeconds"]
        for seconds in (allowed["MinValue"], allowed["MaxValue"]):
            stack = Stack(ChatTimeoutSeconds=seconds)
            chat = stack.resources["ChatFunction"]
            self.assertEqual(chat["Timeout"], seconds)
            self.assertEqual(chat["Environment"]["Variables"]["DUOCTHU_BUDGET_MS"], str(seconds * 1000))
            integrations = [route["x-amazon-apigateway-integration"] for route in stack.routes().values()]
            streamed = [found for found in integrations if found.get("responseTransferMode") == "STREAM"]
            self.assertEqual(streamed, [found for found in integrations if "ChatFunction" in found["uri"]])
            self.assertEqual(len(streamed), 5)
            for found in streamed:
                self.assertTrue(found["uri"].endswith("/response-streaming-invocations"))
                self.assertGreater(found["timeoutInMillis"], seconds * 1000)

    def test_no_route_depends_on_a_parameter_since_a_change_would_not_reach_the_stage(self):
        routes = json.dumps(self.stack.template["Resources"]["Api"]["Properties"]["Body"])
        self.assertEqual([name for name in self.stack.template["Parameters"] if name in routes], [])

    def test_each_model_setting_that_doctor_may_advise_is_a_parameter(self):
        variables = Stack(ModelJson="tool", ModelEffort="none", ModelCache="false").resources["ChatFunction"]["Environment"]["Variables"]
        self.assertEqual([variables[f"DUOCTHU_MODEL_{name}"] for name in ("JSON", "EFFORT", "CACHE")], ["tool", "none", "false"])

    def test_the_gateway_has_every_route_of_the_api_and_an_event_for_each(self):
        with serve({}) as server:
            described = call(f"{server.url}/v1/openapi.json")["paths"]
        served = {(method, path) for path, methods in described.items() for method in methods if method != "parameters"}
        self.assertEqual(served | {("get", "/"), ("get", "/v1/openapi.json")}, set(self.stack.routes()))
        events = {path.stem: json.loads(path.read_text()) for path in (ROOT / "events").glob("[ac]*.json")}
        self.assertEqual({(e["httpMethod"].lower(), e["resource"]) for e in events.values()}, set(self.stack.routes()))
        for name, event in events.items():
            route = self.stack.routes()[event["httpMethod"].lower(), event["resource"]]
            self.assertIn(f"{name.split('-')[0].title()}Function", route["x-amazon-apigateway-integration"]["uri"])

    def test_only_the_page_and_health_are_open_and_nobody_signs_up(self):
        for (_, path), route in self.stack.routes().items():
            wanted = {"NONE": []} if path in ("/", "/v1/health") else {"SignIn": ["duocthu/ask"]}
            self.assertEqual(route["security"], [wanted], path)
        resources = self.stack.resources
        authorizer = resources["Api"]["Body"]["components"]["securitySchemes"]["SignIn"]["x-amazon-apigateway-authorizer"]
        self.assertEqual(authorizer, {"type": "cognito_user_pools", "providerARNs": ["Users.Arn"]})
        self.assertIs(resources["Users"]["AdminCreateUserConfig"]["AllowAdminCreateUserOnly"], True)
        self.assertEqual(resources["ChatFunction"]["Environment"]["Variables"]["DUOCTHU_REQUIRE_CALLER"], "true")
        page_event = json.loads((ROOT / "events/autocomplete-page.json").read_text())
        self.assertEqual(resources["ApiliveStage"]["Variables"].keys(), page_event["stageVariables"].keys())

    def test_the_gateways_own_errors_are_problem_bodies(self):
        responses = self.stack.resources["Api"]["Body"]["x-amazon-apigateway-gateway-responses"]
        bodies = [json.loads(response["responseTemplates"]["application/json"]) for response in responses.values()]
        self.assertLessEqual({401, 429, 504}, {body.get("status") for body in bodies if body["detail"]})

    def test_nothing_is_provisioned_and_nothing_private_is_kept_for_ever(self):
        table = self.stack.resources["Conversations"]
        self.assertEqual(table["BillingMode"], "PAY_PER_REQUEST")
        self.assertEqual(table["TimeToLiveSpecification"], {"AttributeName": "expires_at", "Enabled": True})
        self.assertNotIn("Provisioned", json.dumps(self.stack.template))
        for function in self.stack.of_type("Lambda::Function").values():
            self.assertEqual(self.stack.resources[function["LoggingConfig"]["LogGroup"]]["RetentionInDays"], 30)
        for bucket in self.stack.of_type("S3::Bucket").values():
            self.assertEqual(list(bucket["PublicAccessBlockConfiguration"].values()), [True] * 4)
        variables = self.stack.resources["ChatFunction"]["Environment"]["Variables"]
        self.assertEqual((variables["DUOCTHU_TTL_HOURS"], variables["DUOCTHU_LOG_QUESTIONS"]), (24, "false"))

    def test_turns_are_throttled_and_capped(self):
        limits = {s["ResourcePath"]: s["ThrottlingRateLimit"] for s in self.stack.resources["ApiliveStage"]["MethodSettings"]}
        self.assertEqual(limits, {"/*": 50, "/~1v1~1chat": 5})
        self.assertEqual(self.stack.resources["ChatFunction"]["Environment"]["Variables"]["DUOCTHU_DAILY_MODEL_TURNS"], 200)

    def test_the_eval_is_scheduled_and_never_retried(self):
        [rule] = self.stack.of_type("Events::Rule").values()
        self.assertEqual((rule["ScheduleExpression"], rule["Targets"][0]["Arn"]), ("cron(0 19 ? * SUN,WED *)", "EvalFunction.Arn"))
        [invoking] = self.stack.of_type("Lambda::EventInvokeConfig").values()
        self.assertEqual((invoking["FunctionName"], invoking["MaximumRetryAttempts"]), ("EvalFunction", 0))

    def test_alarms_reach_the_operator_and_silence_is_one(self):
        alarms = {alarm["MetricName"]: alarm for alarm in self.stack.of_type("CloudWatch::Alarm").values()}
        self.assertLessEqual({"EvalWrong", "EvalFailed", "EvalRuns", "ProviderFaults"}, alarms.keys())
        self.assertEqual({tuple(alarm["AlarmActions"]) for alarm in alarms.values()}, {("AlarmTopic",)})
        self.assertEqual(alarms["Errors"]["Dimensions"], [{"Name": "FunctionName", "Value": "ChatFunction"}])
        silence = alarms["EvalRuns"]
        self.assertEqual((silence["TreatMissingData"], silence["ComparisonOperator"]), ("breaching", "LessThanThreshold"))
        self.assertEqual(len(json.loads(self.stack.resources["Dashboard"]["DashboardBody"])["widgets"]), 8)

    def test_each_function_may_do_only_its_own_work(self):
        logs = {"logs:CreateLogStream", "logs:PutLogEvents"}
        table = {f"dynamodb:{action}" for action in ("GetItem", "PutItem", "UpdateItem", "DeleteItem", "Query")}
        shared = logs | {"bedrock:InvokeModel", "s3:GetObject", "s3:ListBucket"}
        wanted = {"Autocomplete": logs, "Chat": shared | table, "Eval": shared | {"s3:PutObject", "lambda:InvokeFunction"}}
        for name, actions in wanted.items():
            grants = self.stack.grants(f"{name}Function")
            self.assertEqual({action for action, _ in grants}, actions)
            self.assertEqual([resource for _, resource in grants if "*" in resource.removesuffix(".Arn/*")], [])

    def test_bedrock_is_limited_to_the_chosen_models(self):
        self.assertEqual(self.stack.models("ChatFunction"), {f"{MODELS}anthropic.claude-sonnet-5"})
        self.assertEqual(Stack(ModelId="").models("EvalFunction"), set())
        full = Stack(ModelId="a.writer", JudgeModelId="a.judge", QdrantUrl="https://q:6334", QdrantKeySecretArn="arn:key")
        self.assertEqual(full.models("EvalFunction"), {MODELS + id for id in ("a.writer", "a.judge", "cohere.embed-multilingual-v3")})
        self.assertIn(("secretsmanager:GetSecretValue", "arn:key"), full.grants("ChatFunction"))

    def test_another_region_is_reached_only_by_opting_in(self):
        pattern = self.stack.template["Parameters"]["ModelId"]["AllowedPattern"]
        ids = ("amazon.nova-lite-v1:0", "global.amazon.nova-lite-v1:0", "amazon.*")
        self.assertEqual([bool(re.fullmatch(pattern, id)) for id in ids], [True, False, False])
        routed = Stack(ModelId="a.writer", CrossRegion="apac")
        self.assertEqual(routed.resources["ChatFunction"]["Environment"]["Variables"]["DUOCTHU_MODEL"], "bedrock:apac.a.writer")
        self.assertEqual({arn.split(":")[-1] for arn in routed.models("ChatFunction")}, {"foundation-model/a.writer", "inference-profile/apac.a.writer"})
