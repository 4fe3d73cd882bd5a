"""The entry point. Exit status: 0 done, 1 nothing found, 2 error.

A quick command is first offered to the service. Until that has failed, import only what Python has loaded anyway.
"""

import os
import sys

from hindsift.service import connection

# Those that only read, and print little. The service sends a command's output whole, when it is done.
SERVED_COMMANDS = ("find", "recall", "show", "resume", "overview", "files", "blame", "handoff")
_LONGEST_COMMAND_SECONDS = 120


def main(argv: "list[str] | tuple[str, ...] | None" = None) -> int:
    words = sys.argv[1:] if argv is None else list(argv)
    command = next((word for word in words[:2] if word != "--json"), None)
    is_served = command in SERVED_COMMANDS and connection.is_allowed()
    try:
        if is_served and (status := _ask_service(words)) is not None:
            return status
    except KeyboardInterrupt:
        return 130
    from hindsift.cli.running import run_alone

    status = run_alone(words)
    if is_served and status in (0, 1):
        from hindsift.service.control import start_for_later

        start_for_later()
    return status


def _ask_service(words: list[str]) -> int | None:
    """None if the command is to be run here. Nothing has been printed then."""
    try:
        request = words, connection.environment(), os.getcwd(), sys.stdout.isatty(), sys.stderr.isatty()
        with connection.Connection(connection.usual_state_folder()) as service:
            status, output, notes = service.ask("command", request, _LONGEST_COMMAND_SECONDS)
    except OSError:
        return None
    try:
        for stream, content in ((sys.stdout, output), (sys.stderr, notes)):
            stream.buffer.write(content)
            stream.buffer.flush()
    except BrokenPipeError:  # such as `| head`; Python would report it again when it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print("hindsift:", error, file=sys.stderr)
        return 2
    return int(status)
