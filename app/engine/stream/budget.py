"""The bytes that all the streams of one owner share.

Adding them up costs as much as there are streams, so the owner keeps an upper bound of the sum.
A stream raises the bound a block at a time, so that few appends change the owner's row. The exact
sum is taken only when the bound passes the limit, and then once for each operation.
"""

from msgspec import Struct

from ..shapes import KIB
from ..transaction import Transaction
from ..workflow.state import Execution
from . import addressing
from .state import BytesOfChain, Stream, StreamKey

BLOCK_BYTES = 64 * KIB


class _Sum(Struct):
    by_incarnation: dict[str, int]
    total: int

    def update(self, stream: Stream) -> None:
        self.total += stream.stored_bytes - self.by_incarnation.get(stream.incarnation, 0)
        self.by_incarnation[stream.incarnation] = stream.stored_bytes


def _blocks(size: int) -> int:
    return -(-size // BLOCK_BYTES)


def room_for(tx: Transaction, owner: Execution, stream: Stream, added_bytes: int) -> int:
    """How many bytes a stream that is about to grow may hold.

    Where that is plenty, the answer is only sure to be enough for `added_bytes` more.
    """
    chain, maximum = owner.chain, tx.namespace.stream.owned_streams_max_bytes_per_workflow
    if chain.stored_bytes_bound is not None:
        blocks = _blocks(stream.head_bytes + added_bytes) - _blocks(stream.head_bytes)
        if (bound := chain.stored_bytes_bound + blocks * BLOCK_BYTES) <= maximum:
            _set_bound(tx, owner, bound)
            return stream.stored_bytes + added_bytes
    _set_bound(tx, owner, None)
    if chain.stream_count <= int(addressing.is_stored(tx, stream)):
        return maximum
    exact = _exact_sum(tx, owner)
    # Each open stream may fill the block that it is in without raising the bound.
    open_count = len(chain.open_names) + len(chain.open_adopted_ids) + 1
    if (bound := exact.total + added_bytes + open_count * BLOCK_BYTES) <= maximum:
        _set_bound(tx, owner, bound)
    return maximum - exact.total + exact.by_incarnation.get(stream.incarnation, 0)


def _set_bound(tx: Transaction, owner: Execution, bound: int | None) -> None:
    if bound != owner.chain.stored_bytes_bound:
        addressing.to_change(tx, owner).chain.stored_bytes_bound = bound


def note_size(tx: Transaction, owner: Execution, stream: Stream) -> None:
    """After a stream has grown or shrunk."""
    if exact := tx.memo.get((_Sum, owner.first_run_id)):
        exact.update(stream)


def note_joined(tx: Transaction, owner: Execution, stream: Stream) -> None:
    """After a stream was created or adopted."""
    note_size(tx, owner, stream)
    if stream.head_bytes and owner.chain.stored_bytes_bound is not None:
        owner.chain.stored_bytes_bound += stream.stored_bytes + BLOCK_BYTES


def _exact_sum(tx: Transaction, owner: Execution) -> _Sum:
    exact: _Sum | None = tx.memo.get((_Sum, owner.first_run_id))
    if exact is None:
        stored = tx.ask(BytesOfChain(tx.space, owner.first_run_id))
        exact = tx.memo[_Sum, owner.first_run_id] = _Sum(dict(stored), sum(stored.values()))
        for stream in tx.changed(StreamKey).values():
            if stream.owner and stream.owner.first_run_id == owner.first_run_id:
                exact.update(stream)
    return exact
