"""A batch that runs on remembered rows commits only what it would have under locks."""

import asyncio
from datetime import timedelta
from functools import partial

import pytest

from app.engine.errors import WrongState
from app.engine.namespace import Namespace, StreamSettings
from app.engine.stream import lifecycle
from app.engine.stream.fields import Lifecycle
from app.engine.stream.state import StreamKey
from app.engine.transaction import Workspace
from app.engine.workflow.stash import Stashed, StashKey
from app.services.batches import fresh_id
from app.services.committer import FIRST_GUESSED_OPERATIONS
from app.store.optimistic import MAX_KEPT_ROWS, Memory
from app.store.schema import SCHEMA_VERSION, SchemaChanged
from tests.support import eventually_async
from tests.support.stalls import open_transaction

SPACE = Namespace(name="default", stream=StreamSettings(enabled=True))
GUARD = StreamKey("default", "", "guard")
STEP, TOTAL, EXTRA = (StashKey("default", "run", it) for it in ("step", "total", "extra"))


def set_note(key, value):
    return f"""
        INSERT INTO tailrace.stash VALUES ('default', 'run', '{key.slot}', '{{"value":{value}}}')
        ON CONFLICT (namespace, run_id, slot) DO UPDATE SET state = excluded.state
    """


class Counter:
    """Adds `STEP`, and `EXTRA` if that exists, to `TOTAL`. It counts how often its rule ends."""

    def __init__(self, lanes):
        self.lanes, self.runs, self.now, self.total = lanes, 0, None, 0

    def rule(self, tx):
        tx.get(GUARD)
        step, total, extra = (getattr(tx.get(it), "value", 0) for it in (STEP, TOTAL, EXTRA))
        self.runs, self.now = self.runs + 1, tx.now
        if not step:
            raise WrongState("there is no step")
        tx.put(TOTAL, Stashed(value=total + step + extra))
        return total + step + extra

    async def add(self):
        """Returns by how much the total grew."""
        self.runs, before = 0, self.total
        self.total = await self.lanes.commit(SPACE, self.rule, GUARD, STEP, TOTAL, EXTRA)
        return self.total - before


@pytest.fixture
async def counter(lanes, monkeypatch):
    """Its next addition starts with a guess."""
    lanes.database.execute(set_note(STEP, 1))
    await lanes.commit(SPACE, partial(lifecycle.create, stream_id="guard", lifecycle=Lifecycle()))
    counter = Counter(lanes)
    await counter.add()
    monkeypatch.setattr("app.store.optimistic.Memory.should_guess", lambda _: True)
    return counter


async def test_a_right_guess_commits_in_one_statement(lanes, counter):
    last_statement = """
        SELECT query FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = 'tailrace'
    """

    async def commits_in_one():
        assert await counter.add() == 1
        return counter.runs == 1 and lanes.database.value(last_statement).startswith("WITH guess")

    # Another database's commit, at the wrong moment, also spoils a guess.
    await eventually_async(commits_in_one)
    stored = "SELECT tailrace.readable(state) ->> 'value' FROM tailrace.stash WHERE slot = 'total'"
    assert lanes.database.value(stored) == str(counter.total)


@pytest.mark.parametrize(
    ("change", "growth"),
    [(set_note(STEP, 5), 5), (set_note(EXTRA, 10), 11), (set_note(TOTAL, 100), 100)],
    ids=["read", "absent", "written"],
)
async def test_a_row_that_has_changed_is_noticed(lanes, counter, change, growth):
    lanes.database.execute(change)
    assert (await counter.add(), counter.runs) == (growth, 2)


async def test_a_refusal_is_never_made_from_memory(lanes, counter):
    lanes.database.execute(set_note(STEP, 0))
    with pytest.raises(WrongState):
        await counter.add()
    lanes.database.execute(set_note(STEP, 3))
    assert await counter.add() == 3


async def test_large_batches_are_not_guessed_for_a_while_after_a_wrong_guess(lanes, counter):
    def add_many():
        counter.runs = 0
        rows = GUARD, STEP, TOTAL, EXTRA
        return asyncio.gather(*[lanes.commit(SPACE, counter.rule, *rows) for _ in range(size)])

    size, runs = FIRST_GUESSED_OPERATIONS + 4, []
    for step in range(2, 22):
        lanes.database.execute(set_note(STEP, step))
        await add_many()
        runs.append(counter.runs // size)
    # Each guess is wrong here, and runs the rules twice.
    assert runs[runs.index(2) :][:11] == [2, 1, 1, 1, 1, 2, 1, 1, 1, 1, 2]


def test_memory_is_bounded_and_forgets_the_rows_that_were_used_longest_ago():
    memory = Memory()
    for number in range(3 * MAX_KEPT_ROWS):
        workspace = Workspace(fresh_id)
        for key in StashKey("default", "run", str(number)), *([TOTAL] if number % 500 == 0 else []):
            workspace.load(key, b"{}")
        memory.keep(workspace)
        assert TOTAL in memory.rows and len(memory.rows) <= MAX_KEPT_ROWS


async def test_a_held_guard_is_waited_for(lanes, counter):
    with open_transaction(lanes.database, "SELECT FROM tailrace.streams FOR UPDATE"):
        adding = asyncio.ensure_future(counter.add())
        waiters = "SELECT count(*) FROM pg_locks WHERE NOT granted"
        await eventually_async(lambda: lanes.database.value(waiters))
        lanes.database.execute(set_note(STEP, 4))
    assert await adding == 4


async def test_a_change_between_the_snapshot_and_the_lock_is_noticed(lanes, counter):
    """The statement reads the clock after its snapshot and before its locks, so it pauses there."""
    lanes.database.execute(
        """
        CREATE OR REPLACE FUNCTION tailrace.now() RETURNS timestamptz LANGUAGE plpgsql AS $$
        BEGIN
            PERFORM pg_advisory_xact_lock_shared(1);
            RETURN statement_timestamp();
        END $$;
        SELECT pg_advisory_lock(1)
        """
    )
    adding = asyncio.ensure_future(counter.add())
    waiters = "SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = 'advisory'"
    await eventually_async(lambda: lanes.database.value(waiters))
    lanes.database.execute(f"SELECT FROM tailrace.streams FOR UPDATE; {set_note(EXTRA, 10)}")
    lanes.database.execute("SELECT pg_advisory_unlock(1)")
    assert await adding == 11


@pytest.mark.parametrize("hours", [1, -1])
async def test_a_clock_that_has_moved_is_noticed(lanes, counter, hours):
    lanes.database.advance_clock(timedelta(hours=hours))
    before = lanes.database.value("SELECT tailrace.now()")
    await counter.add()
    assert before <= counter.now <= lanes.database.value("SELECT tailrace.now()")


async def test_time_never_runs_backwards(counter):
    times = []
    for _ in range(50):
        await counter.add()
        times.append(counter.now)
    assert times == sorted(times)


async def test_a_later_schema_is_noticed(lanes, counter):
    lanes.database.execute(f"INSERT INTO tailrace.migrations VALUES ({SCHEMA_VERSION + 1}, '')")
    with pytest.raises(SchemaChanged):
        await counter.add()
