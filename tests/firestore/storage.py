"""A Cloud Storage server on loopback: the part of the JSON API that the real client sends us."""

import base64
import email
import itertools
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import google_crc32c
import pytest

NAME = "research"
_PAGE = 3


class Storage(ThreadingHTTPServer):
    """One bucket. `fault(method, name)` may give a status, `"lost"` or `"corrupt"`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.objects = {}
        self.generations = {}
        self.requests = []
        self.uploads = []
        self.fault = lambda method, name: None
        self.bytes_a_second = float("inf")
        self.turn = threading.Lock()
        self._counter = itertools.count(1_000)

    def save(self, name, content):
        self.objects[name], self.generations[name] = content, next(self._counter)

    def described(self, name):
        crc = base64.b64encode(google_crc32c.Checksum(self.objects[name]).digest()).decode()
        return {"name": name, "generation": str(self.generations[name]), "crc32c": crc}


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        bucket, _, name = url.path.partition("/b/")[2].partition("/o")
        name = unquote(name[1:])
        size = int(self.headers.get("Content-Length", 0))
        time.sleep(size / self.server.bytes_a_second)
        content = self.rfile.read(size)
        if "upload_id" in query:
            name, query = self.server.uploads[int(query["upload_id"])]
        elif query.get("uploadType") == "resumable":
            self.server.uploads.append((json.loads(content)["name"], query))
            session = f"{self.server.address}{url.path}?upload_id={len(self.server.uploads) - 1}"
            return self._reply(200, {}, {"Location": session})
        elif query.get("uploadType") == "multipart":
            head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
            boundary = email.message_from_bytes(head).get_boundary().encode()
            parts = content.split(b"--" + boundary)[1:3]
            metadata, content = (part.partition(b"\r\n\r\n")[2][:-2] for part in parts)
            name = json.loads(metadata)["name"]
        fault = self.server.fault(self.command, name) if bucket == NAME else 404
        if isinstance(fault, int):
            return self._reply(fault, {"error": {"message": "refused"}})
        with self.server.turn:
            self.server.requests.append((self.command, name))
            status, body, *headers = self._answer(name, query, content)
        if fault != "lost":
            self._reply(status, body[::-1] if fault == "corrupt" else body, *headers)
        return None

    do_GET = do_POST = do_PUT = do_DELETE = _serve  # noqa: N815

    def _answer(self, name, query, content):
        storage = self.server
        if not name:
            after, prefix = query.get("pageToken", ""), query.get("prefix", "")
            names = sorted(n for n in storage.objects if n.startswith(prefix) and n > after)
            more = {"nextPageToken": names[_PAGE - 1]} if len(names) > _PAGE else {}
            return 200, {"items": [storage.described(n) for n in names[:_PAGE]], **more}
        if self.command in ("GET", "DELETE") and name not in storage.objects:
            return 404, {}
        generation = str(storage.generations.get(name, 0))
        if query.get("ifGenerationMatch", generation) != generation:
            return 412, {}
        if self.command == "GET":
            crc = storage.described(name)["crc32c"]
            headers = {"X-Goog-Generation": generation, "X-Goog-Hash": f"crc32c={crc}"}
            return 200, storage.objects[name], headers
        if self.command == "DELETE":
            del storage.objects[name], storage.generations[name]
            return 204, b""
        storage.save(name, content)
        return 200, storage.described(name)

    def _reply(self, status, body, headers=()):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for header in {"Content-Length": len(content), **dict(headers)}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def once(method, name, fault):
    """A fault, or something else that happens, at the first such request."""
    left = [fault]

    def strike(*request):
        if request == (method, name) and left:
            due = left.pop()
            return due() if callable(due) else due
        return None

    return strike


@contextmanager
def serving_storage():
    with Storage() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def bucket(home, monkeypatch):
    """Makes an empty bucket the place for files and datasets, also for child processes."""
    with serving_storage() as server:
        monkeypatch.setenv("STORAGE_EMULATOR_HOST", server.address)
        monkeypatch.setenv("ALPHASIEVE_BUCKET", NAME)
        yield server
