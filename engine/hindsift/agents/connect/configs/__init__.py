"""Each agent's configuration file, edited as text so that the user's own lines and comments stay as they are."""

from hindsift.agents.connect.configs.base import AgentConfig
from hindsift.agents.connect.configs.codex import CodexConfig
from hindsift.agents.connect.configs.dsh import DshConfig
from hindsift.agents.connect.configs.json_agents import (
    ClaudeConfig,
    CursorConfig,
    GeminiConfig,
    KimiConfig,
    OpenCodeConfig,
    QwenConfig,
)

_CONFIGS = (DshConfig, ClaudeConfig, CodexConfig, GeminiConfig, OpenCodeConfig, CursorConfig, QwenConfig, KimiConfig)
AGENTS: dict[str, AgentConfig] = {config.name: config() for config in _CONFIGS}
