"""The order of epochs and the supersession rule, on our own cases and on outside vectors."""

import itertools
import json
from pathlib import Path

import pytest

from app.engine.stream.epochs import Epoch, Producer, Supersession, TaskEpoch

VECTORS = Path(__file__).resolve().parents[3] / "shared" / "vectors"


def activity(attempt, producer_id="act:r:5", kind="activity"):
    return Producer(kind, producer_id, "r", Epoch(TaskEpoch(), 100 * attempt, attempt))


def local(*task, attempt=1, run_id="r"):
    epoch = Epoch(TaskEpoch(*task), 0, attempt)
    return Producer("local_activity", f"la:{run_id}:x", run_id, epoch)


def workflow(*task):
    return Producer("workflow", "wf:r", "r", Epoch(TaskEpoch(*task)))


def client(attempt):
    return Producer("client", "p", None, Epoch(attempt=attempt))


def test_epochs_sort_by_task_then_by_scheduled_time_then_by_attempt():
    ascending = [
        Epoch(),
        Epoch(attempt=9),
        Epoch(attempt_scheduled_time=1, attempt=1),
        Epoch(TaskEpoch(3, 1, 50), 9, 9),
        Epoch(TaskEpoch(3, 1, 60)),
        Epoch(TaskEpoch(3, 2, 10)),
        Epoch(TaskEpoch(10, 1, 5)),
    ]
    assert all(lower < higher for lower, higher in itertools.combinations(ascending, 2))


@pytest.mark.parametrize(
    ("by", "earlier", "withdraws"),
    [
        (activity(2), activity(1), True),
        (activity(2), activity(2), False),
        (activity(2), activity(3), False),
        (activity(2), activity(1, "act:r:6"), False),
        (activity(2), activity(1, kind="standalone_activity"), False),
        (activity(2), activity(1)._replace(epoch=None), False),
        (activity(2)._replace(epoch=None), activity(1), False),
        (local(3, 1, 10, attempt=2), local(3, 1, 10), True),
        (local(6, 2, 20), local(3, 1, 10, attempt=5), True),
        (client(2), client(1), False),
    ],
)
def test_an_activity_withdraws_only_its_own_earlier_attempts(by, earlier, withdraws):
    assert Supersession(by).withdraws(earlier) is withdraws


@pytest.mark.parametrize(
    ("earlier", "withdraws"),
    [
        (local(3, 1, 10), True),
        (local(6, 1, 20), False),
        (local(9, 1, 25), True),
        (local(9, 2, 30), False),
        (local(12, 1, 40), True),
        (workflow(12, 1, 40), True),
        (local(15, 1, 50), True),
        (local(15, 2, 60), False),
        (local(18, 1, 70), False),
        (local(12, 1, 40, run_id="other"), False),
        (activity(1), False),
    ],
)
def test_a_workflow_withdraws_what_its_uncompleted_tasks_wrote(earlier, withdraws):
    supersession = Supersession(
        workflow(15, 2, 60), failed_tasks=(3,), previous_completed_task=TaskEpoch(9, 2, 30)
    )
    assert supersession.withdraws(earlier) is withdraws


def test_a_completed_task_with_no_attempt_is_compared_by_its_start_time():
    supersession = Supersession(workflow(15, 1, 60), previous_completed_task=TaskEpoch(9, 0, 30))
    assert [supersession.withdraws(local(9, 5, time)) for time in (29, 30)] == [True, False]


def test_withdrawing_a_run_takes_all_its_producers_and_needs_no_epoch():
    supersession = Supersession(Producer("workflow", "wf:next", "next"), withdraw_run="r")
    assert all(
        map(supersession.withdraws, [activity(1), local(3), Producer("workflow", "wf:r", "r")])
    )
    assert not any(map(supersession.withdraws, [client(1), local(3, run_id="other")]))


def _nanoseconds(fields, name):
    seconds, nanoseconds = fields.get(name) or (0, 0)
    return seconds * 10**9 + nanoseconds


def _task(fields, prefix=""):
    return TaskEpoch(
        fields.get(f"{prefix}started_event_id", 0),
        fields.get(f"{prefix}attempt", 0),
        _nanoseconds(fields, f"{prefix}started_time"),
    )


def _epoch(fields):
    if fields is None:
        return None
    scheduled_time = _nanoseconds(fields, "attempt_scheduled_time")
    return Epoch(_task(fields, "task_"), scheduled_time, fields.get("attempt", 0))


def _producer(fields, prefix=""):
    identity = fields[f"{prefix}kind"], fields[f"{prefix}id"], fields.get("run_id")
    return Producer(*identity, _epoch(fields.get("epoch")))


def _supersession(fields):
    completed = fields.get("previous_completed_task")
    return Supersession(
        _producer(fields, "producer_"),
        fields.get("withdraw_run"),
        tuple(fields.get("failed_tasks", ())),
        _task(completed) if completed else None,
    )


@pytest.mark.skipif(not VECTORS.is_dir(), reason="the outside vectors are not in ../shared/vectors")
def test_both_rules_pass_the_outside_vectors():
    epochs, withdrawals = (
        json.loads((VECTORS / f"{name}.json").read_text()) for name in ("epochs", "withdrawals")
    )
    assert epochs
    assert withdrawals
    for one, other in itertools.product(epochs, repeat=2):
        assert (_epoch(one["epoch"]) < _epoch(other["epoch"])) == (one["key"] < other["key"])
    for case in withdrawals:
        supersession = _supersession(case["supersession"])
        earlier = _producer(case["record"]["producer"])
        assert supersession.withdraws(earlier) == case["withdraws"], case["name"]
