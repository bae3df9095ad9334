"""A long history slows no task, and many runs slow no list."""

from functools import partial
from itertools import pairwise
from typing import Any

from bench.drivers import TASK_QUEUE
from bench.lab import Lab, Site
from bench.measure import Meter, Sample, expect, fresh_id
from bench.programs import Steps
from bench.report import Report, at_most
from tailrace import WorkflowHandle

STEPS_PER_TURN = 100
PAGE_SIZE = 20
FILTERS = {
    "a rare type": "WorkflowType = 'Rare'",
    "a common type and status": "WorkflowType = 'Common' AND ExecutionStatus = 'Terminated'",
    "a search attribute": "Tier = 'rare'",
    "any problem": "TailraceProblem IS NOT NULL",
    "a rare problem": "TailraceProblem = 'workflow_task_failing'",
}
# Copies of the one real run. The rare ones are the oldest, so a scan by time would find them last.
COPY_RUN = """
INSERT INTO tailrace.runs
SELECT copy.*
FROM tailrace.runs AS run, generate_series(1, $1::integer - 1) AS age,
    LATERAL (SELECT CASE WHEN age >= $1 - $2 THEN 'Rare' ELSE 'Common' END AS type) AS chosen,
    jsonb_populate_record(run, jsonb_build_object(
        'run_id', md5(age::text), 'first_run_id', md5(age::text), 'execution_id', 'copy-' || age,
        'type', chosen.type, 'start_time', run.start_time - age * interval '1 second',
        'problem', CASE WHEN chosen.type = 'Rare' THEN 'workflow_task_failing'
            WHEN age % 100 = 0 THEN 'activity_failing' END,
        'search_attributes', jsonb_build_object('Tier', lower(chosen.type))
    )) AS copy
"""


async def steps(lab: Lab, report: Report) -> None:
    count = max(lab.plan.size(STEPS_PER_TURN), 10)
    # The young run would reach the usual number while it is measured, and so put both runs' type
    # off early tasks for a while.
    settings = {"history.suggestContinueAsNewEvents": 100}
    async with lab.site(settings, has_worker=True) as site:

        async def turn(handle: WorkflowHandle[Any, Any]) -> Sample:
            meter = Meter(site.roles)
            times = await handle.execute_update(Steps.advance, count)
            expect("steps", len(times), count)
            return meter.sample([later - earlier for earlier, later in pairwise(times)], count)

        turns = []
        for age in (5000, 500):
            handle = await site.client.start_workflow(
                Steps.run, id=fresh_id(), task_queue=TASK_QUEUE
            )
            for _ in range(lab.plan.size(age) // count):
                await handle.execute_update(Steps.advance, count)
            turns.append(partial(turn, handle))
        old, young = await lab.interleave(*turns)
    report.ratio(
        "A workflow's step 5,000, against its step 500", "p50_ms", old, young, at_most(1.3)
    )


async def _seed_runs(site: Site, count: int) -> None:
    handle = await site.client.start_workflow("Common", id="real", task_queue=TASK_QUEUE)
    await handle.terminate()
    await site.sql(COPY_RUN, count, PAGE_SIZE)
    await site.sql("VACUUM ANALYZE tailrace.runs")
    expect("runs", await site.client.count_workflows(), count)


async def _read_page(site: Site, query: str) -> None:
    page = await site.client.transport.get("workflows", {"query": query, "page_size": PAGE_SIZE})
    expect("runs on the page", len(page["executions"]), PAGE_SIZE)


async def lists(lab: Lab, report: Report) -> None:
    unlimited = {"frontend.visibilityRPS": 0}
    async with lab.site(unlimited) as large, lab.site(unlimited) as small:
        await _seed_runs(large, lab.plan.size(100_000))
        await _seed_runs(small, lab.plan.size(10_000))
        for name, query in FILTERS.items():
            ours, theirs = await lab.compare(large, small, partial(_read_page, query=query))
            title = f"A list page by {name}: 100,000 runs, against 10,000"
            report.ratio(title, "p50_ms", ours, theirs, at_most(2))
