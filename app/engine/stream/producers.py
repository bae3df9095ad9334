"""Who is writing. It is worked out inside the append's transaction, so nobody can claim it."""

from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from ..tokens import Token
from ..transaction import Transaction
from ..workflow import executions
from ..workflow.pending import Activity
from ..workflow.state import Execution, Run
from . import errors
from .calls import AppendRequest, LocalActivity
from .epochs import Epoch, Producer, TaskEpoch

RESERVED_PREFIXES = ("wf:", "act:", "sa:", "la:")
MAX_CACHED_AUTHORS = 1024


class Author(NamedTuple):
    producer: Producer
    attempt: int
    turn: str
    is_running: bool = True
    cancel_requested: bool = False


def _nanoseconds(time: datetime) -> int:
    return round(time.timestamp() * 1_000_000) * 1000


def activity_producer_id(kind: str, run_id: str, scheduled_event_id: int) -> str:
    return f"act:{run_id}:{scheduled_event_id}" if kind == "workflow" else f"sa:{run_id}"


def scheduled_event_id_of(activity: Producer) -> int:
    return int(activity.producer_id.rpartition(":")[2])


def activity_producer(execution: Execution, activity: Activity) -> Producer:
    return Producer(
        "activity" if isinstance(execution, Run) else "standalone_activity",
        activity_producer_id(execution.kind, execution.run_id, activity.scheduled_event_id),
        execution.run_id,
        Epoch(TaskEpoch(), _nanoseconds(activity.attempt_time), activity.attempt),
    )


def task_epoch(run: Run) -> TaskEpoch:
    task = run.task
    assert task and task.started_event_id and task.started_time
    return TaskEpoch(task.started_event_id, task.attempt, _nanoseconds(task.started_time))


def workflow_author(run: Run) -> Author:
    """It has no epoch: its appends commit with their task, so no task failure withdraws them."""
    producer = Producer("workflow", f"wf:{run.run_id}", run.run_id)
    return Author(producer, run.attempt, "")


@lru_cache(MAX_CACHED_AUTHORS)
def client_author(producer_id: str, attempt: int) -> Author:
    if producer_id.startswith(RESERVED_PREFIXES):
        prefixes = ", ".join(RESERVED_PREFIXES)
        raise errors.invalid(
            f"A producer_id may not start with {prefixes}: those are the server's."
        )
    return Author(
        Producer("client", producer_id, None, Epoch(attempt=attempt)), attempt, str(attempt)
    )


def author_of(tx: Transaction, request: AppendRequest, token: Token | None) -> Author | None:
    """None is a client that gave no name."""
    if token is not None:
        if request.producer_id is not None or request.attempt is not None:
            raise errors.invalid("A task_token says who is writing: drop producer_id and attempt.")
        return task_author(tx, token, request.local_activity)
    if request.local_activity is not None or request.keep_until_offset is not None:
        raise errors.invalid("local_activity and keep_until_offset need a task_token.")
    if request.producer_id is not None:
        return client_author(request.producer_id, request.attempt or 0)
    if request.sequence is not None or request.attempt is not None:
        raise errors.invalid("sequence and attempt need a producer_id.")
    return None


def check_credentials(token: Token, local: LocalActivity | None) -> None:
    if token.task == "query" or (token.task == "workflow") != (local is not None):
        raise errors.invalid(
            "Send an activity's task_token, or a workflow task's together with local_activity. "
            "A workflow itself writes and closes by commands."
        )


def task_author(tx: Transaction, token: Token, local: LocalActivity | None) -> Author:
    check_credentials(token, local)
    if local is not None:
        return _local_author(tx, token, local)
    if running := executions.look_at_activity(tx, token):
        producer, is_canceled = activity_producer(*running), running[1].cancel_requested
        return Author(producer, token.attempt, token.turn, cancel_requested=is_canceled)
    producer_id = activity_producer_id(token.kind, token.run_id, token.event_id)
    return Author(Producer("activity", producer_id), token.attempt, token.turn, is_running=False)


def _local_author(tx: Transaction, token: Token, local: LocalActivity) -> Author:
    producer = Producer("local_activity", f"la:{token.run_id}:{local.id}", token.run_id)
    # The attempts of a task that keeps failing share an event. A token from 0.1 has no turn.
    turn = f"{token.event_id}.{local.attempt}" + (token.turn and f".{token.turn}")
    if (run := executions.running_task(tx, token)) is None:
        return Author(producer, local.attempt, turn, is_running=False)
    producer = producer._replace(epoch=Epoch(task_epoch(run), 0, local.attempt))
    return Author(producer, local.attempt, turn)
