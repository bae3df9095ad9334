"""What is stored of a stream, besides its records."""

import hashlib
from collections.abc import Hashable, Iterable
from datetime import datetime
from functools import lru_cache
from uuid import UUID

from msgspec import field

from ..outcome import EndStatus
from ..stored import State
from ..transaction import Lockable, Lookup, Row, Search
from .calls import StreamOwner
from .epochs import Producer
from .fields import Lifecycle, Owner, StreamRef

# The `chain` of a standalone stream's key, adopted or not.
STANDALONE = ""
# Each append by a task works out its stream's incarnation and chain.
MAX_CACHED_INCARNATIONS = 1024


class Close(State):
    offset: int
    time: datetime
    status: EndStatus
    run_id: str | None = None
    """The run whose end closed it, and whose entry has the outcome."""
    producer_run_id: str | None = None
    """The run that closed it before ending."""


class Floor(State):
    workflow_id: str
    offset: int


class Stream(State, kw_only=True):
    """`[base_offset, head_offset)` is readable.

    Items and bytes count data records from offset 0 on, so what is stored is head minus base.
    """

    chain: str
    name: str
    incarnation: str
    owner: StreamOwner | None = None
    lifecycle: Lifecycle
    has_default_retention: bool = False
    """Its lifecycle's retention was not given, and is what the namespace's was then."""
    create_time: datetime
    base_offset: int = 0
    base_items: int = 0
    base_bytes: int = 0
    head_offset: int = 0
    head_items: int = 0
    head_bytes: int = 0
    change_count: int = 0
    """One for each transaction step that added records: an append, a withdrawal or a close."""
    writer_count: int = 0
    client_count: int = 0
    consumer_count: int = 0
    lowest_floor: Floor | None = None
    """The lowest of its consumers' floors. None if that has to be looked up."""
    listened_channel: str | None = None
    """The incarnation of its channel, while that has listeners."""
    age_time: datetime | None = None
    """With a `max_age`: when to look for records that have passed it."""
    close: Close | None = None
    undone_closes: list[int] = field(default_factory=list)
    expire_time: datetime | None = None
    expired: bool = False

    @property
    def stored_bytes(self) -> int:
        return self.head_bytes - self.base_bytes

    @property
    def due_time(self) -> datetime | None:
        """When the sweep next has to look at it. A floor puts expiry off."""
        if self.expired or not (self.age_time or self.expire_time):
            return None
        times = (self.age_time, None if self.consumer_count else self.expire_time)
        return min((time for time in times if time), default=None)

    def key(self, namespace: str) -> "StreamKey":
        return StreamKey(namespace, self.chain, self.name)

    def reference(self) -> StreamRef:
        if self.chain == STANDALONE or self.owner is None:
            return StreamRef(stream_id=self.name, incarnation=self.incarnation)
        owner = Owner(**Owner.fields_from(self.owner))
        return StreamRef(stream_name=self.name, owner=owner, incarnation=self.incarnation)


class StreamKey(Lockable[Stream], frozen=True):
    """`chain` is the owner's first run id, or `STANDALONE`."""

    chain: str
    name: str
    shape = Stream


def _mask(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest())


@lru_cache(MAX_CACHED_INCARNATIONS)
def owned_incarnation(first_run_id: str, name: str) -> str:
    """A chain creates each name once, so its incarnation is known before the first append.

    That lets a reader of a name not yet written hold a position. The mix can be undone, so an
    incarnation also leads back to its chain after the workflow id has been used again.
    """
    return UUID(int=UUID(first_run_id).int ^ _mask(name)).hex


@lru_cache(MAX_CACHED_INCARNATIONS)
def chain_of(incarnation: str, name: str) -> str:
    return str(UUID(owned_incarnation(incarnation, name)))


def key_of(namespace: str, stream: StreamRef) -> StreamKey:
    if stream.stream_id is not None:
        return StreamKey(namespace, STANDALONE, stream.stream_id)
    assert stream.stream_name is not None
    return StreamKey(
        namespace, chain_of(stream.incarnation, stream.stream_name), stream.stream_name
    )


class Appended(State):
    """A writer's latest numbered append."""

    sequence: int
    fingerprint: str
    first_offset: int
    count: int


