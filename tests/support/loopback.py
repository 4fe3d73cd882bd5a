"""A scriptable HTTP server on 127.0.0.1 that stands in for any service or site."""

import contextlib
import json
import threading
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

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """`body` is bytes, text (sent as HTML), or a dict or list (sent as JSON)."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0

    def encoded(self):
        if isinstance(self.body, dict | list):
            return "application/json", json.dumps(self.body).encode()
        if isinstance(self.body, str):
            return "text/html; charset=utf-8", self.body.encode()
        return "text/html", self.body


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def answer(self):
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, address.path, dict(parse_qsl(address.query, True)), self.headers, body)
        self.server.requests.append(request)
        reply = self.server.routes.get(address.path, Reply("Not found", 404))
        if callable(reply):
            reply = reply(request)
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        self.server.stopping.wait(reply.delay)
        kind, content = reply.encoded()
        self.send_response(reply.status)
        for name, value in {"Content-Type": kind, "Content-Length": len(content), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
        self.close_connection |= self.server.stopping.is_set()

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


class Loopback(ThreadingHTTPServer):
    """`routes` maps a path to a Reply, a body, or a function of the Request that returns either."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.requests, self.stopping = {}, [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_bind(self):
        # HTTPServer's own version looks the host name up.
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()
        self.server_name, self.server_port = self.server_address

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def __exit__(self, *_):
        self.stop()
