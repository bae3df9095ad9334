"""Writing UI message chunks, from an activity and from a workflow."""

import asyncio
from contextlib import suppress
from typing import Any, Self

from tailrace import activity, workflow
from tailrace.converter import encode
from tailrace.errors import TailraceError

OUTPUT = "output"
# A stream's record may be 1 MiB by default.
MAX_SHOWN_OUTPUT_BYTES = 900 * 1024


class ModelStep:
    """One call to a model, as an activity shows it: `async with ModelStep() as step`.

    If the block raises, what it wrote leaves the screen at once, also when no retry follows.
    """

    def __init__(self, stream: str = OUTPUT) -> None:
        """`stream` is the name of one of the workflow's streams."""
        self._writer = activity.stream(stream)
        self._open: tuple[str, str] | None = None
        self._part_count = 0

    async def __aenter__(self) -> Self:
        await self._writer.__aenter__()
        # An attempt's first record also withdraws those of a worker that was killed.
        await self.write({"type": "start-step"})
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        # A cancelled step stays unfinished: a stopped answer keeps it, and a failed one drops it.
        if not isinstance(error, asyncio.CancelledError):
            with suppress(TailraceError):  # The writer raises its refusal again as it closes.
                await (self.end_part() if error is None else self.write({"type": "reset-step"}))
                await self.write({"type": "finish-step"})
        await self._writer.__aexit__(kind, error, trace)

    async def text(self, delta: str) -> None:
        """Add a piece of the answer."""
        await self._delta("text", delta)

    async def reasoning(self, delta: str) -> None:
        """Add a piece of the model's thinking."""
        await self._delta("reasoning", delta)

    async def tool_call(self, call_id: str, name: str, arguments: Any) -> None:
        """Show a whole call: the provider's id for it, the tool's name, and its parsed input."""
        await self.end_part()
        await self.write(tool_call_chunk(call_id, name, arguments))

    async def write(self, chunk: dict[str, Any]) -> None:
        """Write any UI message chunk, such as a `tool-input-delta` or a `source-url`."""
        await self._writer.write(chunk)

    async def end_part(self) -> None:
        """End the text or the reasoning, so that the next piece begins a new part."""
        if self._open is not None:
            (kind, part_id), self._open = self._open, None
            await self.write({"type": f"{kind}-end", "id": part_id})

    async def _delta(self, kind: str, delta: str) -> None:
        if not delta:
            return
        if self._open is None or self._open[0] != kind:
            await self.end_part()
            self._part_count += 1
            self._open = kind, str(self._part_count)
            await self.write({"type": f"{kind}-start", "id": self._open[1]})
        await self.write({"type": f"{kind}-delta", "id": self._open[1], "delta": delta})


def tool_call_chunk(call_id: str, name: str, arguments: Any) -> dict[str, Any]:
    call = {"toolCallId": call_id, "toolName": name, "input": arguments}
    return {"type": "tool-input-available", **call}


def publish_tool_output(call_id: str, output: Any, *, stream: str = OUTPUT) -> None:
    """In a workflow, show the `output` of the call `call_id` on one of its streams."""
    if (size_bytes := len(encode(output))) > MAX_SHOWN_OUTPUT_BYTES:
        output = f"The result is too large to show: {size_bytes:,} bytes."
    chunk = {"type": "tool-output-available", "toolCallId": call_id, "output": output}
    workflow.stream(stream).publish(chunk)


def publish_tool_error(call_id: str, message: str, *, stream: str = OUTPUT) -> None:
    """In a workflow, show that the call `call_id` failed. The person reads `message`."""
    chunk = {"type": "tool-output-error", "toolCallId": call_id, "errorText": message}
    workflow.stream(stream).publish(chunk)
