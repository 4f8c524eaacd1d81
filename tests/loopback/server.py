"""A server that plays a script of replies for each agent, and keeps what it was asked."""

import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.loopback.vendors import VENDORS, RefusedError

KEY = "loopback-key-0123456789"


@dataclass
class Reply:
    """A script may also hold a text, an object to send as JSON, or a function of the `Asked`."""

    text: str = ""
    ending: str = "done"
    fresh: int = 1_000
    cached: int = 0
    written: int = 0
    output: int = 200
    thinking: int = 0

    @property
    def input(self):
        return self.fresh + self.cached + self.written


@dataclass
class Status:
    code: int
    message: str = "try later"
    headers: dict = field(default_factory=dict)
    details: dict = field(default_factory=dict)
    """More members of the body's `error`."""


@dataclass
class Raw:
    """HTTP 200 with this body."""

    body: str
    content_type: str = "application/json"


class Hang:
    """No answer: until the server closes or, with `drop`, by closing the connection."""

    def __init__(self, drop=False):
        self.drop = drop


@dataclass
class Asked:
    model: str
    instruction: str
    message: str
    schema: dict | None
    max_tokens: int
    body: dict

    @property
    def agent(self):
        return re.search(r'internal name is "(\w+)"', self.instruction)[1]

    @property
    def text(self):
        return f"{self.instruction}\n{self.message}"


class Loopback(ThreadingHTTPServer):
    def __init__(self, vendor):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.vendor, self.model = vendor, vendor.model
        self.url = f"http://127.0.0.1:{self.server_port}{vendor.url_path}"
        self.requests, self.refusals = [], []
        self.closing = threading.Event()
        self._scripts, self._turn = {}, threading.Lock()

    def script(self, agent, *replies):
        self._scripts[agent] = list(replies)

    def asked(self, agent):
        return [request for request in self.requests if request.agent == agent]

    def respond(self, path, headers, body):
        if (key := self.vendor.key(headers)) != KEY:
            return Status(self.vendor.wrong_key_status, f"API key not valid: {key}")
        try:
            asked = Asked(*self.vendor.read(path, body), body)
        except RefusedError as refusal:
            self.refusals.append(str(refusal))
            return Status(refusal.status, str(refusal))
        with self._turn:
            self.requests.append(asked)
            script = self._scripts[asked.agent]
            reply = script.pop(0) if len(script) > 1 else script[0]
        reply = reply(asked) if callable(reply) else reply
        reply = json.dumps(reply) if isinstance(reply, dict | list) else reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        if isinstance(reply, Reply):
            return Raw(json.dumps(self.vendor.answer(asked.model, reply)))
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = self.server.respond(self.path, self.headers, body)
        if isinstance(reply, Status):
            error = self.server.vendor.error(reply.code, reply.message)
            error["error"] |= reply.details
            self._send(reply.code, Raw(json.dumps(error)), reply.headers)
        elif isinstance(reply, Raw):
            self._send(200, reply, {})
        elif not reply.drop:
            self.server.closing.wait()

    def _send(self, status, raw, headers):
        content = raw.body.encode()
        self.send_response(status)
        headers = {"content-type": raw.content_type, "content-length": len(content), **headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(vendor_name, monkeypatch):
    """Point a provider's SDK at a new server. A request that the vendor would refuse fails."""
    vendor = VENDORS[vendor_name]
    with Loopback(vendor) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv(vendor.url_variable, server.url)
        monkeypatch.setenv(vendor.key_variable, KEY)
        monkeypatch.setenv("ALPHASIEVE_LLM_BACKOFF", "0")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
    assert server.refusals == []
