"""Runs the engine's operations in process, in microseconds, with no server and no database.

    engine = Engine()
    engine.answer(LastRun, lambda lookup: None)          # the test says what each lookup finds
    engine.run(partial(lifecycle.create, stream_id="s", lifecycle=Lifecycle()))
    assert engine.get(StreamKey("default", "", "s")).head_offset == 0
    assert engine.rounds == 2 and engine.emitted(JobChange) == []

Rows are kept in a dict, encoded. A `Search` that the test does not answer finds the rows that it
`matches`, and a `Peek` finds its row. Nothing here stands in for SQL: any other lookup needs an
answer, and jobs are only recorded. An operation that takes more than `MAX_ROUNDS` fails the test.
"""

import itertools
from collections import defaultdict
from datetime import UTC, datetime
from uuid import UUID

from app.engine import operations
from app.engine.namespace import Namespace, StreamSettings
from app.engine.transaction import Lockable, Lookup, Missing, Peek, Search, Workspace


class Engine:
    def __init__(self, namespace=None):
        self.namespace = namespace or Namespace(name="default", stream=StreamSettings(enabled=True))
        self.space = self.namespace.name
        self.now = datetime(2030, 1, 1, tzinfo=UTC)
        """Add to it to move the clock."""
        self.rows = {}
        self.effects = defaultdict(list)
        """By kind: all that any operation has emitted, in order."""
        self.rounds = 0
        """How often the last operation ran."""
        self.needs = []
        """The rows and lookups that the last operation had loaded."""
        self.written = {}
        """The rows that the last operation changed: their bytes, or None if deleted."""
        self._workspace = None
        self._answers = {}
        self._numbers = itertools.count(1)

    def answer(self, kind, function):
        self._answers[kind] = function

    def run(self, operation, *first):
        """Commits one operation, and returns its answer. `first` is loaded before it runs."""
        return self.run_batch([operation], *first)[0]

    def run_batch(self, batch, *first):
        """Commits the operations together, so each sees what those before it left unwritten."""
        workspace = self._begin(first)
        answers = [self._in_rounds(operations.apply, operation) for operation in batch]
        self.written = {key: row.data for key, row in workspace.changes()}
        for key, data in self.written.items():
            if data is None:
                self.rows.pop(key, None)
            else:
                self.rows[key] = data
        for kind, effects in workspace.effects.items():
            if isinstance(kind, type):
                self.effects[kind] += effects
        return answers

    def view(self, operation, *first):
        self._begin(first)
        return self._in_rounds(operations.view, operation)

    def get(self, key):
        return key.decode(self.rows[key]) if key in self.rows else None

    def all(self, row_type):
        return {key: self.get(key) for key in self.rows if type(key) is row_type}

    def emitted(self, kind):
        """The last operation's effects of one kind."""
        return list(self._workspace.emitted(kind))

    def _begin(self, first):
        self._workspace = Workspace(lambda: str(UUID(int=next(self._numbers))))
        self._workspace.now, self.needs, self.written = self.now, [], {}
        self._load(first)
        return self._workspace

    def _in_rounds(self, run, operation):
        for rounds in range(1, operations.MAX_ROUNDS + 1):
            self.rounds = rounds
            try:
                return run(self._workspace, self.namespace, operation)
            except Missing as missing:
                needs = missing.needs
                self._load(needs)
        raise AssertionError(f"more than {self.rounds} rounds, the last for {needs[:3]}")

    def _load(self, needs):
        workspace = self._workspace
        for need in dict.fromkeys(needs):
            if need in workspace.rows:
                continue
            self.needs.append(need)
            if not isinstance(need, Lookup):
                workspace.load(need, self.rows.get(need))
                continue
            workspace.answers[need] = answer = self._answer(need)
            if isinstance(need, Search) and not issubclass(need.row_type, Lockable):
                self._load(answer)

    def _answer(self, lookup):
        if type(lookup) in self._answers:
            return self._answers[type(lookup)](lookup)
        if isinstance(lookup, Peek):
            return self.get(lookup.key)
        if isinstance(lookup, Search):
            return [key for key, it in self.all(lookup.row_type).items() if lookup.matches(key, it)]
        raise AssertionError(f"the test gave no answer to {lookup!r}")
