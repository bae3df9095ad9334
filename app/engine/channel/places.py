"""From the name of a channel to where it lives, and its life there from first use to the end."""

from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import UUID

from ..errors import Exhausted, NotFound
from ..namespace import Namespace
from ..shapes import Name
from ..stream import addressing, ownership
from ..stream.state import STANDALONE, Stream, StreamKey, owned_incarnation
from ..transaction import Lockable, Transaction
from ..validation import validate
from ..workflow import executions
from ..workflow.state import ExecutionKey, Run
from . import of_streams, ring
from .notification import LinkedTo, Notification
from .state import Channel, ChannelKey, Entry, Linked, RunChannels


class Address(NamedTuple):
    """A channel as a caller names it. With no owner it is the independent one."""

    name: str
    owner: ExecutionKey | None = None
    run_id: str | None = None

    def first_lock(self, namespace: str) -> Lockable[Any]:
        if self.owner is not None:
            return self.owner
        key = row_key(namespace, self.name)
        return _stream_key(key) or key


@dataclass
class Place:
    """Where a channel is, or would be: in a row, maybe beside its stream, or in an open run."""

    name: str
    home: ChannelKey | Run
    channel: Channel | None
    stream: Stream | None = None

    @property
    def is_of_stream(self) -> bool:
        return self.name.startswith(of_streams.PREFIX)

    @property
    def linked_to(self) -> LinkedTo | None:
        if isinstance(self.home, Run):
            return LinkedTo(workflow_id=self.home.execution_id, run_id=self.home.run_id)
        return of_streams.linked_to(self.stream) if self.stream else None

    @property
    def incarnation(self) -> str | None:
        """What counters are compared within. A linked channel has one before its first use."""
        if isinstance(self.home, Run):
            return owned_incarnation(self.home.run_id, self.name)
        source = self.stream if self.is_of_stream else self.channel
        return source.incarnation if source else None

    @property
    def listener_count(self) -> int:
        others = self.channel.subscriber_count + self.channel.callback_count if self.channel else 0
        return others + isinstance(self.home, Run)

    def ring_size(self, tx: Transaction) -> int:
        limits = tx.namespace.channel
        is_linked = isinstance(self.home, Run)
        return limits.linked_retained_notifications if is_linked else limits.retained_notifications

    def notification(self, entry: Entry) -> Notification:
        return Notification.model_construct(
            channel=self.name,
            counter=entry.counter,
            position=entry.position,
            metadata=entry.metadata or {},
            linked_to=self.linked_to,
        )

    def latest(self, tx: Transaction) -> Notification | None:
        if self.stream is not None:
            return of_streams.latest(tx, self.stream)
        entry = ring.latest(tx, self.channel) if self.channel else None
        return self.notification(entry) if entry else None


def address_of(
    namespace: Namespace, name: str, workflow_id: str | None, run_id: str | None
) -> Address:
    has_linked_kind = namespace.channel.linked_kind_enabled or name.startswith(of_streams.PREFIX)
    if workflow_id is None or not has_linked_kind:
        return Address(name)
    return Address(name, executions.workflow_key(namespace.name, workflow_id), run_id)


def row_key(namespace: str, name: str) -> ChannelKey:
    return ChannelKey(namespace, STANDALONE, name)


def _stream_key(key: ChannelKey) -> StreamKey | None:
    if not key.name.startswith(of_streams.PREFIX):
        return None
    return StreamKey(key.namespace, key.chain, key.name.removeprefix(of_streams.PREFIX))


def require_rows(tx: Transaction, keys: list[ChannelKey]) -> None:
    tx.require(*filter(None, map(_stream_key, keys)), *keys)


def in_row(tx: Transaction, key: ChannelKey) -> Place:
    require_rows(tx, [key])
    stream_key = _stream_key(key)
    return Place(key.name, key, tx.get(key), tx.get(stream_key) if stream_key else None)


