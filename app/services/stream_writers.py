"""Writes to a stream by a client or a task: which rows each has loaded before it first runs.

An append starts with the rows that its producer's last one used. That is only a guess: a wrong one
loads a row for nothing, and the operation asks for what it lacks.
"""

from collections.abc import Awaitable, Hashable, Sequence

from ..engine.errors import Invalid
from ..engine.namespace import Namespace
from ..engine.stream import append, errors, lifecycle, log, pages
from ..engine.stream.addressing import Address
from ..engine.stream.calls import AppendRequest, AppendResponse, CloseRequest, TaskCredentials
from ..engine.stream.state import StreamKey, chain_of
from ..engine.tokens import Token
from ..engine.transaction import Need, Transaction
from ..engine.workflow import executions
from .committer import Committer
from .task_tokens import TaskTokens

MAX_REMEMBERED_PRODUCERS = 4096
# What storing adds to each record. Counting it keeps a batch of tiny records short too.
RECORD_OVERHEAD_BYTES = 128
MAX_PREFETCHED_ROWS = 5


class StreamWriters:
    """`size` is the number of bytes that a call counts for in the committer's queue."""

    def __init__(self, committer: Committer, task_tokens: TaskTokens) -> None:
        self._committer, self._task_tokens = committer, task_tokens
        self._last_used: dict[Hashable, Sequence[Need]] = {}

    def append(
        self, namespace: Namespace, address: Address, request: AppendRequest, size: int
    ) -> Awaitable[AppendResponse]:
        address, token = self._resolve(namespace.name, address, request)
        contents = log.contents_of(request.records)
        # Parsed, they take several times the memory, and would be kept until the commit.
        request.records.clear()
        size += RECORD_OVERHEAD_BYTES * len(contents)
        producer = namespace.name, address, token or request.producer_id, request.attempt
        looked_at = executions.token_rows(namespace.name, token) if token else []
        if address.owner is not None:
            looked_at.append(address.owner)
        prefetched = self._last_used.get(producer)

        def operation(tx: Transaction) -> AppendResponse:
            answer = append.add_messages(tx, address, request, contents, token)
            used = tuple(dict.fromkeys([*looked_at, *tx.rows]) if looked_at else tx.rows)
            if used != prefetched:
                self._remember(producer, used)
            return answer

        first = prefetched or _locks(namespace.name, address, token)
        return self._committer.commit(namespace, operation, *first, size=size)

    def close(
        self, namespace: Namespace, address: Address, request: CloseRequest, size: int
    ) -> Awaitable[bytes]:
        """Answers with the close record."""
        address, token = self._resolve(namespace.name, address, request)

        def operation(tx: Transaction) -> bytes:
            return pages.closed_with(tx, lifecycle.close(tx, address, request, token))

        locks = _locks(namespace.name, address, token)
        return self._committer.commit(namespace, operation, *locks, size=size)

    def _resolve(
        self, space: str, address: Address, request: TaskCredentials
    ) -> tuple[Address, Token | None]:
        """The stream that a write means, and the task that it comes from."""
        if request.task_token is None:
            return address, None
        try:
            token = self._task_tokens.read(space, request.task_token)
        except Invalid as refusal:
            raise errors.invalid(refusal.message) from None
        return append.as_written_by(space, address, token), token

    def _remember(self, producer: Hashable, rows: Sequence[Need]) -> None:
        if len(self._last_used) >= MAX_REMEMBERED_PRODUCERS:
            self._last_used.clear()
        if len(rows) <= MAX_PREFETCHED_ROWS:
            self._last_used[producer] = rows


def _locks(space: str, address: Address, token: Token | None) -> list[Need]:
    if token is None:
        return [address.first_lock(space)]
    locks = [*executions.token_rows(space, token), address.first_lock(space)]
    if address.incarnation is not None:
        locks.append(StreamKey(space, chain_of(address.incarnation, address.name), address.name))
    return locks
