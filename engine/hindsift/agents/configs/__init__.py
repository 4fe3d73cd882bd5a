"""Each agent's configuration file, edited as text so that the user's own lines and comments stay as they are."""

from hindsift.agents.configs.base import Agent
from hindsift.agents.configs.claude import Claude
from hindsift.agents.configs.codex import Codex
from hindsift.agents.configs.dsh import Dsh

AGENTS: dict[str, Agent] = {agent.name: agent for agent in (Dsh(), Claude(), Codex())}
