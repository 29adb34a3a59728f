"""Starts the product and the servers around it, on free loopback ports."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import boto3
from runtime_api import OFFLINE, Function

# For the SDK in this process too.
os.environ.update(OFFLINE, AWS_DEFAULT_REGION=OFFLINE["AWS_REGION"])

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TOOLS = Path(os.environ.get("DUOCTHU_TOOLS", ROOT / ".tools")) / "cloud"
DUOCTHU = Path(os.environ.get("DUOCTHU_BIN", ROOT / "target/debug/duocthu"))
BUILT = Path(os.environ.get("DUOCTHU_BUILT", ROOT / "target/debug"))
DEMO = ROOT / "shared/ingest/demo/formulary.md"
ENV = {**OFFLINE, "PATH": os.environ["PATH"], "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))

Env = Mapping[str, str]


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()


@contextmanager
def started(*command: str | Path, env: Env | None = None) -> Iterator[Server]:
    """`PORT` in the command stands for a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [str(port) if part == "PORT" else part for part in command]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(arguments, env={**ENV, **(env or {})}, stdout=quiet, stderr=quiet)
    server = Server(f"http://127.0.0.1:{port}", process)
    try:
        deadline = time.time() + 120
        while not is_listening(port):
            assert process.poll() is None and time.time() < deadline, f"{arguments} did not start"
            time.sleep(0.02)
        yield server
    finally:
        server.stop()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def moto() -> AbstractContextManager[Server]:
    """S3, Secrets Manager, and a DynamoDB that has TTL settings but isn't atomic."""
    return started(TOOLS / "bin/moto_server", "-H", "127.0.0.1", "-p", "PORT")


def dynalite() -> AbstractContextManager[Server]:
    """A DynamoDB whose conditional writes are atomic."""
    return started(TOOLS / "node_modules/.bin/dynalite", "--host", "127.0.0.1", "--port", "PORT", "--createTableMs", "0")


def qdrant(*key: str) -> AbstractContextManager[Server]:
    return started(sys.executable, HERE / "qdrant_server.py", "PORT", *key)


def serve(env: Env) -> AbstractContextManager[Server]:
    return started(DUOCTHU, "serve", "--port", "PORT", env=env)


def duocthu(*arguments: str | Path, env: Env | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([DUOCTHU, *arguments], env={**ENV, **(env or {})}, capture_output=True, text=True, timeout=1800)


def pack_of(markdown: str, path: Path) -> str:
    source = path.with_suffix(".md")
    source.write_text(markdown)
    done = duocthu("ingest", source, "--out", path)
    assert done.returncode == 0, done.stderr
    return str(path)


def call(url: str, body: object = None, method: str | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with HTTP.open(urllib.request.Request(url, data, {"content-type": "application/json"}, method=method), timeout=60) as reply:
        return json.load(reply)


def aws(service: str, server: Server) -> Any:
    session = boto3.Session("testing", "testing", region_name=OFFLINE["AWS_REGION"])
    return session.client(service, endpoint_url=server.url)


def create_table(server: Server, name: str) -> dict[str, str]:
    """Returns the settings that use it. The timeout allows for a busy test machine."""
    client = aws("dynamodb", server)
    client.create_table(
        TableName=name,
        BillingMode="PAY_PER_REQUEST",
        AttributeDefinitions=[{"AttributeName": key, "AttributeType": "S"} for key in ("pk", "sk")],
        KeySchema=[{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
    )
    client.get_waiter("table_exists").wait(TableName=name, WaiterConfig={"Delay": 0.05, "MaxAttempts": 200})
    return {"AWS_ENDPOINT_URL": server.url, "DUOCTHU_TABLE": name, "DUOCTHU_STORE_TIMEOUT_MS": "5000"}


@contextmanager
def answering(respond: Callable[[str, Any], tuple[int, object]]) -> Iterator[str]:
    """A JSON server in this process: `respond` takes a request's path and body. Yields its address."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send(*respond(self.path, None))

        def do_POST(self) -> None:
            self.send(*respond(self.path, json.loads(self.rfile.read(int(self.headers["content-length"])))))

        def send(self, status: int, reply: object) -> None:
            body = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Roomy(ThreadingHTTPServer):
        request_queue_size = 512

    with Roomy(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def hung() -> Iterator[str]:
    """Takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def down() -> Iterator[str]:
    """Holds a port, and refuses connections to it."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"


@contextmanager
def scripted_model(script: str) -> Iterator[dict[str, str]]:
    """Yields the settings that reach it as Bedrock."""
    with subprocess.Popen([BUILT / "scripted-model", script], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            url = process.stdout.readline().strip()
            yield {"DUOCTHU_MODEL": "bedrock:anthropic.claude-sonnet-5", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": url}
        finally:
            process.kill()


def function(name: str, env: Env) -> Function:
    built = os.environ.get("DUOCTHU_FUNCTIONS")
    return Function(Path(built, name, "bootstrap") if built else BUILT / name, env)


def event(name: str) -> Any:
    return json.loads((ROOT / "events" / f"{name}.json").read_text())


def create_bucket(server: Server, name: str) -> Any:
    s3 = aws("s3", server)
    s3.create_bucket(Bucket=name, CreateBucketConfiguration={"LocationConstraint": OFFLINE["AWS_REGION"]})
    return s3
