"""Random appends, repeats, retries, reads, trims and closes agree with an independent model.

Calls that are sent together tend to share a commit, where each sees the others' unwritten records.
Their answers, and the stream that they leave, must be those of some order of them.
"""

import itertools
import json
from contextlib import ExitStack, closing
from copy import deepcopy
from http.client import HTTPConnection
from typing import NamedTuple

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.support import Refused
from tests.support.stream_model import ACTIVITY, StreamModel
from tests.support.worker import Worker

MAX_CALLS_AT_ONCE = 4
MIN_RECORDS_BEFORE_CLOSE = 12
SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    stateful_step_count=25,
    suppress_health_check=list(HealthCheck),
)

topics = st.sampled_from([None, "a", "b"])
choices = st.integers(0, 99)
lifecycles = st.fixed_dictionaries(
    {
        "max_items": st.sampled_from([None, 2, 8]),
        "max_bytes": st.sampled_from([None, 5, 30]),
        "on_full": st.sampled_from(["drop_oldest", "refuse"]),
    }
)


class Plan(NamedTuple):
    """A write, drawn without a look at the stream, whose state depends on how races came out."""

    kind: str
    records: list
    sequence_step: int | None
    past_head: int | None
    choice: int


plans = st.builds(
    Plan,
    kind=st.sampled_from(
        ["activity", "p", "repeat", "q", "nameless", "truncate"] * 2
        + ["activity", "stale activity", "finish", "close"]
    ),
    records=st.lists(st.tuples(st.integers(0, 99_999), topics), min_size=1, max_size=3),
    sequence_step=st.sampled_from([1, 1, 1, 3, 0, -1, None]),
    past_head=st.sampled_from([None] * 6 + [0, 1]),
    choice=choices,
)


def pick(options, choice):
    return options[choice % len(options)]


class Call(NamedTuple):
    """A write, as the model takes it and as the server does."""

    method: str
    arguments: tuple
    route: str
    body: dict

    def apply(self, model):
        return getattr(model, self.method)(*self.arguments)

    def outcome(self, answer):
        if "reason" in answer:
            return answer["reason"]
        match self.method:
            case "append":
                return answer["first_offset"], answer["deduplicated"]
            case "close":
                return answer["offset"], answer["result"]
        return answer.get("base_offset")


