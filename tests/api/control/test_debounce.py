from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

from tests.support import refused

DEBOUNCED = {"id_conflict_policy": "replace_waiting", "start_delay": "1h"}


def delay(api):
    run = api.get("workflows/w")
    return datetime.fromisoformat(run["first_task_time"]) - datetime.fromisoformat(
        run["start_time"]
    )


def test_a_later_start_replaces_the_input_and_restarts_the_delay(api, worker):
    first = worker.start(input="x" * 100_000, **DEBOUNCED)
    api.post("workflows/w/signal/kept")
    assert worker.history()[0]["input"] == "x" * 100_000
    second = worker.start(args=[1, 2], **DEBOUNCED)
    assert (second["run_id"], second["started"]) == (first["run_id"], False)
    assert delay(api) > timedelta(hours=1)
    assert api.get("workflows/w")["waiting_for"] == "start_delay"
    worker.start(input="last", **DEBOUNCED | {"start_delay": 0})
    started, signal, *_ = worker.task()["events"]
    assert (started["input"], started.get("args"), signal["signal_name"]) == ("last", None, "kept")
    with refused(409, "workflow_already_started", match="not waiting"):
        worker.start(input="too late", **DEBOUNCED)


def test_the_delay_never_passes_max_start_delay(api, worker):
    worker.start(max_start_delay="90m", **DEBOUNCED)
    worker.start(**DEBOUNCED | {"start_delay": "5h"})
    assert delay(api) == timedelta(minutes=90)


def test_starts_that_race_leave_one_run_with_one_of_their_inputs(api, worker):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: worker.start(input=n, **DEBOUNCED), range(24)))
    assert [answer["started"] for answer in answers].count(True) == 1
    (started,) = worker.history()
    assert started["input"] in range(24)


def test_a_repeated_request_does_not_undo_a_later_one(worker):
    for number in (1, 2, 1):
        worker.start(input=number, request_id=str(number), **DEBOUNCED)
    assert worker.history()[0]["input"] == 2


def test_what_cannot_be_debounced_is_refused(worker):
    with refused(400, match="start_delay"):
        worker.start(id_conflict_policy="replace_waiting")
    with refused(400, match="max_start_delay"):
        worker.start(max_start_delay="1m", **DEBOUNCED)
    with refused(400, match="id_conflict_policy"):
        worker.start_activity(id_conflict_policy="replace_waiting")
    worker.start(**DEBOUNCED)
    with refused(409, match="workflow_type"):
        worker.start(workflow_type="Other", **DEBOUNCED)
