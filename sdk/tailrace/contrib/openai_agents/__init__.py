"""Durable OpenAI Agents. It needs the extra `openai-agents`; see `docs/frameworks.md`."""

from tailrace.contrib.openai_agents.plugin import DurableAgent

__all__ = ["DurableAgent"]
