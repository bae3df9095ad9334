"""Finishing a job, while others change it."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from app.store import jobs
from app.store.jobs import Ending
from app.store.parameters import literals
from app.store.statements import statement
from tests.support import eventually_async
from tests.support.stalls import open_transaction

KEY = "default", "alarm:run"
LEASE = timedelta(hours=1)
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
ENQUEUE = "enqueue_jobs", *literals([(*KEY, LONG_AGO, b"{}", LONG_AGO)], binary=[3])
RENEW = "renew_jobs", [KEY[0]], [KEY[1]], LEASE
WAITERS = """
SELECT count(*) FROM pg_stat_activity
WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


async def run(connection, name, *arguments):
    await connection.execute(statement(name), *arguments)


async def claim(pool):
    """The job's generation, if it is due."""
    leases = (await jobs.claim(pool, 10, LEASE)).leases
    return next((it.generation for it in leases if (it.namespace, it.key) == KEY), None)


@pytest.fixture
async def claimed(open_pool):
    pool = open_pool()
    async with pool.connection() as connection:
        await run(connection, *ENQUEUE)
    return pool, await claim(pool)


@pytest.mark.parametrize("change", [ENQUEUE, RENEW], ids=["enqueued", "renewed"])
async def test_a_job_that_changes_as_it_is_finished_is_due_at_once(
    database, claimed, in_background, change
):
    pool, generation = claimed
    async with pool.connection() as connection, connection.transaction():
        await run(connection, *change)
        finishing = in_background(jobs.finish(pool, [Ending(*KEY, generation, None, False)]))
        await eventually_async(lambda: database.value(WAITERS))
    await finishing

    again = await claim(pool)
    assert again is not None
    await jobs.finish(pool, [Ending(*KEY, again, None, False)])
    assert not database.value("SELECT count(*) FROM tailrace.jobs WHERE key = $1", KEY[1])


async def test_of_two_runs_that_end_together_the_later_generation_counts(database, claimed):
    pool, generation = claimed
    endings = [Ending(*KEY, generation - 1, None, False), Ending(*KEY, generation, LEASE, True)]
    await jobs.finish(pool, endings)

    assert await claim(pool) is None
    assert database.value("SELECT failures FROM tailrace.jobs WHERE key = $1", KEY[1]) == 1


async def test_a_job_whose_row_is_held_keeps_no_other_from_being_finished(database, claimed):
    pool, generation = claimed
    add_jobs(database, "other", 1)
    [other] = (await jobs.claim(pool, 10, LEASE)).leases
    endings = [Ending(*KEY, generation, None, False), Ending(*other[:3], None, False)]
    with open_transaction(database, f"SELECT FROM tailrace.jobs WHERE key = '{KEY[1]}' FOR UPDATE"):
        await jobs.finish(pool, endings)
    left = database.sql("SELECT key FROM tailrace.jobs WHERE key <> 'sweep:all'")
    assert left == [{"key": KEY[1]}]


def add_jobs(database, namespace, count, due="-1 hour"):
    database.execute(
        "INSERT INTO tailrace.jobs (namespace, key, due_time, run_time, job) "
        f"SELECT '{namespace}', 'x:' || n, now() + '{due}', now() + '{due}', '{{}}' "
        f"FROM generate_series(1, {count}) n"
    )


async def test_an_even_claim_gives_each_namespace_with_due_jobs_its_part(database, open_pool):
    add_jobs(database, "flood", 1000, due="-2 hours")
    add_jobs(database, "full", 1000)
    add_jobs(database, "later", 5, due="1 hour")
    add_jobs(database, "quiet", 2)
    claim = await jobs.claim(open_pool(), 30, LEASE, ["full", "default"])
    assert Counter(it.namespace for it in claim.leases) == {"flood": 15, "quiet": 2}
