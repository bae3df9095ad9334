"""`tailrace stream`."""

import asyncio
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

from tailrace.cli.arguments import (
    Handler,
    Subparsers,
    UsageError,
    add_command,
    add_group,
    add_limit_flag,
    count,
    given_options,
    json_value,
    parse_json,
    prepare_to_follow,
)
from tailrace.cli.lines import input_lines
from tailrace.cli.output import as_json, as_text, escaped, print_lines, print_list, print_object
from tailrace.client import Client
from tailrace.client.streams import Stream
from tailrace.converter import Lifecycle
from tailrace.errors import ApplicationError, from_outcome
from tailrace.stream_writer import StreamWriter

_COLUMNS = ("status", "base_offset", "head_offset", "stored_bytes", "create_time")
_LIFECYCLE = ("retention", "max_items", "max_bytes", "max_age", "on_full")
_READ_OPTIONS = (
    "from_offset",
    "start",
    "last_n",
    "to_offset",
    "topic",
    "topic_prefix",
    "skip_withdrawn",
    "create_wait",
)


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "stream", "Create, write, follow and close streams.")

    def standalone(name: str, handler: Handler) -> ArgumentParser:
        command = add_command(commands, name, handler)
        command.add_argument("stream_id", metavar="ID")
        return command

    def of_any_owner(name: str, handler: Handler) -> ArgumentParser:
        command = add_command(commands, name, handler)
        summary = "A standalone stream's id; or the name of an owner's, by default output."
        command.add_argument("stream", metavar="STREAM", nargs="?", help=summary)
        _add_owner_flags(command)
        return command

    _add_lifecycle_flags(standalone("create", create))
    appending = of_any_owner("append", append)
    appending.add_argument("--topic")
    appending.add_argument(
        "--format",
        choices=("text", "json"),
        default="text",
        help="Whether a line is a string or one JSON value. Default: text",
    )
    _add_read_flags(of_any_owner("tail", tail))
    closing = standalone("close", close)
    closing.add_argument("--result", type=json_value, metavar="JSON")
    closing.add_argument("--failure", metavar="MESSAGE", help="Close it as failed.")
    closing.add_argument("--status", choices=("completed", "failed", "canceled"))
    listing = add_command(commands, "list", list_streams)
    _add_owner_flags(listing).add_argument("--query", help="A filter, such as \"Status = 'open'\".")
    add_limit_flag(listing)
    of_any_owner("describe", describe)
    standalone("truncate", truncate).add_argument("offset", metavar="OFFSET", type=count)
    standalone("delete", delete).add_argument(
        "--force", action="store_true", help="Even though an open workflow needs it to replay."
    )


def _add_owner_flags(command: ArgumentParser) -> Any:
    owner = command.add_mutually_exclusive_group()
    owner.add_argument("--workflow", metavar="ID", help="The workflow that owns it.")
    owner.add_argument("--activity", metavar="ID", help="The standalone activity that owns it.")
    return owner


def _add_lifecycle_flags(command: ArgumentParser) -> None:
    command.add_argument("--retention", metavar="DURATION", help="How long it stays once closed.")
    command.add_argument("--max-items", type=count)
    command.add_argument("--max-bytes", type=count)
    command.add_argument("--max-age", metavar="DURATION")
    command.add_argument("--on-full", choices=("drop_oldest", "refuse"))


def _add_read_flags(command: ArgumentParser) -> None:
    start = command.add_mutually_exclusive_group()
    start.add_argument("--from-offset", type=count, help="Default: the earliest record.")
    start.add_argument("--last", dest="last_n", metavar="N", type=count, help="The newest N on.")
    start.add_argument(
        "--new", dest="start", action="store_const", const="tail", help="Only what is yet to come."
    )
    command.add_argument("--to-offset", type=count, help="Stop in front of this offset.")
    command.add_argument("--no-follow", action="store_true", help="Stop at the present head.")
    command.add_argument("--topic", action="append", help="Only this topic. Repeatable.")
    command.add_argument("--topic-prefix", action="append", help="Only such topics. Repeatable.")
    command.add_argument(
        "--skip-withdrawn", action="store_true", help="Leave out what is already taken back."
    )
    command.add_argument(
        "--create-wait", metavar="DURATION", help="How long to wait for it to be created."
    )


def _owner(client: Client, given: Namespace) -> Any:
    if given.workflow is not None:
        return client.get_workflow_handle(given.workflow)
    return None if given.activity is None else client.get_activity_handle(given.activity)


def _stream(client: Client, given: Namespace) -> Stream[Any]:
    if owner := _owner(client, given):
        stream: Stream[Any] = owner.stream("output" if given.stream is None else given.stream)
        return stream
    if given.stream is None:
        raise UsageError("name a stream, or its owner with --workflow or --activity")
    return client.stream(given.stream)


