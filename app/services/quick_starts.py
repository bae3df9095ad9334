"""Starting a task inside the very operation that queues it.

Most operations queue one task, for a poll that is waiting already. Starting it there and then saves
a second operation on the same rows. Any other task is left to the dispatcher, which starts it at
the batch's end.
"""

from collections.abc import Mapping, Sequence

from ..engine.transaction import Need, Transaction
from ..engine.workflow import assignments
from ..engine.workflow.pending import PendingKey
from ..engine.workflow.queue import Queue
from ..engine.workflow.state import Execution, ExecutionKey
from .batches import Answered, Entry
from .poll_lines import PollLine

Lines = Mapping[Queue, Mapping[str | None, PollLine]]


class QuickStarts:
    """For one batch. It adds each start to `extras`, whose entries the committer replies to."""

    def __init__(self, lines: Lines, batch: Sequence[Entry], extras: list[Entry]) -> None:
        self._lines, self._extras = lines, extras
        seen: set[Need] = set()
        self._shared_rows: set[Need] = set()
        for entry in batch:
            for row in entry.first[:1]:
                (self._shared_rows if row in seen else seen).add(row)
        self._has_left_any = False

    def __call__(self, tx: Transaction, execution: Execution | None) -> None:
        """Once a task has been left on its queue, no later one may go ahead of it."""
        if not self._has_left_any:
            self._has_left_any = execution is None or not self._start_all(tx, execution)

    def _start_all(self, tx: Transaction, execution: Execution) -> bool:
        ready = [
            (key, row.ticket)
            for key in tx.touched(PendingKey)
            if (row := tx.rows[key]) and row.ticket and row.ticket.is_ready
        ]
        if len(ready) != 1:
            return not ready
        ((_, ticket),) = ready
        # What other operations bring the same run should reach the same task.
        lock = ExecutionKey(tx.space, execution.kind, execution.execution_id)
        if lock in self._shared_rows or not assignments.loads_nothing(execution, ticket):
            return False
        queue = Queue(tx.space, ticket.queue_kind, ticket.task_queue)
        for line in self._lines.get(queue, {}).values():
            if line.is_caught_up and ticket.suits(line.build_id, line.buckets):
                for start in line.start(ready):
                    self._extras.append(start.entry)
                    tx.emit(Answered(tx.space, start.entry, start.entry.operation(tx)))
                    return True
        return False
