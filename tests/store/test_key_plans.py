"""A statement is planned once, perhaps on empty tables, and must stay quick as they grow."""

import json
import re

import pytest

from app.store.database import Database
from app.store.statements import statements
from app.store.tables import TABLES

KEY_COLUMNS = {table.name: row_type.__struct_fields__ for row_type, table in TABLES.items()}
KEY_COLUMNS["jobs"] = ("namespace", "key")
BY_KEY = [
    *(
        name
        for table in TABLES.values()
        for verb in ("lock", "wait_for", "check", "changed", "read", "delete")
        if (name := f"{verb}_{table.name}") in statements()
    ),
    *("dequeue_jobs", "renew_jobs", "finish_jobs", "unlocked_jobs"),
]
# These walk one table, and look each row up in another.
LOOKED_UP_IN = {
    "floors_of_closed_runs": "runs",
    "consumers_to_wake": "executions",
    "due_channels": "streams",
}


@pytest.fixture(scope="module", params=["never analyzed", "analyzed while empty"])
def empty_database(postgres, request):
    with postgres.create_database() as database:
        if request.param == "analyzed while empty":
            database.execute("VACUUM ANALYZE")
        yield database


def scans(plan):
    """Each table that is read other than by a row's address, and the index condition."""
    if "Relation Name" in plan and plan["Node Type"] not in ("ModifyTable", "Tid Scan"):
        yield plan["Relation Name"], plan.get("Index Cond") or plan.get("Recheck Cond", "")
    for child in plan.get("Plans", []):
        yield from scans(child)


async def scans_of(database, name):
    text, pool = statements()[name], Database(database.url)
    nulls = ", ".join(["null"] * max(map(int, re.findall(r"\$(\d+)", text))))
    async with pool.connection() as connection:
        await connection.execute(f"PREPARE planned AS {text}")
        plan = await connection.fetchval(f"EXPLAIN (FORMAT JSON) EXECUTE planned ({nulls})")
    pool.close()
    return list(scans(json.loads(plan)[0]["Plan"]))


def unused_key_columns(table, condition):
    return [column for column in KEY_COLUMNS[table] if f"({column} = " not in condition]


async def test_every_row_is_found_by_its_whole_key(empty_database):
    faults = []
    for name in [*BY_KEY, *LOOKED_UP_IN]:
        found = await scans_of(empty_database, name)
        found = [scan for scan in found if scan[0] == LOOKED_UP_IN.get(name, scan[0])]
        found = [scan for scan in found if scan[0] != "migrations"]
        assert found, name
        faults += [(name, *scan) for scan in found if unused_key_columns(*scan)]
    assert faults == []


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("next_tickets", "fairness"),
        ("lines_with_backlog", "blocked_by"),
        ("tasks_of_poll", "poll_id"),
        ("open_runs_by_build", "task_queue"),
        ("pending_activities_by_id", "activity_id"),
        ("drop_pending", "run_id"),
    ],
)
async def test_tasks_are_found_without_reading_a_backlog(empty_database, name, column):
    conditions = [condition for _, condition in await scans_of(empty_database, name)]
    assert conditions
    assert [it for it in conditions if f"({column} " not in it] == []


async def test_claimed_jobs_are_found_by_time_alone(empty_database):
    found = await scans_of(empty_database, "claim_jobs")
    (condition,) = (condition for table, condition in found if table == "jobs")
    assert "run_time <=" in condition


async def test_jobs_that_are_claimed_evenly_are_found_by_namespace(empty_database):
    found = await scans_of(empty_database, "claim_jobs_evenly")
    conditions = [condition for table, condition in found if table == "jobs"]
    assert conditions
    assert [it for it in conditions if "(namespace >" not in it] == []
