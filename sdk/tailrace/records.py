"""What streams and channels carry."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Generic, Literal, TypeVar

from tailrace.converter import from_payload
from tailrace.errors import FailureError, from_outcome

Body = TypeVar("Body")


@dataclass(slots=True)
class DataRecord(Generic[Body]):
    """What a producer appended: a `body`, with its `topic` and `metadata`, at an `offset`."""

    kind: ClassVar[Literal["data"]] = "data"

    offset: int
    time: datetime
    body: Body
    topic: str | None
    metadata: dict[str, Any] | None
    producer_id: str | None
    attempt: int
    writer: int
    """A small number for one producer in one attempt."""


@dataclass(slots=True)
class Withdrawn:
    """The records of one `writer`, from `from_offset` on."""

    writer: int
    from_offset: int


@dataclass(slots=True)
class SupersededRecord:
    """Takes back earlier records, such as those of an attempt that failed."""

    kind: ClassVar[Literal["superseded"]] = "superseded"

    offset: int
    time: datetime
    cause: str
    withdrawn: list[Withdrawn]
    withdraw_run: str | None = None

    def withdraws(self, record: DataRecord[Any]) -> bool:
        """Whether the earlier `record` is among those that this takes back."""
        return any(
            record.writer == each.writer and each.from_offset <= record.offset < self.offset
            for each in self.withdrawn
        )


@dataclass(slots=True)
class CloseRecord:
    """The last record: how the stream ended."""

    kind: ClassVar[Literal["close"]] = "close"

    offset: int
    time: datetime
    status: str
    result: Any = None
    failure: FailureError | None = None
    """Set whenever `status` is not `completed`."""
    producer_id: str | None = None


Record = DataRecord[Body] | SupersededRecord | CloseRecord


def parse_close(wire: Mapping[str, Any]) -> CloseRecord:
    status, failure = wire["status"], wire.get("failure")
    return CloseRecord(
        wire["offset"],
        datetime.fromisoformat(wire["time"]),
        status,
        wire.get("result"),
        from_outcome(status, failure) if failure or status != "completed" else None,
        wire.get("producer_id"),
    )


def parse_records(wires: Iterable[Mapping[str, Any]], body_type: Any = None) -> list[Record[Any]]:
    """Typed records. Kinds that this version does not know are left out."""
    records: list[Record[Any]] = []
    for wire in wires:
        kind = wire["kind"]
        if kind == "data":
            body = wire["body"]
            record = DataRecord(
                wire["offset"],
                datetime.fromisoformat(wire["time"]),
                body if body_type is None else from_payload(body, body_type),
                wire.get("topic"),
                wire.get("metadata"),
                wire.get("producer_id"),
                wire["attempt"],
                wire["writer"],
            )
            records.append(record)
        elif kind == "superseded":
            records.append(_parse_superseded(wire))
        elif kind == "close":
            records.append(parse_close(wire))
    return records


def _parse_superseded(wire: Mapping[str, Any]) -> SupersededRecord:
    return SupersededRecord(
        wire["offset"],
        datetime.fromisoformat(wire["time"]),
        wire["cause"],
        [Withdrawn(each["writer"], each["from_offset"]) for each in wire["withdrawn"]],
        wire.get("withdraw_run"),
    )


@dataclass(slots=True)
class Transcript(Generic[Body]):
    """What stands of a stream: the data records that were not taken back, and its close."""

    records: list[DataRecord[Body]] = field(default_factory=list)
    close: CloseRecord | None = None

    @property
    def bodies(self) -> list[Body]:
        """The bodies of the records that stand, in order."""
        return [record.body for record in self.records]

    def apply(self, record: Record[Body]) -> list[DataRecord[Body]]:
        """Take the stream's next `record`. Returns the earlier ones that it withdrew."""
        if isinstance(record, SupersededRecord):
            withdrawn = [each for each in self.records if record.withdraws(each)]
            self.records = [each for each in self.records if not record.withdraws(each)]
            return withdrawn
        if isinstance(record, CloseRecord):
            self.close = record
        else:
            self.records.append(record)
        return []


@dataclass(slots=True)
class LinkedTo:
    """The run that a linked channel belongs to."""

    workflow_id: str
    run_id: str


@dataclass(slots=True)
class Notification:
    """A hint that something has moved on. Hints may be merged or repeated."""

    channel: str
    counter: int
    position: str | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    linked_to: LinkedTo | None = None
    gap: bool = False
    """When following a channel: some notifications in front of this one are no longer kept."""


def parse_notification(wire: Mapping[str, Any]) -> Notification:
    link = wire.get("linked_to")
    return Notification(
        wire["channel"],
        wire["counter"],
        wire.get("position"),
        wire.get("metadata") or {},
        LinkedTo(link["workflow_id"], link["run_id"]) if link else None,
        wire.get("gap", False),
    )
