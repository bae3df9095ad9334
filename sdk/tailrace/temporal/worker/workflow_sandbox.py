"""The options of Temporal's sandbox. There is none here, so they are accepted and do nothing."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import ClassVar, Self

from tailrace.temporal.worker._options import UnsandboxedWorkflowRunner, WorkflowRunner
from tailrace.workflow import NondeterminismError


class RestrictedWorkflowAccessError(NondeterminismError):
    """Nothing raises it."""


@dataclass(frozen=True)
class SandboxMatcher:
    """Names that the sandbox would restrict."""

    access: Set[str] = frozenset()
    use: Set[str] = frozenset()
    children: Mapping[str, "SandboxMatcher"] = field(default_factory=dict)
    match_self: bool = False
    only_runtime: bool = False
    leaf_message: str | None = None
    leaf_warning: type[Warning] | None = None
    exclude: Set[str] = frozenset()

    all: ClassVar["SandboxMatcher"]
    none: ClassVar["SandboxMatcher"]
    all_uses: ClassVar["SandboxMatcher"]
    all_uses_runtime: ClassVar["SandboxMatcher"]

    @classmethod
    def nested_child(cls, path: Sequence[str], child: "SandboxMatcher") -> Self:
        return cls()

    def with_child_unrestricted(self, *child_path: str) -> Self:
        return self

    def __or__(self, other: "SandboxMatcher") -> Self:
        return self


SandboxMatcher.all = SandboxMatcher.none = SandboxMatcher()
SandboxMatcher.all_uses = SandboxMatcher.all_uses_runtime = SandboxMatcher()


@dataclass(frozen=True)
class SandboxRestrictions:
    """What the sandbox would pass through and refuse."""

    passthrough_modules: Set[str]
    invalid_modules: SandboxMatcher
    invalid_module_members: SandboxMatcher
    import_notification_policy: object = None
    passthrough_all_modules: bool = False
    disable_lazy_sys_module_passthrough: bool = False

    default: ClassVar["SandboxRestrictions"]
    passthrough_modules_default: ClassVar[Set[str]] = frozenset()
    passthrough_modules_minimum: ClassVar[Set[str]] = frozenset()
    passthrough_modules_maximum: ClassVar[Set[str]] = frozenset()
    passthrough_modules_with_temporal: ClassVar[Set[str]] = frozenset()
    invalid_module_members_default: ClassVar[SandboxMatcher] = SandboxMatcher.none

    def with_passthrough_modules(self, *modules: str) -> Self:
        return self

    def with_passthrough_all_modules(self) -> Self:
        return self

    def with_import_notification_policy(self, policy: object) -> Self:
        return self


SandboxRestrictions.default = SandboxRestrictions(frozenset(), SandboxMatcher(), SandboxMatcher())


@dataclass(frozen=True)
class SandboxedWorkflowRunner(WorkflowRunner):
    """Workflows run as they would with `UnsandboxedWorkflowRunner`."""

    restrictions: SandboxRestrictions = SandboxRestrictions.default
    runner_class: type[WorkflowRunner] = UnsandboxedWorkflowRunner
