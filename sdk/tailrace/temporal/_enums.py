"""The enums of workflow code, which its interceptors need too."""

from enum import Enum, IntEnum

ActivityCancellationType = IntEnum(
    "ActivityCancellationType", "TRY_CANCEL WAIT_CANCELLATION_COMPLETED ABANDON", start=0
)
ChildWorkflowCancellationType = IntEnum(
    "ChildWorkflowCancellationType",
    "ABANDON TRY_CANCEL WAIT_CANCELLATION_COMPLETED WAIT_CANCELLATION_REQUESTED",
    start=0,
)
ParentClosePolicy = IntEnum(
    "ParentClosePolicy", "UNSPECIFIED TERMINATE ABANDON REQUEST_CANCEL", start=0
)
ContinueAsNewVersioningBehavior = IntEnum(
    "ContinueAsNewVersioningBehavior", "UNSPECIFIED AUTO_UPGRADE USE_RAMPING_VERSION", start=0
)
VersioningIntent = Enum("VersioningIntent", "COMPATIBLE DEFAULT")
HandlerUnfinishedPolicy = Enum("HandlerUnfinishedPolicy", "WARN_AND_ABANDON ABANDON")
