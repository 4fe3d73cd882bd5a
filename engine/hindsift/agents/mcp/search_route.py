"""dsh's own `web_search`, answered on loopback in the form of DeepSeek's search API."""

import asyncio
import hmac
import json
import os
import socketserver
import threading
import time
from http.server import BaseHTTPRequestHandler
from typing import TYPE_CHECKING

from hindsift.agents.mcp.callers import CALL, LoggedCall
from hindsift.errors import HindsiftError
from hindsift.serialize import Json
from hindsift.text.masking import mask

if TYPE_CHECKING:
    from hindsift.agents.mcp.web_tools import WebTools

_LARGEST_REQUEST = 4 << 20  # it carries the user's whole prompt
_TAKEOVER_SECONDS = 0.25


async def answer(tools: "WebTools", request: Json) -> Json:
    query, count = request["query"], min(max(int(request.get("count") or 8), 1), 20)
    prompt = str(request.get("ori_question") or "")
    CALL.set(LoggedCall("web_search", {"query": query}))
    findings = await tools.search([query], None, prompt, deep=True, count=count)
    badges = tools.shows_badges
    results = [
        {
            "url": mask(result.url),
            "title": mask(result.title),
            "snippet": mask(f"[{result.rating.label} credibility] {result.snippet}" if badges else result.snippet),
            "date": result.published or None,
        }
        for result in findings.results[:count]
    ]
    if results and findings.query_sent != query.strip():
        results[0]["snippet"] = f"{results[0]['snippet']} (Also searched as: {findings.query_sent})"
    return {"results": results}


class _RouteServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # there it would let two processes share the port
    request_queue_size = 64
    tools: "WebTools"
    token: str
    loop: asyncio.AbstractEventLoop


class _Handler(BaseHTTPRequestHandler):
    server: _RouteServer
    timeout = 30

    def do_POST(self) -> None:
        offered = self.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(offered, f"Bearer {self.server.token}".encode()):
            self._refuse(401, "Wrong token. Run `hindsift connect dsh --web-search` again.")
        elif self.path != "/tools/search":
            self._refuse(404, "Only /tools/search is served.")
        elif (request := self._request()) is None:
            self._refuse(400, "Expected JSON with a `query`.")
        else:
            try:
                self._send(
                    200, asyncio.run_coroutine_threadsafe(answer(self.server.tools, request), self.server.loop).result()
                )
            except HindsiftError as error:
                self._refuse(424, mask(error.message))

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _request(self) -> Json | None:
        try:
            length = int(self.headers.get("Content-Length", ""))
            request: Json = json.loads(self.rfile.read(length if 0 < length <= _LARGEST_REQUEST else 0))
            valid = isinstance(request["query"], str) and isinstance(request.get("count") or 0, int)
        except (ValueError, TypeError, KeyError, RecursionError):
            return None
        return request if valid else None

    def _refuse(self, status: int, message: str) -> None:
        self._send(status, {"error": {"message": message}})

    def _send(self, status: int, body: Json) -> None:
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)


def serve_in_background(tools: "WebTools", port: int, token: str) -> None:
    """Each running dsh starts a server. One holds the port, and another takes over when it exits."""
    loop = asyncio.get_running_loop()

    def serve() -> None:
        while True:
            try:
                server = _RouteServer(("127.0.0.1", port), _Handler)
            except OSError:
                time.sleep(_TAKEOVER_SECONDS)
            else:
                server.tools, server.token, server.loop = tools, token, loop
                server.serve_forever(poll_interval=60)

    threading.Thread(target=serve, name="hindsift-search-route", daemon=True).start()
