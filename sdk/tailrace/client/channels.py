"""Handles to notification channels, independent or linked to a run."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from tailrace.client.calls import new_request_id
from tailrace.client.descriptions import ChannelDescription, described
from tailrace.converter import Duration, to_payload, wire_fields
from tailrace.records import Notification, parse_notification
from tailrace.transport import Transport, logger, quote


@dataclass(slots=True)
class Notified:
    """The channel's `latest_counter`, whether this call `advanced` it, and how many listen."""

    latest_counter: int
    advanced: bool
    listener_count: int


@dataclass(slots=True)
class NotificationPage:
    """Some `notifications`. `incarnation` changes if the channel is dropped and made again."""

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
        """Tell the channel's listeners that something has moved on.

        Args:
            counter: Says how far. The default is the latest plus one, so a call that is retried
                may advance it twice.
            position: Your own mark of how far, such as a row's id.
            metadata: A few more values for the listeners.
        """
        body = wire_fields(counter=counter, position=position, metadata=to_payload(metadata))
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
        """One page of notifications.

        Args:
            after_counter: Only those with a higher counter.
            wait: How long to wait for one. The page is empty if none comes.
            incarnation: That of the last page, so that a channel made anew is read from its start.
            max_notifications: The most to give.
        """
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
        """Notifications above `after_counter` as they come, through any break.

        Those of a linked channel end with its run.
        """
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
        """Have the server post notifications to a webhook. Returns the listener's id.

        Args:
            url: Where to post. The server must allow it, by `--callback-allow`.
            headers: HTTP headers to send with each post.
            secret: Signs each post, as Standard Webhooks does.
            listener_id: Your name for the listener, which makes the call safe to repeat.
        """
        body = {
            "callback": wire_fields(url=url, headers=headers, secret=secret),
            "request_id": listener_id or new_request_id(),
        }
        answer = await self._transport.post(f"{self.path}/listeners", body, self._run)
        if "warning" in answer:
            logger.warning("%s", answer["warning"])
        return str(answer["listener_id"])

    async def retry_now(self, listener_id: str) -> bool:
        """Post to the failing webhook `listener_id` at once. Returns whether it was failing."""
        path = f"{self.path}/listeners/{quote(listener_id)}/retry-now"
        return bool((await self._transport.post(path, {}, self._run))["retried"])

    async def unregister(self, listener_id: str) -> None:
        """Stop posting to the listener `listener_id`."""
        path = f"{self.path}/listeners/{quote(listener_id)}"
        await self._transport.call("DELETE", path, query=self._run)

    async def describe(self) -> ChannelDescription:
        """Its latest notification and its listeners."""
        return described(await self._transport.get(self.path, self._run), ChannelDescription)
