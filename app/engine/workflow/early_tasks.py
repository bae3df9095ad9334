"""A workflow task that its worker ran early, and sent with the activity's result that calls for it.

That saves a round trip and a commit for each step of a workflow. The worker has assumed that the
result is the only news for the run. If so, the history gets the very events that two calls would
have written. If not, only the result is stored, and the task is queued as usual.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ..channel import inboxes
from ..errors import Refusal
from ..tokens import Token
from ..transaction import Transaction
from . import activities, completion, executions, tasks
from .commands import Command
from .queue import Poller
from .settling import is_too_long
from .state import Run
from .worker_calls import EarlyTask

# The activity's start and end, and the task's scheduling.
EVENTS_BEFORE_START = 3


def complete(
    tx: Transaction, token: Token, result: Any, task: EarlyTask, commands: Sequence[Command]
) -> datetime | None:
    """Completes the activity. Returns when the task started, if that is stored too."""
    found = executions.running_activity(tx, token)
    run = found[0] if found else None
    is_welcome = type(run) is Run and _is_as_assumed(run, task) and _may_start(tx, run, task)
    activities.complete(tx, token, result)
    if not (is_welcome and isinstance(run, Run)):
        return None
    try:
        tasks.start_unqueued(tx, run, Poller(task.identity, None, task.build_id))
        assert run.task is not None
        is_expected = run.task.continue_as_new_suggested == task.continue_as_new_suggested
        if is_expected and not is_too_long(tx, run):
            completion.carry_out(tx, run, commands, task.flags)
            return tx.now
    except Refusal:
        pass
    tx.undo()
    activities.complete(tx, token, result)
    return None


def _is_as_assumed(run: Run, task: EarlyTask) -> bool:
    """Since the last task that the worker ran, the history has only what that task wrote."""
    return (
        run.task is None
        and run.completed_started_id == task.previous_started_event_id
        and run.completed_started_time == task.previous_started_time
        and run.waking_event_id < run.completed_started_id
        and run.next_event_id + EVENTS_BEFORE_START == task.started_event_id
        and not (run.readings or run.idle_reading_count or run.wakes or inboxes.has_pending(run))
    )


def _may_start(tx: Transaction, run: Run, task: EarlyTask) -> bool:
    """A queued task would go to this worker."""
    return (
        run.routing == "fixed"
        and run.build_id in (None, task.build_id)
        and not (run.chain.paused or run.needed_limits)
    )
