"""Values to JSON payloads and back, guided by type hints.

Whatever pydantic can serialise is a value: dataclasses, models, enums, times, UUIDs, sets. A value
is read back as it is sent, and refused unless it comes back equal. Where the hint is `Any`, or
there is none, it arrives as plain JSON.
"""

from tailrace.converter.checking import to_payload, to_result
from tailrace.converter.options import (
    Lifecycle,
    Limit,
    RetryPolicy,
    wire_fields,
)
from tailrace.converter.reading import from_payload
from tailrace.converter.writing import (
    MAX_PAYLOAD_BYTES,
    MAX_PAYLOAD_DEPTH,
    encode,
    storable_size,
    to_payload_unchecked,
)
from tailrace.durations import Duration, to_seconds

__all__ = [
    "MAX_PAYLOAD_BYTES",
    "MAX_PAYLOAD_DEPTH",
    "Duration",
    "Lifecycle",
    "Limit",
    "RetryPolicy",
    "encode",
    "from_payload",
    "storable_size",
    "to_payload",
    "to_payload_unchecked",
    "to_result",
    "to_seconds",
    "wire_fields",
]
