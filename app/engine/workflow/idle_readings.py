"""The readings that a run has no cursor or parked read on, kept out of its header.

A run may read a thousand streams, and holds a floor on each until it closes. Once it has more than
a few such readings they move to rows, so that they add nothing to the cost of its other changes.
Whatever is about to use one recalls it first. A closed run has them all in its header again.
"""

from ..stream import addressing, caps
from ..stream.state import Stream
from ..transaction import Row, Search, Transaction
from .state import Reading, Run

MAX_IDLE_READINGS_IN_HEADER = 16


class ReadingKey(Row[Reading], frozen=True):
    """Guarded by its run."""

    run_id: str
    incarnation: str
    shape = Reading


class ReadingsOfRun(Search[ReadingKey, Reading], frozen=True):
    run_id: str
    row_type = ReadingKey

    def matches(self, key: ReadingKey, value: Reading) -> bool:
        return key.run_id == self.run_id


def holds_half(tx: Transaction, reading: Reading, stream: Stream) -> bool:
    """Whether a floor keeps at least half of what its stream may hold."""
    max_items = stream.lifecycle.max_items
    if max_items and 2 * (stream.head_items - reading.floor_items) >= max_items:
        return True
    return 2 * (stream.head_bytes - reading.floor_bytes) >= caps.byte_cap(tx, stream).maximum


def is_in_the_way(tx: Transaction, reading: Reading) -> bool:
    """Whether a run should continue as new, to let a stream that it has consumed move on."""
    if not reading.has_consumed or (reading.cursor and reading.cursor.ended):
        return False
    stream = addressing.still_there(tx, reading.stream, lock=False)
    return stream is not None and holds_half(tx, reading, stream)


def move_to_rows(tx: Transaction, run: Run) -> None:
    if len(run.readings) <= MAX_IDLE_READINGS_IN_HEADER:
        return
    in_use = {wake.incarnation for wake in run.wakes.values()}
    in_use |= {consuming.incarnation for consuming in (run.task.ranges if run.task else ())}
    idle = {
        incarnation: reading
        for incarnation, reading in run.readings.items()
        if incarnation not in in_use and (reading.cursor is None or reading.cursor.ended)
    }
    if len(idle) <= MAX_IDLE_READINGS_IN_HEADER:
        return
    run.has_idle_floor_in_the_way |= any(tx.each(idle.values(), lambda it: is_in_the_way(tx, it)))
    newest = [reading for reading in run.readings.values() if reading.number is None]
    for number, reading in enumerate(newest, count(run) - len(newest)):
        reading.number = number
    for incarnation in idle:
        tx.put(ReadingKey(tx.space, run.run_id, incarnation), run.readings.pop(incarnation))
    run.idle_reading_count += len(idle)


def count(run: Run) -> int:
    """How many streams the run has read."""
    return len(run.readings) + run.idle_reading_count


def look(tx: Transaction, run: Run, incarnation: str) -> Reading | None:
    """The run's reading of a stream, if that has been moved to a row of its own."""
    if not run.idle_reading_count or incarnation in run.readings:
        return None
    return tx.look(ReadingKey(tx.space, run.run_id, incarnation))


def recall(tx: Transaction, run: Run, incarnation: str) -> None:
    if look(tx, run, incarnation):
        key = ReadingKey(tx.space, run.run_id, incarnation)
        reading = tx.get(key)
        assert reading is not None
        run.readings[incarnation] = reading
        run.idle_reading_count -= 1
        tx.put(key, None)


def with_idle(tx: Transaction, run: Run) -> list[Reading]:
    """All of a run's readings, in the order in which they began."""
    idle = tx.find(ReadingsOfRun(tx.space, run.run_id)) if run.idle_reading_count else {}
    last = count(run)
    readings = [*idle.values(), *run.readings.values()]
    return sorted(readings, key=lambda it: last if it.number is None else it.number)


def recall_all(tx: Transaction, run: Run) -> None:
    readings = {reading.stream.incarnation: reading for reading in with_idle(tx, run)}
    for incarnation in readings.keys() - run.readings.keys():
        tx.put(ReadingKey(tx.space, run.run_id, incarnation), None)
    run.readings, run.idle_reading_count = readings, 0
