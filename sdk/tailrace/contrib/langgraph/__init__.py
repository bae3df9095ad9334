"""Durable LangGraph graphs. It needs the extra `langgraph`; see `docs/frameworks.md`."""

from tailrace.contrib.langgraph.plugin import DurableGraph

__all__ = ["DurableGraph"]