def in_run(run: Run, name: str) -> Place:
    linked = run.channels.linked.get(name) if run.channels else None
    return Place(name, run, linked.channel if linked else None)


def find(tx: Transaction, address: Address) -> Place | None:
    """None if the owner that it names has closed or does not exist."""
    name, owner, run_id = address
    if owner is None:
        return in_row(tx, row_key(tx.space, name))
    if not name.startswith(of_streams.PREFIX):
        run = executions.find(tx, owner, run_id)
        return in_run(executions.as_run(run), name) if run and run.is_open else None
    stream_name = name.removeprefix(of_streams.PREFIX)
    stream = addressing.find(tx, addressing.Address(stream_name, owner, run_id))
    if stream is None or stream.expired:
        return None
    key = ChannelKey(tx.space, stream.chain, name)
    return Place(name, key, tx.get(key), stream)


def get(tx: Transaction, address: Address) -> Place:
    if (place := find(tx, address)) is None:
        assert address.owner is not None
        run = f"open run {address.run_id!r}" if address.run_id else "open run"
        raise NotFound(
            f"The workflow {address.owner.execution_id!r} has no {run}, and its channel "
            f"{address.name!r} ends with it."
        )
    return place


def create(tx: Transaction, place: Place) -> Channel:
    """The place's channel, made now if this is its first use."""
    if place.channel is not None:
        return place.channel
    if isinstance(run := place.home, Run):
        run.channels = run.channels or RunChannels()
        maximum = tx.namespace.channel.max_linked_channels_per_workflow
        if len(run.channels.linked) >= maximum:
            raise _full("The run", "linked channels", "maxLinkedChannelsPerWorkflow", maximum)
        place.channel = Channel(incarnation=owned_incarnation(run.run_id, place.name))
        run.channels.linked[place.name] = Linked(channel=place.channel)
        return place.channel
    if place.stream is not None and not addressing.is_stored(tx, place.stream):
        # Only a stored stream can remember that it has listeners, or close with its owner.
        validate(Name, place.stream.name, subject="The stream's name")
        ownership.check_storable(tx, place.stream)
        ownership.store(tx, place.stream)
    place.channel = Channel(incarnation=UUID(tx.fresh_id()).hex)
    tx.put(run, place.channel)
    return place.channel


def check_room(tx: Transaction, place: Place) -> None:
    if place.listener_count >= (maximum := tx.namespace.channel.max_listeners):
        raise _full(f"The channel {place.name!r}", "listeners", "maxListeners", maximum)


def _full(subject: str, what: str, setting: str, maximum: int) -> Exhausted:
    return Exhausted(
        f"{subject} has as many {what} as channel.{setting} allows, {maximum}.",
        limit=f"channel.{setting}",
    )


def note_use(tx: Transaction, place: Place) -> None:
    """After any change to a channel. A stream's has a row only while somebody listens."""
    channel, stream = place.channel, place.stream
    assert channel is not None
    if isinstance(place.home, Run):
        place.home.count_transition(tx)
        return
    channel.use_time = tx.now
    if not place.is_of_stream:
        return
    if stream is not None:
        stream.listened_channel = channel.incarnation if channel.has_listeners else None
        if channel.awaits_stream:
            of_streams.announce(tx, stream)
    channel.awaits_stream = stream is None
    if not channel.has_listeners:
        tx.put(place.home, None)


def sweep(tx: Transaction, key: ChannelKey) -> None:
    """Do what the sweep found due: join a stream that has appeared, or end an idle channel."""
    place = in_row(tx, key)
    if (channel := place.channel) is None:
        return
    assert channel.use_time is not None
    if channel.awaits_stream and place.stream is not None:
        note_use(tx, place)
    elif not channel.has_listeners and channel.use_time + tx.namespace.channel.retention <= tx.now:
        ring.discard(tx, channel)
        tx.put(key, None)
