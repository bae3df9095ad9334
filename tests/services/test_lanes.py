"""An operation that is costly, endless or blocked delays only itself."""

import asyncio
import itertools
import threading
import time
from functools import partial

import pytest

from app.engine.errors import Refusal, TooLarge
from app.engine.namespace import Namespace, StreamSettings
from app.engine.stream import lifecycle
from app.engine.stream.fields import Lifecycle
from app.engine.stream.state import StreamKey
from app.engine.transaction import Search
from app.engine.workflow.stash import Stashed, StashKey
from app.services import batches, committer, heavy
from app.services.batches import Entry, RowHeld
from app.store import lookups
from tests.support import eventually_async
from tests.support.stalls import open_transaction

BUSY, QUIET = (Namespace(name=it, stream=StreamSettings(enabled=True)) for it in ("busy", "quiet"))


def note(tx, number):
    return StashKey(tx.space, "run", str(number))


def write_note(tx, number=0):
    tx.put(note(tx, number), Stashed(value=number))
    return number


def notes(lanes):
    return lanes.database.value("SELECT count(*) FROM tailrace.stash WHERE namespace = 'busy'")


def stream(name):
    return StreamKey("busy", "", name)


def create_stream(lanes, name):
    return lanes.commit(BUSY, partial(lifecycle.create, stream_id=name, lifecycle=Lifecycle()))


def is_on_the_loop():
    return threading.current_thread() is threading.main_thread()


def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


@pytest.mark.parametrize("way", ["commit", "view"])
async def test_others_are_served_while_a_heavy_operation_runs(lanes, way):
    is_running, may_end = threading.Event(), threading.Event()

    def labour(tx):
        key = note(tx, 0)
        tx.require(key)
        while not may_end.is_set():
            tx.put(key, None)
            if not is_on_the_loop():
                is_running.set()
        return "done"

    labouring = asyncio.ensure_future(getattr(lanes, way)(BUSY, labour))
    await eventually_async(is_running.is_set)
    for namespace in (QUIET, BUSY):
        assert await lanes.commit(namespace, partial(write_note, number=7)) == 7
        assert await lanes.view(namespace, lambda tx: tx.get(note(tx, 7)).value) == 7
    may_end.set()
    assert await labouring == "done"


async def test_an_operation_on_thousands_of_rows_loads_them_off_the_quick_lane(lanes):
    def rewrite(tx):
        tx.require(*(note(tx, number) for number in range(5000)))
        for number in range(5000):
            write_note(tx, number)
        return is_on_the_loop()

    assert await lanes.commit(BUSY, rewrite) is False
    assert notes(lanes) == 5000


class AllNotes(Search, frozen=True):
    row_type = StashKey

    def matches(self, key, value):
        return True


@pytest.mark.parametrize(("max_rows", "is_quick"), [(3, True), (2, False)])
async def test_a_search_that_finds_too_much_moves_its_operation(
    lanes, monkeypatch, max_rows, is_quick
):
    async def answer(_, search):
        return [StashKey(search.namespace, "run", str(number)) for number in range(3)]

    monkeypatch.setitem(lookups.ANSWERS, AllNotes, answer)
    monkeypatch.setattr(batches, "MAX_FOUND_ROWS", max_rows)
    await lanes.commit(BUSY, lambda tx: [write_note(tx, number) for number in range(3)])
    found = await lanes.commit(BUSY, lambda tx: (len(tx.find(AllNotes("busy"))), is_on_the_loop()))
    assert found == (3, is_quick)


async def test_a_heavy_operation_keeps_its_transaction_from_looking_idle(lanes, monkeypatch):
    monkeypatch.setattr(heavy, "KEEP_ALIVE_SECONDS", 0.02)
    statements = """
        SELECT state_change FROM pg_stat_activity
        WHERE datname = current_database() AND state = 'idle in transaction'
    """

    def wait_for_signs_of_life(tx):
        seen = set()
        while len(seen - {None}) < 3:
            seen.add(lanes.database.value(statements))
        return write_note(tx)

    await lanes.commit(BUSY, wait_for_signs_of_life, size=committer.MAX_BATCH_BYTES + 1)
    assert notes(lanes) == 1


def load_for_ever(tx):
    for number in itertools.count():
        tx.get(note(tx, number))
        write_note(tx, number)


def work_for_ever(tx):
    while True:
        write_note(tx)


