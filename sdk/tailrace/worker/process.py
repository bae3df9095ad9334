"""A worker as a process of its own, made from the workflows and activities of some modules."""

import asyncio
import gc
import importlib
import inspect
import logging
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from tailrace.client import Client
from tailrace.definitions import definition_of, workflow_class_of
from tailrace.errors import TailraceError
from tailrace.interceptors import Plugin
from tailrace.transport import DEFAULT_URL, Token
from tailrace.worker.worker import Worker

# At the default of 700, looking for cycles is about a fifteenth of a short workflow's cost.
GC_THRESHOLD_OBJECTS = 20_000

_log = logging.getLogger("tailrace.worker")


def serve(
    modules: Sequence[str],
    *,
    task_queue: str,
    url: str = DEFAULT_URL,
    namespace: str = "default",
    token: Token | None = None,
    plugins: Sequence[Plugin] = (),
    **worker_options: Any,
) -> None:
    """Works until SIGTERM or SIGINT, and drains. A second signal cuts the draining short.

    Args:
        modules: Where its workflows and activities are. Each is a dotted name, looked for in the
            working directory first, or a `.py` file.
        task_queue: The queue to take tasks from.
        url: The server's address.
        namespace: The namespace to work in.
        token: A bearer token, or a function that gives one.
        plugins: Given to its client, so that their codecs apply too.
        worker_options: Passed to `Worker`.
    """
    workflows, activities = find_definitions(modules)
    # After the imports, so that the modules' own logging set-up stands.
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")

    async def work() -> None:
        async with Client(url, namespace=namespace, token=token, plugins=plugins) as client:
            worker = Worker(
                client,
                task_queue=task_queue,
                workflows=workflows,
                activities=activities,
                **worker_options,
            )
            running = asyncio.create_task(worker.run())

            def drain() -> None:
                _log.info("Finishing the tasks in hand")
                worker.stop()
                _on_stop_signal(running.cancel)

            _on_stop_signal(drain)
            served: list[Any] = [*workflows, *activities]
            names = ", ".join(getattr(each, "__name__", type(each).__name__) for each in served)
            _log.info('Working on the task queue "%s" at %s: %s', task_queue, url, names)
            with suppress(asyncio.CancelledError):
                await running

    if sys.platform == "win32":
        from asyncio import run
    else:
        from uvloop import run

    gc.freeze()
    gc.set_threshold(GC_THRESHOLD_OBJECTS)
    run(work())


def _on_stop_signal(action: Callable[[], object]) -> None:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        if sys.platform == "win32":
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(action))
        else:
            loop.add_signal_handler(number, action)


def find_definitions(modules: Sequence[str]) -> tuple[list[type], list[Callable[..., Any]]]:
    members = [member for name in modules for member in _members_of(name)]
    workflows = [member for member in members if workflow_class_of(member)]
    activities = [member for member in members if _is_activity(member)]
    if not (workflows or activities):
        raise TailraceError(
            f"There is no @workflow.defn or @activity.defn in {', '.join(modules)}."
        )
    return list(dict.fromkeys(workflows)), list(dict.fromkeys(activities))


def _is_activity(member: object) -> bool:
    """A callable class is served through the instances that the module has made of it."""
    found = definition_of(member)
    return found is not None and found.kind == "activity" and not inspect.isclass(member)


def import_users_module(name: str) -> ModuleType:
    """`name` is a dotted name, looked for in the working directory first, or a `.py` file."""
    folders = [Path.cwd()]
    if name.endswith(".py"):
        folders.insert(0, Path(name).resolve().parent)
    sys.path[:0] = map(str, folders)
    module_name = Path(name).stem if name.endswith(".py") else name
    try:
        return importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if not f"{module_name}.".startswith(f"{error.name}."):
            raise
        raise TailraceError(f"There is no module {name} in {folders[0]} or installed.") from None


def _members_of(name: str) -> list[Any]:
    return [
        it
        for it in vars(import_users_module(name)).values()
        if inspect.isclass(it) or inspect.isroutine(it) or definition_of(type(it))
    ]
