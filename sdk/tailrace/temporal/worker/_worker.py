"""The worker."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Executor
from datetime import timedelta
from typing import Any, Self

from tailrace import worker as sdk
from tailrace.temporal._options import passed_on
from tailrace.temporal._plugins import wrapped
from tailrace.temporal._unsupported import NEXUS, RATES, refuse
from tailrace.temporal.client import Client
from tailrace.temporal.common import VersioningBehavior
from tailrace.temporal.runtime import Runtime
from tailrace.temporal.worker import _options
from tailrace.temporal.worker._activities import Activities
from tailrace.temporal.worker._options import Plugin, WorkerConfig, WorkflowRunner
from tailrace.temporal.worker._processes import SharedStateManager
from tailrace.temporal.worker._workflows import Bridge, stand_ins
from tailrace.temporal.worker.workflow_sandbox import SandboxedWorkflowRunner

DEFAULT_SLOTS = 100


def _mark_task_failure(record: logging.LogRecord) -> bool:
    """Programs' log filters know a failed workflow task by this attribute."""
    if "of a workflow task failed" in str(record.msg):
        vars(record)["__temporal_error_identifier"] = "WorkflowTaskFailure"
    return True


def debug_options(debug_mode: bool) -> dict[str, Any]:
    return {"blocked_timeout": None} if debug_mode or os.environ.get("TEMPORAL_DEBUG") else {}


def _slots(config: WorkerConfig) -> dict[str, int]:
    tuner = config["tuner"] or _options.WorkerTuner.create_fixed()
    tuned = {
        "max_concurrent_workflow_tasks": tuner._workflow_slots,
        "max_concurrent_activities": tuner._activity_slots,
        "max_concurrent_local_activities": tuner._local_activity_slots,
    }
    return {name: config[name] or slots or DEFAULT_SLOTS for name, slots in tuned.items()}


def _sdk_worker(config: WorkerConfig) -> sdk.Worker:
    refuse(NEXUS, nexus_service_handlers=config["nexus_service_handlers"])
    refuse(RATES, **{name: it for name, it in config.items() if name.endswith("_per_second")})
    refuse("every patch applies", patch_activation_callback=config["patch_activation_callback"])
    client: Client = config["client"]
    offered = client.config(active_config=True)["interceptors"]
    interceptors, sdk_interceptors = _options.by_kind([*offered, *config["interceptors"]])
    meter = (client.service_client.config.runtime or Runtime.default()).metric_meter
    deployment: _options.WorkerDeploymentConfig | None = config["deployment_config"]
    build_id = deployment.version.build_id if deployment else config["build_id"]
    is_versioned = (
        deployment.use_worker_versioning if deployment else config["use_worker_versioning"]
    )
    behavior = deployment.default_versioning_behavior if deployment else None
    bridge = Bridge(
        client._values,
        interceptors,
        config["workflow_failure_exception_types"],
        meter=meter,
        build_id=build_id or "",
        deployment_version=deployment and deployment.version,
    )
    activities = Activities(
        client,
        config["task_queue"],
        client._values,
        interceptors,
        config["activity_executor"],
        config["shared_state_manager"],
        meter,
    )
    return sdk.Worker(
        client.native,
        task_queue=config["task_queue"],
        workflows=stand_ins(config["workflows"], behavior or VersioningBehavior.PINNED),
        activities=list(map(activities.stand_in, config["activities"])),
        local_activities_only=config["no_remote_activities"],
        interceptors=[*sdk_interceptors, bridge],
        identity=config["identity"] or client.identity,
        build_id=build_id if is_versioned else None,
        max_cached_workflows=config["max_cached_workflows"],
        graceful_shutdown_timeout=config["graceful_shutdown_timeout"],
        **_slots(config),  # type: ignore[arg-type]
        **debug_options(config["debug_mode"]),
    )


