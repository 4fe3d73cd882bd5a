"""A real MCP search server on stdio."""

import os
import sys
import time
from pathlib import Path

from hindsift.web import Channel


def notes_channel(process_list, **variables):
    isolation = {name: os.environ[name] for name in ("PYTHONPATH", "HINDSIFT_TEST_ESCAPES")}
    environment = {"PROCESS_LIST": str(process_list), **isolation, **variables}
    return Channel(
        "notes", "look_up", sys.executable, (__file__,), environment, query_argument="words", limit_argument="most"
    )


def look_up(words: str, most: int = 1) -> list[dict[str, str]]:
    with Path(os.environ["PROCESS_LIST"]).open("a") as processes:
        print(os.getpid(), file=processes)
    if words == "hang":
        time.sleep(600)
    if words == "crash":
        os._exit(1)
    seen = [name for name in ("NOTES_TOKEN", "SECOND_SECRET", "BRAVE_API_KEY") if os.environ.get(name) == name.lower()]
    rows = [
        {"url": f"https://notes.example/{words}/{n}", "title": words, "snippet": " ".join(seen)} for n in range(most)
    ]
    return [] if words == "nothing" else rows


if __name__ == "__main__":
    from mcp.server.mcpserver import MCPServer

    server = MCPServer("notes")
    server.tool()(look_up)
    server.run()
