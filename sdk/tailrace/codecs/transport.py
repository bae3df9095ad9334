"""The transport of a client that has codecs: the one place where they meet the wire.

A body is encoded once, so the transport's own retries send the same bytes. Two things are left to
the worker, which can keep a task alive meanwhile and fail it alone: decoding the tasks that a poll
gives, and encoding a workflow task's commands.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from pydantic_core import from_json

from tailrace.codecs.chain import CodecChain
from tailrace.converter import encode
from tailrace.transport import Fields, Transport, quote

_APPEND_CONTENT = ("records", "producer_id", "sequence")


def _is_poll(path: str) -> bool:
    return path.startswith("task-queues/") and path.endswith(("/poll", "/poll/sse"))


class EncodingTransport(Transport):
    def __init__(self, codecs: CodecChain, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._codecs = codecs

    async def call(
        self, method: str, path: str, body: Fields | bytes | None = None, **options: Any
    ) -> Any:
        if body is not None:
            body = await self._encoded(path, body)
        answer = await super().call(method, path, body, **options)
        return answer if _is_poll(path) else await self._codecs.decode(answer)

    async def start_workflow(self, workflow_id: str, fields: Fields) -> Any:
        """A group's body is not encoded, so each start goes by itself."""
        return await self.post(f"workflows/{quote(workflow_id)}", fields)

    async def events(
        self, method: str, path: str, *arguments: Any, **options: Any
    ) -> AsyncGenerator[list[Any]]:
        async with aclosing(super().events(method, path, *arguments, **options)) as batches:
            async for batch in batches:
                yield batch if _is_poll(path) else await self._codecs.decode(batch)

    async def _encoded(self, path: str, body: Fields | bytes) -> Fields:
        request: dict[str, Any] = from_json(body if isinstance(body, bytes) else encode(body))
        for append in request.get("appends", [request]):
            if "sequence" in append:
                self._add_digests(append, {key: append.get(key) for key in _APPEND_CONTENT})
        has_id = request.get("request_id") or request.get("update_id")
        if has_id and path.startswith(("workflows/", "activities/")):
            self._add_digests(request, request)
        kept = {key: request.pop(key) for key in ("commands", "workflow_tasks") if key in request}
        return await self._codecs.encode(request) | kept

    def _add_digests(self, request: dict[str, Any], content: Fields) -> None:
        """A repeat is encoded anew, so the server cannot compare it with the first by its bytes."""
        if digests := self._codecs.digests(content):
            request["content_digests"] = list(digests)
