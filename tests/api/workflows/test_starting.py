from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from tests.support import refused
from tests.support.worker import (
    append_records,
    command,
    complete_workflow,
    continue_as_new,
    fail_workflow,
    schedule_activity,
    workflow_path,
)


def test_a_workflow_runs_from_start_to_result(api, worker):
    started = worker.start(input={"n": 1}, memo={"note": "hi"})
    assert started["started"] and started["run_id"] == started["first_run_id"]
    assert api.get("workflows/w/result")["status"] == "running"

    task = worker.run(complete_workflow("done"))

    assert task["events"][0]["input"] == {"n": 1}
    assert api.get("workflows/w/result") == {
        "status": "completed",
        "run_id": started["run_id"],
        "result": "done",
        "failure": None,
    }
    assert api.get("workflows/w")["memo"] == {"note": "hi"}
    assert [(event["event_id"], event["type"]) for event in worker.history()] == [
        (1, "WorkflowExecutionStarted"),
        (2, "WorkflowTaskScheduled"),
        (3, "WorkflowTaskStarted"),
        (4, "WorkflowTaskCompleted"),
        (5, "WorkflowExecutionCompleted"),
    ]


def test_a_start_with_wait_gives_the_outcome(worker):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(worker.start, wait=30)
        worker.run(continue_as_new())
        worker.run(complete_workflow(7))
    assert (waiting.result()["status"], waiting.result()["result"]) == ("completed", 7)
    assert worker.start("other", wait=0)["status"] == "running"


def test_twenty_concurrent_starts_of_one_id_make_one_run(api, worker):
    def start(_):
        return api.http.post("workflows/w", json={"workflow_type": "T", "task_queue": "q"}).json()

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(start, range(20)))
    (winner,) = [answer for answer in answers if answer.get("started")]
    refusals = [(it["reason"], it["details"]["run_id"]) for it in answers if it is not winner]
    assert refusals == [("workflow_already_started", winner["run_id"])] * 19
    assert len(worker.tasks(max_tasks=20)) == 1


def test_conflict_policies_use_or_terminate_the_open_run(api, worker):
    first = worker.start()["run_id"]
    used = worker.start(id_conflict_policy="use_existing")
    assert (used["run_id"], used["started"]) == (first, False)

    second = worker.start(id_conflict_policy="terminate_existing")

    assert second["first_run_id"] != first
    assert api.get("workflows/w/result", run_id=first)["status"] == "terminated"
    assert [task["run_id"] for task in worker.tasks(max_tasks=5)] == [second["run_id"]]


@pytest.mark.parametrize(
    ("policy", "after_success", "after_failure"),
    [
        ("allow_duplicate", True, True),
        ("allow_duplicate_failed_only", False, True),
        ("reject_duplicate", False, False),
    ],
)
def test_reuse_policies(worker, policy, after_success, after_failure):
    endings = {"good": complete_workflow(), "bad": fail_workflow()}
    for name, ending in endings.items():
        worker.start(name)
        worker.run(ending)
    for name, allowed in (("good", after_success), ("bad", after_failure)):
        if allowed:
            assert worker.start(name, id_reuse_policy=policy)["started"]
        else:
            with refused(409, "workflow_already_started", policy):
                worker.start(name, id_reuse_policy=policy)


@pytest.mark.parametrize("ending", ["close", "continue_as_new", "reset"])
def test_repeated_ids_give_the_first_answer_and_no_second_effect(api, worker, ending):
    start_fields = {"workflow_type": "T", "task_queue": "q"}

    def send_all():
        return [
            worker.start(request_id="start"),
            api.post("workflows/w/signal/go", input=1, request_id="signal"),
            api.post("workflows/w/signal-with-start/go", **start_fields, request_id="both"),
            api.post("workflows/w/update/add", input=2, update_id="update", wait=0),
        ]

    first = send_all()
    answer = command("CompleteUpdate", update_id="update", result=3)
    last = {"close": [complete_workflow()], "continue_as_new": [continue_as_new()], "reset": []}
    task = worker.run(answer, *last[ending])
    if ending == "reset":
        api.post("workflows/w/reset", workflow_task_finish_event_id=task["started_event_id"])
    before = worker.history()

    again = send_all()

    assert again[:3] == first[:3]
    assert again[3] == first[3] | {"stage": "completed", "result": 3}
    assert worker.history() == before


def test_a_start_is_remembered_after_another_run_has_taken_the_id(api, worker):
    def start_both(request_id, **fields):
        fields |= {"request_id": request_id, "id_conflict_policy": "terminate_existing"}
        return worker.start(**fields), worker.start_activity(**fields)

    first, second = start_both("first"), start_both("second")
    assert (start_both("first"), start_both("second")) == (first, second)
    assert api.get("workflows/w")["run_id"] == second[0]["run_id"] != first[0]["run_id"]
    with refused(409, "request_id_reused"):
        start_both("first", input="other")

    api.delete("workflows/w")
    assert worker.start(request_id="first", id_conflict_policy="terminate_existing") == first[0]


