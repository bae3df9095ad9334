"""The Python SDK of Tailrace: a client, workflows, activities and the worker that runs them."""

from tailrace import activity, workflow
from tailrace.client import Client
from tailrace.client.activities import ActivityHandle, AsyncActivityHandle
from tailrace.client.batches import BatchHandle
from tailrace.client.channels import Channel
from tailrace.client.interceptors import ClientInterceptor
from tailrace.client.schedules import ScheduleAction, ScheduleHandle, ScheduleSpec
from tailrace.client.streams import FeedItem, NewRecord, StandaloneStream, Stream
from tailrace.client.workflow_calls import WorkflowStart
from tailrace.client.workflows import UpdateHandle, WorkflowHandle
from tailrace.codecs import CodecError
from tailrace.converter import Lifecycle, Limit, RetryPolicy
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
from tailrace.interceptors import Interceptor, Plugin
from tailrace.records import (
    CloseRecord,
    DataRecord,
    Notification,
    Record,
    SupersededRecord,
    Transcript,
)
from tailrace.stream_writer import StreamWriter
from tailrace.worker import Replayer, Worker
from tailrace.worker.saved_histories import HistoryError

__all__ = [
    "ActivityError",
    "ActivityHandle",
    "ApiError",
    "ApplicationError",
    "AsyncActivityHandle",
    "BatchHandle",
    "CancelledError",
    "Channel",
    "ChildWorkflowError",
    "Client",
    "ClientInterceptor",
    "CloseRecord",
    "CodecError",
    "DataRecord",
    "FailureError",
    "FeedItem",
    "HistoryError",
    "Interceptor",
    "Lifecycle",
    "Limit",
    "NewRecord",
    "NotFoundError",
    "Notification",
    "PayloadError",
    "Plugin",
    "QueryFailedError",
    "Record",
    "Replayer",
    "RetryPolicy",
    "ScheduleAction",
    "ScheduleHandle",
    "ScheduleSpec",
    "StandaloneStream",
    "Stream",
    "StreamWriter",
    "SupersededRecord",
    "TailraceError",
    "TerminatedError",
    "TimeoutError",
    "Transcript",
    "UnreachableError",
    "UpdateFailedError",
    "UpdateHandle",
    "Worker",
    "WorkflowAlreadyStartedError",
    "WorkflowFailureError",
    "WorkflowHandle",
    "WorkflowStart",
    "activity",
    "workflow",
]
