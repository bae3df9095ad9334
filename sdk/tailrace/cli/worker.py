"""`tailrace worker`."""

import traceback
from argparse import Namespace
from pathlib import Path

from tailrace.cli.arguments import (
    Subparsers,
    UsageError,
    add_connection_flags,
    count,
    given_options,
)
from tailrace.errors import TailraceError

_PACKAGE = Path(__file__).parents[1]
_COUNTS = {
    "max_concurrent_workflow_tasks": "Default: 100",
    "max_concurrent_activities": "Default: 100",
    "max_concurrent_local_activities": "Default: 100",
    "max_cached_workflows": "Runs kept in memory between their tasks. Default: 1000",
}


def add_commands(groups: Subparsers) -> None:
    summary = "Run the workflows and activities of Python modules."
    command = groups.add_parser("worker", help=summary, description=summary, allow_abbrev=False)
    command.add_argument(
        "modules",
        metavar="MODULE",
        nargs="+",
        help="A dotted name, looked for in the current directory first; or a .py file.",
    )
    command.add_argument("--task-queue", default="default", help="Default: default")
    command.add_argument("--identity", help="Its name in histories. Default: PID@HOST")
    for name, text in _COUNTS.items():
        command.add_argument(f"--{name.replace('_', '-')}", type=count, metavar="N", help=text)
    command.add_argument(
        "--graceful-shutdown-timeout",
        metavar="DURATION",
        help="How long running tasks get to finish after SIGTERM. Default: 10s",
    )
    add_connection_flags(command)
    command.set_defaults(run=run)


def run(given: Namespace) -> None:
    from tailrace.worker import serve

    names = ("task_queue", "url", "namespace", "token", "identity", "graceful_shutdown_timeout")
    try:
        serve(given.modules, **given_options(given, *names, *_COUNTS))
    except TailraceError:
        raise
    except Exception as error:
        raise UsageError(_in_the_users_terms(error)) from None


def _in_the_users_terms(error: Exception) -> str:
    """The error, with the lines of the user's own code that led to it."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not (Path(frame.filename).is_relative_to(_PACKAGE) or "importlib" in frame.filename)
    ]
    is_on_import = any(frame.name == "<module>" for frame in frames)
    if not (is_on_import or isinstance(error, SyntaxError)):
        return str(error)
    lines = [*traceback.format_list(frames), *traceback.format_exception_only(error)]
    return f"the module cannot be imported:\n{''.join(lines).rstrip()}"
