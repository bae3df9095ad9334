"""`tailrace workflow`."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any
from uuid import uuid4

from tailrace.cli.arguments import (
    FILTER_HELP,
    Handler,
    Subparsers,
    add_command,
    add_group,
    add_input_flag,
    add_limit_flag,
    add_pairs_flag,
    count,
    given_options,
    json_value,
    prepare_to_follow,
)
from tailrace.cli.mending import add_mending_commands
from tailrace.cli.output import as_json, escaped, print_lines, print_list, print_object
from tailrace.cli.replay import add_replay_flags, export, replay
from tailrace.client import Client
from tailrace.client.workflow_calls import WorkflowStart
from tailrace.client.workflows import WorkflowHandle
from tailrace.converter import RetryPolicy
from tailrace.wire import Event

_COLUMNS = ("workflow_id", "run_id", "workflow_type", "status", "start_time", "close_time")
_DURATIONS = ("execution_timeout", "run_timeout", "task_timeout", "start_delay", "max_start_delay")
_HEADER_HELP = "A value for the worker's interceptors."
_EVENT_HEAD = ("event_id", "event_time", "type")


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "workflow", "Start, inspect, message and stop workflows.")

    def on_a_run(name: str, handler: Handler) -> ArgumentParser:
        command = add_command(commands, name, handler)
        command.add_argument("workflow_id", metavar="ID")
        command.add_argument("--run-id", help="Default: the current run.")
        return command

    def message(name: str, handler: Handler) -> ArgumentParser:
        command = on_a_run(name, handler)
        command.add_argument("name", metavar="NAME")
        add_input_flag(command)
        add_pairs_flag(command, "--header", _HEADER_HELP)
        return command

    starting = add_command(commands, "start", start)
    _add_start_flags(starting)
    starting.add_argument("--wait", action="store_true", help="Wait for the result, and print it.")
    updating = add_command(commands, "update-with-start", update_with_start)
    _add_start_flags(updating)
    updating.add_argument("name", metavar="UPDATE")
    add_input_flag(updating, "--update-input", "The update's")
    updating.add_argument("--update-id", help="Makes a repeat do nothing.")
    listing = add_command(commands, "list", list_runs)
    add_limit_flag(listing)
    for command in (listing, add_command(commands, "count", count_runs)):
        command.add_argument("--query", help=FILTER_HELP)
    on_a_run("describe", describe)
    on_a_run("show", show).add_argument(
        "--follow", action="store_true", help="Go on printing events until the run closes."
    )
    on_a_run("export", export)
    add_replay_flags(add_command(commands, "replay", replay))
    on_a_run("result", result)
    message("signal", signal).add_argument("--request-id", help="Makes a repeat do nothing.")
    message("query", query).add_argument(
        "--wait", default="10s", metavar="DURATION", help="For a worker to answer. Default: 10s"
    )
    message("update", update).add_argument("--update-id", help="Makes a repeat do nothing.")
    resetting = on_a_run("reset", reset)
    resetting.add_argument(
        "--event-id",
        type=count,
        required=True,
        help="An event that started or ended the workflow task to run again.",
    )
    resetting.add_argument("--expected-current-run-id", help="Refuse if another run is current.")
    for command in (on_a_run("cancel", cancel), on_a_run("terminate", terminate), resetting):
        command.add_argument("--reason", help="Recorded in the history.")
    on_a_run("delete", delete)
    add_mending_commands(commands, "workflow")


def _add_start_flags(command: ArgumentParser) -> None:
    command.add_argument("workflow_type", metavar="TYPE")
    command.add_argument("--id", help="The workflow id. Default: a random one.")
    command.add_argument("--task-queue", default="default", help="Default: default")
    add_input_flag(command)
    for name in _DURATIONS:
        command.add_argument(f"--{name.replace('_', '-')}", metavar="DURATION")
    command.add_argument("--cron", dest="cron_schedule", metavar="SCHEDULE", help="Five fields.")
    command.add_argument("--max-attempts", type=count, help="Retry a failed run; 0 is no limit.")
    command.add_argument(
        "--id-conflict-policy",
        choices=("fail", "use_existing", "terminate_existing", "replace_waiting"),
    )
    command.add_argument(
        "--id-reuse-policy",
        choices=("allow_duplicate", "allow_duplicate_failed_only", "reject_duplicate"),
    )
    command.add_argument("--request-id", help="Makes a repeat do nothing.")
    command.add_argument("--summary", help="A line for people, which the dashboard shows.")
    command.add_argument("--priority", type=count, help="From 1, the first, to 5. Default: 3")
    command.add_argument("--fairness-key", help="Within a priority, keys take turns.")
    command.add_argument(
        "--limit",
        dest="limits",
        type=json_value,
        action="append",
        metavar="JSON",
        help="""Such as '{"key": "openai", "concurrency": 8}'. Repeatable.""",
    )
    add_pairs_flag(command, "--header", _HEADER_HELP)
    add_pairs_flag(command, "--memo", "A note to keep with it.")
    add_pairs_flag(command, "--search-attribute", "A value that filters can test.")


def _handle(client: Client, given: Namespace) -> WorkflowHandle[Any, Any]:
    return client.get_workflow_handle(given.workflow_id, run_id=given.run_id)


def _start_options(given: Namespace) -> dict[str, Any]:
    policies = ("id_conflict_policy", "id_reuse_policy", "request_id", "cron_schedule")
    order = ("summary", "priority", "fairness_key", "limits")
    attempts = given.max_attempts
    return given_options(given, *policies, *order, *_DURATIONS) | {
        "id": str(uuid4()) if given.id is None else given.id,
        "task_queue": given.task_queue,
        "headers": dict(given.header),
        "memo": dict(given.memo),
        "search_attributes": dict(given.search_attribute),
        "retry_policy": None if attempts is None else RetryPolicy(maximum_attempts=attempts),
    }


async def start(client: Client, given: Namespace) -> None:
    """Start a workflow."""
    handle = await client.start_workflow(given.workflow_type, *given.input, **_start_options(given))
    if given.wait:
        print(f"Waiting for the workflow {escaped(handle.id)}", file=sys.stderr)
        await _print_result(client, handle)
    else:
        names = {"workflow_id": handle.id, "run_id": handle.result_run_id}
        print_object(given, names | {"started": handle.started})


async def list_runs(client: Client, given: Namespace) -> None:
    """List runs, newest first."""
    await print_list(given, client.list_workflows(given.query), _COLUMNS)


async def count_runs(client: Client, given: Namespace) -> None:
    """Count runs."""
    print_lines([str(await client.count_workflows(given.query))])


async def describe(client: Client, given: Namespace) -> None:
    """Show a run's state and its pending work."""
    print_object(given, (await _handle(client, given).describe()).raw)