async def create(client: Client, given: Namespace) -> None:
    """Create a standalone stream."""
    lifecycle = Lifecycle(**given_options(given, *_LIFECYCLE))
    created = await client.stream(given.stream_id).create(lifecycle)
    print_object(given, {"stream_id": given.stream_id, "created": created})


async def append(client: Client, given: Namespace) -> None:
    """Append each line of standard input as a record, as it comes."""
    stream = _stream(client, given)
    await prepare_to_follow(client)
    async with stream.writer() as writer:
        copying = asyncio.create_task(_copy_lines(writer, given))
        watching = asyncio.create_task(writer.watch())
        await asyncio.wait((copying, watching), return_when=asyncio.FIRST_COMPLETED)
        for task in (copying, watching):
            task.cancel()
        await asyncio.gather(copying, watching, return_exceptions=True)
    print_object(given, {"count": copying.result(), "next_offset": writer.next_offset})


async def _copy_lines(writer: StreamWriter[Any], given: Namespace) -> int:
    copied = 0
    try:
        async for body in _bodies(given.format):
            await writer.write(body, topic=given.topic)
            copied += 1
    except (UsageError, ValueError) as error:
        raise UsageError(f"{error}; the {copied} records before it were appended") from None
    return copied


async def _bodies(line_format: str) -> AsyncIterator[Any]:
    number = 0
    async for line in input_lines():
        number += 1
        try:
            line.encode()
            if line_format == "text":
                yield line
            elif line.strip():
                yield parse_json(line)
        except UnicodeError:
            raise UsageError(f"line {number} is not UTF-8") from None
        except ValueError as error:
            cause = getattr(error, "msg", error)
            raise UsageError(f"line {number} is not JSON ({cause})") from None


async def tail(client: Client, given: Namespace) -> None:
    """Print a stream's records as they come, until it closes."""
    stream = _stream(client, given)
    await prepare_to_follow(client)
    options = given_options(given, *_READ_OPTIONS)
    if given.no_follow:
        head = (await stream.poll(start="tail", create_wait=given.create_wait)).head_offset
        options["to_offset"] = min(head, options.get("to_offset", head))
    async with aclosing(stream.read_json(**options)) as batches:
        async for batch in batches:
            print_lines(map(as_json if given.json else _record_line, batch))
            last = batch[-1]
            if last["kind"] == "close" and last["status"] != "completed":
                cause = from_outcome(last["status"], last["failure"])
                raise ApplicationError(f"The stream ended as {last['status']}: {cause}") from cause


def _record_line(record: dict[str, Any]) -> str:
    if record["kind"] == "data":
        topic = f"[{record['topic']}] " if record["topic"] else ""
        text = topic + as_text(record["body"])
    elif record["kind"] == "superseded":
        taken_back = ", ".join(
            f"writer {each['writer']} from {each['from_offset']}" for each in record["withdrawn"]
        )
        text = f"-- superseded ({record['cause']}): {taken_back}"
    elif record["kind"] == "close":
        outcome = record["failure"]["message"] if record["failure"] else record["result"]
        text = f"-- {record['status']}" + ("" if outcome is None else f": {as_text(outcome)}")
    else:
        text = f"-- {record['kind']}"
    return escaped(f"{record['offset']:>4}  {text}")


async def close(client: Client, given: Namespace) -> None:
    """Close a standalone stream."""
    failure = None if given.failure is None else ApplicationError(given.failure)
    stream = client.stream(given.stream_id)
    record = await stream.close(given.result, failure=failure, status=given.status)
    print_object(given, {"offset": record.offset, "status": record.status})


async def list_streams(client: Client, given: Namespace) -> None:
    """List the standalone streams, or those of one owner."""
    if owner := _owner(client, given):
        await print_list(given, owner.list_streams(), ("stream_name", "stream_id", *_COLUMNS))
    else:
        await print_list(given, client.list_streams(given.query), ("stream_id", *_COLUMNS))


async def describe(client: Client, given: Namespace) -> None:
    """Show a stream's offsets, lifecycle, producers and consumers."""
    print_object(given, (await _stream(client, given).describe()).raw)


async def truncate(client: Client, given: Namespace) -> None:
    """Drop the records below an offset."""
    base_offset = await client.stream(given.stream_id).truncate(given.offset)
    print_object(given, {"base_offset": base_offset})


async def delete(client: Client, given: Namespace) -> None:
    """Delete a standalone stream and its records."""
    await client.stream(given.stream_id).delete(force=given.force)
