"""What is stored of a channel and its listeners.

Both kinds are one `Channel`: the independent kind in a row of its own, the linked kind in its
run's state. Older ring entries and listeners are rows under the channel's incarnation.
"""

from collections.abc import Hashable, Iterable
from datetime import datetime
from typing import Any

from msgspec import field

from ..stored import State
from ..transaction import Lockable, Lookup, Row, Search
from ..workflow.stash import Stashed
from .calls import Endpoint
from .notification import Notification, RunAddress


class Entry(State):
    """A notification, less what its channel knows."""

    counter: int
    position: str | None = None
    metadata: dict[str, Any] | None = None


class RingPage(State):
    number: int = 0
    previous_counter: int = 0
    """The counter that came before its first entry."""
    entries: list[Entry] = field(default_factory=list)
    moved_count: int = 0
    """Of a channel's newest page: how many earlier entries are already in the page's row."""


class Channel(State):
    incarnation: str
    newest: RingPage = field(default_factory=RingPage)
    dropped_count: int = 0
    subscriber_count: int = 0
    callback_count: int = 0
    use_time: datetime | None = None
    awaits_stream: bool = False
    """It is the channel of a standalone stream that does not exist yet."""

    @property
    def latest_counter(self) -> int:
        page = self.newest
        return page.entries[-1].counter if page.entries else page.previous_counter

    @property
    def has_listeners(self) -> bool:
        return bool(self.subscriber_count or self.callback_count)


class ChannelKey(Lockable[Channel], frozen=True):
    """`chain` is `STANDALONE`, but for an owned stream's channel, which has its stream's."""

    chain: str
    name: str
    shape = Channel


class ChannelNames(Lookup[list[str]], frozen=True):
    """The first `limit` independent channels after a name."""

    after: str
    limit: int


class RingPageKey(Row[RingPage], frozen=True):
    incarnation: str
    number: int
    shape = RingPage
    is_immutable = True


class PagesAbove(Lookup[list[RingPage]], frozen=True):
    """The first stored pages from `from_number` on that hold a counter above `counter`."""

    incarnation: str
    from_number: int
    counter: int
    limit: int


class Inbox(State, omit_defaults=True):
    """What a run holds of one channel."""

    pending: Notification | None = None
    scheduled_counter: int = 0
    """What the run's last WorkflowTaskScheduled carried."""
    content: Stashed | None = None
    """The position and metadata of `pending`, if they are too large for the run's header."""


class Linked(State):
    channel: Channel
    inbox: Inbox = field(default_factory=Inbox)


class RunChannels(State):
    subscribed: dict[str, Inbox] = field(default_factory=dict)
    linked: dict[str, Linked] = field(default_factory=dict)


class Subscriber(State):
    workflow_id: str


class SubscriberKey(Row[Subscriber], frozen=True):
    """Guarded by its channel."""

    incarnation: str
    run_id: str
    shape = Subscriber
    is_immutable = True


class SubscribersOf(Search[SubscriberKey, Subscriber], frozen=True):
    incarnation: str
    row_type = SubscriberKey

    def matches(self, key: SubscriberKey, value: Subscriber) -> bool:
        return key.incarnation == self.incarnation

    @property
    def group(self) -> Hashable:
        return self.incarnation

    @classmethod
    def groups_of(cls, key: SubscriberKey, value: Subscriber) -> Iterable[Hashable]:
        return [key.incarnation]


class Callback(State):
    registration: str
    """Tells it from an earlier listener of the same id."""
    endpoint: Endpoint
    channel: str
    home: str | RunAddress | None = None
    """The `chain` of its channel's key, or the run that has the channel. None once that ended."""
    held: list[Notification] = field(default_factory=list)
    """The post in flight, and then the pending one."""
    finished_count: int = 0
    delivered_counter: int | None = None
    attempts: int = 0
    last_error: str | None = None
    failing_since: datetime | None = None
    next_attempt_time: datetime | None = None


class CallbackKey(Lockable[Callback], frozen=True):
    """It has a lock of its own, because its posts outlive its channel."""

    incarnation: str
    listener_id: str
    shape = Callback


class CallbacksOf(Search[CallbackKey, Callback], frozen=True):
    incarnation: str
    row_type = CallbackKey

    def matches(self, key: CallbackKey, value: Callback) -> bool:
        return key.incarnation == self.incarnation

    @property
    def group(self) -> Hashable:
        return self.incarnation

    @classmethod
    def groups_of(cls, key: CallbackKey, value: Callback) -> Iterable[Hashable]:
        return [key.incarnation]


class FailingCallbacks(Lookup[list[tuple[CallbackKey, Callback]]], frozen=True):
    """The first `limit` callbacks whose last post failed, after the given one."""

    after_incarnation: str
    after_listener_id: str
    limit: int


class FailingCounts(Lookup[dict[str, int]], frozen=True):
    """How many failing callbacks each of these channels has."""

    incarnations: tuple[str, ...]