async def show(client: Client, given: Namespace) -> None:
    """Print a run's history."""
    if given.follow:
        await prepare_to_follow(client)
    async for event in _handle(client, given).history(follow=given.follow):
        print_lines([as_json(event) if given.json else _event_line(event)])


def _event_line(event: Event) -> str:
    facts = " ".join(
        f"{name}={as_json(value)}"
        for name, value in event.items()
        if name not in _EVENT_HEAD and value not in (None, [], {})
    )
    head = f"{event['event_id']:>4}  {event['event_time'][:19]}Z  {event['type']:<30}"
    return escaped(f"{head}  {facts}".rstrip())


async def result(client: Client, given: Namespace) -> None:
    """Wait for a workflow to end, and print its result."""
    await _print_result(client, _handle(client, given))


async def _print_result(client: Client, handle: WorkflowHandle[Any, Any]) -> None:
    await prepare_to_follow(client)
    print_lines([as_json(await handle.result())])


async def signal(client: Client, given: Namespace) -> None:
    """Send a signal."""
    await _handle(client, given).signal(
        given.name, *given.input, request_id=given.request_id, headers=dict(given.header)
    )


async def query(client: Client, given: Namespace) -> None:
    """Ask a query, and print its answer."""
    answer = await _handle(client, given).query(
        given.name, *given.input, wait=given.wait, headers=dict(given.header)
    )
    print_lines([as_json(answer)])


async def update(client: Client, given: Namespace) -> None:
    """Send an update, wait for it, and print its answer."""
    await prepare_to_follow(client)
    answer = await _handle(client, given).execute_update(
        given.name, *given.input, update_id=given.update_id, headers=dict(given.header)
    )
    print_lines([as_json(answer)])


async def update_with_start(client: Client, given: Namespace) -> None:
    """Send an update, starting the workflow first if it is not running, and print its answer."""
    await prepare_to_follow(client)
    answer: Any = await client.execute_update_with_start(
        given.name,
        *given.update_input,
        start=WorkflowStart(given.workflow_type, *given.input, **_start_options(given)),
        update_id=given.update_id,
        headers=dict(given.header),
    )
    print_lines([as_json(answer)])


async def cancel(client: Client, given: Namespace) -> None:
    """Ask a workflow to stop, which lets it clean up."""
    await _handle(client, given).cancel(given.reason)


async def terminate(client: Client, given: Namespace) -> None:
    """End a workflow at once."""
    await _handle(client, given).terminate(given.reason)


async def reset(client: Client, given: Namespace) -> None:
    """Run a workflow again from one of its workflow tasks."""
    handle = await _handle(client, given).reset(
        given.event_id, given.reason, expected_current_run_id=given.expected_current_run_id
    )
    print_object(given, {"workflow_id": handle.id, "run_id": handle.result_run_id})


async def delete(client: Client, given: Namespace) -> None:
    """Delete a run and its history."""
    await _handle(client, given).delete()
