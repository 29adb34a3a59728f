"""The calls that are made without an SDK. moto checks no signature, so botocore signs each again here."""

import hashlib
import re
import threading
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from botocore.auth import S3SigV4Auth, SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from servers import down, duocthu, event, function, scripted_model

TOKEN = "a/session+token=="


class Service(BaseHTTPRequestHandler):
    """An empty bucket, a secret and a Lambda queue, which refuse a wrong signature as AWS does."""

    def handle_any(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        service, is_signed = self.signature_of(body)
        self.server.seen.append((service, self.command, is_signed))
        status, reply = 200, b'{"SecretString": "key"}'
        if not is_signed:
            status = 403
        elif self.command == "GET":
            status, reply = 404, b"<Error><Code>NoSuchKey</Code></Error>"
        elif self.command == "PUT" and self.server.conflicts:
            status = self.server.conflicts.pop()
        self.send_response(status)
        self.send_header("etag", '"1"')
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_PUT = do_POST = handle_any

    def signature_of(self, body):
        form = r"ap-southeast-1/(\w+)/aws4_request, SignedHeaders=(\S+), Signature=(\w+)"
        service, names, signature = re.search(form, self.headers["authorization"]).groups()
        headers = {name: self.headers[name] for name in names.split(";")}
        request = AWSRequest(self.command, f"http://{self.headers['host']}{self.path}", headers, body)
        request.context["timestamp"] = headers["x-amz-date"]
        auth = (S3SigV4Auth if service == "s3" else SigV4Auth)(Credentials("testing", "testing"), service, "ap-southeast-1")
        wanted = auth.signature(auth.string_to_sign(request, auth.canonical_request(request)), request)
        has_digest = service != "s3" or headers.get("x-amz-content-sha256") == hashlib.sha256(body).hexdigest()
        return service, signature == wanted and has_digest and headers.get("x-amz-security-token") == TOKEN

    def log_message(self, *_):
        pass


class Signing(unittest.TestCase):
    def setUp(self):
        self.server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Service))
        self.server.seen, self.server.conflicts = [], []
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        self.addCleanup(self.server.shutdown)
        self.env = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.server.server_port}", "AWS_SESSION_TOKEN": TOKEN}

    def play_one_batch(self):
        with scripted_model("faithful") as model:
            env = self.env | model | {"DUOCTHU_EVAL_BUCKET": "reports", "DUOCTHU_BUDGET_MS": "60000"}
            with function("eval", env) as evaluator:
                return evaluator.invoke(event("eval"), timeout=50).json()

    def test_s3_lambda_and_secrets_manager_get_the_signature_that_botocore_makes(self):
        self.play_one_batch()
        with down() as url:
            embeddings = {"DUOCTHU_EMBEDDING_MODEL": "openai:any", "DUOCTHU_EMBEDDING_URL": url}
            duocthu("index", env=self.env | embeddings | {"DUOCTHU_QDRANT_URL": url, "DUOCTHU_QDRANT_KEY_SECRET": "key"})
        calls = [("s3", "GET"), ("s3", "PUT"), ("lambda", "POST"), ("secretsmanager", "POST")]
        self.assertEqual(set(self.server.seen), {(*call, True) for call in calls})

    def test_a_write_that_meets_another_is_tried_again(self):
        self.server.conflicts.append(409)
        self.assertEqual(self.play_one_batch()["status"], "unfinished")
