"""How the rules meet storage without doing I/O.

An operation is a plain function of a `Transaction`. It reads rows, changes them in place and emits
effects. When it touches something that is not loaded yet, `Missing` unwinds it, the caller loads
what was named into the `Workspace`, and the operation runs again from the top.

So an operation may run several times, and only a run that returns leaves a trace. One that raises,
whether `Missing` or a refusal, changes nothing and disturbs no other operation of its batch.

Rows that are not `Lockable` are guarded by one that is: get the guard first.
"""

from collections.abc import Callable, Hashable
from datetime import datetime
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from .namespace import Namespace
from .stored import State, decoder, encode_state

V = TypeVar("V", bound=State)
T = TypeVar("T")
K = TypeVar("K", bound="Row[Any]")
E = TypeVar("E", bound="Effect")


class Row(Struct, Generic[V], frozen=True, cache_hash=True):
    """The key of a row that holds one value of the type `shape`."""

    namespace: str
    shape: ClassVar[object]
    is_hot: ClassVar[bool] = False
    """Whether a row that was just used is likely to be used again."""

    def decode(self, data: bytes) -> V:
        value: V = decoder(self.shape).decode(data)
        return value


class Lockable(Row[V], frozen=True):
    """A row that is locked when it is loaded, and that can be watched for changes."""

    is_hot = True


class Lookup(Struct, Generic[T], frozen=True):
    """A question for the database. The answer leaves out what the batch has not written yet."""

    namespace: str
    is_lasting: ClassVar[bool] = False
    """Its answer can never change, so it is kept when further rows are locked."""


class Search(Lookup[list[K]], Generic[K, V], frozen=True):
    """A lookup of keys, which `Transaction.find` completes with the batch's own rows."""

    row_type: ClassVar[type[Any]]

    def matches(self, key: K, value: V) -> bool:
        raise AssertionError("every search says what it matches")


class Peek(Lookup[V | None], frozen=True):
    """A row as it was last committed, read with no lock."""

    key: Row[V]


class Effect(Struct):
    """Something to write besides rows."""

    namespace: str


Need = Row[Any] | Lookup[Any]


class Missing(Exception):
    def __init__(self, *needs: Need) -> None:
        self.needs = needs


# What `Slot.stored` is for a row that was written without being read.
UNREAD = b"?"


class Slot(Struct):
    """One row: as the database has it, and as the batch's last good operation left it."""

    stored: bytes | None
    data: bytes | None
    decoded: Any = None

    def value(self, key: Row[V]) -> V | None:
        if self.decoded is None and self.data is not None:
            self.decoded = key.decode(self.data)
        value: V | None = self.decoded
        return value


class Workspace:
    """What one database transaction has loaded, and what its operations have done."""

    now: datetime

    def __init__(
        self, fresh_id: Callable[[], str], earlier: dict[Row[Any], Slot] | None = None
    ) -> None:
        """`earlier` has slots of batches that are over, whose decoded values may be taken."""
        self.fresh_id = fresh_id
        self._earlier = {} if earlier is None else earlier
        self.slots: dict[Row[Any], Slot] = {}
        self.answers: dict[Lookup[Any], Any] = {}
        self.effects: list[Effect] = []
        self.unspent_ids: dict[object, list[str]] = {}
        """By operation: the fresh ids that it had drawn when it stopped for a missing row."""

    def load(self, key: Row[Any], data: bytes | None) -> None:
        slot = self.slots[key] = Slot(data, data)
        if (old := self._earlier.pop(key, None)) is not None and old.data == data:
            slot.decoded, old.decoded = old.decoded, None

    def changes(self) -> list[tuple[Row[Any], Slot]]:
        """An operation that puts back what it found has written nothing."""
        return [(key, slot) for key, slot in self.slots.items() if slot.data != slot.stored]

    def emitted(self, kind: type[E]) -> list[E]:
        return [effect for effect in self.effects if type(effect) is kind]