class StreamMachine(RuleBasedStateMachine):
    def __init__(self, api, connections, name):
        super().__init__()
        self.api, self.connections, self.name = api, connections, name
        self.path = f"streams/{name}"
        self.worker = Worker(api, name)
        self.sent = []

    @initialize(lifecycle=lifecycles)
    def create(self, lifecycle):
        self.model = StreamModel(**lifecycle)
        self.api.post(self.path, lifecycle=lifecycle)
        self.worker.start_activity(self.name)
        self.attempts = [self.worker.activity()]

    @rule(batch=st.lists(plans, min_size=1, max_size=MAX_CALLS_AT_ONCE))
    def write(self, batch):
        calls = [self._call(plan) for plan in batch]
        self.sent += calls
        outcomes, page = self._send_together(calls), self._read()
        for order in itertools.permutations(zip(calls, outcomes, strict=True)):
            model = deepcopy(self.model)
            if all(call.apply(model) == seen for call, seen in order) and model.read() == page:
                self.model = model
                return
        raise AssertionError(f"no order of {calls} gives {outcomes} and leaves {page}")

    @rule(plan=plans)
    def retry_activity(self, plan):
        self.write([plan._replace(kind="activity")])
        self.attempts[-1].fail()
        self.attempts.append(self.worker.activity())
        self.model.retry_activity()

    @rule(
        choice=choices,
        last_n=st.none() | st.integers(1, 4),
        topic=topics,
        max_records=st.sampled_from([1000, 1, 3]),
        skip_withdrawn=st.booleans(),
    )
    def read(self, choice, **query):
        if query["last_n"] is None:
            query["from_offset"] = self._offset(choice)
        assert self._read(**query) == self.model.read(**query)
        assert self.api.get(self.path)["stored_bytes"] == sum(it.size for it in self.model.stored)

    def _offset(self, choice):
        return pick(range(max(self.model.base - 1, 0), len(self.model.records) + 2), choice)

    def _call(self, plan):
        match plan.kind:
            case "repeat" if self.sent:
                return pick(self.sent[-MAX_CALLS_AT_ONCE:], plan.choice)
            case "truncate":
                offset = self._offset(plan.choice)
                return Call("truncate", (offset,), "truncate", {"new_base_offset": offset})
            case "finish":
                return Call("finish_writing", ("p",), "finish-writing", {"producer_id": "p"})
            case "close" if len(self.model.records) >= MIN_RECORDS_BEFORE_CLOSE:
                return Call("close", (plan.choice,), "close", {"result": plan.choice})
            case "p" | "q":
                highest = self.model.attempts.get(plan.kind, 0)
                attempt = max(highest + pick([0, 0, 0, 1, -1], plan.choice), 0)
                return self._append(
                    plan, plan.kind, attempt, producer_id=plan.kind, attempt=attempt
                )
            case "activity" | "stale activity":
                task = self.attempts[-1] if plan.kind == "activity" else self.attempts[-2:][0]
                keep = self._offset(plan.choice) if task["attempt"] == 2 else 0
                identity = {"task_token": task.token, "keep_until_offset": keep}
                return self._append(plan, ACTIVITY, task["attempt"], **identity)
        return self._append(plan._replace(sequence_step=None), None, 0)

    def _append(self, plan, producer, attempt, /, **fields):
        sequence = expected_offset = None
        if plan.sequence_step is not None:
            sequence = self.model.latest.get((producer, attempt), [10])[0] + plan.sequence_step
        if plan.past_head is not None:
            expected_offset = len(self.model.records) + plan.past_head
        body = {
            "records": [{"body": body, "topic": topic} for body, topic in plan.records],
            "sequence": sequence,
            "expected_offset": expected_offset,
        }
        keep = fields.get("keep_until_offset", 0)
        arguments = plan.records, producer, attempt, sequence, expected_offset, keep
        return Call("append", arguments, "records", body | fields)

    def _send_together(self, calls):
        """All are on the wire before the first answer is read."""
        if len(calls) > 2 and all(call.method == "append" for call in calls):
            return self._send_as_one(calls)
        pairs = list(zip(calls, self.connections, strict=False))
        for call, connection in pairs:
            url = f"/api/v1/namespaces/{self.api.namespace}/{self.path}/{call.route}"
            connection.request("POST", url, json.dumps(call.body).encode())
        return [call.outcome(json.load(connection.getresponse())) for call, connection in pairs]

    def _send_as_one(self, calls):
        """These share a commit for certain."""
        appends = [{"source": self.path, **call.body} for call in calls]
        results = self.api.post("appends", appends=appends)["results"]
        return [
            call.outcome(result["appended"] or result["error"])
            for call, result in zip(calls, results, strict=True)
        ]

    def _read(self, **query):
        try:
            page = self.api.get(f"{self.path}/records", **query)
        except Refused as refusal:
            return refusal.reason
        records = [
            (it["offset"], it["kind"], it.get("body", it.get("result"))) for it in page["records"]
        ]
        return records, page["next_offset"]


def test_a_stream_agrees_with_the_model(api, server):
    names = (f"s{number}" for number in itertools.count())
    with ExitStack() as stack:
        connections = [
            stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port)))
            for _ in range(MAX_CALLS_AT_ONCE)
        ]
        run_state_machine_as_test(
            lambda: StreamMachine(api, connections, next(names)), settings=SEEDED
        )
        machine = StreamMachine(api, connections, next(names))
        machine.create({"max_items": None, "max_bytes": None, "on_full": "refuse"})
        machine.write([Plan(kind, [(1, None)], 1, None, 0) for kind in ("p", "q", "activity")])

    # Records of one commit have one time, so this shows that calls did share commits.
    assert server.database.sql(
        "SELECT FROM tailrace.records WHERE namespace = $1 AND kind = 'data' "
        "GROUP BY incarnation, time HAVING count(DISTINCT writer) > 1",
        api.namespace,
    )
