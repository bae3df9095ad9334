"""A stand-in has the JSON of its shape."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from app.engine.shapes import Failure, encode
from app.engine.unchecked import unchecked
from app.engine.workflow import events
from app.engine.workflow.options import Limit, RetryPolicy
from app.engine.workflow.worker_calls import ActivityTask

ACTIVITY = {"activity_id": "a", "activity_type": "A", "task_queue": "q"}
MINUTE = {"start_to_close_timeout": timedelta(minutes=1)}
NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
PAYLOAD = {"text": 'é\0\u2028"\\😀', "numbers": [-(10**40), 1e300, 0.1, -0.0], "none": None}
STARTED = {"workflow_type": "T", "task_queue": "q", "workflow_id": "w", "original_run_id": "r"}
TASK = {"task_token": "t", "workflow_id": None, "run_id": "r", "attempt": 1, "input": None}
TIMES = {"heartbeat_details": None, "scheduled_time": NOON, "started_time": NOON}


@pytest.mark.parametrize(
    ("shape", "fields"),
    [
        (events.ActivityTaskScheduled, ACTIVITY | MINUTE),
        (events.ActivityTaskScheduled, ACTIVITY | MINUTE | {"args": [], "headers": {}}),
        (
            events.ActivityTaskScheduled,
            ACTIVITY
            | {
                "schedule_to_close_timeout": timedelta(microseconds=1500),
                "retry_policy": RetryPolicy(maximum_interval="1h"),
                "limits": [Limit(key="k", rate=1, period="1m")],
                "priority": 1,
                "summary": "Why",
                "input": PAYLOAD,
            },
        ),
        (events.TimerStarted, {"timer_id": "1", "duration": timedelta(0)}),
        (events.WorkflowExecutionStarted, STARTED | {"first_run_id": "r"}),
        (events.WorkflowExecutionFailed, {"failure": Failure(message="m", next_retry_delay=1)}),
        (ActivityTask, ACTIVITY | MINUTE | TASK | TIMES),
    ],
)
def test_fields_come_out_alike_and_in_the_same_order(shape, fields):
    ours, theirs = (json.loads(encode(it(**fields))) for it in (unchecked(shape), shape))
    assert list(ours.items()) == list(theirs.items())


@pytest.mark.parametrize("microsecond", [0, 1, 120_000, 999_999])
def test_a_time_is_the_same_text_since_workers_compare_it(microsecond):
    fields = {"result": 1, "event_time": NOON.replace(microsecond=microsecond)}
    shape = events.ActivityTaskCompleted
    assert encode(unchecked(shape)(**fields)) == encode(shape(**fields))


def test_a_missing_or_unknown_field_is_an_error():
    with pytest.raises(TypeError, match="timer_id"):
        unchecked(events.TimerStarted)(duration=timedelta(0))
    with pytest.raises(TypeError, match="colour"):
        unchecked(events.ActivityTaskCompleted)(colour="red")


def test_a_default_list_is_not_shared():
    first, second = (
        unchecked(events.WorkflowTaskScheduled)(task_queue="q", attempt=1) for _ in "ab"
    )
    assert first.notifications == []
    assert first.notifications is not second.notifications
