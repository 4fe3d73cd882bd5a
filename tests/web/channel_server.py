"""A real MCP search server on stdio."""

import os
import time
from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("notes")


@server.tool()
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


server.run()
