"""A server on loopback that records its requests, and can be told to misbehave."""

import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes


@dataclass
class Answer:
    body: object = b""
    """Bytes, text, an iterator of bytes that is sent without a length, or a value for JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


DROP = Answer()
"""Closes the connection without a word."""
CUT_OFF = Answer(b'{"results": [], "issues": []}', headers={"Content-Length": "999"})
SLOW_DOWN = Answer(status=429, headers={"Retry-After": "7"})


class Server:
    def __init__(self, answer):
        self.answer, self.requests, self._faults = answer, [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def fail(self, *answers, when=lambda request: True):
        """Give these answers first, once each."""
        self._faults += [(when, answer) for answer in answers]

    def respond(self, request):
        self.requests.append(request)
        for number, (when, _) in enumerate(self._faults):
            if when(request):
                return self._faults.pop(number)[1]
        answer = self.answer(request)
        return answer if isinstance(answer, Answer) else Answer(answer)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(address.query))
        request = Request(self.command, address.path, query, self.headers, body)
        if (answer := self.server.owner.respond(request)) is not DROP:
            self._send(answer)

    def do_POST(self):
        self.do_GET()

    def _send(self, answer):
        body = json.dumps(answer.body) if isinstance(answer.body, dict | list) else answer.body
        body = body.encode() if isinstance(body, str) else body
        length = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {}
        self.send_response(answer.status)
        for name, value in (length | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        chunks: Iterable[bytes] = [body] if length else body
        try:
            for chunk in chunks:
                self.wfile.write(chunk)
        except ConnectionError:
            pass  # The client has had enough.

    def log_message(self, *_):
        pass
