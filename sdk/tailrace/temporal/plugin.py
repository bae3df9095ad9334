"""A plugin that is made from its parts, with no subclass."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any

from tailrace.temporal import client, worker
from tailrace.temporal._unsupported import NEXUS, refuse
from tailrace.temporal.service import ConnectConfig, ServiceClient


class SimplePlugin(client.Plugin, worker.Plugin):
    """Each part is a value to set or a list to add, or a function from the old value to the new."""

    def __init__(
        self,
        name: str,
        *,
        version: str = "",
        data_converter: Any = None,
        interceptors: Any = None,
        activities: Any = None,
        nexus_service_handlers: Any = None,
        workflows: Any = None,
        workflow_runner: Any = None,
        workflow_failure_exception_types: Any = None,
        run_context: Callable[[], AbstractAsyncContextManager[object]] | None = None,
    ) -> None:
        refuse(NEXUS, nexus_service_handlers=nexus_service_handlers)
        self._name, self._version, self.run_context = name, version, run_context
        self.data_converter, self.interceptors = data_converter, interceptors
        self.activities, self.workflows = activities, workflows
        self.workflow_runner = workflow_runner
        self.workflow_failure_exception_types = workflow_failure_exception_types

    def name(self) -> str:
        return self._name

    def version(self) -> str:
        return self._version

    def _applied(self, config: dict[str, Any], *names: str) -> dict[str, Any]:
        for name in names:
            if callable(part := getattr(self, name)):
                config[name] = part(config[name])
            elif part is not None:
                config[name] = part if name == "data_converter" else [*config[name], *part]
        return config

    def configure_client(self, config: client.ClientConfig) -> client.ClientConfig:
        return self._applied(config, "data_converter", "interceptors")

    def configure_worker(self, config: worker.WorkerConfig) -> worker.WorkerConfig:
        if self not in config["client"].config()["plugins"]:
            self._applied(config, "interceptors")
        return self._applied(config, "activities", "workflows", "workflow_failure_exception_types")

    def configure_replayer(self, config: worker.ReplayerConfig) -> worker.ReplayerConfig:
        names = ("data_converter", "interceptors", "workflows", "workflow_failure_exception_types")
        return self._applied(config, *names)

    async def connect_service_client(
        self, config: ConnectConfig, next: Callable[[ConnectConfig], Awaitable[ServiceClient]]
    ) -> ServiceClient:
        return await next(config)

    async def run_worker(
        self, worker: worker.Worker, next: Callable[[worker.Worker], Awaitable[None]]
    ) -> None:
        async with (self.run_context or nullcontext)():
            await next(worker)

    @asynccontextmanager
    async def run_replayer(
        self, replayer: worker.Replayer, histories: Any, next: Callable[..., Any]
    ) -> AsyncIterator[Any]:
        async with (self.run_context or nullcontext)(), next(replayer, histories) as results:
            yield results
