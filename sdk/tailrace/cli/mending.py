"""The commands that pause or retry one run, in `tailrace workflow` and `tailrace activity`."""

from argparse import Namespace
from typing import Any

from tailrace.cli.arguments import Subparsers, add_command, add_group, add_limit_flag
from tailrace.cli.output import print_list, print_object
from tailrace.client import Client
from tailrace.client.execution import ExecutionHandle

_COLUMNS = ("activity_id", "run_id", "activity_type", "status", "start_time", "close_time")


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "activity", "Find, pause and retry standalone activities.")
    listing = add_command(commands, "list", list_activities)
    listing.add_argument("--query", help='A filter, such as "TailraceProblem IS NOT NULL".')
    add_limit_flag(listing)
    add_command(commands, "describe", describe_activity).add_argument("id", metavar="ID")
    add_mending_commands(commands, "activity")


def add_mending_commands(commands: Subparsers, kind: str) -> None:
    for name, handler in (("pause", pause), ("resume", resume), ("retry-now", retry_now)):
        command = add_command(commands, name, handler)
        command.set_defaults(kind=kind, activity_id=None)
        command.add_argument("id", metavar="ID")
        command.add_argument("--run-id", help="Default: the current run.")
        if kind == "workflow" and handler is retry_now:
            command.add_argument("--activity-id", help="Default: all, and the workflow task.")
    if kind == "workflow":
        add = add_command(commands, "move-build", move_build).add_argument
        add("id", metavar="ID")
        add("--build-id", help="Default: the build that its task queue sends new runs to.")


def _handle(client: Client, given: Namespace) -> ExecutionHandle[Any]:
    if given.kind == "workflow":
        return client.get_workflow_handle(given.id, run_id=given.run_id)
    return client.get_activity_handle(given.id, run_id=given.run_id)


async def list_activities(client: Client, given: Namespace) -> None:
    """List standalone activities, newest first."""
    await print_list(given, client.list_activities(given.query), _COLUMNS)


async def describe_activity(client: Client, given: Namespace) -> None:
    """Show a standalone activity, with its input and its last failure."""
    print_object(given, (await client.get_activity_handle(given.id).describe()).raw)


async def pause(client: Client, given: Namespace) -> None:
    """Hold back its tasks until it is resumed."""
    await _handle(client, given).pause()


async def resume(client: Client, given: Namespace) -> None:
    """End a pause."""
    await _handle(client, given).resume()


async def retry_now(client: Client, given: Namespace) -> None:
    """End the backoff of what has failed."""
    print_object(given, {"retried": await _handle(client, given).retry_now(given.activity_id)})


async def move_build(client: Client, given: Namespace) -> None:
    """Pin a run to another build, whose code must be able to replay its history."""
    await client.get_workflow_handle(given.id).move_build(given.build_id)
