from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import refused
from tests.support.worker import command, complete_workflow, continue_as_new, start_timer


def inputs(task):
    return [event["input"] for event in task.of_type("WorkflowExecutionSignaled")]


def test_a_signal_that_lands_during_the_completing_task_is_seen_first(api, worker):
    worker.start()
    task = worker.task()
    api.post("workflows/w/signal/late", input=1)
    with refused(409, "unhandled_command"):
        task.complete(complete_workflow())
    for route in ("signal/later", "update/later"):
        with refused(503, "workflow_closing") as caught:
            api.post(f"workflows/w/{route}")
        assert caught.value.response.headers["retry-after"]

    retry = worker.run(complete_workflow())

    assert inputs(retry) == [1]
    assert retry.of_type("WorkflowTaskFailed")[0]["cause"] == "unhandled_command"
    with refused(409, "workflow_closed", "completed"):
        api.post("workflows/w/signal/too-late")


def test_signals_are_taken_again_once_the_retry_does_not_close(api, worker):
    worker.start()
    task = worker.task()
    api.post("workflows/w/signal/s")
    with refused(409):
        task.complete(complete_workflow())
    worker.run()
    assert api.post("workflows/w/signal/s")["run_id"] == task["run_id"]


def test_continue_as_new_hands_on_what_its_task_had_not_seen(api, worker):
    worker.start()
    api.post("workflows/w/signal/s", input="seen")
    api.post("workflows/w/update/u", update_id="ignored", wait=0)
    task = worker.task()
    api.post("workflows/w/signal/s", input="unseen")
    api.post("workflows/w/update/u", update_id="moved", wait=0)
    api.post("workflows/w/cancel")
    task.complete(continue_as_new())

    following = worker.run(command("CompleteUpdate", update_id="moved", result=1))

    assert inputs(following) == ["unseen"]
    assert "WorkflowExecutionCancelRequested" in following.types
    assert api.get("workflows/w/updates/moved")["result"] == 1
    assert api.get("workflows/w/updates/ignored")["failure"]["type"] == "UpdateUnanswered"


def test_an_update_is_completed_or_rejected_by_a_command(api, worker):
    worker.start()
    worker.run()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.post, "workflows/w/update/add", input=2)
        task = worker.task()
        (requested,) = task.of_type("WorkflowExecutionUpdateRequested")
        task.complete(command("CompleteUpdate", update_id=requested["update_id"], result=3))
    assert (requested["update_name"], requested["input"]) == ("add", 2)
    assert (waiting.result()["stage"], waiting.result()["result"]) == ("completed", 3)

    assert api.post("workflows/w/update/add", update_id="u", wait=0)["stage"] == "requested"
    with api.sse("workflows/w/updates/u/sse") as reader:
        worker.run(command("RejectUpdate", update_id="u", failure={"message": "no"}))
        answer = reader.next().data
    assert (answer["stage"], answer["failure"]["message"]) == ("rejected", "no")
    with refused(404):
        api.get("workflows/w/updates/unknown")


def test_an_update_that_its_run_leaves_unanswered_fails(api, worker):
    worker.start()
    api.post("workflows/w/update/u", update_id="u", wait=0)
    api.post("workflows/w/terminate")
    answer = api.get("workflows/w/updates/u")
    assert (answer["stage"], answer["failure"]["type"]) == ("completed", "UpdateUnanswered")


def test_a_cancel_is_a_request_that_the_code_answers(api, worker):
    worker.start(start_delay="1h")
    for _ in range(2):
        api.post("workflows/w/cancel", reason="enough")
    task = worker.run(command("CancelWorkflowExecution", details="tidied"))
    assert [it["reason"] for it in task.of_type("WorkflowExecutionCancelRequested")] == ["enough"]
    result = api.get("workflows/w/result")
    assert (result["status"], result["failure"]["details"]) == ("canceled", "tidied")


def test_a_repeated_terminate_spares_the_next_run(api, worker):
    worker.start()
    api.post("workflows/w/terminate", request_id="r")
    worker.start()
    api.post("workflows/w/terminate", request_id="r")
    assert api.get("workflows/w")["status"] == "running"


def test_a_query_waits_for_acknowledged_events_and_writes_nothing(api, worker):
    worker.start()
    first = worker.task()
    api.post("workflows/w/signal/s")
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(api.post, "workflows/w/query/state", input=1, wait=30)
        first.complete()
        covering = worker.run(start_timer("t", "1h"))
        before = api.get("workflows/w")
        task = worker.task()
        task.answer(result=42)
    assert covering["query"] is None
    assert task["query"] == {"name": "state", "input": 1}
    assert task["started_event_id"] == covering["started_event_id"]
    assert task.types[-1] == "TimerStarted"
    assert asking.result() == {"result": 42, "failure": None}
    assert api.get("workflows/w") == before


def test_a_closed_run_answers_queries(api, worker):
    worker.start()
    worker.run(complete_workflow())
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(api.post, "workflows/w/query/state")
        worker.task().answer(failure={"message": "no such query"})
    assert asking.result()["failure"]["message"] == "no such query"


def test_a_query_with_no_worker_names_the_task_queue(api, worker):
    worker.start()
    with refused(503, match="'q'"):
        api.post("workflows/w/query/state", wait="50ms")
    worker.run()
    with refused(503, match="'q'"):
        api.post("workflows/w/query/state", wait="50ms")
    assert worker.tasks() == []


@pytest.mark.parametrize("is_task_running", [False, True])
def test_a_query_waits_for_an_acknowledged_notification(api, worker, is_task_running):
    worker.start()
    worker.run()
    if is_task_running:
        api.post("workflows/w/channels/c/notify", counter=1)
        running = worker.task()
    api.post("workflows/w/channels/c/notify", counter=2)
    with refused(503, match="pending workflow task"):
        api.post("workflows/w/query/state", wait="50ms")
    if is_task_running:
        running.complete()
        with refused(503, match="pending workflow task"):
            api.post("workflows/w/query/state", wait="50ms")
    worker.run()
    with refused(503, match="answered the query"):
        api.post("workflows/w/query/state", wait="50ms")


def test_a_query_before_the_start_delay_is_over_says_so(api, worker):
    worker.start(start_delay="1h")
    with refused(409, "workflow_not_started"):
        api.post("workflows/w/query/state", wait="1s")
