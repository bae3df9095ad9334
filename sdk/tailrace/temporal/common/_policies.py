"""Retry, id, order and version policies."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum
from typing import ClassVar, Self

from tailrace.temporal._unsupported import refuse
from tailrace.temporal.api.common.v1 import Payload

WorkflowIDReusePolicy = IntEnum(
    "WorkflowIDReusePolicy",
    "ALLOW_DUPLICATE ALLOW_DUPLICATE_FAILED_ONLY REJECT_DUPLICATE TERMINATE_IF_RUNNING",
)
WorkflowIDConflictPolicy = IntEnum(
    "WorkflowIDConflictPolicy", "UNSPECIFIED FAIL USE_EXISTING TERMINATE_EXISTING", start=0
)
ActivityIDReusePolicy = IntEnum(
    "ActivityIDReusePolicy",
    "UNSPECIFIED ALLOW_DUPLICATE ALLOW_DUPLICATE_FAILED_ONLY REJECT_DUPLICATE",
    start=0,
)
ActivityIDConflictPolicy = IntEnum(
    "ActivityIDConflictPolicy", "UNSPECIFIED FAIL USE_EXISTING", start=0
)
QueryRejectCondition = IntEnum("QueryRejectCondition", "NONE NOT_OPEN NOT_COMPLETED_CLEANLY")
VersioningBehavior = IntEnum("VersioningBehavior", "UNSPECIFIED PINNED AUTO_UPGRADE", start=0)
HeaderCodecBehavior = IntEnum("HeaderCodecBehavior", "NO_CODEC CODEC WORKFLOW_ONLY_CODEC")


@dataclass
class RetryPolicy:
    """When to try failed work again."""

    initial_interval: timedelta = timedelta(seconds=1)
    backoff_coefficient: float = 2.0
    maximum_interval: timedelta | None = None
    maximum_attempts: int = 0
    non_retryable_error_types: Sequence[str] | None = None


@dataclass(frozen=True)
class RawValue:
    """An argument or a result that passes as its `payload`, unconverted."""

    payload: Payload


@dataclass(frozen=True)
class Priority:
    """A task's place in its queue. `priority_key` is from 1, which goes first, to 5."""

    priority_key: int | None = None
    fairness_key: str | None = None
    fairness_weight: float | None = None

    default: ClassVar["Priority"]

    def __post_init__(self) -> None:
        if self.priority_key is not None:
            if not isinstance(self.priority_key, int):
                raise TypeError(f"priority_key must be a whole number, not {self.priority_key!r}")
            if not 1 <= self.priority_key <= 5:
                raise ValueError(f"priority_key must be from 1 to 5, not {self.priority_key}")
        is_weighted = self.fairness_weight not in (None, 1)
        refuse("fairness keys take equal turns", fairness_weight=is_weighted)


Priority.default = Priority()


@dataclass(frozen=True)
class WorkerDeploymentVersion:
    """A version of a worker's code. The server knows it by `build_id`, within a task queue."""

    deployment_name: str
    build_id: str

    def to_canonical_string(self) -> str:
        """Both names, with a dot between them."""
        return f"{self.deployment_name}.{self.build_id}"

    @classmethod
    def from_canonical_string(cls, canonical: str) -> Self:
        """Reads what `to_canonical_string` gives."""
        deployment_name, dot, build_id = canonical.partition(".")
        if not dot:
            raise ValueError(f"{canonical!r} is not of the form DEPLOYMENT.BUILD")
        return cls(deployment_name, build_id)
