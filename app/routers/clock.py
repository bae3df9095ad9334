"""The clock of a namespace that skips time, for tests in any language."""

from functools import partial

from fastapi import APIRouter

from ..engine import clock
from ..engine.clock import (
    AdvanceClockRequest,
    AdvanceClockResponse,
    ClockChange,
    ClockDescription,
    ClockKey,
)
from .http import NAMESPACE, Access, Call, GatedRoute, Quota, needs

router = APIRouter(tags=["Namespaces"], route_class=GatedRoute)

CLOCK = f"{NAMESPACE}/clock"


@router.get(CLOCK, operation_id="DescribeClock", openapi_extra=needs(Access.READ, Quota.READ))
async def describe_clock(call: Call) -> ClockDescription:
    """Give the namespace's time.

    It is the database's, unless the namespace was created with `testing.timeSkipping`.
    """
    description = await call.view(clock.describe, ClockKey(call.namespace.name))
    description.auto_skip &= call.namespace.testing.time_skipping
    return description


@router.patch(CLOCK, operation_id="UpdateClock", openapi_extra=needs(Access.WRITE, Quota.WRITE))
async def update_clock(call: Call, body: ClockChange) -> ClockDescription:
    """Turn automatic time skipping off or on.

    While it is on, and a call waits for a result, the clock jumps to the next deadline whenever
    the namespace has no task to do. It needs the setting `testing.timeSkipping`.
    """
    clock.require_skipping(call.namespace)
    return await call.commit(partial(clock.change, request=body), ClockKey(call.namespace.name))


@router.post(
    f"{CLOCK}/advance", operation_id="AdvanceClock", openapi_extra=needs(Access.WRITE, Quota.POLL)
)
async def advance_clock(call: Call, body: AdvanceClockRequest) -> AdvanceClockResponse:
    """Move the namespace's clock forward.

    It stops at each deadline on the way, until the tasks that follow from it are done. It needs
    the setting `testing.timeSkipping`.
    """
    clock.require_skipping(call.namespace)
    return await call.node.time_skipping.advance(call.namespace, body, call.hangup)
