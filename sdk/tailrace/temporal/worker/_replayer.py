"""Checks workflow code against saved histories, with no server."""

from collections.abc import AsyncIterable, AsyncIterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from tailrace import worker as sdk
from tailrace.temporal._options import passed_on
from tailrace.temporal._plugins import wrapped
from tailrace.temporal._values import Values, sdk_codecs
from tailrace.temporal.client import WorkflowHistory
from tailrace.temporal.common import HeaderCodecBehavior, VersioningBehavior
from tailrace.temporal.converter import DataConverter
from tailrace.temporal.runtime import Runtime
from tailrace.temporal.worker import _options
from tailrace.temporal.worker._options import Plugin, ReplayerConfig, WorkflowRunner
from tailrace.temporal.worker._worker import debug_options
from tailrace.temporal.worker._workflows import Bridge, stand_ins
from tailrace.temporal.worker.workflow_sandbox import SandboxedWorkflowRunner


@dataclass(frozen=True)
class WorkflowReplayResult:
    """A `history`, and why it did not replay, if it did not."""

    history: WorkflowHistory
    replay_failure: Exception | None


@dataclass(frozen=True)
class WorkflowReplayResults:
    """Why histories did not replay, by run id."""

    replay_failures: Mapping[str, Exception]


class Replayer:
    """Runs workflow code against histories, and checks that it issues the same commands."""

    def __init__(
        self,
        *,
        workflows: Sequence[type],
        workflow_task_executor: Executor | None = None,
        workflow_runner: WorkflowRunner = SandboxedWorkflowRunner(),  # noqa: B008
        unsandboxed_workflow_runner: WorkflowRunner | None = None,
        namespace: str = "ReplayNamespace",
        data_converter: DataConverter = DataConverter.default,
        interceptors: Sequence[Any] = (),
        plugins: Sequence[Plugin] = (),
        build_id: str | None = None,
        identity: str | None = None,
        workflow_failure_exception_types: Sequence[type[BaseException]] = (),
        debug_mode: bool = False,
        runtime: Runtime | None = None,
        disable_safe_workflow_eviction: bool = False,
        header_codec_behavior: HeaderCodecBehavior = HeaderCodecBehavior.NO_CODEC,
    ) -> None:
        self._given = passed_on(locals())
        self._config = config = _options.configured(self._given, plugins, "configure_replayer")
        if not config["workflows"]:
            raise ValueError("A replayer needs at least one workflow.")
        own, sdk_interceptors = _options.by_kind(config["interceptors"])
        values = Values(config["data_converter"].payload_converter)
        failure_types = config["workflow_failure_exception_types"]
        bridge = Bridge(values, own, failure_types, build_id=config["build_id"] or "")
        self._replayer = sdk.Replayer(
            stand_ins(config["workflows"], VersioningBehavior.PINNED),
            namespace=config["namespace"],
            interceptors=[*sdk_interceptors, bridge],
            codecs=sdk_codecs(config["data_converter"]),
            **debug_options(config["debug_mode"]),
        )

    def config(self, *, active_config: bool = False) -> ReplayerConfig:
        """The arguments that it was made with, or with `active_config`, as plugins left them."""
        return _options.configured(self._config if active_config else self._given, (), "")

    async def replay_workflow(
        self, history: WorkflowHistory, *, raise_on_replay_failure: bool = True
    ) -> WorkflowReplayResult:
        """Replays one history."""

        async def only() -> AsyncIterator[WorkflowHistory]:
            yield history

        found = await self.replay_workflows(only(), raise_on_replay_failure=raise_on_replay_failure)
        return WorkflowReplayResult(history, next(iter(found.replay_failures.values()), None))

    async def replay_workflows(
        self, histories: AsyncIterable[WorkflowHistory], *, raise_on_replay_failure: bool = True
    ) -> WorkflowReplayResults:
        """Replays each of `histories`."""
        failures = {}
        async with self.workflow_replay_iterator(histories) as results:
            async for result in results:
                if result.replay_failure and raise_on_replay_failure:
                    raise result.replay_failure
                if result.replay_failure:
                    failures[result.history.run_id] = result.replay_failure
        return WorkflowReplayResults(failures)

    def workflow_replay_iterator(
        self, histories: AsyncIterable[WorkflowHistory]
    ) -> AbstractAsyncContextManager[AsyncIterator[WorkflowReplayResult]]:
        """Within its block, the result of each of `histories`, as it is asked for."""
        results: AbstractAsyncContextManager[AsyncIterator[WorkflowReplayResult]] = wrapped(
            self._given["plugins"], "run_replayer", Replayer._results
        )(self, histories)
        return results

    @asynccontextmanager
    async def _results(
        self, histories: AsyncIterable[WorkflowHistory]
    ) -> AsyncIterator[AsyncIterator[WorkflowReplayResult]]:
        yield (self._replay(history) async for history in histories)

    def _replay(self, history: WorkflowHistory) -> WorkflowReplayResult:
        try:
            self._replayer.replay(history.to_json_dict())
        except Exception as error:
            return WorkflowReplayResult(history, error)
        return WorkflowReplayResult(history, None)
