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

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from .errors import Refusal
from .namespace import Namespace
from .stored import State, decoder, encode_state

V = TypeVar("V", bound=State)
T = TypeVar("T")
ItemT = TypeVar("ItemT")
K = TypeVar("K", bound="Row[Any]")
E = TypeVar("E", bound="Effect")

# A step is one row that is first touched, or one effect.
STEPS_PER_CHECKPOINT = 128


class Row(Struct, Generic[V], frozen=True, cache_hash=True):
    """The key of a row that holds one value of the type `shape`."""

    namespace: str
    shape: ClassVar[object]
    is_hot: ClassVar[bool] = False
    """Whether a row that was just used is likely to be used again."""
    is_immutable: ClassVar[bool] = False
    """Its value is never changed in place, only replaced with `put`, so reading it costs less."""

    def decode(self, data: bytes) -> V:
        value: V = decoder(self.shape).decode(data)
        return value


class Lockable(Row[V], frozen=True):
    """A row that is locked when it is loaded, and that can be watched for changes."""

    is_hot = True


class Lookup(Struct, Generic[T], frozen=True):
    """A question for the database. The answer leaves out what the batch has not written yet."""

    namespace: str
    is_permanent: ClassVar[bool] = False
    """Its answer can never change, so it is kept when further rows are locked."""

    @property
    def weight(self) -> int:
        """About how many rows the database has to look at to answer it."""
        return 1


class Search(Lookup[list[K]], Generic[K, V], frozen=True):
    """A lookup of keys, which `Transaction.find` completes with the batch's own rows.

    A search that an operation makes many times defines `group` and `groups_of`. It then looks only
    at the batch's rows that are in its group, and not at all rows of the type.
    """

    row_type: ClassVar[type[Any]]

    def matches(self, key: K, value: V) -> bool:
        raise AssertionError("every search says what it matches")

    @property
    def group(self) -> Hashable:
        """Every row that matches is in this group."""
        return None

    @classmethod
    def groups_of(cls, key: K, value: V) -> Iterable[Hashable]:
        """A row's groups must not change when its value is changed in place."""
        return (None,)


class Peek(Lookup[V | None], frozen=True):
    """A row as it was last committed, read with no lock."""

    key: Row[V]


class Effect(Struct):
    """Something to write besides rows."""

    namespace: str

    @property
    def subject(self) -> Hashable:
        """What it belongs to, such as a run's id, for `Transaction.emitted` to find it by."""
        return None


Need = Row[Any] | Lookup[Any]


class Missing(BaseException):
    """Not an `Exception`, so that no rule can take it for a failure."""

    def __init__(self, *needs: Need) -> None:
        self.needs = needs


# What `BatchRow.stored` is for a row that was written without being read.
UNREAD = b"?"


class BatchRow(Struct):
    """One row: as the database has it, and as the batch's last good operation left it."""

    stored: bytes | None
    data: bytes | None
    decoded: Any = None

    def value(self, key: Row[V]) -> V | None:
        if self.decoded is None and self.data is not None:
            self.decoded = key.decode(self.data)
        value: V | None = self.decoded
        return value


class _KeyLog:
    """Keys in the order in which they were noted, grouped for each kind of search on demand."""

    __slots__ = ("_groups", "by_type")

    def __init__(self) -> None:
        self.by_type: dict[type[Any], list[Row[Any]]] = defaultdict(list)
        self._groups: dict[type[Any], tuple[int, dict[Hashable, dict[Row[Any], None]]]] = {}

    def candidates(
        self, search: Search[Any, Any], value_of: Callable[[Row[Any]], Any]
    ) -> Iterable[Row[Any]]:
        keys = self.by_type[search.row_type]
        grouped_count, groups = self._groups.get(type(search)) or (0, {})
        for key in keys[grouped_count:]:
            if (value := value_of(key)) is not None:
                for group in search.groups_of(key, value):
                    groups.setdefault((key.namespace, group), {})[key] = None
        self._groups[type(search)] = len(keys), groups
        return groups.get((search.namespace, search.group), ())


class Workspace:
    """What one database transaction has loaded, and what its operations have done."""

    now: datetime

    def __init__(
        self, fresh_id: Callable[[], str], earlier: dict[Row[Any], BatchRow] | None = None
    ) -> None:
        """`earlier` has rows of batches that are over, whose decoded values may be taken."""
        self.fresh_id = fresh_id
        self._earlier = {} if earlier is None else earlier
        self.rows: dict[Row[Any], BatchRow] = {}
        self.answers: dict[Lookup[Any], Any] = {}
        self.written = _KeyLog()
        self.effects: dict[Hashable, list[Any]] = defaultdict(list)
        """By kind, and again by kind, namespace and subject."""
        self.unspent_ids: dict[object, list[str]] = {}
        """By operation: the fresh ids that it had drawn when it stopped for a missing row."""

    def load(self, key: Row[Any], data: bytes | None) -> None:
        row = self.rows[key] = BatchRow(data, data)
        if (old := self._earlier.pop(key, None)) is not None and old.data == data:
            row.decoded, old.decoded = old.decoded, None

    def value(self, key: Row[V]) -> V | None:
        return self.rows[key].value(key)

    def changes(self, row_type: type[Row[Any]] = Row) -> list[tuple[Any, BatchRow]]:
        """Of this type or its subtypes. To put back what was found is no change."""
        return [
            (key, row)
            for kind, keys in self.written.by_type.items()
            if issubclass(kind, row_type)
            for key in dict.fromkeys(keys)
            if (row := self.rows[key]).data != row.stored
        ]

    def emitted(self, kind: type[E]) -> Sequence[E]:
        return self.effects.get(kind, ())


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
        self._touched = _KeyLog()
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
                self._step()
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
        if key not in self.rows:
            self.put(key, self.look(key))
        value: V | None = self.rows[key]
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
        self._step()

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
        keys: dict[Any, None] = dict.fromkeys(self._touched.by_type.get(row_type, ()))
        return list(keys)

    def changed(self, row_type: type[Row[V]]) -> dict[Any, V]:
        """The rows of one type that may differ from the database's, only to be looked at."""
        keys = [*self._workspace.written.by_type.get(row_type, ()), *self.touched(row_type)]
        values = {key: self.look(key) for key in keys if key.namespace == self.space}
        return {key: value for key, value in values.items() if value is not None}

    def loaded(self, row_type: type[Row[V]]) -> dict[Any, V]:
        keys = [key for key in [*self._workspace.rows, *self.rows] if type(key) is row_type]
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
        self._step()

    def emitted(self, kind: type[E], subject: Hashable = None) -> Sequence[E]:
        """The batch's effects of one kind so far, or of one subject, this operation's last.

        It is not a copy: do not emit the same kind while going through it.
        """
        return self._workspace.effects.get(
            kind if subject is None else (kind, self.space, subject), ()
        )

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
        self._touched, self.refusal, self.has_given_up = _KeyLog(), None, False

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

    def _step(self) -> None:
        self._steps_left -= 1
        if not self._steps_left:
            self._steps_left = STEPS_PER_CHECKPOINT
            if self.refusal is not None:
                raise self._missing()
            if self._checkpoint is not None:
                self._checkpoint()


Operation = Callable[[Transaction], T]
