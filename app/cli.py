"""The command `tailrace-server`. Its flags are made from the fields of `Config`."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable
from importlib.metadata import version
from typing import get_origin

from .config import Config, read_config
from .engine.errors import Refusal
from .process.logs import configure_logs
from .store.connector import Unreachable

DATABASE_FIELDS = ("data_dir", "postgres_bin", "database_url", "log_level", "log_format")
TOKEN_FIELDS = ("auth_secret", "auth_audience", "auth_issuer", "auth_permissions_claim")


def main() -> None:
    if sys.platform == "win32":
        sys.exit("tailrace-server: the server needs Linux or macOS: run it in WSL or a container")
    arguments = build_parser().parse_args()
    try:
        config = _read_config(arguments)
        configure_logs(config)
        arguments.run(config, arguments)
    except Refusal as error:
        sys.exit(f"tailrace-server: {error.message}")
    except Unreachable as error:
        sys.exit(f"tailrace-server: cannot connect to the database at {error}")


def build_parser() -> ArgumentParser:
    # Imported late, because it needs modules that only Unix has.
    from .process import commands

    parser = ArgumentParser(
        prog="tailrace-server", description="A durable workflow server with durable streams."
    )
    parser.add_argument("--version", action="version", version=version("tailrace"))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add_command(name: str, summary: str, fields: Iterable[str]) -> ArgumentParser:
        command = subparsers.add_parser(
            name,
            help=summary,
            description=summary,
            epilog="A server flag is also a variable: --data-dir is TAILRACE_DATA_DIR.",
            allow_abbrev=False,
        )
        for field in fields:
            _add_flag(command, field)
        return command

    start = add_command("start", "Run the server.", Config.model_fields)
    start.set_defaults(run=lambda config, _: commands.start(config))

    migrate = add_command("migrate", "Bring the schema up to date, as start does.", DATABASE_FIELDS)
    migrate.set_defaults(run=lambda config, _: commands.migrate(config))

    check = add_command("check", "Audit the stored data; exit 1 if it is damaged.", DATABASE_FIELDS)
    check.add_argument("--namespace", help="Audit only this namespace.")
    check.set_defaults(run=lambda config, given: commands.check(config, given.namespace))

    token = add_command("token", "Print a bearer token signed with the secret.", TOKEN_FIELDS)
    token.add_argument(
        "--permission",
        action="append",
        required=True,
        help="NAMESPACE:read, :write or :admin, where * is every namespace. Repeatable.",
    )
    token.add_argument("--ttl", default="1h", help="How long it lasts, such as 30d. Default: 1h")
    token.set_defaults(
        run=lambda config, given: commands.token(config, given.permission, given.ttl)
    )
    return parser


def _flag(field_name: str) -> str:
    return f"--{field_name}".replace("_", "-")


def _add_flag(command: ArgumentParser, name: str) -> None:
    field = Config.model_fields[name]
    action, summary = "store", (field.description or "").replace("%", "%%")
    if field.annotation is bool:
        action = "store_true"
    elif get_origin(field.annotation) in (list, dict):
        action, summary = "append", f"{summary} Repeatable."
    elif default := field.get_default(call_default_factory=True):
        summary = f"{summary} Default: {default}".replace("%", "%%")
    command.add_argument(_flag(name), action=action, default=SUPPRESS, help=summary)


def _read_config(arguments: Namespace) -> Config:
    given = {name: value for name, value in vars(arguments).items() if name in Config.model_fields}
    return read_config(given, _flag)
