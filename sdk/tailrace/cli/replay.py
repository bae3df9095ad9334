"""`tailrace workflow replay`, and `export`, which saves a history for it."""

from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator
from pathlib import Path

from tailrace.cli.arguments import FILTER_HELP, UsageError, users_code
from tailrace.cli.output import as_json, escaped, print_lines
from tailrace.client import Client
from tailrace.codecs import CodecError
from tailrace.errors import ApplicationError, NotFoundError, TailraceError
from tailrace.worker import Replayer
from tailrace.worker.process import find_definitions
from tailrace.worker.saved_histories import HistoryError, SavedHistory

_HISTORY_SUFFIXES = (".json", ".jsonl")


def add_replay_flags(command: ArgumentParser) -> None:
    command.add_argument(
        "modules", metavar="MODULE", nargs="+", help="Where the workflows are, as for a worker."
    )
    source = command.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--file",
        dest="files",
        type=Path,
        nargs="+",
        action="extend",
        metavar="PATH",
        help="Saved histories, or folders of .json and .jsonl files. No server is needed.",
    )
    source.add_argument("--query", help=f"{FILTER_HELP} An empty one matches every run.")


async def export(client: Client, given: Namespace) -> None:
    """Print a run's whole history, with the stream records that it read, for `replay`."""
    handle = client.get_workflow_handle(given.workflow_id, run_id=given.run_id)
    print_lines([as_json(await handle.fetch_history())])


async def replay(client: Client, given: Namespace) -> None:
    """Check that the present code replays saved histories, or the runs that match a filter."""
    with users_code():
        workflows, _ = find_definitions(given.modules)
        replayer = Replayer(workflows, namespace=client.namespace, plugins=client.plugins)
    counts = {"ok": 0, "failed": 0, "refused": 0}
    async for name, history in _histories(client, given):
        outcome, message = _outcome_of(replayer, history)
        counts[outcome] += 1
        line = escaped(f"{outcome:<7}  {name}  {message or ''}".rstrip())
        fields = {"history": name, "outcome": outcome, "message": message}
        print_lines([as_json(fields) if given.json else line])
    if not (total := sum(counts.values())):
        message = "There is no history to replay."
        raise NotFoundError(message, status=404, code="not_found", reason="not_found")
    if counts["failed"]:
        raise ApplicationError(f"{counts['failed']} of {total} histories do not replay.")
    if counts["refused"]:
        raise UsageError(f"{counts['refused']} of {total} histories cannot be read.")


def _outcome_of(replayer: Replayer, history: SavedHistory) -> tuple[str, str | None]:
    try:
        if isinstance(history, Path) and not history.is_file():
            raise HistoryError("There is no such file.")
        replayer.replay(history)
    except (HistoryError, CodecError) as error:
        return "refused", str(error)
    except (Exception, BaseExceptionGroup) as error:
        return "failed", str(error) if isinstance(error, TailraceError) else repr(error)
    return "ok", None


async def _histories(client: Client, given: Namespace) -> AsyncIterator[tuple[str, SavedHistory]]:
    if given.files:
        for path in (each for given_path in given.files for each in _files_of(given_path)):
            yield str(path), path
        return
    async for run in client.list_workflows(given.query or None):
        try:
            handle = client.get_workflow_handle(run.workflow_id, run_id=run.run_id)
            history = await handle.fetch_history()
        except NotFoundError:
            # Its retention has ended since it was listed.
            continue
        yield f"{run.workflow_id} {run.run_id}", history


def _files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(each for each in path.rglob("*") if each.suffix.lower() in _HISTORY_SUFFIXES)
