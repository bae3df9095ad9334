"""The one append. It is atomic, and changes nothing until every check has passed.

The checks run in this order: duplicate, closed, fenced, expected offset, size.
"""

import hashlib
from collections.abc import Sequence

from ..errors import WrongState
from ..tokens import Token
from ..transaction import Transaction
from ..unchecked import unchecked
from ..workflow import executions
from ..workflow.state import Execution
from . import addressing, budget, caps, errors, log, ownership, producers, withdrawal
from .addressing import Address
from .calls import AppendRequest, AppendResponse
from .epochs import Supersession
from .log import Contents
from .producers import Author
from .state import (
    Appended,
    IdleClients,
    Stream,
    Writer,
    WriterKey,
    WritersOnStream,
    owned_incarnation,
)

# A repeat from an older attempt of a client is fenced, no longer recognised.
MAX_REMEMBERED_ATTEMPTS = 10
ANONYMOUS_WRITER = 0


def as_written_by(namespace: str, address: Address, token: Token | None) -> Address:
    """A task that names its own execution means its own chain, even after the id is used again."""
    if token is None or address.run_id or address.owner != executions.token_key(namespace, token):
        return address
    return address._replace(incarnation=owned_incarnation(token.first_run_id, address.name))


def add_messages(
    tx: Transaction,
    address: Address,
    request: AppendRequest,
    contents: Contents,
    token: Token | None,
) -> AppendResponse:
    author = producers.author_of(tx, request, token)
    if token is None and not contents:
        raise errors.invalid("records is empty: send at least one.")
    return append(
        tx,
        addressing.get(tx, address),
        contents,
        author,
        sequence=request.sequence,
        digests=request.content_digests,
        expected_offset=request.expected_offset,
        keep_until_offset=request.keep_until_offset or 0,
    )


def append(
    tx: Transaction,
    stream: Stream,
    contents: Contents,
    author: Author | None,
    *,
    sequence: int | None = None,
    digests: Sequence[str] | None = None,
    expected_offset: int | None = None,
    keep_until_offset: int = 0,
) -> AppendResponse:
    writer = tx.get(writer_key(tx, stream, author)) if author and stream.writer_count else None
    fingerprints = [] if sequence is None else _fingerprints(contents, digests)
    if author and writer and writer.latest and _is_repeat(writer.latest, sequence, fingerprints):
        return _answer(author, writer.latest.first_offset, writer.latest.count, deduplicated=True)
    if stream.close is not None:
        raise errors.closed(stream)
    earlier = _check_fence(tx, stream, author, writer) if author else {}
    if expected_offset is not None and expected_offset != stream.head_offset:
        raise WrongState(
            f"expected_offset is {expected_offset}, but the head is {stream.head_offset}.",
            reason="stream_offset_mismatch",
            head_offset=stream.head_offset,
        )
    owner = _owner_of(tx, stream)
    is_new = not addressing.is_stored(tx, stream)
    needs_trim = contents and caps.check(tx, stream, contents, owner)
    if is_new:
        ownership.check_storable(tx, stream)

    changes = stream.change_count
    if author and writer is None:
        writer = _enrol(tx, stream, author, earlier, keep_until_offset)
    if is_new:
        ownership.store(tx, stream)
    # Trimming first makes a rerun cheap. A task's commands trim last instead, so that each of them
    # knows the head, and all can look up their new base in one round.
    if needs_trim and not (author and author.producer.kind == "workflow"):
        caps.trim(tx, stream, contents)
    first_offset = stream.head_offset
    if contents:
        _write(tx, stream, contents, writer)
        # A marker in front of the data is part of the same change.
        stream.change_count = changes + 1
    if needs_trim:
        caps.trim(tx, stream)
    if owner is not None:
        budget.note_size(tx, owner, stream)
    if writer and sequence is not None:
        writer.latest = Appended(
            sequence=sequence,
            fingerprint=fingerprints[0],
            first_offset=first_offset,
            count=len(contents),
        )
    return _answer(author, first_offset, len(contents))


def _owner_of(tx: Transaction, stream: Stream) -> Execution | None:
    """An owner that may be reading the stream is settled, and so gets its task with this commit."""
    find = addressing.owner_of if stream.consumer_count else addressing.look_at_owner
    return find(tx, stream)


def finish_writing(tx: Transaction, address: Address, producer_id: str) -> None:
    author = producers.client_author(producer_id, 0)
    stream = addressing.get(tx, address)
    attempts = tx.find(WritersOnStream(tx.space, stream.incarnation, producer_id))
    for writer in attempts.values() or [_enrol(tx, stream, author, {}, 0)]:
        writer.finished = True


def writer_key(tx: Transaction, stream: Stream, author: Author) -> WriterKey:
    return WriterKey(tx.space, stream.incarnation, author.producer.producer_id, author.turn)