class Writer(State, kw_only=True):
    """One producer in one attempt, on one stream."""

    number: int
    producer: Producer
    attempt: int
    chain: str
    name: str
    first_offset: int | None = None
    last_offset: int | None = None
    last_time: datetime
    latest: Appended | None = None
    overtaken: bool = False
    finished: bool = False
    withdrawn_from: int | None = None
    is_inherited: bool = False
    """A reset has kept its records, so they may yet be withdrawn after its own run is deleted."""

    @property
    def is_spent(self) -> bool:
        """A task's writer that can write no more, and has nothing left to withdraw."""
        if self.first_offset is None:
            return self.overtaken and self.producer.kind != "client"
        return self.withdrawn_from is not None and self.withdrawn_from <= self.first_offset


class WriterKey(Row[Writer], frozen=True):
    """A client's writer is guarded by its stream, and any other by its producer's execution."""

    incarnation: str
    producer_id: str
    turn: str
    """Tells one producer's attempts apart."""
    shape = Writer
    is_hot = True


class WritersOnStream(Search[WriterKey, Writer], frozen=True):
    """One producer's attempts on a stream. Like every search for writers, it omits the spent."""

    incarnation: str
    producer_id: str
    row_type = WriterKey

    def matches(self, key: WriterKey, value: Writer) -> bool:
        return (key.incarnation, key.producer_id) == self.group and not value.is_spent

    @property
    def group(self) -> Hashable:
        return self.incarnation, self.producer_id

    @classmethod
    def groups_of(cls, key: WriterKey, value: Writer) -> Iterable[Hashable]:
        return [(key.incarnation, key.producer_id)]


class WritersOfRun(Search[WriterKey, Writer], frozen=True):
    """A run's writers on every stream: all of them, or one producer's."""

    run_id: str
    producer_id: str | None = None
    row_type = WriterKey

    def matches(self, key: WriterKey, value: Writer) -> bool:
        return self.group in self.groups_of(key, value) and not value.is_spent

    @property
    def group(self) -> Hashable:
        return self.run_id, self.producer_id

    @classmethod
    def groups_of(cls, key: WriterKey, value: Writer) -> Iterable[Hashable]:
        return [(value.producer.run_id, None), (value.producer.run_id, key.producer_id)]


class WritersOfTask(Search[WriterKey, Writer], frozen=True):
    """The writers of one workflow task's local activities."""

    run_id: str
    started_event_id: int
    row_type = WriterKey

    def matches(self, key: WriterKey, value: Writer) -> bool:
        return self.group in self.groups_of(key, value) and not value.is_spent

    @property
    def group(self) -> Hashable:
        return self.run_id, self.started_event_id

    @classmethod
    def groups_of(cls, key: WriterKey, value: Writer) -> Iterable[Hashable]:
        kind, _, run_id, epoch = value.producer
        return [(run_id, epoch.task.started_event_id)] if kind == "local_activity" and epoch else []


class IdleClients(Lookup[list[str]], frozen=True):
    """The ids of a stream's client producers that have not appended after a time."""

    incarnation: str
    since: datetime

    @property
    def weight(self) -> int:
        return 500


class Consumer(State):
    """An open run's floor on a stream."""

    chain: str
    name: str
    workflow_id: str
    floor: int


class ConsumerKey(Row[Consumer], frozen=True):
    incarnation: str
    run_id: str
    shape = Consumer


class ConsumersOf(Search[ConsumerKey, Consumer], frozen=True):
    incarnation: str
    row_type = ConsumerKey

    def matches(self, key: ConsumerKey, value: Consumer) -> bool:
        return key.incarnation == self.incarnation

    @property
    def group(self) -> Hashable:
        return self.incarnation

    @classmethod
    def groups_of(cls, key: ConsumerKey, value: Consumer) -> Iterable[Hashable]:
        return [key.incarnation]


class ClosedStreamsOf(Search[StreamKey, Stream], frozen=True):
    """A chain's streams that closed at or after a time, at most `limit` of the stored ones."""

    first_run_id: str
    since: datetime
    limit: int
    row_type = StreamKey

    def matches(self, key: StreamKey, value: Stream) -> bool:
        is_owned = value.owner is not None and value.owner.first_run_id == self.first_run_id
        return is_owned and value.close is not None and value.close.time >= self.since


class BytesOfChain(Lookup[dict[str, int]], frozen=True):
    """The stored bytes of each of a chain's streams, by incarnation."""

    first_run_id: str
