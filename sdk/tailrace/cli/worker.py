"""`tailrace worker`."""

from argparse import Namespace

from tailrace.cli.arguments import (
    Subparsers,
    add_connection_flags,
    count,
    given_options,
    given_plugins,
    users_code,
)
from tailrace.worker import serve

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
    command.add_argument("--build-id", help="The version of its code. A run stays with its build.")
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
    names = ("task_queue", "url", "namespace", "token", "identity", "graceful_shutdown_timeout")
    options = given_options(given, *names, "build_id", *_COUNTS)
    with users_code():
        serve(given.modules, plugins=given_plugins(given), **options)
