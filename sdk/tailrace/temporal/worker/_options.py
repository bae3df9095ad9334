"""What a worker or a replayer is given: versions, slots, runners and plugins."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Self

from tailrace import interceptors as sdk
from tailrace.temporal._interceptors import Interceptor
from tailrace.temporal._plugins import NamedPlugin
from tailrace.temporal._unsupported import TUNERS, UnsupportedError
from tailrace.temporal.common import VersioningBehavior, WorkerDeploymentVersion

WorkerConfig = dict[str, Any]
ReplayerConfig = dict[str, Any]


@dataclass
class WorkerDeploymentConfig:
    """With `use_worker_versioning`, a run stays with the build that began it, or auto-upgrades."""

    version: WorkerDeploymentVersion
    use_worker_versioning: bool
    default_versioning_behavior: VersioningBehavior = VersioningBehavior.UNSPECIFIED


@dataclass(frozen=True)
class PollerBehaviorSimpleMaximum:
    """It changes nothing: two polls at a time fill all of a worker's slots."""

    maximum: int = 5


@dataclass(frozen=True)
class PollerBehaviorAutoscaling:
    """It changes nothing: two polls at a time fill all of a worker's slots."""

    minimum: int = 1
    maximum: int = 100
    initial: int = 5


@dataclass(frozen=True)
class WorkerTuner:
    """How many tasks of each kind a worker takes at once."""

    _workflow_slots: int | None
    _activity_slots: int | None
    _local_activity_slots: int | None

    @classmethod
    def create_fixed(
        cls,
        *,
        workflow_slots: int | None = None,
        activity_slots: int | None = None,
        local_activity_slots: int | None = None,
        nexus_slots: int | None = None,
    ) -> Self:
        """The default of each is 100."""
        return cls(workflow_slots, activity_slots, local_activity_slots)

    @classmethod
    def create_resource_based(cls, **_: object) -> Self:
        """Raises `UnsupportedError`."""
        raise UnsupportedError("A tuner that varies the slots", TUNERS)

    create_composite = create_resource_based


class WorkflowRunner:
    """There is no sandbox, so every runner is the same, and none is called."""


class UnsandboxedWorkflowRunner(WorkflowRunner):
    """What every workflow gets."""


class Plugin(NamedPlugin, ABC):
    """Changes a worker or a replayer as it is made, and wraps its work, which `next` does."""

    @abstractmethod
    def configure_worker(self, config: WorkerConfig) -> WorkerConfig: ...

    @abstractmethod
    async def run_worker(self, worker: Any, next: Callable[[Any], Awaitable[None]]) -> None: ...

    @abstractmethod
    def configure_replayer(self, config: ReplayerConfig) -> ReplayerConfig: ...

    @abstractmethod
    def run_replayer(
        self, replayer: Any, histories: Any, next: Callable[..., Any]
    ) -> AbstractAsyncContextManager[Any]: ...


def by_kind(interceptors: Sequence[object]) -> tuple[list[Interceptor], list[sdk.Interceptor]]:
    """Temporal's worker interceptors, and the SDK's own."""
    return (
        [it for it in interceptors if isinstance(it, Interceptor)],
        [it for it in interceptors if isinstance(it, sdk.Interceptor)],
    )


def configured(config: dict[str, Any], plugins: Sequence[Plugin], method: str) -> dict[str, Any]:
    """A copy of `config`, with lists that plugins may add to, as each one's `method` leaves it."""
    config = {name: list(it) if isinstance(it, list | tuple) else it for name, it in config.items()}
    for plugin in plugins:
        config = getattr(plugin, method)(config)
    return config
