"""`tailrace channel`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from tailrace.cli.arguments import (
    Handler,
    Subparsers,
    add_command,
    add_group,
    add_limit_flag,
    add_pairs_flag,
    count,
    prepare_to_follow,
    text_pair,
)
from tailrace.cli.output import as_json, as_text, print_lines, print_list, print_object
from tailrace.client import Client
from tailrace.client.channels import Channel
from tailrace.records import Notification


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "channel", "Notify and follow channels; manage their callbacks.")

    def on_a_channel(name: str, handler: Handler) -> ArgumentParser:
        command = add_command(commands, name, handler)
        command.add_argument("channel", metavar="CHANNEL")
        command.add_argument("--workflow", metavar="ID", help="The workflow that it is linked to.")
        return command

    notifying = on_a_channel("notify", notify)
    notifying.add_argument("--counter", type=count, help="Default: the latest plus one.")
    notifying.add_argument("--position", help="Any text that tells receivers where to look.")
    add_pairs_flag(notifying, "--metadata", "Sent with the notification.")
    tailing = on_a_channel("tail", tail)
    tailing.add_argument("--after-counter", type=count, default=0, help="Default: 0")
    tailing.add_argument("--no-follow", action="store_true", help="Stop after those it has now.")
    registering = on_a_channel("register", register)
    registering.add_argument("callback_url", metavar="URL")
    registering.add_argument("--listener-id", help="Makes a repeat do nothing. Default: random.")
    registering.add_argument("--secret", help="Sign each post, as Standard Webhooks do.")
    add_pairs_flag(registering, "--header", "Sent with each post.", text_pair)
    for command in (on_a_channel("unregister", unregister), on_a_channel("retry-now", retry_now)):
        command.add_argument("listener_id", metavar="LISTENER_ID")
    on_a_channel("describe", describe)
    add_limit_flag(add_command(commands, "list", list_channels))


def _channel(client: Client, given: Namespace) -> Channel:
    owner = client if given.workflow is None else client.get_workflow_handle(given.workflow)
    return owner.channel(given.channel)


async def notify(client: Client, given: Namespace) -> None:
    """Tell a channel's listeners that something has moved on."""
    answer = await _channel(client, given).notify(
        given.counter, position=given.position, metadata=dict(given.metadata)
    )
    print_object(given, asdict(answer))


async def tail(client: Client, given: Namespace) -> None:
    """Print a channel's notifications as they come."""
    channel, after_counter = _channel(client, given), given.after_counter
    if given.no_follow:
        while notifications := (await channel.poll(after_counter)).notifications:
            print_lines(_line(given, each) for each in notifications)
            after_counter = notifications[-1].counter
    else:
        await prepare_to_follow(client)
        async for notification in channel.follow(after_counter):
            print_lines([_line(given, notification)])


def _line(given: Namespace, notification: Notification) -> str:
    if given.json:
        return as_json(asdict(notification))
    facts = [as_text(fact) for fact in (notification.position, notification.metadata) if fact]
    return "  ".join([f"{notification.counter:>4}", *facts])


async def register(client: Client, given: Namespace) -> None:
    """Have the server post a channel's notifications to a URL."""
    listener_id = await _channel(client, given).register(
        given.callback_url,
        headers=dict(given.header),
        secret=given.secret,
        listener_id=given.listener_id,
    )
    print_object(given, {"listener_id": listener_id})


async def retry_now(client: Client, given: Namespace) -> None:
    """Post to a failing webhook at once."""
    print_object(given, {"retried": await _channel(client, given).retry_now(given.listener_id)})


async def unregister(client: Client, given: Namespace) -> None:
    """Remove a callback."""
    await _channel(client, given).unregister(given.listener_id)


async def describe(client: Client, given: Namespace) -> None:
    """Show a channel's latest notification and its listeners."""
    print_object(given, (await _channel(client, given).describe()).raw)


async def list_channels(client: Client, given: Namespace) -> None:
    """List the independent channels."""
    columns = ("channel", "latest.counter", "listener_count", "retained_count")
    await print_list(given, client.list_channels(), columns)
