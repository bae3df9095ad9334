"""The columns of the `runs` table: what lists filter and sort by."""

from collections.abc import Callable
from operator import attrgetter

from pydantic_core import to_json

from ..engine.workflow.state import Run, RunEntry
from .row_sql import Column


def _search_attributes(entry: RunEntry) -> str | None:
    run = entry.execution
    attributes = run.options.search_attributes if isinstance(run, Run) else run.search_attributes
    return to_json(attributes).decode() if attributes else None


def _of_workflows(name: str, sql_type: str, value: Callable[[Run], object]) -> Column:
    return Column(
        name, sql_type, lambda it: value(it.execution) if type(it.execution) is Run else None
    )


RUN_COLUMNS = [
    Column("kind", "text", attrgetter("execution.kind")),
    Column("execution_id", "text", attrgetter("execution.execution_id")),
    Column("first_run_id", "text", attrgetter("execution.first_run_id")),
    Column("run_number", "integer", attrgetter("execution.chain.run_count")),
    Column("type", "text", lambda it: it.execution.type_and_queue[0]),
    Column("task_queue", "text", lambda it: it.execution.type_and_queue[1]),
    Column("status", "text", attrgetter("execution.status")),
    Column("start_time", "timestamptz", attrgetter("execution.start_time")),
    Column("close_time", "timestamptz", attrgetter("execution.close_time")),
    Column("ended_chain", "boolean", attrgetter("execution.ended_chain")),
    Column("search_attributes", "jsonb", _search_attributes),
    Column("problem", "text", lambda it: it.execution.listed[0]),
    Column("paused", "boolean", lambda it: it.execution.listed[1]),
    Column("build_id", "text", lambda it: it.execution.listed[2]),
    _of_workflows("schedule_id", "text", lambda run: run.schedule and run.schedule.schedule_id),
    _of_workflows("parent_workflow_id", "text", lambda run: run.parent and run.parent.workflow_id),
    _of_workflows("root_workflow_id", "text", lambda run: run.root and run.root.workflow_id),
    _of_workflows("execution_time", "timestamptz", attrgetter("execution_time")),
    _of_workflows(
        "history_length", "integer", lambda run: None if run.is_open else run.next_event_id - 1
    ),
]
