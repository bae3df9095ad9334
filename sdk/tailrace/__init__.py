"""The Python SDK of Tailrace: a client, workflows, activities and the worker that runs them."""

from tailrace.client import Client
from tailrace.converter import Lifecycle, RetryPolicy
from tailrace.errors import (
    ActivityError,
    ApiError,
    ApplicationError,
    CancelledError,
    ChildWorkflowError,
    FailureError,
    NotFoundError,
    PayloadError,
    QueryFailedError,
    TailraceError,
    TerminatedError,
    TimeoutError,  # noqa: A004
    UnreachableError,
    UpdateFailedError,
    WorkflowAlreadyStartedError,
    WorkflowFailureError,
)
from tailrace.records import (
    CloseRecord,
    DataRecord,
    Notification,
    Record,
    SupersededRecord,
    Transcript,
)
from tailrace.stream_writer import StreamWriter

__all__ = [
    "ActivityError",
    "ApiError",
    "ApplicationError",
    "CancelledError",
    "ChildWorkflowError",
    "Client",
    "CloseRecord",
    "DataRecord",
    "FailureError",
    "Lifecycle",
    "NotFoundError",
    "Notification",
    "PayloadError",
    "QueryFailedError",
    "Record",
    "RetryPolicy",
    "StreamWriter",
    "SupersededRecord",
    "TailraceError",
    "TerminatedError",
    "TimeoutError",
    "Transcript",
    "UnreachableError",
    "UpdateFailedError",
    "WorkflowAlreadyStartedError",
    "WorkflowFailureError",
]
