"""What passes through the server to the user's code, besides one input."""

from concurrent.futures import ThreadPoolExecutor

from tests.support import refused
from tests.support.worker import command, complete_workflow, continue_as_new, schedule_activity

PASSED = {"args": [1, "x" * 1000], "headers": {"trace": "t"}}
START = {"workflow_type": "T", "task_queue": "q"}


def passed(item):
    return {name: item[name] for name in ("args", "headers") if name in item}


def test_args_and_headers_reach_workflows_activities_signals_and_successors(api, worker):
    worker.start(**PASSED)
    api.post("workflows/w/signal/s", args=[])
    task = worker.run(schedule_activity(**PASSED))
    assert passed(task["events"][0]) == PASSED
    assert passed(task.of_type("WorkflowExecutionSignaled")[0]) == {"args": []}
    attempt = worker.activity()
    assert (passed(attempt), attempt["workflow_type"], attempt["task_queue"]) == (PASSED, "T", "q")
    attempt.complete()
    worker.run(continue_as_new(input=1))
    assert passed(worker.task()["events"][0]) == {}


def test_a_call_gives_input_or_args_but_not_both(api, worker):
    with refused(400, match='"args" must not be given together with input'):
        worker.start(input=1, args=[2])
    with refused(400, match="signal_input"):
        api.post("workflows/w/signal-with-start/s", START, signal_input=1, signal_args=[2])


def test_a_repeat_with_other_headers_is_still_a_repeat(worker):
    first, second = (worker.start(request_id="r", headers={"trace": it}) for it in "ab")
    assert first == second


def test_update_with_start_starts_once_and_answers(api, worker):
    body = START | {"update_id": "u", "update_args": [1, 2]}
    with ThreadPoolExecutor() as pool:
        sent = pool.submit(api.post, "workflows/w/update-with-start/add", body)
        task = worker.run(command("CompleteUpdate", update_id="u", result=3), complete_workflow())
    assert task.of_type("WorkflowExecutionUpdateRequested")[0]["args"] == [1, 2]
    answer = sent.result()
    assert (answer["started"], answer["stage"], answer["result"]) == (True, "completed", 3)
    assert api.post("workflows/w/update-with-start/add", body) == answer | {"started": False}
    assert api.get("workflow-count")["count"] == 1


def test_a_refused_update_with_start_starts_nothing(api, worker):
    api.post("workflows/w/update-with-start/a", START, update_id="u", wait=0)
    api.post("workflows/w/terminate")
    with refused(409, "request_id_reused"):
        api.post("workflows/w/update-with-start/b", START, update_id="u", wait=0)
    assert api.get("workflows/w")["status"] == "terminated"


def test_a_memo_can_be_changed_and_lists_show_it(api, worker):
    worker.start(memo={"a": 1, "b": "x" * 1000})
    worker.run(command("UpsertMemo", memo={"a": None, "c": 3}))
    assert api.get("workflows")["executions"][0]["memo"] == {"b": "x" * 1000, "c": 3}


def test_next_retry_delay_replaces_the_policys_interval(worker):
    worker.start_activity(retry_policy={"initial_interval": "1h"})
    worker.activity().fail(next_retry_delay="1ms")
    assert worker.activity()["attempt"] == 2


def test_a_timeout_has_the_last_heartbeat_details_and_the_attempt_learns_of_it(worker):
    worker.start()
    worker.run(schedule_activity(heartbeat_timeout="1s", retry_policy={"maximum_attempts": 1}))
    attempt = worker.activity()
    attempt.heartbeat(details="x" * 1000)
    details = worker.wait_for_event("ActivityTaskTimedOut")["failure"]["details"]
    assert details == {"timeout_type": "heartbeat", "heartbeat_details": "x" * 1000}
    with refused(404, "task_not_found") as caught:
        attempt.heartbeat()
    assert caught.value.details == {"cause": "timed_out"}


def test_a_signal_that_names_a_chain_never_reaches_a_later_one(api, worker):
    old = worker.start("other", task_queue="far")["run_id"]
    worker.start("other", task_queue="far", id_conflict_policy="terminate_existing")
    worker.start()
    fields = {"workflow_id": "other", "first_run_id": old, "signal_name": "s"}
    worker.run(command("SignalExternalWorkflowExecution", **fields))
    assert (
        worker.wait_for_event("SignalExternalWorkflowExecutionFailed")["cause"] == "workflow_closed"
    )


def test_one_task_may_carry_far_more_than_one_request_usually_can(worker):
    worker.start()
    worker.run(*(schedule_activity(str(number), input="x" * 20_000) for number in range(450)))
    assert worker.activity()["input"] == "x" * 20_000
