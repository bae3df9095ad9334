"""The paths of streams, and the address that each one names."""

from ..engine.stream.addressing import Address
from .executions import key_of
from .http import ACTIVITY, WORKFLOW, Call, Source

WORKFLOW_STREAM = f"{WORKFLOW}/streams/{{stream_name}}"
ACTIVITY_STREAM = f"{ACTIVITY}/streams/{{stream_name}}"


def address_of(call: Call, source: Source, run_id: str | None = None) -> Address:
    if source.stream_id is not None:
        return Address(source.stream_id)
    assert source.stream_name is not None
    return Address(source.stream_name, key_of(call, source.workflow_id, source.activity_id), run_id)
