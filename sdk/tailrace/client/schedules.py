"""Schedules, which start a workflow at set times."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal, Required, TypedDict, Unpack

from tailrace.client.calls import listed, new_request_id
from tailrace.client.descriptions import Description, Json, described
from tailrace.client.sending import option_fields
from tailrace.converter import Duration, Limit, RetryPolicy, wire_fields
from tailrace.converter.options import wire_duration
from tailrace.definitions import argument_fields, workflow_definition
from tailrace.transport import Transport, quote

Overlap = Literal[
    "skip", "buffer_one", "buffer_all", "cancel_other", "terminate_other", "allow_all"
]
"""What happens to a time that comes while an earlier run of the schedule is still open."""

Time = datetime | date | str
"""With no offset it is in the schedule's zone. A date alone stands for the whole day."""


def _wire_time(time: Time | None) -> str | None:
    return time.isoformat() if isinstance(time, date) else time


def _seconds(**durations: Duration | None) -> dict[str, float]:
    return {name: wire_duration(name, it) for name, it in durations.items() if it is not None}


@dataclass(frozen=True, kw_only=True)
class ScheduleSpec:
    """When a schedule fires. Give `cron`, `every` or both."""

    cron: str | Sequence[str] | None = None
    """Cron lines, such as "30 2 * * MON-FRI". With an empty list it fires only when triggered."""
    every: Duration | None = None
    """A fixed interval, counted from 1970 in UTC, so "1h" is on the hour."""
    offset: Duration | None = None
    """Moves the times of `every` later."""
    time_zone: str = "UTC"
    """The zone of the cron lines, such as "Europe/Paris"."""
    jitter: Duration | None = None
    """Delays each run by up to this much, to spread the load of many schedules."""
    start_time: Time | None = None
    """No time before this fires."""
    end_time: Time | None = None
    """No time after this fires."""

    def to_wire(self) -> Json:
        """The spec as the API's `spec`."""
        return _seconds(every=self.every, offset=self.offset, jitter=self.jitter) | wire_fields(
            cron=self.cron,
            time_zone=str(self.time_zone),
            start_time=_wire_time(self.start_time),
            end_time=_wire_time(self.end_time),
        )


class ActionOptions(TypedDict, total=False):
    """Those of `Client.start_workflow` that apply to a scheduled start."""

    task_queue: Required[str]
    id: str | None
    """The start of each workflow id. A dash and the time follow. The default is the schedule's."""
    id_reuse_policy: Literal["allow_duplicate", "allow_duplicate_failed_only", "reject_duplicate"]
    execution_timeout: Duration | None
    run_timeout: Duration | None
    task_timeout: Duration | None
    start_delay: Duration | None
    retry_policy: RetryPolicy | None
    memo: Mapping[str, Any] | None
    search_attributes: Mapping[str, Any] | None
    headers: Mapping[str, Any] | None
    summary: str | None
    priority: int | None
    fairness_key: str | None
    limits: Sequence[Limit] | None


class ScheduleAction:
    """The workflow that a schedule starts."""

    def __init__(self, workflow: object, *args: object, **options: Unpack[ActionOptions]) -> None:
        """`workflow` is its run method or its type's name, and `args` are its arguments."""
        definition = workflow_definition(workflow)
        fields = option_fields({**options, "workflow_type": definition.name})
        if "id" in fields:
            fields["workflow_id"] = fields.pop("id")
        self._fields = fields | dict(argument_fields(args, definition.arg_types))

    def to_wire(self) -> Json:
        """The action as the API's `action`."""
        return dict(self._fields)


class ScheduleOptions(TypedDict, total=False):
    overlap: Overlap
    """The default is `skip`."""
    catch_up_window: Duration
    """After downtime, missed times older than this are skipped. The default is 365 days."""
    pause_on_failure: bool
    """Pause when a run fails or times out, after any retries."""
    paused: bool
    note: str | None
    """A line for people, such as why it is paused."""
    remaining_actions: int | None
    """How many more runs the spec may start. None is no limit."""


def _settings(
    spec: ScheduleSpec | None, action: ScheduleAction | None, options: ScheduleOptions
) -> Json:
    parts = wire_fields(spec=spec and spec.to_wire(), action=action and action.to_wire())
    return {**parts, **options, **_seconds(catch_up_window=options.get("catch_up_window"))}


@dataclass(kw_only=True)
class ScheduledRun:
    """A workflow that a schedule started."""

    nominal_time: datetime
    start_time: datetime
    workflow_id: str
    first_run_id: str
    cause: str
    """`spec`, `trigger` or `backfill`."""
    status: str


