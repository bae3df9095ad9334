"""A stream costs the same however long it is, and however many workflows follow it."""

import time
from collections import Counter
from functools import partial

from bench.drivers import TASK_QUEUE
from bench.drivers.tailrace import NAMESPACE
from bench.lab import Lab, Site
from bench.measure import BODY, Sample, closed_loop, expect, percentiles, together, until
from bench.programs import Subscriber
from bench.report import Report, at_most
from bench.usage import resident_megabytes
from tailrace import Client

STREAM = "long"
SEED_BATCH = 1000
RARE_RECORDS = 10
TAIL_RECORDS = 100
SPACED_APPENDS = 3


async def seed(site: Site, count: int) -> None:
    stream = await site.client.create_stream(STREAM)
    batch = [BODY] * min(SEED_BATCH, count // RARE_RECORDS)
    for _ in range(RARE_RECORDS):
        await stream.append(BODY, topic="rare")
        batches = range(count // RARE_RECORDS // len(batch))
        await together(stream.append(*batch, topic="common") for _ in batches)
    await site.sql("VACUUM ANALYZE")


async def _append(site: Site) -> None:
    await site.client.stream(STREAM).append(BODY, topic="common")


async def read_tail(site: Site) -> None:
    page = await site.client.stream(STREAM).poll(last_n=TAIL_RECORDS)
    expect("the tail", (len(page.records), page.next_offset), (TAIL_RECORDS, page.head_offset))


async def read_rare(site: Site) -> None:
    page = await site.client.stream(STREAM).poll(from_offset=0, topic="rare")
    expect("rare records", len(page.records), RARE_RECORDS)


async def _read_everything(lab: Lab, site: Site, count: int) -> Sample:
    """From a fresh node, whose heap has no room left over from the seeding."""
    async with (
        lab.node("--database-url", site.database_url) as node,
        Client(node.url, namespace=NAMESPACE) as client,
    ):
        before = peak = resident_megabytes(node.child.pid)
        start, seen = time.monotonic(), 0
        async for batch in client.stream(STREAM).read_json(from_offset=0):
            expect("the next offset", batch[0]["offset"], seen)
            seen += len(batch)
            peak = max(peak, resident_megabytes(node.child.pid))
        expect("records read", seen, count)
        return {"added_mb": peak - before, "per_second": seen / (time.monotonic() - start)}


async def long_stream(lab: Lab, report: Report) -> None:
    roomy = {"stream.maxStoredBytes": 2**30}
    calls = {"An append": _append, "A tail read": read_tail, "A rare topic's read": read_rare}
    async with lab.site(roomy) as large, lab.site(roomy) as small:
        await together([seed(large, lab.plan.size(1_000_000)), seed(small, lab.plan.size(100_000))])
        for name, call in calls.items():
            ours, theirs = await lab.compare(large, small, call)
            title = f"{name}: 1,000,000 records, against 100,000"
            report.ratio(title, "p50_ms", ours, theirs, at_most(1.3))
        count = (await large.client.stream(STREAM).close()).offset + 1
        [samples] = await lab.interleave(partial(_read_everything, lab, large, count))
    title = "Reading 1,000,000 records over SSE"
    report.amount(f"{title}: memory added to the server", "added_mb", samples, at_most(50))
    report.amount(f"{title}: records", "per_second", samples)


async def subscribers(lab: Lab, report: Report) -> None:
    count = lab.plan.size(1000)
    appended: Counter[str] = Counter()
    async with lab.site(has_worker=True) as site:

        async def append(stream_id: str) -> None:
            await site.client.stream(stream_id).append(BODY)
            appended[stream_id] += 1

        async def spaced(stream_id: str) -> Sample:
            latencies = []
            for _ in range(SPACED_APPENDS):
                await lab.settle()
                start = time.monotonic()
                await append(stream_id)
                latencies.append(time.monotonic() - start)
                await site.drain()
            return percentiles(latencies)

        async def back_to_back(stream_id: str) -> Sample:
            window = lab.plan.window(site.roles, share=0.2)
            sample = await closed_loop([partial(append, stream_id)], window)
            await site.drain()
            return sample

        async def have_subscribed() -> bool:
            return len((await followed.describe()).consumers) == count

        followed = await site.client.create_stream("followed")
        await site.client.create_stream("alone")
        start_one = partial(site.client.start_workflow, task_queue=TASK_QUEUE)
        handles = await together(
            start_one(Subscriber.run, "followed", id=f"subscriber-{n}") for n in range(count)
        )
        await site.drain()
        await until(have_subscribed)
        calm = await lab.interleave(partial(spaced, "followed"), partial(spaced, "alone"))
        busy = await lab.interleave(
            partial(back_to_back, "followed"), partial(back_to_back, "alone")
        )
        await followed.close()
        delivered = await together(handle.result() for handle in handles)
        expect("records delivered", set(delivered), {appended["followed"]})
    title = "An append with 1,000 subscribed workflows, against none"
    report.ratio(title, "p50_ms", calm[0], calm[1], at_most(2))
    report.ratio("The same while earlier appends are being delivered", "p50_ms", busy[0], busy[1])
