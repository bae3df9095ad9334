"""Helpers for tests. `tests/conftest.py` says how they fit together."""

from tests.support.api import Api, Refused, refused
from tests.support.postgres import Database, Postgres
from tests.support.server import Server, free_port, run_command
from tests.support.sse import Event, SseReader
from tests.support.waiting import eventually, eventually_async

__all__ = [
    "Api",
    "Database",
    "Event",
    "Postgres",
    "Refused",
    "Server",
    "SseReader",
    "eventually",
    "eventually_async",
    "free_port",
    "refused",
    "run_command",
]
