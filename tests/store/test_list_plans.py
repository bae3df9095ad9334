"""A filtered page reads as many rows from a large table as from a small one."""

import json

from app.engine.filters.fields import WORKFLOWS
from app.engine.filters.parsing import parse
from app.store import lists
from app.store.database import Database
from app.store.statements import statement

PAGE_SIZE = 50
# Runs 1 to 20 are the rare ones, and the oldest, so that a scan by time would find them last.
ADD_RUNS = """
INSERT INTO tailrace.runs
SELECT 'default', md5(n::text), 'workflow', 'order-' || n, md5(n::text), 1,
    CASE WHEN n <= 20 THEN 'Rare' ELSE 'Type' || n % 5 END, 'q',
    CASE WHEN n <= 20 THEN 'failed' WHEN n % 50 = 0 THEN 'canceled' ELSE 'completed' END,
    time, time, true, jsonb_build_object('Customer', 'c' || n, 'Region', 'r' || n % 3), '{}',
    CASE WHEN n <= 20 THEN 'workflow_task_failing' WHEN n % 100 = 0 THEN 'activity_failing' END,
    n <= 20, CASE WHEN n <= 20 THEN 'old' ELSE 'new' END, rare, rare, rare,
    CASE WHEN n <= 20 THEN time + interval '10 years' END
FROM generate_series($1::integer, $2::integer) n,
    LATERAL (SELECT '2020-01-01Z'::timestamptz + n * interval '1 minute' AS time) t,
    LATERAL (SELECT CASE WHEN n <= 20 THEN 'rare' END AS rare) r
"""
FILTERS = [
    "",
    "WorkflowType = 'Rare'",
    "WorkflowType = 'Type1'",
    "ExecutionStatus = 'Failed'",
    "ExecutionStatus = 'Running'",
    "ExecutionStatus = 'Completed'",
    "ExecutionStatus IN ('Failed', 'TimedOut')",
    "WorkflowType = 'Rare' AND ExecutionStatus = 'Failed'",
    "WorkflowId = 'order-7'",
    "WorkflowId STARTS_WITH 'order-'",
    "WorkflowId STARTS_WITH 'refund-'",
    "RunId = 'none'",
    "StartTime BETWEEN '2020-01-02' AND '2020-01-03'",
    "CloseTime < '2020-01-01T00:30:00Z'",
    "CloseTime BETWEEN '2020-01-02' AND '2020-01-04'",
    "CloseTime IS NULL",
    "Customer = 'c7'",
    "Region = 'r1'",
    "TailraceProblem IS NOT NULL",
    "TailraceProblem = 'activity_failing'",
    "TailraceProblem = 'workflow_task_failing'",
    "TailracePaused = true",
    "TailracePaused != false",
    "TailraceBuildId = 'old'",
    "TailraceScheduleId = 'rare'",
    "ParentWorkflowId = 'rare'",
    "RootWorkflowId = 'rare'",
    "ExecutionTime > '2029-01-01'",
    "ExecutionTime < '2020-01-01T00:30:00Z'",
]


def rows_read(plan):
    own = plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)
    return max([own * plan["Actual Loops"], *map(rows_read, plan.get("Plans", []))])


SEARCHES = {
    **{
        it: lists.runs("default", "workflow", parse(it, WORKFLOWS), None, PAGE_SIZE)
        for it in FILTERS
    },
    "own attributes": lists.attributes_in_use("default", ["TailraceProblem"]),
}


async def measure(connection, search):
    async with connection.transaction():
        await connection.execute(statement("plan_for_filter"))
        explain = f"EXPLAIN (ANALYZE, FORMAT JSON) {search.sql}"
        return rows_read(
            json.loads(await connection.fetchval(explain, *search.arguments))[0]["Plan"]
        )


async def test_a_page_of_100000_runs_reads_no_more_than_twice_that_of_10000(postgres):
    with postgres.create_database() as database:
        pool, costs = Database(database.url), []
        for first, last in ((1, 10_000), (10_001, 100_000)):
            database.sql(ADD_RUNS, first, last)
            database.sql("ANALYZE tailrace.runs")
            async with pool.connection() as connection:
                costs.append({name: await measure(connection, it) for name, it in SEARCHES.items()})
        pool.close()
    small, large = costs
    assert {it: (small[it], large[it]) for it in SEARCHES if large[it] > 2 * small[it]} == {}
    assert max(large.values()) <= 10 * PAGE_SIZE
