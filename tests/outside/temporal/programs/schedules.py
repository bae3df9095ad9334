"""Programs about schedules."""

from datetime import UTC, datetime, timedelta

from harness import outcome, until
from temporalio import workflow
from temporalio.client import (
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleBackfill,
    ScheduleCalendarSpec,
    ScheduleIntervalSpec,
    ScheduleOverlapPolicy,
    ScheduleRange,
    ScheduleSpec,
    ScheduleState,
    ScheduleUpdate,
)

HOURLY = ScheduleSpec(intervals=[ScheduleIntervalSpec(timedelta(hours=1), timedelta(minutes=5))])


@workflow.defn
class Report:
    @workflow.run
    async def run(self, title: str) -> str:
        return title


def create(lab, spec, state=None, **options):
    action = ScheduleActionStartWorkflow(Report.run, "daily", **lab.new("report"))
    schedule = Schedule(action, spec, state=state or ScheduleState(paused=True))
    return lab.client.create_schedule(lab.queue, schedule, **options)


async def results(lab, handle, count):
    async def started():
        actions = (await handle.describe()).info.recent_actions
        return len(actions) == count and actions

    actions = await until(started)
    handles = [lab.client.get_workflow_handle(it.action.workflow_id) for it in actions]
    return actions, [await it.result() for it in handles]


async def program_a_schedule_gives_back_its_spec_and_next_times(lab):
    calendar = ScheduleCalendarSpec(
        hour=[ScheduleRange(9, 17, 4)], day_of_week=[ScheduleRange(1, 2)], comment="office"
    )
    spec = ScheduleSpec(
        calendars=[calendar],
        intervals=[ScheduleIntervalSpec(timedelta(days=3), timedelta(minutes=5))],
        start_at=datetime(2040, 3, 1, tzinfo=UTC),
        time_zone_name="Europe/Paris",
    )
    it = await (await create(lab, spec, ScheduleState(note="new"))).describe()
    times = [time.isoformat() for time in it.info.next_action_times[:5]]
    action = it.schedule.action
    return it.schedule.spec, it.schedule.state, it.schedule.policy, times, action.workflow


async def program_a_schedule_fires_a_limited_number_of_times(lab):
    spec = ScheduleSpec(intervals=[ScheduleIntervalSpec(timedelta(seconds=2))])
    async with lab.worker(Report):
        handle = await create(lab, spec, ScheduleState(limited_actions=True, remaining_actions=1))
        _, seen = await results(lab, handle, 1)
    it = await handle.describe()
    return seen, it.schedule.state.remaining_actions, it.info.num_actions


async def program_a_schedule_is_updated_and_triggered(lab):
    async def retitle(input):
        input.description.schedule.action.args = ["weekly"]
        return ScheduleUpdate(input.description.schedule)

    async def is_updated():
        return b"weekly" in (await handle.describe()).schedule.action.args[0].data

    async with lab.worker(Report):
        handle = await create(lab, HOURLY)
        await handle.update(lambda input: ScheduleUpdate(input.description.schedule))
        await handle.update(retitle)
        await until(is_updated)
        await handle.trigger()
        return (await results(lab, handle, 1))[1]


async def program_a_schedule_is_backfilled(lab):
    start = datetime(2024, 1, 1, tzinfo=UTC)
    backfill = ScheduleBackfill(start, start + timedelta(hours=3), ScheduleOverlapPolicy.ALLOW_ALL)
    async with lab.worker(Report):
        actions, seen = await results(lab, await create(lab, HOURLY, backfill=[backfill]), 3)
    return seen, sorted(it.action.workflow_id.removeprefix(lab.queue) for it in actions)


async def program_a_schedule_is_paused_listed_and_deleted(lab):
    handle = await create(lab, ScheduleSpec(cron_expressions=["0 0 1 1 *"]), ScheduleState())
    taken = await outcome(create(lab, HOURLY))
    await handle.pause(note="holiday")

    async def listed():
        entries = [it async for it in await lab.client.list_schedules() if it.id == lab.queue]
        return [it.schedule for it in entries if it.schedule and it.schedule.state.paused]

    (entry,) = await until(listed)
    await handle.unpause(note="back")
    state = (await handle.describe()).schedule.state
    await handle.delete()
    missing = await outcome(lab.client.get_schedule_handle("missing").describe())
    return taken, entry.state, entry.action, state, missing
