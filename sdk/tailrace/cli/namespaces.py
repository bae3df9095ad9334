"""`tailrace namespace`."""

from argparse import Namespace
from typing import Any

from tailrace.cli.arguments import (
    Subparsers,
    add_command,
    add_group,
    add_limit_flag,
    add_pairs_flag,
    given_options,
)
from tailrace.cli.output import print_list, print_object
from tailrace.client import Client


def add_commands(groups: Subparsers) -> None:
    commands = add_group(groups, "namespace", "Create, inspect and change namespaces.")
    for name, handler in (("create", create), ("update", update)):
        command = add_command(commands, name, handler)
        command.add_argument("name", metavar="NAME")
        command.add_argument("--retention", metavar="DURATION", help="For closed runs and streams.")
        command.add_argument("--active-cluster", metavar="NAME", help="The one that serves it.")
        add_pairs_flag(command, "--set", "A setting, such as stream.enabled=true; null resets it.")
    describing = add_command(commands, "describe", describe)
    describing.add_argument("name", metavar="NAME", nargs="?", help="Default: the one in use.")
    add_limit_flag(add_command(commands, "list", list_namespaces))


def _fields(given: Namespace) -> dict[str, Any]:
    return given_options(given, "retention", "active_cluster") | {"settings": dict(given.set)}


async def create(client: Client, given: Namespace) -> None:
    """Create a namespace."""
    print_object(given, (await client.namespaces.create(given.name, **_fields(given))).raw)


async def update(client: Client, given: Namespace) -> None:
    """Change a namespace's retention, settings or active cluster."""
    print_object(given, (await client.namespaces.update(given.name, **_fields(given))).raw)


async def describe(client: Client, given: Namespace) -> None:
    """Show a namespace and all its settings."""
    print_object(given, (await client.namespaces.describe(given.name or client.namespace)).raw)


async def list_namespaces(client: Client, given: Namespace) -> None:
    """List the namespaces that the caller may read."""
    await print_list(given, client.namespaces.list(), ("name", "retention", "active_cluster"))