@pytest.mark.parametrize(
    ("operation", "limit"), [(load_for_ever, "200 rounds"), (work_for_ever, "0.2 s of work")]
)
async def test_what_can_never_fit_is_refused_for_good_with_a_logged_cause(
    lanes, monkeypatch, caplog, operation, limit
):
    if operation is work_for_ever:
        monkeypatch.setattr(heavy, "MAX_HEAVY_SECONDS", 0.2)
    with pytest.raises(TooLarge, match=limit) as caught:
        await lanes.commit(BUSY, operation)
    assert (caught.value.reason, notes(lanes)) == ("operation_too_large", 0)
    [logged] = [it for it in caplog.records if it.message == "an operation is too large"]
    assert (logged.namespace, logged.limit) == ("busy", limit)
    assert logged.operation.endswith(operation.__name__)
    assert (batches.TOO_MANY_ROUNDS in caplog.messages) == (operation is load_for_ever)


async def test_what_can_never_fit_may_record_its_own_failure(lanes):
    def fail_own_task(tx):
        try:
            load_for_ever(tx)
        except Refusal as refusal:
            tx.undo()
            tx.get(note(tx, "failure"))
            return write_note(tx, refusal.reason)

    assert await lanes.commit(BUSY, fail_own_task) == "operation_too_large"
    assert notes(lanes) == 1


async def test_rounds_that_do_not_finish_are_charged_and_a_bystander_goes_ahead(lanes):
    order = []

    def costly(tx, number):
        spin(0.02)
        tx.get(note(tx, number))
        return write_note(tx, number)

    futures = [lanes.commit(BUSY, partial(costly, number=number)) for number in range(15)]
    futures.append(lanes.commit(QUIET, lambda tx: tx.get(note(tx, 0))))
    for index, future in enumerate(futures):
        future.add_done_callback(lambda _, index=index: order.append(index))
    assert await asyncio.gather(*futures) == [*range(15), None]
    assert order.index(15) <= 1


async def test_a_held_row_is_waited_for_up_to_a_limit_or_not_at_all(lanes, monkeypatch):
    monkeypatch.setattr(committer, "MAX_BLOCKED_SECONDS", 0.3)
    await create_stream(lanes, "held")
    impatient = Entry(BUSY, lambda tx: tx.get(stream("held")), may_wait=False)
    with open_transaction(lanes.database, "SELECT FROM tailrace.streams FOR UPDATE"):
        patient = lanes.commit(BUSY, impatient.operation)
        lanes.committer.submit(impatient)
        with pytest.raises(RowHeld):
            await impatient.future
        assert not patient.done()
        with pytest.raises(RowHeld):
            await patient
        assert lanes.committer.health.problem() is None


async def test_a_row_that_comes_free_is_not_kept_waiting_by_a_crowd_behind_another(lanes):
    hold = "SELECT FROM tailrace.streams WHERE name = '{}' FOR UPDATE".format
    await asyncio.gather(create_stream(lanes, "a"), create_stream(lanes, "b"))
    with open_transaction(lanes.database, hold("a")):
        with open_transaction(lanes.database, hold("b")):
            crowd = [create_stream(lanes, "a") for _ in range(2000)]
            brief = create_stream(lanes, "b")
            await create_stream(lanes, "c")
            assert not brief.done()
        await brief
        assert not any(it.done() for it in crowd)
    await asyncio.gather(*crowd)


UNCOMMITTED_STREAM = """
    INSERT INTO tailrace.streams
    VALUES ('busy', '', 'new', 1, gen_random_uuid(), null, 0, now(), null, false, null, '')
"""


async def test_an_uncommitted_insert_delays_only_the_same_insert(lanes):
    with open_transaction(lanes.database, UNCOMMITTED_STREAM):
        repeats = [create_stream(lanes, "new") for _ in range(3)]
        for batch in range(3):
            others = [create_stream(lanes, f"{batch}-{number}") for number in range(5)]
            await asyncio.gather(*others, lanes.commit(QUIET, write_note))
        assert not any(it.done() for it in repeats)
        assert lanes.committer.health.problem() is None
    assert sorted(it.created for it in await asyncio.gather(*repeats)) == [False, False, True]


async def test_a_write_that_waits_for_any_other_row_delays_only_itself(lanes):
    await lanes.commit(BUSY, write_note)
    with open_transaction(lanes.database, "SELECT FROM tailrace.stash FOR UPDATE"):
        blocked = lanes.commit(BUSY, write_note)
        assert await lanes.commit(QUIET, write_note) == 0
        assert not blocked.done()
    assert await blocked == 0


async def test_each_hook_sees_what_the_one_before_it_added(lanes):
    seen = []

    def add(workspace):
        seen.append(len(workspace.changes()))
        return [Entry(BUSY, partial(write_note, number=len(seen)))]

    lanes.committer.hooks = committer.Hooks(before_commit=[add, add])
    await lanes.commit(BUSY, write_note)
    assert (seen, notes(lanes)) == ([1, 2], 3)
