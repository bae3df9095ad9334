"""The three kinds of record."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, with_config
from typing_extensions import TypedDict

from ..outcome import EndStatus
from ..shapes import Failure, Json, JsonObject, Name, Shape

MAX_RECORDS_PER_APPEND = 1000

SupersededCause = Literal["activity_retry", "task_failed", "run_retry", "reset"]


# Not a shape: making a model for each record would be a quarter of what a large append costs.
@with_config(extra="forbid")
class NewRecord(TypedDict):
    body: Json
    topic: Annotated[Name | None, Field(default=None)]
    metadata: Annotated[JsonObject | None, Field(default=None)]


class DataRecord(Shape):
    offset: int
    kind: Literal["data"]
    time: datetime
    body: Any
    topic: str | None
    metadata: dict[str, Any] | None
    producer_id: str | None
    attempt: int
    writer: int
    """A small number for one producer in one attempt."""


class Withdrawn(Shape):
    writer: int
    from_offset: int


class SupersededRecord(Shape):
    """Drop each earlier record of a listed writer at or after its `from_offset`."""

    offset: int
    kind: Literal["superseded"]
    time: datetime
    cause: SupersededCause
    withdrawn: list[Withdrawn]
    withdraw_run: str | None = None
    """The run that was retried, for `run_retry`."""


class CloseRecord(Shape):
    """The last record: how the stream ended."""

    offset: int
    kind: Literal["close"]
    time: datetime
    status: EndStatus
    result: Any = None
    failure: Failure | None = None
    producer_id: str | None = None


Record = Annotated[DataRecord | SupersededRecord | CloseRecord, Field(discriminator="kind")]