def _answer(
    author: Author | None, first_offset: int, count: int, *, deduplicated: bool = False
) -> AppendResponse:
    return unchecked(AppendResponse)(
        first_offset=first_offset,
        next_offset=first_offset + count,
        count=count,
        deduplicated=deduplicated,
        cancel_requested=author is not None and author.cancel_requested,
    )


def _fingerprints(contents: Contents, digests: Sequence[str] | None) -> list[str]:
    """The first is stored, and any of them marks a repeat."""
    if digests:
        sources = [b"digest:" + digest.encode() for digest in digests]
    else:
        sources = [contents.as_lines()]
    return [hashlib.blake2b(source, digest_size=16).hexdigest() for source in sources]


def _is_repeat(latest: Appended, sequence: int | None, fingerprints: list[str]) -> bool:
    if sequence is None or sequence > latest.sequence:
        return False
    if sequence < latest.sequence:
        raise WrongState(
            f"sequence {sequence} is below this writer's latest, {latest.sequence}. "
            "Keep one append in flight, and count upwards.",
            reason="stream_sequence",
            latest_sequence=latest.sequence,
        )
    if latest.fingerprint not in fingerprints:
        raise WrongState(
            f"sequence {sequence} was already used for other records: use a higher one.",
            reason="seq_divergent",
            latest_sequence=latest.sequence,
        )
    return True


def _check_fence(
    tx: Transaction, stream: Stream, author: Author, writer: Writer | None
) -> dict[WriterKey, Writer]:
    """For a new writer, returns its producer's earlier attempts."""
    if not author.is_running:
        raise errors.fenced("its attempt is no longer the running one")
    if writer is not None:
        if writer.overtaken:
            raise errors.fenced("a later attempt has written")
        if writer.finished:
            raise errors.fenced("it has finished writing, and only a higher attempt lifts that")
        return {}
    producer = author.producer
    if producer.epoch is None or not stream.writer_count:
        return {}
    earlier = tx.find(WritersOnStream(tx.space, stream.incarnation, producer.producer_id))
    if any(it.producer.epoch and it.producer.epoch > producer.epoch for it in earlier.values()):
        raise errors.fenced("a later attempt has written")
    return earlier


def _enrol(
    tx: Transaction,
    stream: Stream,
    author: Author,
    earlier: dict[WriterKey, Writer],
    keep_until_offset: int,
) -> Writer:
    if author.producer.kind == "client":
        if not earlier:
            _admit_client(tx, stream)
        for key in sorted(earlier, key=lambda key: -earlier[key].attempt)[MAX_REMEMBERED_ATTEMPTS:]:
            tx.put(key, None)
    for overtaken in earlier.values():
        overtaken.overtaken = True
    supersession = Supersession(author.producer)
    cuts = [
        (it, keep_until_offset) for it in earlier.values() if supersession.withdraws(it.producer)
    ]
    withdrawal.withdraw(tx, stream, cuts, "activity_retry")
    stream.writer_count += 1
    writer = Writer(
        number=stream.writer_count,
        producer=author.producer,
        attempt=author.attempt,
        chain=stream.chain,
        name=stream.name,
        last_time=tx.now,
    )
    tx.put(writer_key(tx, stream, author), writer)
    return writer


def _admit_client(tx: Transaction, stream: Stream) -> None:
    maximum = tx.namespace.stream.max_producers_per_stream
    if stream.client_count >= maximum:
        idle = _idle_clients(tx, stream)
        if stream.client_count - len(idle) >= maximum:
            raise errors.exhausted("client producers", "stream.maxProducersPerStream", maximum)
        for attempts in idle:
            for key in attempts:
                tx.put(key, None)
        stream.client_count -= len(idle)
    stream.client_count += 1


def _idle_clients(tx: Transaction, stream: Stream) -> list[dict[WriterKey, Writer]]:
    """The attempts of each client that has been idle for the retention."""
    since = tx.now - (stream.lifecycle.retention or tx.namespace.retention)
    if stream.create_time > since:
        return []
    names = tx.ask(IdleClients(tx.space, stream.incarnation, since))
    found = tx.each([WritersOnStream(tx.space, stream.incarnation, it) for it in names], tx.find)
    return [it for it in found if it and all(writer.last_time <= since for writer in it.values())]


def _write(tx: Transaction, stream: Stream, contents: Contents, writer: Writer | None) -> None:
    if writer is None:
        log.write_data(tx, stream, contents, None, 0, ANONYMOUS_WRITER)
    else:
        if writer.first_offset is None:
            writer.first_offset = stream.head_offset
        log.write_data(
            tx, stream, contents, writer.producer.producer_id, writer.attempt, writer.number
        )
        writer.last_offset, writer.last_time = stream.head_offset - 1, tx.now
