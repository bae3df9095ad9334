"""Checks that Tailrace's costs do not grow with its data, its readers or its listeners."""

from collections.abc import Awaitable, Callable

from bench.checks import (
    channels,
    chat,
    dispatch,
    isolation,
    memory,
    operating,
    readers,
    released,
    server,
    streams,
    time_skipping,
    workflows,
)
from bench.lab import Lab
from bench.report import Report

CHECKS: dict[str, Callable[[Lab, Report], Awaitable[None]]] = {
    "startup": server.startup,
    "overhead": server.overhead,
    "memory": memory.floods,
    "isolation": isolation.isolation,
    "steps": workflows.steps,
    "polls": dispatch.polls,
    "shares": dispatch.shares,
    "time-skipping": time_skipping.month,
    "lists": workflows.lists,
    "schedules": operating.schedules,
    "batch-operations": operating.batch,
    "long-stream": streams.long_stream,
    "subscribers": streams.subscribers,
    "notify": channels.notify,
    "fan-out": channels.fan_out,
    "stream-channel": channels.stream_channel,
    "idle-readers": readers.idle_readers,
    "chat-routes": chat.chat_routes,
    **released.CHECKS,
}
