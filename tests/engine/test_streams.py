"""The stream rules, in process. Lookups are answered from the records that the engine wrote."""

from datetime import timedelta
from functools import partial

import pytest
from pydantic_core import to_json

from app.engine.errors import AlreadyExists, Exhausted, WrongState
from app.engine.settings import settings_of, with_changes
from app.engine.stream import append, floors, lifecycle, log, searching, withdrawal
from app.engine.stream.epochs import Epoch, Producer
from app.engine.stream.fields import Lifecycle
from app.engine.stream.log import RecordsWritten, Topics
from app.engine.stream.marks import Mark, Marks, MarksAround
from app.engine.stream.producers import Author, client_author
from app.engine.stream.records import NewRecord, SupersededRecord
from app.engine.stream.searching import HasWritten, NewestStart
from app.engine.stream.state import ConsumerKey, IdleClients, StreamKey, WriterKey, WritersOfRun
from tests.support.engine import Engine

KEY = StreamKey("default", "", "s")


def stored(engine, lookup):
    """For each record in the lookup's range: what wrote it, and its place in that."""
    found = [(it, n) for it in engine.effects[RecordsWritten] for n in range(len(it.offsets))]
    return found[lookup.from_offset : lookup.to_offset]


@pytest.fixture
def engine():
    def marks(lookup):
        return [
            Mark(it.offset + n, it.items_before + n, it.bytes_before[n])
            for it, n in stored(engine, lookup)
        ]

    def around(lookup):
        short = [it for it in marks(lookup) if not lookup.goal.is_reached(it)]
        return short[-1:] + marks(lookup)[len(short) :][:1]

    engine = Engine()
    engine.answer(Marks, marks)
    engine.answer(MarksAround, around)
    engine.answer(HasWritten, lambda it: it.writer in {r.writer for r, _ in stored(engine, it)})
    return engine


def create(engine, **fields):
    return engine.run(partial(lifecycle.create, stream_id="s", lifecycle=Lifecycle(**fields)))


def appending(*bodies, author=None, **options):
    contents = log.contents_of([NewRecord(body=body, topic=None, metadata=None) for body in bodies])
    return lambda tx: append.append(tx, tx.get(KEY), contents, author, **options)


def attempt(number):
    return Author(Producer("activity", "act:r:5", "r", Epoch(attempt=number)), number, str(number))


def markers(engine):
    found = [it.data_at(0) for it in engine.effects[RecordsWritten] if it.kind == "superseded"]
    return [
        [
            (cut.writer, cut.from_offset)
            for cut in SupersededRecord.model_validate_json(it).withdrawn
        ]
        for it in found
    ]


@pytest.mark.parametrize("is_one_commit", [False, True])
def test_a_second_partial_withdrawal_that_takes_nothing_writes_no_marker(engine, is_one_commit):
    create(engine)
    steps = [
        appending("kept", author=attempt(1)),
        appending("another's", "another's"),
        appending("withdrawn", author=attempt(1)),
        appending(author=attempt(2), keep_until_offset=2),
        appending(author=attempt(3), keep_until_offset=1),
        appending(author=attempt(4), keep_until_offset=0),
    ]
    for batch in [steps] if is_one_commit else [[step] for step in steps]:
        engine.run_batch(batch)
    assert markers(engine) == [[(1, 2)], [(1, 0)]]


def test_a_second_partial_withdrawal_takes_what_lies_between_the_cuts(engine):
    create(engine)
    engine.run(appending("a", "b", "c", author=attempt(1)))
    engine.run(appending(author=attempt(2), keep_until_offset=2))
    engine.run(appending(author=attempt(3), keep_until_offset=1))
    assert markers(engine) == [[(1, 2)], [(1, 1)]]


def test_last_n_counts_no_record_that_its_own_commit_withdraws(engine):
    def last(count):
        return lambda tx: searching.newest_start(tx, tx.get(KEY), Topics(), count)

    asked = []
    engine.answer(NewestStart, lambda lookup: asked.append((lookup.count, lookup.withdrawn)) or 0)
    create(engine)
    engine.run(appending("stored"))
    steps = [appending("recent"), appending("wrong", "wrong", author=attempt(1))]
    steps += [appending("right", author=attempt(2)), last(1), last(2), last(3)]
    assert engine.run_batch(steps)[-3:] == [5, 1, 0]
    assert asked == [(1, ((1, 2),))]


def test_an_attempt_loads_none_of_those_that_have_nothing_left_to_withdraw(engine):
    create(engine)
    for number in range(1, 50):
        engine.run(appending("wrong", author=attempt(number)))
    assert len([need for need in engine.needs if isinstance(need, WriterKey)]) == 2
    assert markers(engine) == [[(number, max(2 * number - 2, 0))] for number in range(1, 49)]


def test_a_run_is_withdrawn_from_many_streams_in_a_few_rounds(engine):
    keys = [StreamKey("default", "", str(number)) for number in range(300)]
    for key in keys:
        engine.run(partial(lifecycle.create, stream_id=key.name, lifecycle=Lifecycle()))
    contents = log.contents_of([NewRecord(body=1, topic=None, metadata=None)])
    engine.run(
        lambda tx: tx.each(keys, lambda k: append.append(tx, tx.get(k), contents, attempt(1)))
    )

    def withdraw(tx):
        writers = tx.find(WritersOfRun(tx.space, "r"))
        withdrawal.withdraw_everywhere(tx, writers, lambda *_: 0, "run_retry")

    engine.run(withdraw)
    assert engine.rounds == 3
    assert markers(engine) == [[(1, 0)]] * len(keys)