class Worker:
    """Run it with `await worker.run()`, or in the background with `async with worker`.

    The options that tune polls, sticky queues, throttling, eager tasks, executors for workflow
    tasks and the sandbox are accepted, and change nothing.
    """

    def __init__(
        self,
        client: Client,
        *,
        task_queue: str,
        activities: Sequence[Callable[..., Any]] = (),
        nexus_service_handlers: Sequence[Any] = (),
        workflows: Sequence[type] = (),
        activity_executor: Executor | None = None,
        workflow_task_executor: Executor | None = None,
        nexus_task_executor: Executor | None = None,
        workflow_runner: WorkflowRunner = SandboxedWorkflowRunner(),  # noqa: B008
        unsandboxed_workflow_runner: WorkflowRunner | None = None,
        plugins: Sequence[Plugin] = (),
        interceptors: Sequence[Any] = (),
        build_id: str | None = None,
        identity: str | None = None,
        max_cached_workflows: int = 1000,
        max_concurrent_workflow_tasks: int | None = None,
        max_concurrent_activities: int | None = None,
        max_concurrent_local_activities: int | None = None,
        max_concurrent_nexus_tasks: int | None = None,
        tuner: _options.WorkerTuner | None = None,
        max_concurrent_workflow_task_polls: int | None = None,
        nonsticky_to_sticky_poll_ratio: float = 0.2,
        max_concurrent_activity_task_polls: int | None = None,
        no_remote_activities: bool = False,
        sticky_queue_schedule_to_start_timeout: timedelta = timedelta(seconds=10),
        max_heartbeat_throttle_interval: timedelta = timedelta(seconds=60),
        default_heartbeat_throttle_interval: timedelta = timedelta(seconds=30),
        max_activities_per_second: float | None = None,
        max_task_queue_activities_per_second: float | None = None,
        max_eager_activity_reservations_per_workflow_task: int = 3,
        graceful_shutdown_timeout: timedelta = timedelta(),
        plugin_shutdown_timeout: timedelta = timedelta(seconds=60),
        workflow_failure_exception_types: Sequence[type[BaseException]] = (),
        shared_state_manager: SharedStateManager | None = None,
        debug_mode: bool = False,
        disable_eager_activity_execution: bool = False,
        on_fatal_error: Callable[[BaseException], Awaitable[None]] | None = None,
        use_worker_versioning: bool = False,
        disable_safe_workflow_eviction: bool = False,
        deployment_config: _options.WorkerDeploymentConfig | None = None,
        patch_activation_callback: None = None,
        workflow_task_poller_behavior: object = None,
        activity_task_poller_behavior: object = None,
        nexus_task_poller_behavior: object = None,
        disable_payload_error_limit: bool = False,
        max_workflow_task_external_storage_concurrency: int = 3,
    ) -> None:
        self._given = passed_on(locals())
        inherited = [it for it in client.config()["plugins"] if isinstance(it, Plugin)]
        self._plugins = [*inherited, *plugins]
        self._config = _options.configured(self._given, self._plugins, "configure_worker")
        self._worker = _sdk_worker(self._config)
        logging.getLogger("tailrace.worker").addFilter(_mark_task_failure)
        self._has_started = False
        self._is_stopping = False
        self._has_ended = asyncio.Event()

    def config(self, *, active_config: bool = False) -> WorkerConfig:
        """The arguments that it was made with, or with `active_config`, as plugins left them."""
        return _options.configured(self._config if active_config else self._given, (), "")

    @property
    def task_queue(self) -> str:
        return self._worker.task_queue

    @property
    def client(self) -> Client:
        """It cannot be replaced. To renew a token, set the client's `api_key`."""
        client: Client = self._config["client"]
        return client

    @property
    def is_running(self) -> bool:
        return self._has_started and not self.is_shutdown

    @property
    def is_shutdown(self) -> bool:
        return self._has_ended.is_set()

    async def run(self) -> None:
        """Works until `shutdown`. Raises if the server refuses its polls for good."""
        if self._has_started:
            raise RuntimeError("A worker runs only once.")
        self._has_started = True
        try:
            await wrapped(self._plugins, "run_worker", Worker._work)(self)
        finally:
            self._has_ended.set()

    async def _work(self) -> None:
        try:
            await self._worker.run()
        except Exception as error:
            if on_fatal_error := self._config["on_fatal_error"]:
                await on_fatal_error(error)
            raise

    async def shutdown(self) -> None:
        """Takes no more tasks, cancels activities after the grace period, and waits for its end."""
        self._is_stopping = True
        self._worker.stop()
        await self._has_ended.wait()

    async def __aenter__(self) -> Self:
        body = asyncio.current_task()

        def interrupt_body(running: asyncio.Task[None]) -> None:
            has_failed = not running.cancelled() and running.exception() is not None
            self._has_interrupted = has_failed and not self._is_stopping
            if body is not None and self._has_interrupted:
                body.cancel()

        self._has_interrupted = False
        self._background = asyncio.create_task(self.run())
        self._background.add_done_callback(interrupt_body)
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._has_interrupted and (body := asyncio.current_task()):
            body.uncancel()
        self._is_stopping = True
        self._worker.stop()
        await self._background
