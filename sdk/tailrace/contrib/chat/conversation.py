"""The workflow behind `chat_router`: one for each chat."""

import asyncio
import hashlib
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from tailrace import workflow
from tailrace.contrib.chat.failures import plain_message
from tailrace.contrib.chat.prompts import PromptLog
from tailrace.contrib.chat.protocol import (
    INBOX,
    MARK_TYPE,
    MARKS_TOPIC,
    NOT_OPEN,
    Decision,
    Mark,
    Request,
    Status,
)
from tailrace.contrib.chat.writing import OUTPUT, tool_call_chunk
from tailrace.contrib.ui.chunks import text_of
from tailrace.contrib.ui.translation import STOPPED
from tailrace.converter import Duration, encode, from_payload, to_payload
from tailrace.errors import FailureError, PayloadError


@dataclass
class Memory:
    """What one turn left for the later ones."""

    message_id: str
    items: list[Any] = field(default_factory=list)
    size_bytes: int = 0


@dataclass
class ChatState:
    """A chat workflow's input. Pass it on to `converse`."""

    owner: str = ""
    memories: list[Memory] = field(default_factory=list)


@dataclass(frozen=True)
class ToolCall:
    """A call that a model wants to make."""

    id: str
    name: str
    input: Any


@dataclass(frozen=True)
class Turn:
    """A person's message, and what is needed to answer it."""

    message: dict[str, Any]
    """As a UI message, with `id` and `parts`. Files are among the parts."""
    history: list[Any]
    """What the earlier turns remembered, as JSON. Those that an edit undid are left out."""
    owner: str
    """What the router's `owner` dependency returned."""
    data: dict[str, Any]
    """The request's other fields, or AG-UI's `forwardedProps`. The client can put anything here."""
    _memory: Memory = field(repr=False)

    @property
    def text(self) -> str:
        """The message's text."""
        return text_of(self.message)

    def remember(self, *items: object) -> None:
        """Add to the `history` of later turns. It stays even if this one then fails or stops."""
        payloads = to_payload(items)
        self._memory.items += payloads
        self._memory.size_bytes += len(encode(payloads))


class ChatWorkflow(ABC):
    """Takes a chat's messages in order. A subclass writes `answer`, and a `run` method like this:

    @workflow.run
    async def run(self, state: ChatState) -> None:
        await self.converse(state)
    """

    idle_timeout: Duration = "30d"
    """The chat ends when it has waited this long for a message or an approval."""
    max_history_bytes = 1024 * 1024
    """Past this, the oldest turns leave `Turn.history`. They stay in the transcript."""
    failure_types: tuple[type[Exception], ...] = (FailureError, TimeoutError)
    """These fail only their answer. Any other exception is a bug, and waits for a fixed worker."""
    prompts: PromptLog
    """For giving the conversation to activities."""

    @abstractmethod
    async def answer(self, turn: Turn) -> None:
        """Answer one message, by writing to the stream `output`. Stop cancels this call."""

    async def converse(self, state: ChatState) -> None:
        """Run the chat that `state` describes until it is idle, continuing as new between turns."""
        self.prompts = PromptLog()
        self._chat = _Chat(self, state)
        await self._chat.run()

    async def ask_approval(self, calls: Sequence[ToolCall]) -> list[Decision]:
        """Show `calls` to the person, and wait for a decision on each. The wait holds no worker.

        The client's response ends here, so first finish whatever else should be on screen.
        """
        return await self._chat.ask_approval(calls)


