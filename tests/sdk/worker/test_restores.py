"""A worker's cached run is not trusted once the database has gone back in time."""

import itertools

from tailrace import Client, Worker, workflow
from tailrace.worker.cache import RunCache
from tests.sdk.worker.helpers import events_of

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'tailrace'"
# What another worker handles after the restore, by where that leaves the first one's cache.
STORIES = {"ahead": [], "level": ["Y"], "behind": ["Y", "Z"]}


@workflow.defn
class Collects:
    def __init__(self):
        self.words = []

    @workflow.run
    async def run(self):
        await workflow.wait_condition(lambda: "end" in self.words)
        return self.words

    @workflow.signal
    def add(self, word: str):
        self.words.append(word)

    @workflow.query
    def so_far(self):
        return self.words


async def test_results_and_queries_follow_the_restored_history(start_server, database, monkeypatch):
    server = start_server()
    tables = [row["tablename"] for row in database.sql(TABLES)]
    lasting_cache = RunCache(100)
    lasting_cache.clear = lambda: None

    def worker(*, is_first):
        """The first worker keeps its cache throughout, as if it had only lost its connection."""
        with monkeypatch.context() as patch:
            if is_first:
                patch.setattr("tailrace.worker.worker.RunCache", lambda _: lasting_cache)
            return Worker(client, task_queue="q", workflows=[Collects])

    async def add(handle, word):
        await handle.signal(Collects.add, word)
        assert word in await handle.query(Collects.so_far)

    async with Client(server.url) as client:
        runs = {}
        async with worker(is_first=True):
            for story, ask in itertools.product(STORIES, ["task", "query"]):
                handle = await client.start_workflow(Collects.run, id=story + ask, task_queue="q")
                await add(handle, "before")
                runs[story, ask] = handle
        database.execute(
            "".join(f"CREATE TABLE public.{it} AS TABLE tailrace.{it};" for it in tables)
        )
        async with worker(is_first=True):
            for handle in runs.values():
                await add(handle, "X")

        server.kill()
        database.execute(
            f"TRUNCATE {', '.join(f'tailrace.{it}' for it in tables)};"
            + "".join(f"INSERT INTO tailrace.{it} TABLE public.{it};" for it in tables)
        )
        server.start()
        async with worker(is_first=False):
            for (story, _), handle in runs.items():
                for word in STORIES[story]:
                    await add(handle, word)

        async with worker(is_first=True):
            for (story, ask), handle in runs.items():
                if ask == "query":
                    assert await handle.query(Collects.so_far) == ["before", *STORIES[story]]
                await handle.signal(Collects.add, "end")
                assert await handle.result() == ["before", *STORIES[story], "end"]
                assert not await events_of(handle, "WorkflowTaskFailed", "WorkflowTaskTimedOut")
