"""The real dsh runtime, talking to a scripted model on loopback."""

import json
import uuid
import warnings
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from deepseek_harness import DeepSeekHarness

from tests.support.loopback import Loopback, Reply

QUIET_PATCH = """\
# Nothing about a test may leave the machine.
- id: session-log-deepseek
  disabled: true
- id: plugin-package-inventory-deepseek
  disabled: true
"""


@dataclass
class ToolCall:
    name: str
    arguments: dict


@dataclass
class Run:
    session_id: str
    outputs: list  # the text of each tool result
    requests: list  # all that the model was sent


def new_dsh_home(folder):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    patch = folder / "cordis.patch.yml"
    if not patch.exists():
        patch.write_text(QUIET_PATCH)
    return folder


def _stream(reply):
    if isinstance(reply, ToolCall):
        block = {"type": "tool_use", "id": f"call_{uuid.uuid4().hex}", "name": reply.name, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}, "end_turn"
    usage = {"input_tokens": 9, "output_tokens": 1}
    message = {"id": "m1", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}
    events = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Reply(body.encode(), headers={"Content-Type": "text/event-stream"})


def _tool_outputs(messages):
    return [
        block["content"] if isinstance(block["content"], str) else "".join(part["text"] for part in block["content"])
        for message in messages
        if isinstance(message["content"], list)
        for block in message["content"]
        if block["type"] == "tool_result"
    ]


@contextmanager
def scripted_model(replies):
    """A reply is an answer's text, a ToolCall, or a function of the tool outputs so far that gives either."""
    script = iter(replies)

    def answer(request):
        reply = next(script, "Done.")
        return _stream(reply(_tool_outputs(request.json()["messages"])) if callable(reply) else reply)

    with Loopback() as model:
        model.routes["/v1/messages"] = answer
        yield model


def run_dsh(dsh_home, cwd, prompt, replies):
    """One turn in a new session. Its log is complete on return."""
    Path(cwd).mkdir(parents=True, exist_ok=True)
    with scripted_model(replies) as model, warnings.catch_warnings():
        warnings.simplefilter("ignore", ResourceWarning)  # the SDK never closes its pipes
        environment = {"DSH_TELEMETRY_DISABLED": "1", "DEEPSEEK_SEARCH_BASE_URL": model.url}
        home = str(new_dsh_home(dsh_home))
        with DeepSeekHarness(dsh_home=home, cwd=str(cwd), base_url=model.url, api_key="mock", env=environment) as dsh:
            result = dsh.run(prompt)
    requests = [request.json() for request in model.requests if request.path == "/v1/messages"]
    return Run(result.session_id, _tool_outputs(requests[-1]["messages"]), requests)
