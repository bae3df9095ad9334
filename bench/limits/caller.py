"""A namespace's routes, and a worker played by hand. Nothing is retried, so any error shows."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, TypeVar

import aiohttp
from pydantic_core import from_json, to_json

from bench.measure import BenchError, expect, together

Json = dict[str, Any]
ItemT = TypeVar("ItemT")

CALLS_AT_ONCE = 64
MAX_TASKS_PER_POLL = 100
MAX_ITEMS_PER_CALL = 200
COMPLETE = {"type": "CompleteWorkflowExecution"}
CONTINUE = {"type": "ContinueAsNewWorkflowExecution"}


def command(kind: str, **fields: object) -> Json:
    return {"type": kind, **fields}


def names(count: int) -> list[str]:
    return [f"n{number}" for number in range(count)]


def chunks(items: Sequence[ItemT], size: int) -> list[Sequence[ItemT]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


async def for_each(items: Iterable[ItemT], call: Callable[[ItemT], Awaitable[object]]) -> None:
    remaining = iter(items)

    async def call_remaining() -> None:
        for item in remaining:
            await call(item)

    await together(call_remaining() for _ in range(CALLS_AT_ONCE))


class Caller:
    """Unless told otherwise, its workflow is `w`, on the task queue `q`."""

    def __init__(self, session: aiohttp.ClientSession, url: str) -> None:
        self.session, self.url = session, url

    async def call(
        self, method: str, path: str, body: Json | None = None, status: int = 200
    ) -> Any:
        data = None if body is None else to_json(body)
        async with self.session.request(method, f"{self.url}/{path}", data=data) as response:
            content = await response.read()
        if response.status != status:
            raise BenchError(f"{method} {path:.60}: {response.status} {content[:200].decode()}")
        return from_json(content)

    async def post(self, path: str, **body: object) -> Any:
        return await self.call("POST", path, body)

    async def get(self, path: str) -> Any:
        return await self.call("GET", path)

    async def start(self, workflow_id: str = "w", **fields: object) -> str:
        defaults = {"workflow_type": "T", "task_queue": "q", "task_timeout": "30m"}
        run_id: str = (await self.post(f"workflows/{workflow_id}", **defaults | fields))["run_id"]
        return run_id

    async def take(self, kind: str, count: int, queue: str = "q") -> list[Json]:
        tasks: list[Json] = []
        fields = {"history": "new"} if kind == "workflow" else {}
        while len(tasks) < count:
            wanted = min(count - len(tasks), MAX_TASKS_PER_POLL)
            path = f"task-queues/{queue}/{kind}-tasks/poll"
            found = (await self.post(path, wait="60s", max_tasks=wanted, **fields))["tasks"]
            expect("a task within 60 s", bool(found), True)
            tasks += found
        return tasks

    async def task(self) -> Json:
        return (await self.take("workflow", 1))[0]

    async def woken_task(self) -> Json:
        await self.post("workflows/w/signal/go")
        return await self.task()

    async def first_task(self, **fields: object) -> Json:
        await self.start("w", **fields)
        return await self.task()

    async def complete(self, task: Json, commands: Iterable[Json] = ()) -> None:
        await self.post(
            "workflow-tasks/complete", task_token=task["task_token"], commands=list(commands)
        )

    async def complete_all(self, kind: str, tasks: Sequence[Json], **fields: object) -> None:
        for some in chunks(tasks, MAX_ITEMS_PER_CALL):
            replies = [{"task_token": task["task_token"], **fields} for task in some]
            answer = await self.call("POST", "tasks/complete", {f"{kind}_tasks": replies})
            expect("refused replies", answer["errors"], [])

    async def append_all(self, appends: Sequence[Json]) -> None:
        for some in chunks(appends, MAX_ITEMS_PER_CALL):
            results = (await self.post("appends", appends=some))["results"]
            expect("refused appends", [it["error"] for it in results if it["error"]], [])

    async def start_many(self, count: int, commands: Sequence[Json]) -> None:
        """Workflows on the queue `many`, whose first tasks give these commands."""
        await for_each(names(count), lambda name: self.start(name, task_queue="many"))
        tasks = await self.take("workflow", count, "many")
        await self.complete_all("workflow", tasks, commands=commands)

    async def reset_to(self, task: Json) -> None:
        path = f"workflows/w/reset?run_id={task['run_id']}"
        await self.post(path, workflow_task_finish_event_id=task["started_event_id"])

    async def count_events(self, kind: str, query: str = "") -> int:
        """Reads the whole history."""
        count, position = 0, 1
        while True:
            page = await self.get(f"workflows/w/history?from_event_id={position}{query}")
            if not page["events"]:
                return count
            count += sum(event["type"] == kind for event in page["events"])
            position = page["next_event_id"]

    async def expect_events(self, kind: str, count: int) -> None:
        expect(f"{kind} events", await self.count_events(kind), count)
