from pathlib import Path

import pytest

from hindsift.agents.connect.registration import AGENTS
from hindsift.cli.arguments.agents import CONNECTABLE
from tests.support.commands import hindsift
from tests.support.samples import SAMPLES


@pytest.mark.parametrize(("answer", "shared"), [("\n", []), ("", []), ("y\n", ["qwen"])])
def test_connect_asks_once_whether_to_share_and_the_answer_is_no_by_default(answer, shared):
    SAMPLES["qwen"].write(Path.home() / ".qwen")
    ran = hindsift("connect", "kimi", stdin="y\n" + answer)
    question = "Let Kimi Code also read your sessions with Qwen Code, in the project that it is working in? [y/N]"
    assert (ran.status, ran.err.count(question)) == (0, 1)
    assert hindsift("config", "get", "agents.kimi.shared_sources", "--json").json["value"] == shared


def test_yes_does_not_answer_the_question():
    SAMPLES["qwen"].write(Path.home() / ".qwen")
    assert hindsift("connect", "kimi", "--yes", stdin="y\n").status == 0
    assert hindsift("config", "get", "agents.kimi.shared_sources", "--json").json["value"] == []


def test_the_command_offers_every_agent():
    assert tuple(AGENTS) == CONNECTABLE