@pytest.mark.parametrize("cap", [{"max_items": 2000}, {"max_bytes": 2000}])
@pytest.mark.parametrize("size", [1, 7, 300, 1000])
def test_a_full_stream_takes_a_tasks_many_appends_in_a_few_rounds(engine, cap, size):
    create(engine, **cap)
    engine.run_batch([appending(*[0] * 1000)] * 2)
    command = appending(*[0] * size, author=Author(Producer("workflow", "wf:r", "r"), 1, ""))
    engine.run(lambda tx: tx.each(range(40), lambda _: command(tx)), KEY)
    stream = engine.get(KEY)
    assert (stream.base_offset, stream.base_items, stream.base_bytes) == (40 * size,) * 3
    assert engine.rounds <= 4


@pytest.mark.parametrize("size", [1, 20, 300])
def test_the_appends_of_a_batch_to_a_full_stream_share_their_lookups(engine, size):
    create(engine, max_items=30_000)
    engine.run_batch([appending(*[0] * 1000)] * 30)
    engine.run_batch([appending(*[0] * size)] * 100, KEY)
    assert engine.get(KEY).base_offset == 100 * size
    assert len(engine.needs) < 10


def test_a_full_stream_looks_at_its_consumers_only_when_the_lowest_has_gone(engine):
    def floor(run_id, offset):
        return lambda tx: floors.take(tx, tx.get(KEY), f"workflow {run_id}", run_id, offset)

    def loaded_consumers():
        return [need for need in engine.needs if isinstance(need, ConsumerKey)]

    incarnation = create(engine, max_items=4).incarnation
    engine.run_batch([appending(1, 2, 3, 4), floor("a", 3), floor("b", 1), floor("c", 2)])
    engine.run(appending(5))
    assert not loaded_consumers()
    with pytest.raises(Exhausted, match="workflow b"):
        engine.run(appending(6))

    engine.run(partial(floors.drop, key=ConsumerKey("default", incarnation, "b")))
    engine.run(appending(6))
    assert len(loaded_consumers()) == 2
    with pytest.raises(Exhausted, match="workflow c"):
        engine.run(appending(7))


def test_a_client_that_came_back_in_the_same_commit_is_not_forgotten(engine):
    engine.namespace = with_changes(engine.namespace, {}, {"stream.maxProducersPerStream": 1})
    engine.answer(IdleClients, lambda _: ["old"])
    create(engine)
    engine.run(appending(1, author=client_author("old", 0)))
    engine.now += timedelta(days=8)
    newcomer = appending(3, author=client_author("new", 0))
    with pytest.raises(Exhausted, match="maxProducersPerStream"):
        engine.run_batch([appending(2, author=client_author("old", 1)), newcomer])
    engine.run(newcomer)
    assert [key.producer_id for key in engine.all(WriterKey)] == ["new"]


def test_digests_stand_for_the_records_of_a_repeat(engine):
    def send(body, *digests):
        author = client_author("p", 0)
        return engine.run(appending(body, author=author, sequence=1, digests=digests))

    create(engine)
    send("sealed once", "old key", "older key")
    assert send("sealed again", "new key", "old key").deduplicated
    with pytest.raises(WrongState, match="other records"):
        send("sealed once", "older key")


def test_an_unset_retention_is_settled_at_creation(engine):
    create(engine)
    assert engine.get(KEY).lifecycle.retention == timedelta(days=7)
    assert not create(engine, retention="7d").created

    engine.namespace = with_changes(engine.namespace, {"retention": "30d"}, {})
    assert not create(engine).created
    with pytest.raises(AlreadyExists):
        create(engine, retention="30d")
    assert engine.get(KEY).lifecycle.retention == timedelta(days=7)


@pytest.mark.parametrize(("retention", "is_same"), [("7d", True), ("1d", False)])
def test_a_repeat_with_no_retention_means_the_namespaces(engine, retention, is_same):
    create(engine, retention=retention)
    stream = engine.get(KEY)
    assert engine.view(lambda tx: lifecycle.has_lifecycle(tx, stream, Lifecycle())) == is_same


def test_a_setting_that_is_cut_to_its_limit_reads_back_as_it_applies(engine):
    changed = with_changes(engine.namespace, {}, {"stream.maxConsumeItemsPerTask": 5000})
    assert settings_of(changed)["stream.maxConsumeItemsPerTask"] == 1000


def test_the_length_of_an_append_as_json_is_exact_across_powers_of_ten(engine):
    create(engine)
    for count in (1, 8, 1, 1, 995):
        engine.run(appending(*range(count), author=attempt(1)))
        (written,) = engine.emitted(RecordsWritten)
        assert written.json_bytes == sum(len(it.data) for it in written.records())


def test_any_text_is_fingerprinted_as_release_0_1_encoded_it():
    text = "".join(chr(it) for it in range(0x110000) if not 0xD800 <= it < 0xE000)
    contents = log.contents_of([NewRecord(body=text, topic=None, metadata=None)])
    assert contents.as_lines() == b'"body":%b,"topic":null,"metadata":null' % to_json(text)
