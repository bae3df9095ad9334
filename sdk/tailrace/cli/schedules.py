"""`tailrace schedule`."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from typing import Any, get_args

from tailrace.cli.arguments import (
    Handler,
    Subparsers,
    add_command,
    add_group,
    add_input_flag,
    add_limit_flag,
    add_pairs_flag,
    count,
    given_options,
)
from tailrace.cli.output import print_list, print_object
from tailrace.client import Client
from tailrace.client.schedules import Overlap, ScheduleAction, ScheduleSpec
from tailrace.converter import RetryPolicy, wire_fields
from tailrace.definitions import argument_fields

_COLUMNS = ("schedule_id", "workflow_type", "paused", "next_time", "last_status", "skipped_count")
_SPEC = ("cron", "every", "offset", "time_zone", "jitter", "start_time", "end_time")
_SETTINGS = ("overlap", "catch_up_window", "pause_on_failure", "note", "remaining_actions")
_TIMEOUTS = ("execution_timeout", "run_timeout", "task_timeout")
_TIME_HELP = "Such as 2030-01-31 or 2030-01-31T09:00. With no offset it is in the schedule's zone."


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "schedule", "Start workflows at set times.")

    def on_a_schedule(name: str, handler: Handler) -> ArgumentParser:
        command = add_command(commands, name, handler)
        command.add_argument("schedule_id", metavar="ID")
        return command

    creating, updating = on_a_schedule("create", create), on_a_schedule("update", update)
    creating.add_argument("workflow_type", metavar="TYPE")
    creating.add_argument("--paused", action="store_true", help="Do not fire until resumed.")
    updating.add_argument("--workflow-type", metavar="TYPE")
    for command in (creating, updating):
        _add_definition_flags(command)
    add_limit_flag(add_command(commands, "list", list_schedules))
    on_a_schedule("describe", describe)
    for command in (on_a_schedule("pause", pause), on_a_schedule("resume", resume)):
        command.add_argument("--note", help="Why, for whoever looks next.")
    backfilling = on_a_schedule("backfill", backfill)
    for flag in ("--start-time", "--end-time"):
        backfilling.add_argument(flag, required=True, metavar="TIME", help=_TIME_HELP)
    for command in (on_a_schedule("trigger", trigger), backfilling):
        command.add_argument("--overlap", choices=get_args(Overlap), help="For this call only.")
    on_a_schedule("stop-backfills", stop_backfills)
    on_a_schedule("delete", delete)


def _add_definition_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--cron", action="append", metavar="LINE", help="Such as '30 2 * * *'. Repeatable.")
    add("--every", metavar="DURATION", help="A fixed interval, such as 90m.")
    add("--offset", metavar="DURATION", help="Moves the times of --every later.")
    add("--time-zone", metavar="ZONE", help="Such as Europe/Paris. Default: UTC")
    add("--jitter", metavar="DURATION", help="Delay each run by up to this much.")
    for flag in ("--start-time", "--end-time"):
        add(flag, metavar="TIME", help=_TIME_HELP)
    add("--overlap", choices=get_args(Overlap), help="While a run is open. Default: skip")
    add("--catch-up-window", metavar="DURATION", help="How late a time may fire. Default: 365d")
    add("--pause-on-failure", action=BooleanOptionalAction, help="When a run fails or times out.")
    add("--remaining-actions", type=count, metavar="COUNT", help="Stop after this many runs.")
    add("--note", help="A line for people.")
    add("--task-queue", help="Default: default")
    add("--workflow-id", metavar="PREFIX", help="Of each run's id. Default: the schedule's id.")
    add_input_flag(command)
    for name in _TIMEOUTS:
        add(f"--{name.replace('_', '-')}", metavar="DURATION")
    add("--max-attempts", type=count, help="Retry a failed run; 0 is no limit.")
    add_pairs_flag(command, "--memo", "A note to keep with each run.")
    add_pairs_flag(command, "--search-attribute", "A value that filters can test.")


def _action_options(given: Namespace) -> dict[str, Any]:
    options = given_options(given, "task_queue", "workflow_id", *_TIMEOUTS)
    if given.max_attempts is not None:
        options["retry_policy"] = RetryPolicy(maximum_attempts=given.max_attempts)
    pairs = {"memo": given.memo, "search_attributes": given.search_attribute}
    return options | {name: dict(items) for name, items in pairs.items() if items}


def _print_schedule(given: Namespace, fields: dict[str, Any]) -> None:
    if not given.json:
        fields = fields | {"next_times": ", ".join(fields["next_times"][:3]) or "none"}
    print_object(given, fields)


async def create(client: Client, given: Namespace) -> None:
    """Create a schedule, and show its next times."""
    options: dict[str, Any] = {"task_queue": "default"} | _action_options(given)
    handle = await client.schedules.create(
        given.schedule_id,
        ScheduleSpec(**given_options(given, *_SPEC)),
        ScheduleAction(given.workflow_type, *given.input, **options),
        **given_options(given, "paused", *_SETTINGS),
    )
    next_times = (await handle.describe()).raw["next_times"]
    _print_schedule(given, {"schedule_id": handle.id, "next_times": next_times})


async def update(client: Client, given: Namespace) -> None:
    """Change what the flags name, and keep the rest. --cron or --every replaces the old times."""
    handle = client.schedules.get(given.schedule_id)
    old, body = await handle.describe(), given_options(given, *_SETTINGS)
    if changes := given_options(given, *_SPEC):
        if given.cron or given.every:
            changes = dict.fromkeys(("cron", "every", "offset")) | changes
        body["spec"] = replace(old.spec, **changes).to_wire()
    if changes := wire_fields(workflow_type=given.workflow_type, **_action_options(given)):
        body["action"] = old.action | changes
    if given.input:
        arguments = {"input": None, "args": None, **argument_fields(given.input)}
        body["action"] = body.get("action", old.action) | arguments
    answer = await client.transport.call("PATCH", handle.path, body)
    _print_schedule(given, {"schedule_id": handle.id, "next_times": answer["next_times"]})


async def list_schedules(client: Client, given: Namespace) -> None:
    """List schedules, by id."""

    async def with_columns() -> Any:
        async for schedule in client.schedules.list():
            if not given.json:
                fields = schedule.raw
                fields["next_time"] = None if schedule.paused else [*fields["next_times"], None][0]
                fields["last_status"] = next((it.status for it in schedule.recent_runs), None)
            yield schedule

    await print_list(given, with_columns(), _COLUMNS)


async def describe(client: Client, given: Namespace) -> None:
    """Show a schedule, with its next times, its recent runs and what it skipped."""
    _print_schedule(given, (await client.schedules.get(given.schedule_id).describe()).raw)


async def pause(client: Client, given: Namespace) -> None:
    """Stop a schedule from firing."""
    await client.schedules.get(given.schedule_id).pause(given.note)


async def resume(client: Client, given: Namespace) -> None:
    """Let a schedule fire again, from its next time on."""
    await client.schedules.get(given.schedule_id).resume(given.note)


async def trigger(client: Client, given: Namespace) -> None:
    """Fire a schedule now."""
    answer = await client.schedules.get(given.schedule_id).trigger(overlap=given.overlap)
    print_object(given, answer.raw)


async def backfill(client: Client, given: Namespace) -> None:
    """Fire the times of a past range that have not fired. Both ends are included."""
    handle = client.schedules.get(given.schedule_id)
    times = await handle.backfill(given.start_time, given.end_time, overlap=given.overlap)
    print_object(given, {"count": times})


async def stop_backfills(client: Client, given: Namespace) -> None:
    """Drop the backfilled times that have not started."""
    await client.schedules.get(given.schedule_id).stop_backfills()


async def delete(client: Client, given: Namespace) -> None:
    """Delete a schedule. The runs that it started go on."""
    await client.schedules.get(given.schedule_id).delete()
