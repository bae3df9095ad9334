"""`tailrace limit`."""

from argparse import Namespace
from datetime import UTC, datetime, timedelta

from tailrace.cli.arguments import (
    Subparsers,
    UsageError,
    add_command,
    add_group,
    add_limit_flag,
    count,
    given_options,
)
from tailrace.cli.output import print_list, print_object
from tailrace.client import Client
from tailrace.converter import to_seconds

_COLUMNS = ("key", "running", "waiting", "concurrency", "rate", "period", "paused_until")


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "limit", "Inspect and override concurrency and rate limits.")
    add_limit_flag(add_command(commands, "list", list_limits))
    add_command(commands, "describe", describe).add_argument("key", metavar="KEY")
    add = add_command(commands, "override", override).add_argument
    add("key", metavar="KEY")
    add("--concurrency", type=count, metavar="COUNT", help="How many may run at once.")
    add("--rate", type=count, metavar="COUNT", help="How many may start within any --period.")
    add("--period", metavar="DURATION")
    add("--pause-for", metavar="DURATION", help="Start nothing for this long. 0 ends a pause.")
    add_command(commands, "remove-override", remove_override).add_argument("key", metavar="KEY")


async def list_limits(client: Client, given: Namespace) -> None:
    """List the limits that have work, recent starts or an override."""
    await print_list(given, client.limits.list(), _COLUMNS)


async def describe(client: Client, given: Namespace) -> None:
    """Show a limit's numbers, and how much work is running and waiting."""
    print_object(given, (await client.limits.describe(given.key)).raw)


async def override(client: Client, given: Namespace) -> None:
    """Replace a limit's numbers, or pause it."""
    fields = given_options(given, "concurrency", "rate", "period")
    if given.pause_for is not None:
        pause = timedelta(seconds=to_seconds(given.pause_for))
        fields["paused_until"] = datetime.now(UTC) + pause if pause else None
    if not fields:
        raise UsageError("Give --concurrency, --rate with --period, or --pause-for.")
    print_object(given, (await client.limits.override(given.key, **fields)).raw)


async def remove_override(client: Client, given: Namespace) -> None:
    """Go back to the numbers that work brings, and end any pause."""
    print_object(given, (await client.limits.remove_override(given.key)).raw)
