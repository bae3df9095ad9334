"""Passing a conversation to activities without storing it again for every call.

An activity's input is kept in the history, so n calls that each carry the conversation store n²/2
messages. A record's body is not. So each message goes on a stream once, and inputs name ranges.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from tailrace import activity, workflow
from tailrace.contrib.chat.failures import UNEXPLAINED, ChatError
from tailrace.converter import encode

STREAM = "prompts"
# A longer message takes several records, so that none is over a stream's limit.
PIECE_CHARACTERS = 128 * 1024


@dataclass(frozen=True)
class Prompt:
    """A list of messages, in a few bytes. Make it an activity's input, or a field of that."""

    log_id: str
    ranges: list[tuple[int, int]]

    async def load(self) -> list[Any]:
        """In an activity of the same workflow: the messages, as JSON."""
        info = activity.info()
        assert info.workflow_id is not None
        handle = activity.client().get_workflow_handle(info.workflow_id, run_id=info.run_id)
        stream = handle.stream(STREAM)
        numbers = [number for start, stop in self.ranges for number in range(start, stop)]
        missing, found, offset = set(numbers), {}, None
        while missing:
            page = await stream.poll(topic=self.log_id, skip_withdrawn=True, from_offset=offset)
            for record in page.records:
                if record.kind == "data" and record.body["number"] in missing:
                    missing.remove(record.body["number"])
                    found[record.body["number"]] = record.body["json"]
            offset = page.next_offset
            if missing and offset >= page.head_offset:
                cause = LookupError(f"The stream {STREAM!r} no longer holds this call's messages.")
                raise ChatError(UNEXPLAINED) from cause
        text = "".join(found[number] for number in numbers)
        messages: list[Any] = from_json(f"[{text.removesuffix(',')}]")
        return messages


class PromptLog:
    """Make one in a workflow, and keep it for the whole run. `ChatWorkflow.prompts` is one."""

    def __init__(self) -> None:
        self._id = str(workflow.uuid4())
        self._numbers: dict[str, int] = {}

    def store(self, messages: Iterable[object]) -> Prompt:
        """Write those of `messages` that the run has not written yet. Each is any JSON value."""
        ranges: list[tuple[int, int]] = []
        for message in messages:
            text = encode(message).decode() + ","
            for start in range(0, len(text), PIECE_CHARACTERS):
                number = self._number_of(text[start : start + PIECE_CHARACTERS])
                if ranges and ranges[-1][1] == number:
                    ranges[-1] = ranges[-1][0], number + 1
                else:
                    ranges.append((number, number + 1))
        return Prompt(self._id, ranges)

    def _number_of(self, piece: str) -> int:
        if piece not in self._numbers:
            body = {"number": len(self._numbers), "json": piece}
            workflow.stream(STREAM).publish(body, topic=self._id)
            self._numbers[piece] = len(self._numbers)
        return self._numbers[piece]
