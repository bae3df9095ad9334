"""Schedules as the API's JSON, and back. Calendars and intervals are stored as cron lines."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from tailrace.converter import to_seconds, wire_fields
from tailrace.definitions import argument_fields
from tailrace.reading import optional_duration, optional_retry_policy, optional_time
from tailrace.temporal import _options
from tailrace.temporal._unsupported import UnsupportedError, refuse
from tailrace.temporal._values import Values, from_wire, headers_from_wire, headers_to_wire
from tailrace.temporal.api.common.v1 import Payload
from tailrace.temporal.client import _schedules as shapes
from tailrace.temporal.common import Priority, RawValue

Json = Mapping[str, Any]

# In a cron line's order, each with the range that a star stands for.
_FIELDS = {
    "second": [shapes.ScheduleRange(0, 59)],
    "minute": [shapes.ScheduleRange(0, 59)],
    "hour": [shapes.ScheduleRange(0, 23)],
    "day_of_month": [shapes.ScheduleRange(1, 31)],
    "month": [shapes.ScheduleRange(1, 12)],
    "day_of_week": [shapes.ScheduleRange(0, 6)],
    "year": [],
}
_RANGES = r"(?:\*|\d+(?:-\d+/\d+)?(?:,\d+(?:-\d+/\d+)?)*)"
_CALENDAR = re.compile(rf"((?:{_RANGES} ){{6}}{_RANGES})(?: # (.*))?")
_INTERVAL = re.compile(r"@every (\d+)s/(\d+)s")
_MAX_COMMENT_CHARACTERS = 100


def wire_time(time: datetime | None) -> str | None:
    """A time with no zone is in UTC, as Temporal takes it."""
    return time.replace(tzinfo=time.tzinfo or UTC).isoformat() if time else None


def _field_text(ranges: Sequence[shapes.ScheduleRange], whole: object) -> str:
    parts = [
        f"{it.start}-{it.end}/{it.step}" if it.end > it.start else f"{it.start}" for it in ranges
    ]
    return "*" if list(ranges) == whole else ",".join(parts)


def _calendar_line(calendar: shapes.ScheduleCalendarSpec) -> str:
    texts = {name: _field_text(getattr(calendar, name), whole) for name, whole in _FIELDS.items()}
    if empty := [name for name, text in texts.items() if not text]:
        raise ValueError(f"A calendar with no {empty[0]} would never fire.")
    if "*" not in (texts["day_of_month"], texts["day_of_week"]):
        reason = 'restrict one of them, or use a cron line such as "0 9 * * MON#1"'
        raise UnsupportedError("A calendar with both day_of_month and day_of_week", reason)
    comment = " ".join((calendar.comment or "").split())[:_MAX_COMMENT_CHARACTERS]
    return " ".join(texts.values()) + (f" # {comment}" if comment else "")


def _spec_to_wire(spec: shapes.ScheduleSpec) -> Json:
    refuse("leave those times out of the calendars", skip=spec.skip)
    intervals = [
        f"@every {to_seconds(it.every):.10g}s/{to_seconds(it.offset or 0):.10g}s"
        for it in spec.intervals
    ]
    return wire_fields(
        cron=[*map(_calendar_line, spec.calendars), *intervals, *spec.cron_expressions],
        time_zone=spec.time_zone_name or "UTC",
        jitter=spec.jitter,
        start_time=wire_time(spec.start_at),
        end_time=wire_time(spec.end_at),
    )


def _calendar_of(line: re.Match[str]) -> shapes.ScheduleCalendarSpec:
    def ranges(text: str) -> list[shapes.ScheduleRange]:
        return [shapes.ScheduleRange(*map(int, re.split("[-/]", it))) for it in text.split(",")]

    fields = {
        name: tuple(whole if text == "*" else ranges(text))
        for (name, whole), text in zip(_FIELDS.items(), line[1].split(), strict=True)
    }
    return shapes.ScheduleCalendarSpec(**fields, comment=line[2])


def _spec_of(wire: Json) -> shapes.ScheduleSpec:
    calendars, intervals, others = [], [], []
    for line in wire.get("cron") or ():
        if found := _CALENDAR.fullmatch(line):
            calendars.append(_calendar_of(found))
        elif found := _INTERVAL.fullmatch(line):
            every, offset = (timedelta(seconds=int(it)) for it in found.groups())
            intervals.append(shapes.ScheduleIntervalSpec(every, offset or None))
        else:
            others.append(line)
    if period := optional_duration(wire.get("every")):
        intervals.append(shapes.ScheduleIntervalSpec(period, optional_duration(wire.get("offset"))))
    return shapes.ScheduleSpec(
        calendars,
        intervals,
        others,
        start_at=optional_time(wire.get("start_time")),
        end_at=optional_time(wire.get("end_time")),
        jitter=optional_duration(wire.get("jitter")),
        time_zone_name=None if wire["time_zone"] == "UTC" else wire["time_zone"],
    )


def _raw(value: Any) -> Any:
    return RawValue(value) if isinstance(value, Payload) else value


def _action_to_wire(action: Any, values: Values) -> Json:
    attributes = _options.attributes_to_wire(action.untyped_search_attributes)
    attributes |= _options.attributes_to_wire(action.typed_search_attributes)
    return dict(argument_fields(values.write_all(list(map(_raw, action.args))))) | wire_fields(
        **_options.sdk_options(action),
        workflow_type=action.workflow,
        workflow_id=action.id,
        memo=values.write_memo({key: _raw(it) for key, it in (action.memo or {}).items()}),
        headers=headers_to_wire(action.headers) or None,
        search_attributes=attributes,
    )


def _action_of(wire: Json, schedule_id: str) -> shapes.ScheduleActionStartWorkflow:
    args = wire.get("args") or ([] if wire.get("input") is None else [wire["input"]])
    timeouts = ("execution_timeout", "run_timeout", "task_timeout")
    return shapes.ScheduleActionStartWorkflow(
        wire["workflow_type"],
        args=list(map(from_wire, args)),
        id=wire.get("workflow_id") or schedule_id,
        task_queue=wire["task_queue"],
        retry_policy=_options.retry_policy_of(optional_retry_policy(wire.get("retry_policy"))),
        memo=headers_from_wire(wire.get("memo")) or None,
        typed_search_attributes=_options.typed_attributes(wire.get("search_attributes") or {}),
        static_summary=wire.get("summary"),
        headers=headers_from_wire(wire.get("headers")) or None,
        priority=Priority(wire.get("priority"), wire.get("fairness_key")),
        **{name: optional_duration(wire.get(name)) for name in timeouts},  # type: ignore[arg-type]
    )


def schedule_to_wire(schedule: shapes.Schedule, values: Values) -> dict[str, Any]:
    policy, state = schedule.policy, schedule.state
    if state.remaining_actions and not state.limited_actions:
        raise ValueError("remaining_actions needs limited_actions=True")
    return {
        "spec": _spec_to_wire(schedule.spec),
        "action": _action_to_wire(schedule.action, values),
        "overlap": policy.overlap.name.lower(),
        "catch_up_window": to_seconds(policy.catchup_window or "365d"),
        "pause_on_failure": policy.pause_on_failure,
        "paused": state.paused,
        "note": state.note,
        "remaining_actions": state.remaining_actions if state.limited_actions else None,
    }


def _execution_of(run: Json) -> shapes.ScheduleActionExecution:
    return shapes.ScheduleActionExecutionStartWorkflow(run["workflow_id"], run["first_run_id"])


def _times_of(wire: Json) -> shapes.ScheduleListInfo:
    read = datetime.fromisoformat
    recent = [
        shapes.ScheduleActionResult(
            read(it["nominal_time"]), read(it["start_time"]), _execution_of(it)
        )
        for it in reversed(wire["recent_runs"])
    ]
    return shapes.ScheduleListInfo(recent, list(map(read, wire["next_times"])))


def description_of(wire: Json) -> shapes.ScheduleDescription:
    def skipped(reason: str) -> int:
        return sum(it["count"] for it in wire["skipped"] if it["reason"] == reason)

    remaining = wire["remaining_actions"]
    schedule = shapes.Schedule(
        _action_of(wire["action"], wire["schedule_id"]),
        _spec_of(wire["spec"]),
        shapes.SchedulePolicy(
            shapes.ScheduleOverlapPolicy[wire["overlap"].upper()],
            optional_duration(wire["catch_up_window"]),
            wire["pause_on_failure"],
        ),
        shapes.ScheduleState(wire["note"], wire["paused"], remaining is not None, remaining or 0),
    )
    was_updated = wire["update_time"] != wire["create_time"]
    info = shapes.ScheduleInfo(
        **vars(_times_of(wire)),
        num_actions=wire["run_count"],
        num_actions_missed_catchup_window=skipped("catch_up_window"),
        num_actions_skipped_overlap=skipped("overlap"),
        running_actions=list(map(_execution_of, reversed(wire["running"]))),
        created_at=datetime.fromisoformat(wire["create_time"]),
        last_updated_at=optional_time(wire["update_time"]) if was_updated else None,
    )
    return shapes.ScheduleDescription(wire["schedule_id"], schedule, info, wire)


def list_entry_of(wire: Json) -> shapes.ScheduleListDescription:
    schedule = shapes.ScheduleListSchedule(
        shapes.ScheduleListActionStartWorkflow(wire["workflow_type"]),
        _spec_of(wire["spec"]),
        shapes.ScheduleListState(wire["note"], wire["paused"]),
    )
    return shapes.ScheduleListDescription(wire["schedule_id"], schedule, _times_of(wire), wire)
