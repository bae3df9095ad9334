"""`tailrace task-queue`."""

from argparse import ArgumentTypeError, Namespace

from tailrace.cli.arguments import Subparsers, UsageError, add_command, add_group, add_limit_flag
from tailrace.cli.output import print_list, print_object
from tailrace.client import Client


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "task-queue", "Inspect task queues, and choose their builds.")
    add_limit_flag(add_command(commands, "list", list_queues))
    add_command(commands, "describe", describe).add_argument("name", metavar="NAME")
    add = add_command(commands, "set-builds", set_builds).add_argument
    add("name", metavar="NAME")
    add("--current", metavar="BUILD", help="The build that gets new runs.")
    add("--ramp", type=_ramp, metavar="BUILD=PERCENT", help="A build that gets a share of them.")
    add("--any", action="store_true", help="Send new runs to any worker, in place of --current.")


def _ramp(text: str) -> tuple[str, int]:
    build_id, _, percent = text.rpartition("=")
    if not (build_id and (percent := percent.strip().removesuffix("%")).isdecimal()):
        raise ArgumentTypeError(f"{text!r:.80} is not BUILD=PERCENT, such as v2=10")
    return build_id, int(percent)


async def list_queues(client: Client, given: Namespace) -> None:
    """List the task queues that have a backlog or recent pollers."""
    columns = ("task_queue", "backlog_count", "backlog_age", "current", "ramp.build_id")
    await print_list(given, client.task_queues.list(), columns)


async def describe(client: Client, given: Namespace) -> None:
    """Show a task queue's backlog, workers and builds."""
    print_object(given, (await client.describe_task_queue(given.name)).raw)


async def set_builds(client: Client, given: Namespace) -> None:
    """Choose the builds that get new runs, in place of what was set."""
    if given.any == (given.current is not None):
        raise UsageError("Give either --current BUILD or --any.")
    ramp, percent = given.ramp or (None, 0)
    queue = await client.task_queues.set_builds(
        given.name, current=given.current, ramp=ramp, ramp_percent=percent
    )
    print_object(given, queue.raw)
