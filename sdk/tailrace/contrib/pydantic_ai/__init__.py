"""Durable pydantic-ai agents. It needs the extra `pydantic-ai`; see `docs/frameworks.md`."""

from tailrace.contrib.pydantic_ai.durability import TailraceDurability
from tailrace.contrib.pydantic_ai.plugin import DurableAgent

__all__ = ["DurableAgent", "TailraceDurability"]
