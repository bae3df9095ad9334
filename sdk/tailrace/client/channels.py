"""Handles to notification channels, independent or linked to a run."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from tailrace.client.calls import new_request_id
from tailrace.client.descriptions import ChannelDescription, described
from tailrace.converter import Duration, wire_fields
from tailrace.records import Notification, parse_notification
from tailrace.transport import Transport, logger, quote


@dataclass(slots=True)
class Notified:
    latest_counter: int
    advanced: bool
    listener_count: int


@dataclass(slots=True)
class NotificationPage:
    notifications: list[Notification]
    incarnation: str | None
    gap: bool
    """Some notifications above `after_counter` are no longer kept."""


class Channel:
    """Making a handle calls nothing; iterating it is `follow()`."""

    def __init__(self, transport: Transport, path: str, run_id: str | None = None) -> None:
        self.path = path
        self._transport = transport
        self._run = wire_fields(run_id=run_id)

    def __repr__(self) -> str:
        return f"<Channel {self.path}>"

    def __aiter__(self) -> AsyncGenerator[Notification]:
        return self.follow()

    async def notify(
        self,
        counter: int | None = None,
        *,
        position: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Notified:
        """With no counter it is the latest plus one, so a retried call may advance it twice."""
        body = wire_fields(counter=counter, position=position, metadata=metadata)
        answer = await self._transport.post(f"{self.path}/notify", body, self._run)
        return Notified(answer["latest_counter"], answer["advanced"], answer["listener_count"])

    async def poll(
        self,
        after_counter: int = 0,
        *,
        wait: Duration = 0,
        incarnation: str | None = None,
        max_notifications: int | None = None,
    ) -> NotificationPage:
        query = wire_fields(
            after_counter=after_counter,
            wait=wait,
            incarnation=incarnation,
            max_notifications=max_notifications,
        )
        page = await self._transport.get(f"{self.path}/notifications", query | self._run)
        notifications = [parse_notification(each) for each in page["notifications"]]
        return NotificationPage(notifications, page["incarnation"], page["gap"])

    async def follow(self, after_counter: int = 0) -> AsyncGenerator[Notification]:
        """Notifications as they come, through any break. A linked channel's end with its run."""
        query = {"after_counter": after_counter} | self._run
        path = f"{self.path}/notifications/sse"
        async with aclosing(self._transport.follow(path, query)) as batches:
            async for batch in batches:
                for each in batch:
                    yield parse_notification(each)

    async def register(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        secret: str | None = None,
        listener_id: str | None = None,
    ) -> str:
        """Have the server post notifications to `url`. Returns the listener's id."""
        body = {
            "callback": wire_fields(url=url, headers=headers, secret=secret),
            "request_id": listener_id or new_request_id(),
        }
        answer = await self._transport.post(f"{self.path}/listeners", body, self._run)
        if "warning" in answer:
            logger.warning("%s", answer["warning"])
        return str(answer["listener_id"])

    async def unregister(self, listener_id: str) -> None:
        path = f"{self.path}/listeners/{quote(listener_id)}"
        await self._transport.call("DELETE", path, query=self._run)

    async def describe(self) -> ChannelDescription:
        return described(await self._transport.get(self.path, self._run), ChannelDescription)
