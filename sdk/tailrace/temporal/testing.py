"""For tests: a real server whose clock can skip, and a way to run an activity with no server."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from tailrace import testing as sdk
from tailrace.latch import Latch
from tailrace.temporal._activity_context import (
    ActivityCancellationDetails,
    Context,
    Info,
    current,
    is_async,
    is_interruptible,
)
from tailrace.temporal._unsupported import ExplainsMissing, missing_names
from tailrace.temporal.client import Client
from tailrace.temporal.common import MetricMeter, Priority
from tailrace.temporal.converter import PayloadConverter

__getattr__ = missing_names(__name__)

_CLIENT_OPTIONS = {
    *("data_converter", "interceptors", "plugins", "default_workflow_query_reject_condition"),
    *("retry_config", "rpc_metadata", "identity", "runtime"),
}
# These are about Temporal's own servers. Search attributes need no registering.
_SERVER_OPTIONS = ("dev_server_", "test_server_", "download_dest_dir", "ui", "search_attributes")
_ADDRESS_OPTIONS = {"ip", "port", "tls"}


class WorkflowEnvironment(ExplainsMissing):
    """A server for a test, and a `client` of it. Use it with `async with`, or call `shutdown`."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self._own: sdk.WorkflowEnvironment | None = None

    @classmethod
    def from_client(cls, client: Client) -> Self:
        """One for a server that is running already. It keeps real time."""
        return cls(client)

    @classmethod
    async def start_local(cls, *, namespace: str = "default", **options: Any) -> Self:
        """Starts a server with a throwaway database, on a free port of the loopback address."""
        return await cls._start(namespace, options, time_skipping=False)

    @classmethod
    async def start_time_skipping(cls, **options: Any) -> Self:
        """The same, with a clock that jumps while a result is awaited and no task is due."""
        return await cls._start("default", options, time_skipping=True)

    @classmethod
    async def _start(cls, namespace: str, options: Mapping[str, Any], time_skipping: bool) -> Self:
        for name in options.keys() - _CLIENT_OPTIONS - _ADDRESS_OPTIONS:
            if not name.startswith(_SERVER_OPTIONS):
                raise TypeError(f"unknown option {name}")
        # The namespace `default` is there already, and keeps real time.
        is_new = time_skipping or namespace != "default"
        named = {"namespace": namespace} if namespace != "default" else {}
        own = await sdk.WorkflowEnvironment.start(time_skipping=time_skipping, **named)
        try:
            client = await Client.connect(
                own.client.transport.url,
                namespace=own.client.namespace if is_new else namespace,
                **{name: options[name] for name in options.keys() & _CLIENT_OPTIONS},
            )
        except BaseException:
            await own.close()
            raise
        environment = cls(client)
        environment._own = own
        return environment

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.shutdown()

    async def shutdown(self) -> None:
        """Stops the server, if it started one."""
        if self._own is not None:
            await self._own.close()

    @property
    def supports_time_skipping(self) -> bool:
        """Whether its clock can skip."""
        return self._own is not None and self._own.time_skipping

    supports_time_skipping_v1 = supports_time_skipping

    async def connect_client(self, **kwargs: Any) -> Client:
        """Another client of the same namespace, with `kwargs` for `Client.connect`."""
        address = self.client.service_client.config.target_host
        return await Client.connect(address, **{"namespace": self.client.namespace, **kwargs})

    async def sleep(self, duration: timedelta | float) -> None:
        """Lets `duration` pass, at once if the clock can skip."""
        if self._own is not None:
            await self._own.sleep(duration)
        else:
            await asyncio.sleep(
                duration.total_seconds() if isinstance(duration, timedelta) else duration
            )

    async def get_current_time(self, handle: object = None) -> datetime:
        """The namespace's time."""
        return await self._own.now() if self._own else datetime.now(UTC)

    @contextmanager
    def auto_time_skipping_disabled(self) -> Iterator[None]:
        """Within this block, awaiting a result does not move the clock."""
        service = self.client.service_client
        before, service._waits_for_results = service._waits_for_results, False
        try:
            yield
        finally:
            service._waits_for_results = before


class ActivityEnvironment:
    """Runs activity code with no server. Set `info` and `on_heartbeat` before `run`."""

    def __init__(self, client: Client | None = None) -> None:
        self.info = self.default_info()
        self.on_heartbeat: Callable[..., None] = lambda *_: None
        self.payload_converter = PayloadConverter.default
        self.metric_meter = MetricMeter.noop
        self._client = client
        self._cancelled, self._worker_shutdown = Latch(), Latch()
        self._details: ActivityCancellationDetails | None = None
        self._cancels: list[Callable[[], object]] = []

    @staticmethod
    def default_info() -> Info:
        """The first attempt of an activity `test`, in a workflow `test`."""
        second, epoch = timedelta(seconds=1), datetime.fromtimestamp(0, UTC)
        times = ("current_attempt_scheduled_time", "scheduled_time", "started_time")
        fields: dict[str, Any] = {
            **dict.fromkeys(times, epoch),
            **dict.fromkeys(("activity_id", "task_queue", "workflow_id", "workflow_type"), "test"),
            **dict.fromkeys(("namespace", "workflow_namespace"), "default"),
            **dict.fromkeys(("schedule_to_close_timeout", "start_to_close_timeout"), second),
            **dict.fromkeys(("heartbeat_timeout", "retry_policy")),
        }
        return Info(
            **fields,
            activity_type="unknown",
            attempt=1,
            heartbeat_details=[],
            is_local=False,
            task_token=b"test",
            workflow_run_id="test-run",
            priority=Priority.default,
        )

    def cancel(
        self,
        cancellation_details: ActivityCancellationDetails = ActivityCancellationDetails(  # noqa: B008
            cancel_requested=True
        ),
    ) -> None:
        """Cancels the activities that it runs, now and later."""
        if self._details is None:
            self._details = cancellation_details
            self._cancelled.set()
            for cancel in list(self._cancels):
                cancel()

    def worker_shutdown(self) -> None:
        """Tells the activities that their worker is stopping."""
        self._worker_shutdown.set()

    def run(self, fn: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Calls `fn` as an activity. For an `async def`, await what this gives."""
        context = Context(
            info=lambda: self.info,
            heartbeat=self.on_heartbeat,
            cancelled=self._cancelled,
            worker_shutdown=self._worker_shutdown,
            cancellation_details=lambda: self._details,
            converter=self.payload_converter,
            meter=self.metric_meter,
            client=self._client if is_async(fn) else None,
        )
        if is_async(fn):
            return self._await(context, lambda: fn(*args, **kwargs))
        cancel = context.canceller.cancel if is_interruptible(fn) else lambda: None
        with self._running(context, cancel):
            return context.canceller.run(lambda: fn(*args, **kwargs))

    async def _await(self, context: Context, call: Callable[[], Any]) -> Any:
        def cancel() -> None:
            task.cancel()

        with self._running(context, cancel):
            task = asyncio.ensure_future(call())
            if self._details is not None:
                asyncio.get_running_loop().call_soon(task.cancel)
            return await task

    @contextmanager
    def _running(self, context: Context, cancel: Callable[[], object]) -> Iterator[None]:
        token = current.set(context)
        self._cancels.append(cancel)
        try:
            yield
        finally:
            self._cancels.remove(cancel)
            current.reset(token)
