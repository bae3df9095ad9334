"""The command `tailrace`. Every error leaves here as a message and an exit status."""

import os
import signal
import sys
from argparse import ArgumentParser
from enum import IntEnum

from tailrace.cli import (
    batches,
    channels,
    limits,
    mending,
    namespaces,
    schedules,
    streams,
    task_queues,
    worker,
    workflows,
)
from tailrace.cli.arguments import PrintVersion
from tailrace.cli.output import describe_failure, escaped
from tailrace.errors import ApiError, FailureError, TailraceError


class Exit(IntEnum):
    REFUSED = 1
    USAGE = 2
    NOT_FOUND = 3
    WORK_FAILED = 4
    UNAVAILABLE = 5
    INTERRUPTED = 128 + signal.SIGINT
    PIPE_CLOSED = 141


_EXIT_OF_STATUS = {404: Exit.NOT_FOUND} | dict.fromkeys((502, 503, 504), Exit.UNAVAILABLE)
_HINTS = {
    "unreachable": "Start one with `tailrace-server start`, or name another with --url.",
    "unauthenticated": "Give a token with --token or TAILRACE_TOKEN.",
}


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="tailrace",
        description="Work with the workflows, streams and channels of a Tailrace server.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=PrintVersion, nargs=0, help="Print the version.")
    groups = parser.add_subparsers(required=True, metavar="COMMAND")
    work = workflows, mending, schedules, batches, task_queues, limits
    for module in (*work, streams, channels, namespaces, worker):
        module.add_commands(groups)
    return parser


def main(words: list[str] | None = None) -> None:
    arguments = build_parser().parse_args(words)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
    except BrokenPipeError:
        # Otherwise Python would complain as it flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(Exit.PIPE_CLOSED)
    except (TailraceError, ValueError) as error:
        status, lines = _explain(error)
        print("tailrace:", "\n".join(map(escaped, lines)), file=sys.stderr)
        sys.exit(status)


def _explain(error: Exception) -> tuple[Exit, list[str]]:
    if isinstance(error, ApiError):
        hint = [_HINTS[error.reason]] if error.reason in _HINTS else []
        status = _EXIT_OF_STATUS.get(error.status, Exit.REFUSED)
        return status, [f"{error.message} ({error.reason})", *hint]
    if isinstance(error, FailureError):
        return Exit.WORK_FAILED, describe_failure(error)
    return Exit.USAGE, str(error).split("\n")
