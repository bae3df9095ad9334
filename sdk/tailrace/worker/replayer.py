"""Checks workflow code against saved histories, with no server."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tailrace.definitions import workflows_by_name
from tailrace.runtime.replay import Replay
from tailrace.runtime.watchdog import DEFAULT_BLOCKED_SECONDS, Watchdog
from tailrace.workflow.outbound import run_settings


class Replayer:
    def __init__(self, workflows: Sequence[type], *, namespace: str = "default") -> None:
        self._workflows = workflows_by_name(workflows)
        self._namespace = namespace

    def replay(self, history: Mapping[str, Any] | Path | str) -> None:
        """Raises `NondeterminismError`, or the code's own error, unless the history replays.

        A history is `{events, stream_slices}` from the first event on, or a JSON file of that.
        """
        saved = history if isinstance(history, Mapping) else json.loads(Path(history).read_bytes())
        if not saved.get("events"):
            raise ValueError("This history has no events.")
        with Watchdog(DEFAULT_BLOCKED_SECONDS) as watchdog:
            replay = Replay(self._workflows, self._namespace, watchdog, run_settings())
            try:
                replay.feed(saved["events"], saved.get("stream_slices", []))
                replay.settle()
            finally:
                replay.dispose()
