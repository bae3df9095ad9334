"""Telling a connection that has gone silent from one whose statement is merely slow.

A new connection asks PostgreSQL what each session is doing. If a borrower waits for its session
while that session waits for its client, something between them is dropping packets.
"""

from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any

from .connector import DRIVER_ERRORS, Connection, Connector, Unreachable
from .pooler import is_pooled
from .statements import statement

PROBE_TIMEOUT_SECONDS = 3.0
# A pooler hides which session is whose, so there the evidence is weaker and takes longer.
MIN_POOLED_SECONDS = 6.0


class SilenceDetector:
    def __init__(self, connector: Connector) -> None:
        self._connector = connector
        self._seen_waiting: dict[Connection, object] = {}

    async def find(
        self, ages: Mapping[Connection, float], quiet_seconds: float
    ) -> Collection[Connection]:
        """Of connections that have been lent for so many seconds, those that are silent.

        One has to look so twice in a row: the first time, this process may only have been slow.
        """
        earlier, self._seen_waiting = self._seen_waiting, {}
        if not ages:
            return ()
        primary = self._connector.primary
        try:
            sessions = await self._sessions(quiet_seconds)
        except Unreachable as error:
            return () if error.is_full else ages
        except DRIVER_ERRORS:
            return ()
        if self._connector.primary != primary:
            return ages
        is_any_working = any(session["is_working"] for session in sessions.values())
        for connection, age_seconds in ages.items():
            if connection.is_closed():
                continue
            if is_pooled(connection):
                if age_seconds >= MIN_POOLED_SECONDS and not is_any_working:
                    self._seen_waiting[connection] = "pooled"
            elif (session := sessions.get(connection.get_server_pid())) is None:
                self._seen_waiting[connection] = "gone"
            elif session["is_waiting"]:
                self._seen_waiting[connection] = session["state_change"]
        return [it for it, seen in self._seen_waiting.items() if seen in (earlier.get(it), "gone")]

    async def _sessions(self, quiet_seconds: float) -> dict[int, Any]:
        probe = await self._connector.connect()
        try:
            rows = await probe.fetch(
                statement("node_sessions"),
                timedelta(seconds=quiet_seconds),
                timeout=PROBE_TIMEOUT_SECONDS,
            )
        finally:
            probe.terminate()
        return {row["pid"]: row for row in rows}
