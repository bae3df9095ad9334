"""`tailrace batch`."""

import sys
from argparse import Namespace
from typing import get_args

from tailrace.cli.arguments import (
    Subparsers,
    add_command,
    add_group,
    add_input_flag,
    add_limit_flag,
    given_options,
    prepare_to_follow,
)
from tailrace.cli.output import escaped, print_list, print_object
from tailrace.client import Client
from tailrace.client.batches import BatchAction, BatchHandle
from tailrace.errors import FailureError

REFRESH_SECONDS = 0.25

_COLUMNS = ("batch_id", "action", "status", "count", "done", "failed", "skipped", "start_time")
_OUTCOME = ("batch_id", "status", "count", "done", "failed", "skipped", "failures")
_OPTIONS = ("kind", "reason", "max_per_second", "signal", "reset_to", "build_id")


def _underscored(word: str) -> str:
    return word.replace("-", "_")


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "batch", "Act on every run that matches a filter.")
    starting = add_command(commands, "start", start)
    add = starting.add_argument
    add("action", type=_underscored, choices=get_args(BatchAction))
    add("--query", required=True, help='A filter, such as "TailraceProblem IS NOT NULL".')
    add("--dry-run", action="store_true", help="Only count the runs.")
    add("--detach", action="store_true", help="Do not wait for the batch to end.")
    add("--id", help="The batch's id. Default: a random one.")
    add("--kind", choices=("workflow", "activity"), help="Default: workflow")
    add("--max-per-second", type=float, metavar="RUNS")
    add("--reason", help="Recorded by a cancel, a terminate or a reset.")
    add("--signal", metavar="NAME", help="For signal, with --input.")
    add_input_flag(starting)
    add("--reset-to", type=_underscored, choices=("first_workflow_task", "last_workflow_task"))
    add("--build-id", help="For move_build. Default: the build that new runs go to.")
    add_limit_flag(add_command(commands, "list", list_batches))
    for name, handler in (("describe", describe), ("wait", wait), ("stop", stop)):
        add_command(commands, name, handler).add_argument("batch_id", metavar="ID")


async def start(client: Client, given: Namespace) -> None:
    """Apply an action once to each run that matches now, and show its progress."""
    options = given_options(given, *_OPTIONS) | {"signal_args": given.input}
    if given.dry_run:
        count = await client.batches.count(given.action, given.query, **options)
        print_object(given, {"count": count})
        return
    handle = await client.batches.start(given.action, given.query, batch_id=given.id, **options)
    if given.detach:
        print_object(given, {"batch_id": handle.id})
    else:
        await _follow(client, given, handle)


async def _follow(client: Client, given: Namespace, handle: BatchHandle) -> None:
    # No other command pays for this import.
    from tqdm import tqdm

    name = escaped(handle.id)
    print(f"Waiting for the batch {name}. Ctrl-C leaves it running.", file=sys.stderr)
    await prepare_to_follow(client)
    batch = await handle.describe()
    with tqdm(total=batch.count, unit=" runs", desc=batch.action, disable=None) as bar:
        while True:
            bar.set_postfix(failed=batch.failed, refresh=False)
            bar.update(batch.done + batch.failed + batch.skipped - bar.n)
            if batch.status != "running":
                break
            batch = await handle.describe(wait=REFRESH_SECONDS)
    print_object(given, {name: batch.raw[name] for name in _OUTCOME})
    if batch.failed or batch.status == "stopped":
        left = batch.count - batch.done - batch.skipped
        raise FailureError(f"The batch did not act on {left} of its {batch.count} runs.")


async def wait(client: Client, given: Namespace) -> None:
    """Show a batch's progress until it ends."""
    await _follow(client, given, client.batches.get(given.batch_id))


async def describe(client: Client, given: Namespace) -> None:
    """Show how far a batch has come, and its first failures."""
    print_object(given, (await client.batches.get(given.batch_id).describe()).raw)


async def stop(client: Client, given: Namespace) -> None:
    """Stop a batch. What it has done stays done."""
    print_object(given, (await client.batches.get(given.batch_id).stop()).raw)


async def list_batches(client: Client, given: Namespace) -> None:
    """List batches, newest first."""
    await print_list(given, client.batches.list(), _COLUMNS)
