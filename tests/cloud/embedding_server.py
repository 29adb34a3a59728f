"""Serves a sentence-transformers model as an OpenAI-compatible embeddings endpoint, on loopback and one thread.

    pip install sentence-transformers
    python embedding_server.py PORT [MODEL]
"""

from __future__ import annotations

import importlib
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer


def main(port: str, name: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2") -> None:
    # By name, since these are large and the tests' own tools leave them out.
    importlib.import_module("torch").set_num_threads(1)
    model = importlib.import_module("sentence_transformers").SentenceTransformer(name, device="cpu")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            texts = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
            rows = [{"index": n, "embedding": vector} for n, vector in enumerate(model.encode(texts).tolist())]
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"data": rows}).encode())

    HTTPServer(("127.0.0.1", int(port)), Handler).serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
