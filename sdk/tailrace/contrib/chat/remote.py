"""One chat, from the application's side. All its state is in Tailrace, so any replica serves it."""

from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from tailrace.client import Client
from tailrace.client.streams import RecordPage, Stream
from tailrace.contrib.chat.answers import AnswerFilter, mark_of
from tailrace.contrib.chat.conversation import ChatState
from tailrace.contrib.chat.protocol import INBOX, MARKS_TOPIC, Request, new_request_id
from tailrace.contrib.chat.view import ENDED, Answer, ChatRefusal, ChatView, Plan, Reading
from tailrace.contrib.chat.writing import OUTPUT
from tailrace.contrib.ui.translation import Ending, Translation, Wire
from tailrace.converter import from_payload
from tailrace.errors import ApiError, NotFoundError, PayloadError, WorkflowAlreadyStartedError
from tailrace.records import DataRecord

# How often a request is planned again because another got into the inbox first.
MAX_CONFLICTS = 20


async def _read_to_head(
    stream: Stream[Any], topic: str | None = None
) -> tuple[list[DataRecord[Any]], RecordPage[Any]]:
    records: list[DataRecord[Any]] = []
    offset = None
    while True:
        page = await stream.poll(from_offset=offset, topic=topic, skip_withdrawn=True)
        records += [record for record in page.records if isinstance(record, DataRecord)]
        if (offset := page.next_offset) >= page.head_offset:
            return records, page


def _requests_of(records: list[DataRecord[Any]]) -> list[Request]:
    requests = []
    for record in records:
        try:
            requests.append(from_payload(record.body, Request))
        except PayloadError:
            continue  # The workflow skips it too, and logs it.
    return requests


class RemoteChat:
    def __init__(
        self, client: Client, workflow: Any, owner: str, start_options: Mapping[str, Any]
    ) -> None:
        self.view = ChatView()
        self._client = client
        self._workflow = workflow
        self._owner = owner
        self._start_options = start_options
        handle = client.get_workflow_handle(start_options["id"])
        self._inbox, self._output = handle.stream(INBOX), handle.stream(OUTPUT)
        self._exists = False
        self._inbox_head = self._output_head = 0

    async def refresh(self) -> None:
        try:
            # In this order, so that each mark's request is known.
            marks, output = await _read_to_head(self._output, MARKS_TOPIC)
            requests, inbox = await _read_to_head(self._inbox)
        except NotFoundError:
            return
        except ApiError as error:
            if error.reason != "stream_expired":
                raise
            self.view = ChatView(ending=Ending("completed"))
            return
        self._exists = True
        self._inbox_head, self._output_head = inbox.head_offset, output.head_offset
        closes = [record for record in output.records if record.kind == "close"]
        found = [(it.offset, mark_of(it.topic, it.producer_id, it.body)) for it in marks]
        self.view = ChatView(
            _requests_of(requests),
            [(offset, mark) for offset, mark in found if mark is not None],
            is_trimmed=output.base_offset > 0,
            ending=Ending.of_close({"status": closes[0].status}) if closes else None,
        )

    async def submit(self, plan_of: Callable[[ChatView], Plan]) -> Reading:
        """Append the plan's request, provided that the inbox is still as the plan saw it."""
        for _ in range(MAX_CONFLICTS):
            await self.refresh()
            plan = plan_of(self.view)
            if plan.request is None:
                return plan.reading
            try:
                await self._start()
                await self._inbox.append(plan.request, expected_offset=self._inbox_head)
            except WorkflowAlreadyStartedError:
                raise ChatRefusal(409, ENDED) from None
            except ApiError as error:
                if error.reason not in ("stream_offset_mismatch", "stream_closed"):
                    raise
            else:
                return plan.reading
        raise ChatRefusal(429, "Too many messages at once. Please try again.")

    async def _start(self) -> None:
        if not self._exists:
            policies = {"id_conflict_policy": "use_existing", "id_reuse_policy": "reject_duplicate"}
            options: Any = {**self._start_options, **policies}
            await self._client.start_workflow(self._workflow, ChatState(self._owner), **options)

    async def stop(self) -> None:
        await self.refresh()
        if stops := self.view.unfinished_ids():
            try:
                await self._inbox.append(Request(new_request_id(), stops=stops))
            except ApiError as error:
                if error.reason != "stream_closed":
                    raise

    async def follow(self, reading: Reading, translation: Translation) -> AsyncGenerator[bytes]:
        """The response's frames, through any restart of Tailrace."""
        answer = AnswerFilter(reading, translation)
        if reading.answer.first_offset is not None:
            async with aclosing(self._stored(reading.answer.first_offset)) as batches:
                async for batch in batches:
                    answer.add(batch)
                    if answer.has_ended:
                        break
        elif self.view.ending is not None:
            answer.add([{"kind": "close", "status": self.view.ending.status}])
        yield translation.flush()
        if translation.is_over:
            return
        live = self._output.read_json(from_offset=self._output_head, skip_withdrawn=True)
        async with aclosing(live) as batches:
            async for batch in batches:
                answer.add(batch)
                if frames := translation.flush():
                    yield frames
                if translation.is_over:
                    return

    async def fill(self, translations: Sequence[tuple[Answer, Translation]]) -> None:
        """Give each of these its answer's stored records, in one pass over the stream."""
        filters = [
            (answer.first_offset, AnswerFilter(Reading(answer, answer.last_request_id), each))
            for answer, each in translations
            if answer.first_offset is not None
        ]
        if not filters:
            return
        index = 0
        async with aclosing(self._stored(filters[0][0])) as batches:
            async for batch in batches:
                for record in batch:
                    while index + 1 < len(filters) and record["offset"] >= filters[index + 1][0]:
                        index += 1
                    filters[index][1].add((record,))
                if filters[-1][1].has_ended:
                    return

    def _stored(self, offset: int) -> AsyncGenerator[Sequence[Wire]]:
        return self._output.read_json(
            from_offset=offset, to_offset=self._output_head, skip_withdrawn=True
        )
