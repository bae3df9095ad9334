"""Schedules: workflows that start at set times."""

from functools import partial

from fastapi import APIRouter

from ..engine.listing import PageRequest
from ..engine.schedule import managing
from ..engine.schedule.calls import (
    BackfillRequest,
    BackfillResponse,
    CreateScheduleRequest,
    NoteRequest,
    ScheduleDescription,
    ScheduleList,
    TriggerRequest,
    TriggerResponse,
    UpdateScheduleRequest,
)
from ..engine.schedule.state import ScheduleKey
from ..engine.shapes import Empty, Name
from .http import NAMESPACE, Access, Call, GatedRoute, Quota, needs

router = APIRouter(tags=["Schedules"], route_class=GatedRoute)

SCHEDULE = f"{NAMESPACE}/schedules/{{schedule_id}}"
_WRITES = needs(Access.WRITE, Quota.WRITE)


@router.post(SCHEDULE, operation_id="CreateSchedule", openapi_extra=_WRITES)
async def create_schedule(
    call: Call, schedule_id: Name, body: CreateScheduleRequest
) -> ScheduleDescription:
    """Create a schedule.

    It starts its `action` once at each time of its `spec`, under a workflow id that holds the time.
    """
    key = ScheduleKey(call.namespace.name, schedule_id)
    return await call.commit(partial(managing.create, key=key, request=body), key)


@router.get(SCHEDULE, operation_id="DescribeSchedule", openapi_extra=needs(Access.READ, Quota.READ))
async def describe_schedule(call: Call, schedule_id: Name) -> ScheduleDescription:
    """Describe a schedule, with its next times, its recent runs and what it skipped."""
    key = ScheduleKey(call.namespace.name, schedule_id)
    return await call.view(partial(managing.describe, key=key), key)


@router.get(
    f"{NAMESPACE}/schedules",
    operation_id="ListSchedules",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_schedules(call: Call, query: PageRequest) -> ScheduleList:
    """List schedules, by id."""
    return await call.node.visibility.schedules(call.namespace.name, query)


@router.patch(SCHEDULE, operation_id="UpdateSchedule", openapi_extra=_WRITES)
async def update_schedule(
    call: Call, schedule_id: Name, body: UpdateScheduleRequest
) -> ScheduleDescription:
    """Change a schedule. Runs that have started are left as they are."""
    key = ScheduleKey(call.namespace.name, schedule_id)
    return await call.commit(partial(managing.update, key=key, request=body), key)


@router.post(f"{SCHEDULE}/pause", operation_id="PauseSchedule", openapi_extra=_WRITES)
async def pause_schedule(call: Call, schedule_id: Name, body: NoteRequest) -> ScheduleDescription:
    """Pause a schedule. Triggers and backfills still work."""
    change = UpdateScheduleRequest(paused=True, note=body.note)
    return await update_schedule(call, schedule_id, change)


@router.post(f"{SCHEDULE}/resume", operation_id="ResumeSchedule", openapi_extra=_WRITES)
async def resume_schedule(call: Call, schedule_id: Name, body: NoteRequest) -> ScheduleDescription:
    """Resume a schedule. The times that passed meanwhile are skipped, and can be backfilled."""
    change = UpdateScheduleRequest(paused=False, note=body.note)
    return await update_schedule(call, schedule_id, change)


@router.post(f"{SCHEDULE}/trigger", operation_id="TriggerSchedule", openapi_extra=_WRITES)
async def trigger_schedule(call: Call, schedule_id: Name, body: TriggerRequest) -> TriggerResponse:
    """Fire a schedule now, beside its own times."""
    key = ScheduleKey(call.namespace.name, schedule_id)
    time = await call.commit(partial(managing.trigger, key=key, request=body), key)
    return await call.commit(partial(managing.fire_trigger, key=key, time=time), key)


@router.post(f"{SCHEDULE}/backfill", operation_id="BackfillSchedule", openapi_extra=_WRITES)
async def backfill_schedule(
    call: Call, schedule_id: Name, body: BackfillRequest
) -> BackfillResponse:
    """Fire the times of a past range that have not fired, in order, in the background."""
    key = ScheduleKey(call.namespace.name, schedule_id)
    return await call.commit(partial(managing.backfill, key=key, request=body), key)


@router.delete(f"{SCHEDULE}/backfill", operation_id="StopScheduleBackfills", openapi_extra=_WRITES)
async def stop_backfills(call: Call, schedule_id: Name) -> Empty:
    """Stop a schedule's backfills. Runs that have started go on."""
    key = ScheduleKey(call.namespace.name, schedule_id)
    await call.commit(partial(managing.stop_backfills, key=key), key)
    return Empty()


@router.delete(
    SCHEDULE, operation_id="DeleteSchedule", openapi_extra=needs(Access.ADMIN, Quota.WRITE)
)
async def delete_schedule(call: Call, schedule_id: Name) -> Empty:
    """Delete a schedule, with its record of the times that have fired. Its runs go on."""
    key = ScheduleKey(call.namespace.name, schedule_id)
    await call.commit(partial(managing.delete, key=key), key)
    return Empty()
