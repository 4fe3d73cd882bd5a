"""Hindsift's command and MCP server, as processes."""

import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from dataclasses import dataclass

from mcp import Client, StdioServerParameters

HINDSIFT = [sys.executable, "-P", "-m", "hindsift"]


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def hindsift(*arguments, stdin="", cwd=None):
    done = subprocess.run(
        [*HINDSIFT, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", cwd=cwd
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Ran(done.returncode, done.stdout, done.stderr)


class Refused(Exception):
    """A tool error, as the model reads it."""


class Tools:
    def __init__(self, client):
        self.client, self.replies = client, []

    async def __call__(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        self.replies.append(result.content[0].text)
        if result.is_error:
            raise Refused(result.content[0].text)
        return json.loads(result.content[0].text)


@asynccontextmanager
async def mcp_tools(cwd, *arguments, env=None):
    command, *start = HINDSIFT
    server = StdioServerParameters(
        command=command, args=[*start, "mcp", *arguments], env=os.environ | (env or {}), cwd=cwd
    )
    async with Client(server) as client:
        yield Tools(client)
