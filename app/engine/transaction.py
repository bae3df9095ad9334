"""How the rules meet storage without doing I/O.

An operation is a plain function of a `Transaction`. It reads rows, changes them in place and emits
effects. When it touches something that is not loaded yet, `Missing` unwinds it, the caller loads
what was named into the `Workspace`, and the operation runs again from the top.

So an operation may run several times, and only a run that returns leaves a trace. One that raises,
whether `Missing` or a refusal, changes nothing and disturbs no other operation of its batch.

Each run is a *round*, and an operation may take only a few, whatever its size. So it must never
load in a loop: name all that a step needs with `require`, or run the loop with `each`.

Rows that are not `Lockable` are guarded by one that is: get the guard first.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from datetime import timedelta
from typing import Any, TypeVar

from .errors import Refusal
from .namespace import Namespace
from .needs import E, Effect, K, Lockable, Lookup, Missing, Need, Peek, Row, Search, T, V
from .stored import encode_state
from .workspace import UNREAD, BatchRow, KeyLog, Workspace

__all__ = [
    "BatchRow",
    "Effect",
    "Lockable",
    "Lookup",
    "Missing",
    "Need",
    "Operation",
    "Peek",
    "Row",
    "Search",
    "T",
    "Transaction",
    "Workspace",
]

ItemT = TypeVar("ItemT")

# A step is one row that is first touched, or one effect.
STEPS_PER_CHECKPOINT = 128


class Transaction:
    """One operation's view of a workspace. It sees one namespace.

    No method's cost grows with the size of the batch or of the operation, only with its result.
    """

    __slots__ = (
        "_checkpoint",
        "_created",
        "_effect_lists",
        "_id_count",
        "_seen",
        "_steps_left",
        "_touched",
        "_workspace",
        "has_given_up",
        "ids",
        "memo",
        "namespace",
        "now",
        "refusal",
        "rows",
        "skipped",
        "space",
    )

    def __init__(
        self,
        workspace: Workspace,
        namespace: Namespace,
        checkpoint: Callable[[], None] | None = None,
        refusal: Refusal | None = None,
    ) -> None:
        """`checkpoint` is called every so many steps, and may raise to stop a long operation.

        With `refusal`, the operation is known to be too large. That is raised where it would have
        needed another round or a checkpoint, unless it has called `undo` to do something smaller.
        """
        self.ids: list[str] = []
        """A rerun draws the same ones, or it would ask for other rows each time."""
        self._id_count = 0
        self._workspace = workspace
        self._checkpoint, self._steps_left = checkpoint, STEPS_PER_CHECKPOINT
        self.refusal, self.has_given_up = refusal, False
        self.namespace = namespace
        self.space = namespace.name
        self.now = workspace.now
        self.skipped: timedelta | None = None
        """How far `now` is ahead of the database's time, in a namespace that skips time."""
        self.rows: dict[Row[Any], Any] = {}
        self._touched = KeyLog()
        self._created: set[Row[Any]] = set()
        self._effect_lists: list[list[Any]] = []
        """The workspace's lists that it has added to, once for each addition."""
        self._seen: set[Hashable] = set()
        self.memo: dict[Hashable, Any] = {}
        """For what a rule works out once in an operation. `undo` clears it."""

    def fresh_id(self) -> str:
        if self._id_count == len(self.ids):
            self.ids.append(self._workspace.fresh_id())
        self._id_count += 1
        return self.ids[self._id_count - 1]

    def require(self, *needs: Need) -> None:
        """Have these loaded together, in one round. A search comes with the rows that it finds."""
        if not needs:
            return
        rows, answers = self._workspace.rows, self._workspace.answers
        if missing := [it for it in needs if not (it in rows or it in self.rows or it in answers)]:
            raise self._missing(*missing)

    def require_peeks(self, *keys: Row[Any]) -> None:
        rows = self._workspace.rows
        self.require(*(Peek(self.space, it) for it in keys if not (it in rows or it in self.rows)))

    def each(self, items: Iterable[ItemT], step: Callable[[ItemT], T]) -> list[T]:
        """Maps `step` over the items, and has all that they miss loaded in one round."""
        results = []
        needs: list[Need] = []
        for item in items:
            try:
                results.append(step(item))
            except Missing as missing:
                needs += missing.needs
                self._steps_left -= 1
                if not self._steps_left:
                    self._pass_checkpoint()
            except Exception:
                # After a step that was cut short, a failure means nothing.
                if not needs:
                    raise
                break
        if needs:
            raise Missing(*dict.fromkeys(needs))
        return results

    def get(self, key: Row[V]) -> V | None:
        """The row's value. Changing it in place is how it is written."""
        value: V | None
        if key in self.rows:
            value = self.rows[key]
        elif (row := self._workspace.rows.get(key)) is None:
            raise self._missing(key)
        else:
            self.put(key, value := row.decoded or row.value(key))
        return value

    def look(self, key: Row[V]) -> V | None:
        """As `get`, but the value is only to be looked at, which saves encoding it again."""
        if key in self.rows:
            value: V | None = self.rows[key]
            return value
        if (row := self._workspace.rows.get(key)) is None:
            raise self._missing(key)
        return row.value(key)

    def peek(self, key: Row[V]) -> V | None:
        """As `look`, but it takes no lock, so others may be changing the row."""
        if key in self.rows or key in self._workspace.rows:
            return self.look(key)
        value: V | None = self.ask(Peek(self.space, key))
        return value

    def put(self, key: Row[V], value: V | None) -> None:
        """Write a row, or with None delete it. A lockable row must have been got."""
        self.rows[key] = value
        self._touched.by_type[type(key)].append(key)
        self._steps_left -= 1
        if not self._steps_left:
            self._pass_checkpoint()

    def create(self, key: Row[V], value: V) -> None:
        """Write a row that cannot exist yet. If the batch deletes it again, it costs nothing."""
        if key not in self.rows:
            self._created.add(key)
        self.put(key, value)

    def ask(self, lookup: Lookup[T]) -> T:
        try:
            answer: T = self._workspace.answers[lookup]
        except KeyError:
            raise self._missing(lookup) from None
        return answer

    def touched(self, row_type: type[K]) -> list[K]:
        """The keys of one type that this operation has got or put."""
        keys: list[Any] | None = self._touched.by_type.get(row_type)
        return list(dict.fromkeys(keys)) if keys else []

    def has_touched(self, row_types: Set[type[Any]]) -> bool:
        return not row_types.isdisjoint(self._touched.by_type)

    def changed(self, row_type: type[Row[V]]) -> dict[Any, V]:
        """The rows of one type that may differ from the database's, only to be looked at."""
        keys = [*self._workspace.written.by_type.get(row_type, ()), *self.touched(row_type)]
        values = {key: self.look(key) for key in keys if key.namespace == self.space}
        return {key: value for key, value in values.items() if value is not None}

    def find(self, search: Search[K, V]) -> dict[K, V]:
        """The rows that match as they now stand, each as `get` gives it."""
        stored = self.ask(search)
        self.require(*stored)
        return self.find_changed(search, stored)

    def find_changed(self, search: Search[K, V], stored: Sequence[K] = ()) -> dict[K, V]:
        """As `find`, but among only `stored` and the rows that the batch may have changed."""
        candidates: list[Any] = [
            *stored,
            *self._workspace.written.candidates(search, self._workspace.value),
            *self._touched.candidates(search, self.look),
        ]
        found = {}
        for key in dict.fromkeys(candidates):
            if (value := self.look(key)) is not None and search.matches(key, value):
                found[key] = value
                self.get(key)
        return found

    def emit(self, effect: Effect) -> None:
        effects, kind = self._workspace.effects, type(effect)
        self._effect_lists.append(of_kind := effects[kind])
        of_kind.append(effect)
        if (subject := effect.subject) is not None:
            self._effect_lists.append(of_subject := effects[kind, self.space, subject])
            of_subject.append(effect)
        self._steps_left -= 1
        if not self._steps_left:
            self._pass_checkpoint()

    def emitted(self, kind: type[E], subject: Hashable = None) -> Sequence[E]:
        """The batch's effects of one kind so far, or of one subject, this operation's last.

        It is not a copy: do not emit the same kind while going through it.
        """
        return self._workspace.effects.get(
            kind if subject is None else (kind, self.space, subject), ()
        )

    def has_emitted(self, kinds: Iterable[type[Effect]]) -> bool:
        """False if the batch has no effect of these kinds."""
        return not self._workspace.effects.keys().isdisjoint(kinds)

    def own_effects(self, kind: type[E]) -> Sequence[E]:
        """Those of this operation alone. It costs the operation's size, so call it once."""
        of_kind = self._workspace.emitted(kind)
        count = sum(it is of_kind for it in self._effect_lists)
        return of_kind[len(of_kind) - count :]

    def first_time(self, what: Hashable) -> bool:
        is_first = what not in self._seen
        self._seen.add(what)
        return is_first

    def undo(self) -> None:
        """Forget all that this operation has done. The values that it got are void."""
        rows = self._workspace.rows
        for key in self.rows:
            if not key.is_immutable and key in rows:
                rows[key].decoded = None
        for effects in self._effect_lists:
            effects.pop()
        self.rows, self._created, self._effect_lists, self._seen = {}, set(), [], set()
        self.memo = {}
        self._touched, self.refusal, self.has_given_up = KeyLog(), None, False

    def keep(self) -> None:
        """Make this operation's work part of the batch."""
        rows, written = self._workspace.rows, self._workspace.written.by_type
        # All are encoded first, so that one that cannot be leaves the batch as it was.
        encoded = []
        for key, value in self.rows.items():
            row = rows.get(key)
            if row is None or value is None or not key.is_immutable or value is not row.decoded:
                encoded.append((key, row, value, None if value is None else encode_state(value)))
        for key, row, value, data in encoded:
            if row is None:
                rows[key] = BatchRow(None if key in self._created else UNREAD, data, value)
            elif row.data == data:
                row.decoded = value
                continue
            else:
                row.data, row.decoded = data, value
            written[type(key)].append(key)

    def _missing(self, *needs: Need) -> BaseException:
        if self.refusal is None:
            return Missing(*needs)
        self.has_given_up = True
        return self.refusal

    def _pass_checkpoint(self) -> None:
        self._steps_left = STEPS_PER_CHECKPOINT
        if self.refusal is not None:
            raise self._missing()
        if self._checkpoint is not None:
            self._checkpoint()


Operation = Callable[[Transaction], T]
