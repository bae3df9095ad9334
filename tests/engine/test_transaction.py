"""What an operation sees of its batch, what it leaves behind, and what that costs."""

from contextlib import suppress

import pytest

from app.engine import operations, transaction
from app.engine.errors import Invalid, Refusal, TooLarge
from app.engine.stored import State
from app.engine.transaction import Effect, Row, Search, Workspace
from app.engine.workflow import completion
from app.engine.workflow.worker_calls import CompleteWorkflowTask
from tests.support.engine import Engine
from tests.support.runs import Runs
from tests.support.worker import schedule_activity


class Note(State):
    shelf: int
    text: str = ""


class NoteKey(Row[Note], frozen=True):
    number: int
    shape = Note


class FixedNoteKey(NoteKey, frozen=True):
    is_immutable = True


class NotesOnShelf(Search[NoteKey, Note], frozen=True):
    shelf: int
    row_type = NoteKey

    def matches(self, key, value):
        return value.shelf == self.shelf

    @property
    def group(self):
        return self.shelf

    @classmethod
    def groups_of(cls, key, value):
        return (value.shelf,)


class Said(Effect):
    speaker: str
    word: str

    @property
    def subject(self):
        return self.speaker


def key(number):
    return NoteKey("default", number)


def put(number, shelf):
    return lambda tx: tx.put(key(number), None if shelf is None else Note(shelf))


def on_shelf(tx, shelf):
    return sorted(it.number for it in tx.find(NotesOnShelf(tx.space, shelf)))


@pytest.fixture
def engine():
    return Engine()


def test_a_rule_that_catches_every_exception_still_gets_its_row(engine):
    engine.run(put(1, 5))

    def careless(tx):
        with suppress(Exception):
            return tx.get(key(1))

    assert engine.run(careless) == Note(5)


def test_a_loop_that_loads_fails_the_test_and_each_mends_it(engine):
    keys = [key(number) for number in range(100)]
    with pytest.raises(AssertionError, match="more than 12 rounds"):
        engine.run(lambda tx: [tx.get(it) for it in keys])
    assert engine.run(lambda tx: tx.each(keys, tx.get)) == [None] * 100
    assert engine.rounds == 2


def test_each_reports_the_first_refusal_once_all_before_it_are_loaded(engine):
    def step(tx, number):
        if number == 2 or tx.get(key(number)) is None:
            raise Invalid(f"item {number}")

    with pytest.raises(Invalid, match="item 1"):
        engine.run(lambda tx: tx.each([1, 2], lambda number: step(tx, number)))


def test_a_search_sees_the_database_the_batch_and_the_operation(engine):
    engine.run_batch([put(1, 7), put(2, 7), put(3, 7), put(4, 8)])

    def look_twice(tx):
        before = on_shelf(tx, 7)
        for step in put(3, None), put(4, 7), put(6, 7):
            step(tx)
        return before, on_shelf(tx, 7)

    *_, found = engine.run_batch([put(2, 8), put(5, 7), look_twice])
    assert found == ([1, 3, 5], [1, 4, 5, 6])
    assert engine.rounds == 2


def test_what_is_undone_leaves_no_row_and_no_effect(engine):
    def think_again(tx):
        tx.get(key(1)).text = "changed"
        put(1, None)(tx)
        put(2, 7)(tx)
        tx.emit(Said(tx.space, "ann", "no"))
        assert on_shelf(tx, 7) == [2]
        tx.undo()
        tx.emit(Said(tx.space, "ann", "yes"))
        words = [it.word for it in tx.emitted(Said, "ann")]
        return on_shelf(tx, 7), words, [it.word for it in tx.own_effects(Said)]

    def greet(tx):
        tx.emit(Said(tx.space, "ann", "hello"))
        tx.emit(Said(tx.space, "bob", "hi"))

    *_, found = engine.run_batch([put(1, 7), greet, think_again])
    assert found == ([1], ["hello", "yes"], ["yes"])
    assert engine.all(NoteKey) == {key(1): Note(7)}
    assert [it.word for it in engine.emitted(Said)] == ["hello", "hi", "yes"]


def test_many_searches_look_at_each_row_once(engine, monkeypatch):
    looked_at = []
    monkeypatch.setattr(NotesOnShelf, "matches", lambda *it: looked_at.append(it) or True)
    engine.answer(NotesOnShelf, lambda _: [])

    def fill(tx):
        tx.require(*(NotesOnShelf(tx.space, number) for number in range(1000)))
        for number in range(1000):
            put(number, number)(tx)
            assert on_shelf(tx, number) == [number]

    engine.run(fill)
    assert (len(looked_at), engine.rounds) == (1000, 2)


def test_rows_that_cannot_have_changed_are_not_encoded_again(engine, monkeypatch):
    fixed = FixedNoteKey("default", 2)
    engine.run_batch([put(1, 1), lambda tx: tx.put(fixed, Note(2))])
    monkeypatch.setattr(transaction, "encode_state", None)
    found = engine.run(lambda tx: (tx.look(key(1)), tx.peek(key(1)), tx.get(fixed)))
    assert (found, engine.written) == ((Note(1), Note(1), Note(2)), {})


def too_large(engine, operation):
    workspace = Workspace(str)
    workspace.now = engine.now
    refusal = TooLarge("too large")
    return operations.apply(workspace, engine.namespace, operation, refusal=refusal), workspace


def test_an_operation_that_is_too_large_may_do_something_smaller(engine):
    def fall_back(tx):
        try:
            for number in range(1000):
                put(number, 1)(tx)
        except Refusal as refusal:
            tx.undo()
            put(0, 2)(tx)
            return refusal.message

    answer, workspace = too_large(engine, fall_back)
    assert (answer, [it for it, _ in workspace.changes()]) == ("too large", [key(0)])


def test_an_operation_that_is_too_large_cannot_commit_a_part(engine):
    def go_on(tx):
        put(1, 1)(tx)
        with suppress(Refusal):
            tx.get(key(2))

    with pytest.raises(TooLarge):
        too_large(engine, go_on)


def test_a_completion_that_is_too_large_fails_its_own_task_and_does_nothing_else():
    runs = Runs()
    runs.start()
    token = runs.take(runs.ready("task")[0])
    parsed = completion.parse([schedule_activity(str(number)) for number in range(500)])

    def complete(tx):
        tx.refusal = TooLarge("too large")
        return completion.complete(tx, token, parsed, CompleteWorkflowTask(task_token=""))

    refusal = runs.run(complete, runs.key())
    assert "too large" in refusal.message
    [failed] = [event for event in runs.history() if event.type == "WorkflowTaskFailed"]
    assert (failed.failure.message, runs.ready("activity")) == (refusal.message, [])
