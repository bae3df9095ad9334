"""One standalone stream as a plain list. It shares no code and no bookkeeping with the server.

Each method gives what the call would: its answer, or the reason for refusing it.
"""

import json
from dataclasses import dataclass

ACTIVITY = "the activity"


@dataclass
class Record:
    kind: str
    body: object = None
    topic: str | None = None
    producer: str | None = None
    attempt: int = 0
    is_withdrawn: bool = False

    @property
    def size(self):
        return len(json.dumps(self.body)) + len(self.topic or "")

    def passes(self, topic):
        return self.kind != "data" or topic in (None, self.topic)


class StreamModel:
    def __init__(self, max_items=None, max_bytes=None, on_full="drop_oldest"):
        self.max_items, self.max_bytes, self.on_full = max_items, max_bytes, on_full
        self.records = []
        self.base = 0
        self.attempts = {ACTIVITY: 1}
        self.has_appended = set()
        self.finished = set()
        self.latest = {}

    @property
    def is_closed(self):
        return bool(self.records) and self.records[-1].kind == "close"

    @property
    def stored(self):
        return [record for record in self.records[self.base :] if record.kind == "data"]

    def append(
        self, contents, producer=None, attempt=0, sequence=None, expected_offset=None, keep=0
    ):
        writer = producer, attempt
        if sequence is not None and writer in self.latest:
            last_sequence, last_contents, first_offset = self.latest[writer]
            if sequence < last_sequence:
                return "stream_sequence"
            if sequence == last_sequence:
                return (first_offset, True) if contents == last_contents else "seq_divergent"
        if self.is_closed:
            return "stream_closed"
        if attempt < self.attempts.get(producer, 0) or writer in self.finished:
            return "stream_fenced"
        if expected_offset not in (None, len(self.records)):
            return "stream_offset_mismatch"
        new = [Record("data", body, topic, producer, attempt) for body, topic in contents]
        if not all(self._fits([record]) for record in new):
            return "stream_too_large"
        if self.on_full == "refuse" and not self._fits(self.stored + new):
            return "stream_too_large"

        if producer == ACTIVITY and writer not in self.has_appended:
            self._withdraw(keep)
        self.has_appended.add(writer)
        self.attempts[producer] = attempt
        first_offset = len(self.records)
        self.records += new
        while not self._fits(self.stored):
            self.base += 1
        if sequence is not None:
            self.latest[writer] = sequence, contents, first_offset
        return first_offset, False

    def retry_activity(self):
        self.attempts[ACTIVITY] += 1

    def finish_writing(self, producer):
        self.finished.add((producer, self.attempts.setdefault(producer, 0)))

    def truncate(self, offset):
        if offset > len(self.records):
            return "stream_offset"
        self.base = max(self.base, min(offset, len(self.records) - self.is_closed))
        return self.base

    def close(self, result):
        if not self.is_closed:
            self.records.append(Record("close", result))
        return len(self.records) - 1, self.records[-1].body

    def read(
        self, from_offset=None, last_n=None, topic=None, max_records=1000, skip_withdrawn=False
    ):
        """The page's records as (offset, kind, body), and its next offset."""
        head, start = len(self.records), self.base if from_offset is None else from_offset
        if not self.base <= start <= head:
            return "stream_expired" if start < self.base else "stream_offset"
        hides_withdrawn = skip_withdrawn or last_n is not None
        shown = [
            (offset, record.kind, record.body)
            for offset, record in enumerate(self.records)
            if record.passes(topic) and not (hides_withdrawn and record.is_withdrawn)
        ]
        if last_n is not None:
            data = [offset for offset, kind, _ in shown if kind == "data" and offset >= self.base]
            start = min(data[-last_n:], default=head)
        page = [it for it in shown if it[0] >= min(start, head - self.is_closed)][:max_records]
        return page, page[-1][0] + 1 if len(page) == max_records else head

    def _fits(self, records):
        too_many = self.max_items and len(records) > self.max_items
        too_large = self.max_bytes and sum(record.size for record in records) > self.max_bytes
        return not (too_many or too_large)

    def _withdraw(self, keep):
        lost = [it for it in self.records[keep:] if it.producer == ACTIVITY and not it.is_withdrawn]
        for record in lost:
            record.is_withdrawn = True
        if lost:
            self.records.append(Record("superseded"))
