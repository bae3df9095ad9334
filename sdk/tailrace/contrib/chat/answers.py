"""Picks one answer's records out of a chat's `output`. No I/O."""

from collections.abc import Iterable

from tailrace.contrib.chat.protocol import MARK_TYPE, MARKS_TOPIC, Mark
from tailrace.contrib.chat.view import Reading, cut_short
from tailrace.contrib.ui.translation import Ending, Translation, Wire
from tailrace.converter import from_payload


def mark_of(topic: str | None, producer_id: str | None, body: object) -> Mark | None:
    """Only the workflow itself writes marks."""
    if topic != MARKS_TOPIC or not (producer_id or "").startswith("wf:"):
        return None
    if not (isinstance(body, dict) and body.get("type") == MARK_TYPE):
        return None
    mark: Mark = from_payload(body["data"], Mark)
    return mark


class AnswerFilter:
    def __init__(self, reading: Reading, translation: Translation) -> None:
        self.has_ended = False
        self._reading = reading
        self._translation = translation
        self._start: Wire | None = None
        """The mark that began the answer, while it stands."""
        self._first_event_id = 0

    def add(self, records: Iterable[Wire]) -> None:
        for record in records:
            if self.has_ended:
                return
            if record["kind"] == "close":
                self._end(cut_short(Ending.of_close(record)))
            elif record["kind"] == "superseded":
                self._withdraw(record)
            elif mark := mark_of(record.get("topic"), record["producer_id"], record["body"]):
                self._add_mark(record, mark)
            elif self._start is not None and not self._is_late(record["producer_id"]):
                self._translation.add((record,))

    def _is_late(self, producer_id: str | None) -> bool:
        """An activity of a stopped answer goes on writing until it hears of the stop."""
        if producer_id is None or not producer_id.startswith("act:"):
            return False
        return int(producer_id.rpartition(":")[2]) < self._first_event_id

    def _withdraw(self, record: Wire) -> None:
        self._translation.add((record,))
        if (start := self._start) is not None and any(
            it["writer"] == start["writer"] and it["from_offset"] <= start["offset"]
            for it in record["withdrawn"]
        ):
            self._start = None

    def _add_mark(self, record: Wire, mark: Mark) -> None:
        reading = self._reading
        is_last_request = mark.request_id == reading.request_id
        if not (is_last_request or mark.answer_id == reading.answer.id):
            return
        if mark.status == "running":
            self._start, self._first_event_id = self._start or record, mark.event_id
        elif mark.status != "waiting":
            self._end(Ending(mark.status, mark.error))
        elif is_last_request:
            self._end(Ending("completed"))
        elif record["offset"] == reading.shown_offset:
            self._translation.skip_shown()

    def _end(self, ending: Ending) -> None:
        self.has_ended = True
        if ending.status == "failed":
            self._translation.drop_unfinished()
        self._translation.end(ending)
