"""A small Lambda Runtime API. It starts a built function, hands it events, and times it.

    python runtime_api.py BINARY EVENT [RUNS]

prints the median time from the process's start to its first reply, and its peak memory.
"""

from __future__ import annotations

import io
import json
import os
import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Nothing that runs with these can find real credentials.
OFFLINE = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_REGION": "ap-southeast-1",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}
PRELUDE_END = b"\0" * 8


@dataclass(frozen=True)
class Invocation:
    failed: bool
    streamed: bool
    payload: bytes
    seconds: float
    """From the event's delivery, or for the first one from the process's start."""

    def json(self) -> Any:
        return json.loads(self.payload)

    def http(self) -> tuple[int, dict[str, str], bytes]:
        """The status, headers and body, as API Gateway would read them."""
        if self.streamed:
            prelude, body = self.payload.split(PRELUDE_END, 1)
            head = json.loads(prelude)
            return head["statusCode"], head["headers"], body
        reply = self.json()
        headers = {name: values[0] for name, values in reply["multiValueHeaders"].items()}
        return reply["statusCode"], headers, reply["body"].encode()


class Function:
    """Gets only the variables in `env`, so that no setting of the shell leaks in."""

    def __init__(self, binary: Path, env: Mapping[str, str]) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._stdout, self._stderr = tempfile.TemporaryFile("a+"), tempfile.TemporaryFile("a+")  # noqa: SIM115
        runtime = {
            "AWS_LAMBDA_RUNTIME_API": f"127.0.0.1:{self._listener.getsockname()[1]}",
            "AWS_LAMBDA_FUNCTION_NAME": "under-test",
            "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "256",
            "AWS_LAMBDA_FUNCTION_VERSION": "$LATEST",
        }
        self._started: float | None = time.perf_counter()
        self.process = subprocess.Popen([binary], env={**OFFLINE, **runtime, **env}, stdout=self._stdout, stderr=self._stderr)

    def __enter__(self) -> Function:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        for key in list(self._selector.get_map().values()):
            (key.data or self._listener).close()
        for resource in (self._selector, self._stdout, self._stderr):
            resource.close()

    def invoke(self, event: object, timeout: float = 40) -> Invocation:
        """Raises TimeoutError where Lambda would have stopped the function."""
        body = json.dumps(event).encode()
        peer, path, _, _ = self._request(time.time() + 30)
        assert path.endswith("/invocation/next"), path
        started, self._started = self._started or time.perf_counter(), None
        deadline = time.time() + timeout
        headers = f"lambda-runtime-aws-request-id: {uuid.uuid4()}\r\nlambda-runtime-deadline-ms: {int(deadline * 1000)}\r\n"
        peer.answer("200 OK", headers, body)
        peer, path, streamed, payload = self._request(deadline)
        seconds = time.perf_counter() - started
        if time.time() > deadline:
            raise TimeoutError("the reply ended after the deadline")
        peer.answer("202 Accepted", "", b"")
        return Invocation(path.endswith("/error"), streamed, payload, seconds)

    def metrics(self) -> list[Any]:
        self._stdout.seek(0)
        return [json.loads(line) for line in self._stdout]

    def log(self) -> str:
        self._stderr.seek(0)
        return self._stderr.read()

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def _request(self, deadline: float) -> tuple[_Peer, str, bool, bytes]:
        while time.time() < deadline:
            for key, _ in self._selector.select(0.1):
                if key.data is None:
                    peer = _Peer(self._listener.accept()[0])
                    self._selector.register(peer.socket, selectors.EVENT_READ, peer)
                elif request := key.data.read(deadline):
                    return key.data, *request
                else:
                    self._selector.unregister(key.fileobj)
                    key.data.close()
            if self.process.poll() is not None:
                raise ChildProcessError(self.log())
        raise TimeoutError("the function did not answer before the deadline")


class _Peer:
    def __init__(self, connection: socket.socket) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = connection
        self._stream: io.BufferedReader = connection.makefile("rb")

    def read(self, deadline: float) -> tuple[str, bool, bytes] | None:
        """The path, whether it is a streamed response, and the body."""
        self.socket.settimeout(max(deadline - time.time(), 0.001))
        if not (first := self._stream.readline()):
            return None
        lines = iter(self._stream.readline, b"\r\n")
        headers = dict(line.decode().lower().strip().split(": ", 1) for line in lines)
        body = self._stream.read(int(headers.get("content-length", 0)))
        if headers.get("transfer-encoding") == "chunked":
            while size := int(self._stream.readline(), 16):
                body += self._stream.read(size + 2)[:-2]
            self._stream.readline()
        return first.split()[1].decode(), headers.get("lambda-runtime-function-response-mode") == "streaming", body

    def answer(self, status: str, headers: str, body: bytes) -> None:
        self.socket.sendall(f"HTTP/1.1 {status}\r\n{headers}content-length: {len(body)}\r\n\r\n".encode() + body)

    def close(self) -> None:
        self._stream.close()
        self.socket.close()


def cold_start(binary: Path, event: object, env: Mapping[str, str]) -> tuple[float, float]:
    """Milliseconds from the process's start to the end of its first reply, and its peak megabytes."""
    with Function(binary, env) as function:
        invocation = function.invoke(event)
        assert not invocation.failed, invocation.payload
        return invocation.seconds * 1000, function.peak_megabytes()


def main(binary: str, event: str, runs: str = "50") -> None:
    env = {name: value for name, value in os.environ.items() if name.startswith(("DUOCTHU_", "AWS_ENDPOINT_URL"))}
    starts = [cold_start(Path(binary), json.loads(Path(event).read_text()), env) for _ in range(int(runs))]
    print(f"{statistics.median(ms for ms, _ in starts):.2f} ms, {max(mb for _, mb in starts):.1f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
