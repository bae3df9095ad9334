"""Checks workflow code against saved histories, with no server."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tailrace.codecs import PayloadCodec
from tailrace.codecs.chain import CodecChain, may_be_encoded
from tailrace.converter import Duration, to_seconds
from tailrace.definitions import workflows_by_name
from tailrace.errors import TailraceError
from tailrace.interceptors import Interceptor, Plugin
from tailrace.runtime.replay import Replay
from tailrace.runtime.unwinding import Blocked
from tailrace.runtime.watchdog import DEFAULT_BLOCKED_SECONDS, Watchdog
from tailrace.worker.saved_histories import SavedHistory, read_history
from tailrace.workflow.outbound import run_settings


class Replayer:
    """Runs workflow code against a history, and checks that it issues the same commands.

    Args:
        workflows: Classes that are decorated with `@workflow.defn`.
        namespace: What `workflow.info().namespace` gives.
        interceptors: Those of the worker, since they are part of the code.
        plugins: Those of the worker, for their workflows, interceptors and codecs.
        codecs: Needed for a history that was saved with its payloads still encoded.
        failure_exception_types: Those of the worker.
        blocked_timeout: How long the code may run without yielding. None lets a debugger pause it.
    """

    def __init__(
        self,
        workflows: Sequence[type],
        *,
        namespace: str = "default",
        interceptors: Sequence[Interceptor] = (),
        plugins: Sequence[Plugin] = (),
        codecs: Sequence[PayloadCodec] = (),
        failure_exception_types: Sequence[type[BaseException]] = (),
        blocked_timeout: Duration | None = DEFAULT_BLOCKED_SECONDS,
    ) -> None:
        def added(field: str) -> list[Any]:
            return [each for plugin in plugins for each in getattr(plugin, field)]

        self._workflows = workflows_by_name([*workflows, *added("workflows")])
        self._namespace = namespace
        self._codec = CodecChain([*codecs, *added("codecs")])
        self._blocked_seconds = to_seconds(blocked_timeout) if blocked_timeout else None
        self._settings = run_settings(
            [it for it in (*added("interceptors"), *interceptors) if isinstance(it, Interceptor)],
            [*failure_exception_types, *added("failure_exception_types")],
            self._codec.max_payload_bytes,
        )

    def replay(self, history: SavedHistory) -> None:
        """Raises `NondeterminismError`, or the code's own error, unless the history replays.

        Args:
            history: What `fetch_history()` gives, a list of events or of the API's pages, or the
                path of a JSON or JSON Lines file of those. One that is damaged, or is known to be
                only a part, raises `HistoryError`.
        """
        saved = read_history(history)
        if may_be_encoded(saved):
            # On a thread, since this one may be running a loop already.
            with ThreadPoolExecutor(1) as thread:
                saved = thread.submit(asyncio.run, self._codec.decode(saved)).result()
        with Watchdog(self._blocked_seconds) as watchdog:
            replay = Replay(self._workflows, self._namespace, watchdog, self._settings)
            try:
                replay.feed(*saved)
                replay.settle()
            except Blocked as blocked:
                raise TailraceError(str(blocked)) from blocked
            finally:
                replay.dispose()
