"""Notification channels, from inside a workflow.

A channel holds the highest notification that the code has not taken yet, so one that comes between
looking and waiting is not missed, and several that come meanwhile are merged.
"""

from typing import Self

from tailrace.records import Notification, parse_notification
from tailrace.runtime.run import Run, current_run


class LinkedChannel:
    """A channel of this run, which listens to it from the start."""

    _is_linked = True

    def __init__(self, run: Run, name: str) -> None:
        self.name = name
        self._run = run
        self._key = (name, self._is_linked)

    async def wait(self) -> Notification:
        """The next notification."""
        self._run.check_writable()
        held = self._run.notifications
        while self._key not in held:
            await self._run.loop.condition(lambda: self._key in held)
        return parse_notification(held.pop(self._key))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Notification:
        return await self.wait()


class Channel(LinkedChannel):
    """An independent channel. Waiting subscribes to it, and a new subscriber gets its latest."""

    _is_linked = False

    def subscribe(self) -> None:
        """Starts to collect notifications, before the first wait."""
        if self.name not in self._run.subscribed_channels:
            self._run.issue({"type": "SubscribeNotificationChannel", "channel": self.name})
            self._run.subscribed_channels.add(self.name)

    def unsubscribe(self) -> None:
        """Stops collecting them."""
        if self.name in self._run.subscribed_channels:
            self._run.issue({"type": "UnsubscribeNotificationChannel", "channel": self.name})
            self._run.subscribed_channels.remove(self.name)

    async def wait(self) -> Notification:
        """The next notification. It subscribes first, if need be."""
        self.subscribe()
        return await super().wait()


def channel(name: str) -> Channel:
    """The independent channel `name`."""
    return Channel(current_run(), name)


def linked_channel(name: str) -> LinkedChannel:
    """This run's own channel `name`."""
    return LinkedChannel(current_run(), name)