def test_a_request_id_with_other_content_is_refused(api, worker):
    worker.start(request_id="r", input={"a": 1, "b": 2})
    assert worker.start(request_id="r", input={"b": 2, "a": 1}, wait=0)["started"]
    with refused(409, "request_id_reused"):
        worker.start(request_id="r", input=2)
    api.post("workflows/w/signal/a", request_id="r")
    with refused(409, "request_id_reused"):
        api.post("workflows/w/signal/b", request_id="r")


def test_signal_with_start_puts_the_signal_in_the_first_task(api, worker):
    fields = {"workflow_type": "T", "task_queue": "q"}
    assert api.post("workflows/w/signal-with-start/go", **fields, signal_input=1)["started"]
    assert not api.post("workflows/w/signal-with-start/go", **fields, signal_input=2)["started"]
    signals = worker.task().of_type("WorkflowExecutionSignaled")
    assert [signal["input"] for signal in signals] == [1, 2]


def test_awkward_ids_each_reach_their_own_run_on_every_route(api, worker):
    ids = ["orders/42", "a/history", "a", "50% #1?", "é"]
    for name in ids:
        path, run_id = workflow_path(name), worker.start(name, input=name)["run_id"]
        assert api.post(f"{path}/signal/{quote(name, safe='')}")["run_id"] == run_id
        assert api.post(f"{path}/update/u", update_id=name, wait=0)["run_id"] == run_id
        task = worker.run(append_records(name))
        assert task["workflow_id"] == name
        assert task.of_type("WorkflowExecutionSignaled")[0]["signal_name"] == name
        api.post(f"{path}/streams/output/records", records=[{"body": name}])
    for name in ids:
        path = workflow_path(name)
        assert api.get(path)["workflow_id"] == name
        assert worker.history(name)[0]["input"] == name
        assert api.get(f"{path}/updates/{quote(name, safe='')}")["update_id"] == name
        assert [it["body"] for it in api.get(f"{path}/streams/output/records")["records"]] == [
            name
        ] * 2
        api.post(f"{path}/cancel", reason=name)
        api.post(f"{path}/reset", workflow_task_finish_event_id=6)
        api.post(f"{path}/terminate", reason=name)
        assert api.get(f"{path}/result")["failure"]["message"] == name
        api.delete(path)
        with refused(404):
            api.get(path)


@pytest.mark.parametrize(
    "payload",
    [
        "a\0b",
        {"\0": ["\u2028", 2**64 + 1, None, -0.5]},
        None,
        "x" * 5000 + "\0",
        [10**4300 - 1, 1 - 10**4299, "-" + "9" * 4300],
    ],
    ids=["nul", "mixed", "null", "large", "longest integers"],
)
def test_payloads_come_back_equal(api, worker, payload):
    worker.start(input=payload)
    assert worker.run(schedule_activity(input=payload))["events"][0]["input"] == payload
    attempt = worker.activity()
    assert attempt["input"] == payload
    attempt.heartbeat(details=payload)
    attempt.fail("bad\0news", details=payload)
    pending = api.get("workflows/w")["pending_activities"][0]
    assert (pending["last_failure"]["message"], pending["last_failure"]["details"]) == (
        "bad\0news",
        payload,
    )
    retry = worker.activity()
    assert retry["heartbeat_details"] == payload
    retry.complete(payload)
    task = worker.run(complete_workflow(payload))
    assert task.of_type("ActivityTaskCompleted")[0]["result"] == payload
    assert api.get("workflows/w/result")["result"] == payload

    worker.start("failing")
    worker.run(fail_workflow("bad\0news"))
    assert api.get("workflows/failing/result")["failure"]["message"] == "bad\0news"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"cron_schedule": "61 * * * *"}, "cron_schedule"),
        ({"cron_schedule": "* * *"}, "five fields"),
        ({"cron_schedule": "CRON_TZ=Mars/Base * * * * *"}, "time zone"),
        ({"cron_schedule": "* * * * *", "start_delay": 1}, "only one"),
        ({"run_timeout": "soon"}, "not a duration"),
        ({"task_timeout": "1h"}, "30 minutes"),
        ({"retry_policy": {"backoff_coefficient": 0.5}}, "backoff_coefficient"),
        ({"search_attributes": {"RunId": "x"}}, "built-in"),
        ({"search_attributes": {"a": {"b": 1}}}, "must be a string"),
    ],
)
def test_a_malformed_start_names_its_fault_and_stores_nothing(api, worker, fields, cause):
    with refused(400, match=cause):
        worker.start(**fields)
    with refused(404):
        api.get("workflows/w")


def test_an_oversized_input_is_refused(worker):
    with refused(413, match="input"):
        worker.start(input="x" * 2 * 1024 * 1024)


def test_a_run_id_picks_only_a_run_of_that_id(api, worker):
    other = worker.start("other")["run_id"]
    worker.start()
    for run_id in (other, "no-such-run"):
        with refused(404, match=run_id):
            api.get("workflows/w", run_id=run_id)