class Transaction:
    """One operation's view of a workspace. It sees one namespace."""

    __slots__ = (
        "_created",
        "_effects",
        "_id_count",
        "_seen",
        "_workspace",
        "ids",
        "namespace",
        "now",
        "rows",
        "space",
    )

    def __init__(self, workspace: Workspace, namespace: Namespace) -> None:
        self.ids: list[str] = []
        """A rerun draws the same ones, or it would ask for other rows each time."""
        self._id_count = 0
        self._workspace = workspace
        self.namespace = namespace
        self.space = namespace.name
        self.now = workspace.now
        self.rows: dict[Row[Any], Any] = {}
        self._created: set[Row[Any]] = set()
        self._effects: list[Effect] = []
        self._seen: set[Hashable] = set()

    def fresh_id(self) -> str:
        if self._id_count == len(self.ids):
            self.ids.append(self._workspace.fresh_id())
        self._id_count += 1
        return self.ids[self._id_count - 1]

    def require(self, *needs: Need) -> None:
        """Have these loaded together, rather than one rerun at a time."""
        slots, answers = self._workspace.slots, self._workspace.answers
        if missing := [it for it in needs if not (it in slots or it in self.rows or it in answers)]:
            raise Missing(*missing)

    def require_peeks(self, *keys: Row[Any]) -> None:
        slots = self._workspace.slots
        self.require(*(Peek(self.space, key) for key in keys if key not in slots))

    def get(self, key: Row[V]) -> V | None:
        """The row's value. Changing it in place is how it is written."""
        if key not in self.rows:
            slot = self._workspace.slots.get(key)
            if slot is None:
                raise Missing(key)
            self.rows[key] = slot.value(key)
        value: V | None = self.rows[key]
        return value

    def peek(self, key: Row[V]) -> V | None:
        """The row's value, only to be looked at. Others may be changing it."""
        if key in self.rows or key in self._workspace.slots:
            return self.get(key)
        value: V | None = self.ask(Peek(self.space, key))
        return value

    def put(self, key: Row[V], value: V | None) -> None:
        """Write a row, or with None delete it. A lockable row must have been got."""
        self.rows[key] = value

    def create(self, key: Row[V], value: V) -> None:
        """Write a row that cannot exist yet. If the batch deletes it again, it costs nothing."""
        if key not in self.rows:
            self._created.add(key)
        self.rows[key] = value

    def ask(self, lookup: Lookup[T]) -> T:
        try:
            answer: T = self._workspace.answers[lookup]
        except KeyError:
            raise Missing(lookup) from None
        return answer

    def loaded(self, row_type: type[Row[V]]) -> dict[Any, V]:
        """The batch's rows of one type as they now stand, only to be looked at."""
        slots = self._workspace.slots
        values = {
            key: self.rows[key] if key in self.rows else slots[key].value(key)
            for key in [*slots, *self.rows]
            if type(key) is row_type and key.namespace == self.space
        }
        return {key: value for key, value in values.items() if value is not None}

    def find(self, search: Search[K, V]) -> dict[K, V]:
        self.require(*self.ask(search))
        candidates: dict[K, V] = self.loaded(search.row_type)
        found = {key: value for key, value in candidates.items() if search.matches(key, value)}
        self.rows.update(found.items())
        return found

    def emit(self, effect: Effect) -> None:
        self._effects.append(effect)

    def emitted(self, kind: type[E]) -> list[E]:
        """The batch's effects of one kind so far, this operation's last."""
        own = [effect for effect in self._effects if type(effect) is kind]
        return self._workspace.emitted(kind) + own

    def first_time(self, what: Hashable) -> bool:
        is_first = what not in self._seen
        self._seen.add(what)
        return is_first

    def undo(self) -> None:
        """Forget all that this operation has done. The values that it got are void."""
        slots = self._workspace.slots
        for key in self.rows:
            if key in slots:
                slots[key].decoded = None
        self.rows, self._created, self._effects, self._seen = {}, set(), [], set()

    def keep(self) -> None:
        """Make this operation's work part of the batch."""
        slots = self._workspace.slots
        # All are encoded first, so that one that cannot be leaves the batch as it was.
        encoded = [(key, it, it and encode_state(it)) for key, it in self.rows.items()]
        for key, value, data in encoded:
            if (slot := slots.get(key)) is None:
                slots[key] = Slot(None if key in self._created else UNREAD, data, value)
            else:
                slot.data, slot.decoded = data, value
        self._workspace.effects += self._effects


Operation = Callable[[Transaction], T]