@dataclass(kw_only=True)
class SkippedTimes:
    """Consecutive times that started no run, for one reason."""

    reason: str
    first_time: datetime
    last_time: datetime
    count: int
    message: str | None


@dataclass(kw_only=True)
class ScheduleSummary(Description):
    """A schedule as the list shows it."""

    schedule_id: str
    spec: ScheduleSpec
    workflow_type: str
    task_queue: str
    overlap: str
    catch_up_window: str
    pause_on_failure: bool
    paused: bool
    note: str | None
    remaining_actions: int | None
    create_time: datetime
    update_time: datetime
    next_times: list[datetime]
    recent_runs: list[ScheduledRun]
    """The latest first."""
    run_count: int
    skipped_count: int
    waiting_count: int


@dataclass(kw_only=True)
class ScheduleDescription(ScheduleSummary):
    """A schedule with its action, its open runs, and what it skipped."""

    action: Json
    running: list[ScheduledRun]
    skipped: list[SkippedTimes]
    backfills: list[Json]


@dataclass(kw_only=True)
class Triggered(Description):
    """What came of a trigger."""

    outcome: str
    """`started`, or by the overlap policy `waiting` or `skipped`."""
    nominal_time: datetime
    workflow_id: str
    run_id: str | None


class ScheduleHandle:
    """One schedule, which need not exist until it is used."""

    def __init__(self, transport: Transport, schedule_id: str) -> None:
        self.id = schedule_id
        self.path = f"schedules/{quote(schedule_id)}"
        self._transport = transport

    def __repr__(self) -> str:
        return f"<ScheduleHandle {self.id!r}>"

    async def describe(self) -> ScheduleDescription:
        """Its settings, its next times, its recent runs and what it skipped."""
        return described(await self._transport.get(self.path), ScheduleDescription)

    async def update(
        self,
        *,
        spec: ScheduleSpec | None = None,
        action: ScheduleAction | None = None,
        **options: Unpack[ScheduleOptions],
    ) -> ScheduleDescription:
        """Replace its `spec`, its `action` or any of its `options`. The rest stays."""
        answer = await self._transport.call("PATCH", self.path, _settings(spec, action, options))
        return described(answer, ScheduleDescription)

    async def pause(self, note: str | None = None) -> None:
        """Stop firing until `resume`. `note` says why. Triggers and backfills still work."""
        await self._transport.post(f"{self.path}/pause", {"note": note})

    async def resume(self, note: str | None = None) -> None:
        """Fire again, from the next time on. `note` replaces that of the pause."""
        await self._transport.post(f"{self.path}/resume", {"note": note})

    async def trigger(self, *, overlap: Overlap | None = None) -> Triggered:
        """Fire now. `overlap` replaces the schedule's policy for this once."""
        body = wire_fields(overlap=overlap, request_id=new_request_id())
        return described(await self._transport.post(f"{self.path}/trigger", body), Triggered)

    async def backfill(
        self, start_time: Time, end_time: Time, *, overlap: Overlap | None = None
    ) -> int:
        """Fire the past times from `start_time` to `end_time` that have not fired.

        They run one after another, unless `overlap` or the schedule's policy is `allow_all`.
        Returns how many of the spec's times the range holds, counted up to 1,000.
        """
        times = {"start_time": _wire_time(start_time), "end_time": _wire_time(end_time)}
        body = wire_fields(**times, overlap=overlap, request_id=new_request_id())
        return int((await self._transport.post(f"{self.path}/backfill", body))["count"])

    async def stop_backfills(self) -> None:
        """Drop the backfilled times that have not started."""
        await self._transport.call("DELETE", f"{self.path}/backfill")

    async def delete(self) -> None:
        """Delete it. The runs that it started go on."""
        await self._transport.call("DELETE", self.path)


class Schedules:
    """A namespace's schedules: `client.schedules`."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def create(
        self,
        schedule_id: str,
        spec: ScheduleSpec,
        action: ScheduleAction,
        **options: Unpack[ScheduleOptions],
    ) -> ScheduleHandle:
        """Create the schedule `schedule_id`, which starts `action` at each time of `spec`."""
        handle = self.get(schedule_id)
        body = _settings(spec, action, options) | {"request_id": new_request_id()}
        await self._transport.post(handle.path, body)
        return handle

    def get(self, schedule_id: str) -> ScheduleHandle:
        """A handle to the schedule `schedule_id`."""
        return ScheduleHandle(self._transport, schedule_id)

    def list(self, *, page_size: int | None = None) -> AsyncIterator[ScheduleSummary]:
        """All of them, by id, fetched `page_size` at a time."""
        query = {"page_size": page_size}
        return listed(self._transport, "schedules", "schedules", ScheduleSummary, query)
