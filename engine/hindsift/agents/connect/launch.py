"""How an agent starts Hindsift's server, and the proof that it does."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, cast

from hindsift.errors import HindsiftError
from hindsift.i18n import tr

TOKEN_VARIABLE = "HINDSIFT_SEARCH_TOKEN"
_START_SECONDS = 45


@dataclass(frozen=True)
class Launch:
    command: str
    args: tuple[str, ...]
    env: dict[str, str]


def launch_for(source: str, env: dict[str, str]) -> Launch:
    program, args = Path(sys.executable), ("mcp", "--agent", source)
    if getattr(sys, "frozen", False):
        return Launch(str(program.with_stem("hindsift")), args, env)
    if program.stem == "pythonw":  # it has no standard streams
        program = program.with_stem("python")
    # Without -P, Python would import from the project that the agent is working in.
    return Launch(str(program), ("-P", "-m", "hindsift", *args), env)


def prove_it_starts(launch: Launch) -> None:
    """Agents say nothing when a server fails to start."""
    import asyncio
    import tempfile

    from mcp import Client, StdioServerParameters, stdio_client

    async def tool_names() -> list[str]:
        parameters = StdioServerParameters(command=launch.command, args=list(launch.args), env=launch.env)
        async with (
            asyncio.timeout(_START_SECONDS),
            Client(stdio_client(parameters, errlog=cast(TextIO, errors))) as client,
        ):
            return [tool.name for tool in (await client.list_tools()).tools]

    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        try:
            reason = "" if "session_search" in asyncio.run(tool_names()) else tr("it is another program")
        except Exception as error:  # the client raises groups of whatever went wrong
            errors.seek(0)
            reason = errors.read().strip().rpartition("\n")[2] or str(error) or type(error).__name__
    if reason:
        raise HindsiftError(
            tr("{command} does not start Hindsift's server: {reason}", command=launch.command, reason=reason)
        )
