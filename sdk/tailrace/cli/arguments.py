"""What the commands share: the connection flags, and the reading of JSON arguments."""

import asyncio
import json
import os
import sys
import traceback
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, Protocol

from tailrace.client import Client
from tailrace.errors import TailraceError
from tailrace.interceptors import Plugin
from tailrace.transport import DEFAULT_URL
from tailrace.worker.process import import_users_module

# Long enough for a quick restart, and short enough for somebody who forgot to start the server.
DEFAULT_RETRY_TIMEOUT = "2s"
# For commands that follow something, and should outlast a slow restart.
FOLLOW_RETRY_SECONDS = 60.0

FILTER_HELP = "A filter, such as \"WorkflowType = 'Order' AND ExecutionStatus = 'running'\"."

_PACKAGE = Path(__file__).parents[1]

Handler = Callable[[Client, Namespace], Awaitable[None]]


class UsageError(TailraceError):
    """The command cannot be carried out as it was given."""


class Subparsers(Protocol):
    def add_parser(self, name: str, **options: Any) -> ArgumentParser: ...


class PrintVersion(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(version("tailrace"))
        parser.exit()


def add_group(groups: Subparsers, name: str, summary: str) -> Subparsers:
    group = groups.add_parser(name, help=summary, description=summary)
    return group.add_subparsers(required=True, metavar="COMMAND")


def add_connection_flags(command: ArgumentParser) -> Any:
    flags = command.add_argument_group("connection")
    for name, default, summary in (
        ("url", DEFAULT_URL, f"Default: $TAILRACE_URL, or {DEFAULT_URL}"),
        ("namespace", "default", "Default: $TAILRACE_NAMESPACE, or default"),
        ("token", None, "A bearer token. Default: $TAILRACE_TOKEN"),
    ):
        value = os.environ.get(f"TAILRACE_{name.upper()}") or default
        flags.add_argument(f"--{name}", default=value, help=summary)
    flags.add_argument(
        "--plugin",
        dest="plugins",
        action="append",
        metavar="MODULE:NAME",
        help="A tailrace.Plugin to load, for its codecs and interceptors. Repeatable. "
        "Default: those in $TAILRACE_PLUGINS, separated by commas",
    )
    return flags


@contextmanager
def users_code() -> Iterator[None]:
    """Around what imports the user's modules. An error names the lines of theirs that led to it."""
    try:
        yield
    except TailraceError:
        raise
    except Exception as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if not Path(frame.filename).is_relative_to(_PACKAGE)
            and not any(name in frame.filename for name in ("importlib", "contextlib"))
        ]
        if not (any(it.name == "<module>" for it in frames) or isinstance(error, SyntaxError)):
            raise UsageError(str(error)) from None
        lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
        raise UsageError(f"the module cannot be imported:\n{''.join(lines).rstrip()}") from None


def given_plugins(given: Namespace) -> list[Plugin]:
    plugins = []
    for name in given.plugins or os.environ.get("TAILRACE_PLUGINS", "").replace(",", " ").split():
        module, _, attribute = name.rpartition(":")
        with users_code():
            plugin = getattr(import_users_module(module), attribute, None) if module else None
        if not isinstance(plugin, Plugin):
            raise UsageError(f"{name!r} is not the MODULE:NAME of a tailrace.Plugin")
        plugins.append(plugin)
    return plugins


def add_command(commands: Subparsers, name: str, handler: Handler) -> ArgumentParser:
    """A command that calls the server. The handler's docstring is its help."""
    summary = handler.__doc__
    command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    command.add_argument("--json", action="store_true", help="Print JSON, one value a line.")
    add_connection_flags(command).add_argument(
        "--retry-timeout",
        metavar="DURATION",
        default=DEFAULT_RETRY_TIMEOUT,
        help=f"How long to go on trying while it is unreachable. Default: {DEFAULT_RETRY_TIMEOUT}",
    )
    command.set_defaults(run=lambda given: asyncio.run(_call(handler, given)))
    return command


async def _call(handler: Handler, given: Namespace) -> None:
    async with Client(
        given.url,
        namespace=given.namespace,
        token=given.token,
        retry_timeout=given.retry_timeout,
        plugins=given_plugins(given),
    ) as client:
        await handler(client, given)


async def prepare_to_follow(client: Client) -> None:
    """Find out quickly whether the server is there; from then on, be patient with it."""
    transport = client.transport
    await transport.get("/healthz")
    transport.retry_seconds = max(transport.retry_seconds, FOLLOW_RETRY_SECONDS)


def add_limit_flag(command: ArgumentParser) -> None:
    command.add_argument(
        "--limit", type=count, default=100, help="List at most this many; 0 is all. Default: 100"
    )


def add_input_flag(command: ArgumentParser, flag: str = "--input", of: str = "An") -> None:
    command.add_argument(
        flag,
        type=json_value,
        action="append",
        default=[],
        metavar="JSON",
        help=f"{of} argument: JSON, @FILE, or @- for standard input. Repeatable.",
    )


def count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"JSON has no {name}")


def parse_json(source: str | bytes) -> Any:
    """Bytes may be UTF-8 or UTF-16, with or without a byte order mark."""
    try:
        return json.loads(source, parse_constant=_refuse_constant)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def json_value(text: str) -> Any:
    try:
        if not text.startswith("@"):
            return parse_json(text)
        return parse_json(sys.stdin.buffer.read() if text == "@-" else Path(text[1:]).read_bytes())
    except OSError as error:
        raise ArgumentTypeError(f"cannot read {text[1:]!r}: {error.strerror}") from None
    except ValueError as error:
        hint = "" if text.startswith("@") else """; text needs its own quotes, as in '"hello"'"""
        raise ArgumentTypeError(f"{text!r:.80} is not JSON ({error}){hint}") from None


def text_pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise ArgumentTypeError(f"{text!r:.80} is not KEY=VALUE")
    return key, value


def json_pair(text: str) -> tuple[str, Any]:
    """KEY=VALUE, where a value that is not JSON is text."""
    key, value = text_pair(text)
    try:
        return key, parse_json(value)
    except ValueError:
        return key, value


def add_pairs_flag(
    command: ArgumentParser, flag: str, summary: str, read: Callable[[str], Any] = json_pair
) -> None:
    command.add_argument(
        flag,
        type=read,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"{summary} Repeatable.",
    )


def given_options(given: Namespace, *names: str) -> dict[str, Any]:
    """The flags among these that were given, by the name that the API has for them too."""
    return {name: value for name in names if (value := getattr(given, name)) is not None}