class _Chat:
    def __init__(self, owner: ChatWorkflow, state: ChatState) -> None:
        self._workflow = owner
        self._state = state
        self._output = workflow.stream(OUTPUT)
        self._requests: deque[Request] = deque()
        self._stopped: set[str] = set()
        self._answer_id = ""
        self._first_event_id = 0
        self._open_request_id: str | None = None
        self._serial = 0
        self._asked: dict[str, ToolCall] = {}
        self._decisions: dict[str, Decision] = {}
        self._is_idle = False

    async def run(self) -> None:
        reader = asyncio.create_task(self._read_inbox())
        while not self._is_idle and await self._wait_for_person(lambda: False):
            request = self._requests.popleft()
            if request.message is None:
                self._mark(Mark(request.id, None, "failed", error=NOT_OPEN))
            else:
                await self._take_turn(request, request.message)
            is_due = workflow.info().continue_as_new_suggested
            if is_due and not (self._requests or self._is_idle):
                workflow.continue_as_new(self._state)
        reader.cancel()

    async def _read_inbox(self) -> None:
        async for record in workflow.stream(INBOX):
            if record.kind != "data":
                continue
            try:
                request: Request = from_payload(record.body, Request)
            except PayloadError as error:
                workflow.logger.warning("Skipped record %d of the inbox: %s", record.offset, error)
                continue
            self._stopped.update(request.stops)
            if request.message is not None or request.decisions:
                self._requests.append(request)

    async def _wait_for_person(self, has_moved_on: Callable[[], object]) -> bool:
        try:
            await workflow.wait_condition(
                lambda: self._requests or has_moved_on(), timeout=self._workflow.idle_timeout
            )
        except TimeoutError:
            self._is_idle = True
        return not self._is_idle

    async def _take_turn(self, request: Request, message: dict[str, Any]) -> None:
        self._answer_id, self._serial = request.id, 0
        self._first_event_id = workflow.info().history_length
        turn = self._turn_of(request, message)
        # For those who read the whole stream as AG-UI.
        parts = [{"type": "text", "text": turn.text}]
        self._output.publish({"type": "steering-message", "id": message["id"], "parts": parts})
        self._begin(request.id)
        if request.id in self._stopped:
            self._end("canceled", STOPPED)
            return
        task = asyncio.create_task(self._workflow.answer(turn))
        await self._watch(task)
        self._begin_if_ended()
        task.cancel()
        await asyncio.wait([task])
        self._stopped.discard(request.id)
        self._trim_memory()
        if task.cancelled():
            self._end("canceled", STOPPED)
        elif (error := task.exception()) is None:
            self._end("completed")
        elif _is_among(error, self._workflow.failure_types):
            workflow.logger.warning("An answer failed", exc_info=error)
            self._end("failed", plain_message(error))
        else:
            raise error

    async def _watch(self, task: asyncio.Task[None]) -> None:
        """Returns when the answer is done, or has to be stopped."""

        def is_over() -> bool:
            return task.done() or self._answer_id in self._stopped

        while True:
            await workflow.wait_condition(lambda: is_over() or self._asked)
            if is_over():
                return
            self._end("waiting")
            await self._wait_for_person(lambda: is_over() or self._open_request_id)
            if self._open_request_id:
                continue
            if is_over() or self._is_idle or self._requests[0].message is not None:
                return
            self._decide(self._requests.popleft())

    def _decide(self, request: Request) -> None:
        if not (open_ids := [it for it in request.decisions if it in self._asked]):
            self._mark(Mark(request.id, None, "failed", error=NOT_OPEN))
            return
        self._begin(request.id)
        for approval_id in open_ids:
            self._record(approval_id, request.decisions[approval_id])

    async def ask_approval(self, calls: Sequence[ToolCall]) -> list[Decision]:
        self._begin_if_ended()
        ids = [self._ask(call) for call in calls]
        try:
            await workflow.wait_condition(lambda: all(it in self._decisions for it in ids))
        except asyncio.CancelledError:
            self._begin_if_ended()
            for approval_id in filter(self._asked.__contains__, ids):
                self._record(approval_id, Decision(approved=False, reason="Nobody decided."))
            raise
        return [self._decisions.pop(it) for it in ids]

    def _ask(self, call: ToolCall) -> str:
        # A reset delivers decisions again, and they must not approve a call that has changed.
        self._serial += 1
        content = encode([self._answer_id, self._serial, call.name, call.input])
        approval_id = hashlib.blake2b(content, digest_size=16).hexdigest()
        self._asked[approval_id] = call
        self._output.publish(tool_call_chunk(call.id, call.name, call.input))
        ids = {"approvalId": approval_id, "toolCallId": call.id}
        self._output.publish({"type": "tool-approval-request", **ids})
        return approval_id

    def _record(self, approval_id: str, decision: Decision) -> None:
        call, self._decisions[approval_id] = self._asked.pop(approval_id), decision
        response = {"type": "tool-approval-response", "approvalId": approval_id}
        self._output.publish(response | to_payload(decision))
        if not decision.approved:
            self._output.publish({"type": "tool-output-denied", "toolCallId": call.id})

    def _turn_of(self, request: Request, message: dict[str, Any]) -> Turn:
        memories = self._state.memories
        if request.replaces:
            ids = [memory.message_id for memory in memories]
            # One that is not there is older than all that are.
            del memories[ids.index(message["id"]) if message["id"] in ids else 0 :]
        history = to_payload([item for memory in memories for item in memory.items])
        memories.append(Memory(message["id"], size_bytes=len(encode(Memory(message["id"])))))
        return Turn(message, history, self._state.owner, request.data, memories[-1])

    def _trim_memory(self) -> None:
        memories = self._state.memories
        size_bytes = sum(memory.size_bytes for memory in memories)
        while size_bytes > self._workflow.max_history_bytes:
            size_bytes -= memories.pop(0).size_bytes

    def _begin(self, request_id: str) -> None:
        self._open_request_id = request_id
        self._mark(Mark(request_id, self._answer_id, "running", self._first_event_id))

    def _begin_if_ended(self) -> None:
        """An answer that was waiting can go on unasked, as when its own timeout passes."""
        if self._open_request_id is None:
            self._serial += 1
            self._begin(f"{self._answer_id}.{self._serial}")

    def _end(self, status: Status, error: str = "") -> None:
        if self._open_request_id is not None:
            request_id, self._open_request_id = self._open_request_id, None
            self._mark(Mark(request_id, self._answer_id, status, 0, list(self._asked), error))

    def _mark(self, mark: Mark) -> None:
        chunk = {"type": MARK_TYPE, "transient": True, "data": mark}
        self._output.publish(chunk, topic=MARKS_TOPIC)


def _is_among(error: BaseException, kinds: tuple[type[Exception], ...]) -> bool:
    if isinstance(error, BaseExceptionGroup):
        return error.split(kinds)[1] is None
    return isinstance(error, kinds)
