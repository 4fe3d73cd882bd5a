"""Each agent's configuration file, edited as text so that the user's own lines and comments stay as they are."""

from hindsift.agents.connect.configs.base import AgentConfig
from hindsift.agents.connect.configs.claude import ClaudeConfig
from hindsift.agents.connect.configs.codex import CodexConfig
from hindsift.agents.connect.configs.dsh import DshConfig

AGENTS: dict[str, AgentConfig] = {agent.name: agent for agent in (DshConfig(), ClaudeConfig(), CodexConfig())}
