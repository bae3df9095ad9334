"""Saves a small database with open workflows and streams, as this release writes it.

Run it once for each release that changes what is stored, and never edit what it has saved:

    python -m tests.upgrades.save tests/upgrades/saved/0.2.sql
"""

import asyncio
import re
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from app.store.embedded.programs import find_programs
from tailrace import Client, Worker
from tests.support import Api, Postgres, Server, eventually_async
from tests.upgrades import operated
from tests.upgrades.programs import WORKER, Parent, Reciter


async def leave_work_open(url):
    api = Api(url, "default")
    api.configure(retention="36500d")
    api.post("streams/numbers")
    api.post("streams/numbers/records", records=[{"body": 1}, {"body": 2}])
    api.post("streams/numbers/records", records=[{"body": 3}], producer_id="p", sequence=1)
    api.post("streams/closed")
    api.post("streams/closed/records", records=[{"body": "a\0b", "topic": "t"}])
    api.post("streams/closed/close", result="kept")

    async def is_settled():
        reciter, parent = api.get("workflows/reciter"), api.get("workflows/parent")
        total = api.http.get("workflows/total").json()
        return (
            [it["attempt"] for it in reciter["pending_activities"]] == [2]
            and [it["offset"] for it in total.get("cursors", [])] == [3]
            and not (parent["pending_workflow_task"] or total["pending_workflow_task"])
        )

    async with Client(url) as client, Worker(client, **WORKER, identity="worker"):
        await client.start_workflow(Reciter.run, ["a", "b"], id="reciter", task_queue="saved")
        await client.start_workflow(Parent.run, id="parent", task_queue="saved")
        await eventually_async(is_settled)
    api.post("workflows/parent/signal/note", input="before", request_id="first-note")
    api.close()


@contextmanager
def scratch_database(migrated):
    """Yields a temporary folder, and a database in it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "cluster").mkdir()
        with Postgres(folder / "cluster") as postgres, postgres.create_database(migrated) as made:
            yield folder, made


def dump(database):
    options = ["--inserts", "--no-owner", "--no-privileges", "--schema", "tailrace"]
    command = [find_programs(None, None) / "pg_dump", *options, database.url]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    # Comments, psql's own commands, and settings that other versions of PostgreSQL may not know.
    dropped = r"--.*|\\\w+ .*|SET (?!check_function_bodies).*|SELECT pg_catalog.set_config.*|"
    return re.sub(rf"^({dropped})\n", "", text, flags=re.MULTILINE)


def save(path):
    with scratch_database(migrated=True) as (folder, database):
        with Server(folder, database=database) as server:
            asyncio.run(leave_work_open(server.url))
            settings = {"retention": "36500d", "settings": {"stream.enabled": True}}
            server.http.post("/api/v1/namespaces", json={"name": operated.NAME, **settings})
            with closing(Api(server.url, operated.NAME)) as api:
                operated.leave_open(api)
        path.write_text(dump(database))


if __name__ == "__main__":
    save(Path(sys.argv[1]))
