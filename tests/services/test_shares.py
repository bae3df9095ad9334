"""Queues and the connection pool serve namespaces in turn, and refuse a flood first."""

import asyncio
from functools import partial

import pytest

from app.engine.namespace import Namespace
from app.engine.shapes import MIB
from app.routers.http.uploads import MAX_BYTES_PER_TURN, UploadTurns
from app.services.backlog import Backlog
from app.services.batches import Entry
from app.store.shares import NODE_SHARE, FairSemaphore, Share, current_share
from tests.support import eventually_async


def add(backlog, name, count, size=0):
    """Returns how many were admitted."""
    entries = [Entry(Namespace(name=name), print, size=size) for _ in range(count)]
    for entry in entries:
        backlog.add(entry)
    refusals = [entry.future.exception() for entry in entries if entry.future.done()]
    assert {it.reason for it in refusals} <= {"overloaded"}
    return count - len(refusals)


@pytest.mark.parametrize(("size", "admitted"), [(0, [1000, 500, 250]), (MIB, [101, 50, 25])])
async def test_each_flood_gets_half_of_what_is_left_and_a_bystander_finds_room(size, admitted):
    backlog = Backlog(1000, 100 * MIB)
    assert [add(backlog, f"flood-{it}", 1500, size) for it in range(3)] == admitted
    for number in range(3, 20):
        add(backlog, f"flood-{number}", 300, size)
    assert add(backlog, "quiet", 20, size=100) == 20


async def test_a_namespaces_jobs_take_no_room_from_its_callers():
    backlog = Backlog(1000, MIB)
    token = current_share.set(Share("a", is_background=True))
    assert add(backlog, "a", 1500) == 1000
    current_share.reset(token)
    assert add(backlog, "a", 100) == 100


async def test_shares_take_turns_across_batches_that_bytes_cut_short():
    backlog = Backlog(1000, 100 * MIB)
    for name, count in {"a": 50, "b": 50, "quiet": 1}.items():
        add(backlog, name, count, MIB)
    batches = [await backlog.take(2 * MIB) for _ in range(3)]
    names = [[entry.namespace.name for entry in batch] for batch in batches]
    assert names == [["a", "b"], ["quiet", "a"], ["b", "a"]]


async def test_a_share_has_one_heavy_operation_at_a_time():
    backlog = Backlog(1000, MIB)
    add(backlog, "a", 2)
    first, second = await backlog.claim(), asyncio.create_task(backlog.claim())
    await asyncio.sleep(0)
    add(backlog, "b", 1)
    assert (await second).namespace.name == "b"
    backlog.release(first)
    assert (await backlog.claim()).namespace.name == "a"


async def test_a_namespace_holds_half_of_the_pool_and_waiters_take_turns():
    pool, order = FairSemaphore(4), []
    a, b, c = Share("a"), Share("b"), Share("c")
    assert [pool.try_acquire(it) for it in (a, a, a, b, b)] == [True, True, False, True, True]

    async def borrow(share):
        await pool.acquire(share)
        order.append(share)
        pool.release(share)

    waiters = [asyncio.create_task(borrow(it)) for it in (a, a, a, c, c, NODE_SHARE)]
    await asyncio.sleep(0)
    waiters.pop(1).cancel()
    pool.release(a)
    await asyncio.gather(*waiters)
    assert order == [NODE_SHARE, a, c, a, c]


async def test_uploads_past_a_turns_budget_wait_and_namespaces_take_turns():
    turns, resumed = UploadTurns(), []
    assert not turns.is_over_budget(MAX_BYTES_PER_TURN)
    for name in ["flood"] * 100 + ["quiet"]:
        assert turns.is_over_budget(1)
        turns.wait(f"/api/v1/namespaces/{name}/appends".encode(), partial(resumed.append, name))
    await asyncio.sleep(0)
    assert resumed == ["flood", "quiet"]
    assert not turns.is_over_budget(1)
    await eventually_async(lambda: len(resumed) == 101)
