"""Facts that workflow code must not branch on, and the switches of a sandbox that is not there."""

from contextlib import AbstractContextManager, nullcontext
from enum import Flag

from tailrace.runtime.run import current_run

SandboxImportNotificationPolicy = Flag(
    "SandboxImportNotificationPolicy",
    "SILENT WARN_ON_DYNAMIC_IMPORT WARN_ON_UNINTENTIONAL_PASSTHROUGH "
    "RAISE_ON_UNINTENTIONAL_PASSTHROUGH",
)


class unsafe:
    """Workflow code always runs as Temporal's does outside its sandbox."""

    @staticmethod
    def is_replaying() -> bool:
        """For logs and metrics only."""
        return current_run().is_replaying

    is_replaying_history_events = is_replaying

    @staticmethod
    def is_read_only() -> bool:
        """Whether this is a query or a validator."""
        return current_run().read_only_in is not None

    @staticmethod
    def in_sandbox() -> bool:
        return False

    @staticmethod
    def is_sandbox_unrestricted() -> bool:
        return True

    is_imports_passed_through = is_sandbox_unrestricted

    @staticmethod
    def imports_passed_through() -> AbstractContextManager[None]:
        return nullcontext()

    sandbox_unrestricted = imports_passed_through

    @staticmethod
    def current_import_notification_policy_override() -> None:
        return None

    @staticmethod
    def sandbox_import_notification_policy(
        policy: SandboxImportNotificationPolicy,
    ) -> AbstractContextManager[None]:
        return nullcontext()
