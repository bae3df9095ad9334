"""A chat as its requests and marks describe it, and what a client's POST means there. No I/O."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tailrace.contrib.chat.protocol import NOT_OPEN, Mark, Request, Status
from tailrace.contrib.ui.translation import STOPPED, Ending

ENDED = "This chat has ended. Please start a new one."


class ChatRefusal(Exception):
    """A request that cannot be met. Its text is for the person in the chat."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(eq=False)
class Answer:
    """The answer to one message."""

    id: str
    message: dict[str, Any]
    last_request_id: str
    is_regenerated: bool = False
    key: str | None = None
    """Of its latest request."""
    status: Status = "running"
    first_offset: int | None = None
    """None until the workflow has begun it."""
    approval_ids: list[str] = field(default_factory=list)
    pause_offset: int | None = None
    """Where it last began to wait for approvals."""

    @property
    def is_unfinished(self) -> bool:
        return self.status in ("running", "waiting")


@dataclass(frozen=True)
class Reading:
    """Which output a response shows."""

    answer: Answer
    request_id: str
    """It ends with this request's output."""
    shown_offset: int | None = None
    """The client holds the answer up to here."""


@dataclass(frozen=True)
class Plan:
    reading: Reading
    request: Request | None = None
    """What to append first. None for a repeat."""


class ChatView:
    def __init__(
        self,
        requests: Sequence[Request] = (),
        marks: Iterable[tuple[int, Mark]] = (),
        *,
        is_trimmed: bool = False,
        ending: Ending | None = None,
    ) -> None:
        """`marks` are those that stand, with their offsets. `ending` is the workflow's."""
        self.ending = ending
        self.answers: list[Answer] = []
        """The conversation: without the answers that a regeneration or an edit replaced."""
        self._by_id: dict[str, Answer] = {}
        self._by_message_id: dict[str, Answer] = {}
        self._requests = requests
        self._stopped = {answer_id for request in requests for answer_id in request.stops}
        self._shown_offsets: dict[str, int | None] = {}
        self._marked: set[str] = set()
        for request in requests:
            self._add_message(request)
        for offset, mark in marks:
            self._add_mark(offset, mark)
        for request in requests:
            self._add_decisions(request)
        if is_trimmed:
            begun = [index for index, it in enumerate(self.answers) if it.first_offset is not None]
            del self.answers[: min(begun, default=0)]

    def _add_message(self, request: Request) -> None:
        if request.message is None:
            return
        answer = Answer(request.id, request.message, request.id, request.replaces, request.key)
        earlier = self._by_message_id.get(request.message["id"])
        if request.replaces and earlier in self.answers:
            del self.answers[self.answers.index(earlier) :]
        self.answers.append(answer)
        self._by_id[answer.id] = self._by_message_id[request.message["id"]] = answer

    def _add_mark(self, offset: int, mark: Mark) -> None:
        self._marked.add(mark.request_id)
        if (answer := self._by_id.get(mark.answer_id or "")) is None:
            return
        if mark.status == "running":
            self._shown_offsets[mark.request_id] = answer.pause_offset
            if mark.request_id == answer.id:
                answer.first_offset = offset
        elif mark.status == "waiting":
            answer.pause_offset = offset
        answer.status, answer.approval_ids = mark.status, mark.approval_ids
        answer.last_request_id = mark.request_id

    def _add_decisions(self, request: Request) -> None:
        if request.decisions and (answer := self._by_id.get(request.answer_id or "")):
            answer.key = request.key
            if request.id not in self._marked and answer.is_unfinished:
                answer.status, answer.last_request_id = "running", request.id
                answer.approval_ids = []

    @property
    def status(self) -> str:
        """`ended`, or the status of the last answer if that is unfinished, or else `idle`."""
        if self.ending is not None:
            return "ended"
        return (
            self.answers[-1].status if self.answers and self.answers[-1].is_unfinished else "idle"
        )

    def reading_of(self, answer_id: str | None) -> Reading | None:
        """An answer from its start. With no id, the one that is running."""
        if answer_id is None:
            answer = self.answers[-1] if self.status == "running" else None
        else:
            answer = self._by_id.get(answer_id)
        return None if answer is None else Reading(answer, answer.last_request_id)

    def unfinished_ids(self) -> list[str]:
        unfinished = [it.id for it in self._by_id.values() if it.is_unfinished]
        return [] if self.ending else [it for it in unfinished if it not in self._stopped]

    def answer_to(self, message_id: str) -> Answer | None:
        return self._by_message_id.get(message_id)

    def repeat_of(self, key: str | None) -> Plan | None:
        for request in self._requests if key else ():
            if request.key == key and request.answer_id in self._by_id:
                return Plan(self._reading_for(request))
        return None

    def _reading_for(self, request: Request) -> Reading:
        answer = self._by_id[request.answer_id or ""]
        if request.message is not None:
            return Reading(answer, answer.last_request_id)
        shown_offset = self._shown_offsets.get(request.id, answer.pause_offset)
        return Reading(answer, answer.last_request_id, shown_offset)

    def plan_message(self, request: Request, *, again: bool) -> Plan:
        """`again` asks for another answer to a message that has one."""
        assert request.message is not None
        earlier = self._by_message_id.get(request.message["id"])
        is_same = earlier is not None and earlier.message["parts"] == request.message["parts"]
        if earlier is not None and is_same and not again:
            return Plan(Reading(earlier, earlier.last_request_id))
        if self.ending is not None:
            raise ChatRefusal(409, ENDED)
        if earlier is not None and earlier not in self.answers:
            raise ChatRefusal(409, "That message is no longer in the chat. Please reload.")
        reading = Reading(Answer(request.id, request.message, request.id), request.id)
        stops, replaces = self.unfinished_ids(), earlier is not None
        return Plan(reading, replace(request, answer_id=request.id, replaces=replaces, stops=stops))

    def plan_decisions(self, request: Request) -> Plan:
        given = request.decisions
        answer = self.answers[-1] if self.status == "waiting" else None
        open_ids = answer.approval_ids if answer and answer.id not in self._stopped else []
        if answer and (decisions := {key: given[key] for key in open_ids if key in given}):
            request = replace(request, answer_id=answer.id, decisions=decisions)
            return Plan(Reading(answer, request.id, answer.pause_offset), request)
        for earlier in reversed(self._requests):
            if earlier.decisions and earlier.decisions.items() <= given.items():
                return Plan(self._reading_for(earlier))
        raise ChatRefusal(409, ENDED if self.ending else NOT_OPEN)


def cut_short(ending: Ending) -> Ending:
    """How an answer ends whose workflow ended first. The workflow's own failure is not shown."""
    return Ending("canceled", STOPPED) if ending.status == "canceled" else Ending("failed", ENDED)
