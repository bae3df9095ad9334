import pytest

from tests.support import eventually
from tests.support.worker import (
    Worker,
    command,
    complete_workflow,
    continue_as_new,
    fail_workflow,
    of_type,
)


@pytest.fixture
def children(api):
    return Worker(api, "children")


def start_child(workflow_id="child", **fields):
    return command(
        "StartChildWorkflowExecution",
        workflow_id=workflow_id,
        workflow_type="C",
        task_queue="children",
        **fields,
    )


def signal(workflow_id, payload):
    return command(
        "SignalExternalWorkflowExecution", workflow_id=workflow_id, signal_name="s", input=payload
    )


def test_a_parent_hears_once_of_its_childs_whole_chain(api, worker, children):
    parent = worker.start()["run_id"]
    worker.run(start_child(input=1))
    started = children.run(continue_as_new())["events"][0]
    children.run(complete_workflow("done"))

    ended = worker.wait_for_event("ChildWorkflowExecutionCompleted")

    assert started["parent"] == {"workflow_id": "w", "run_id": parent, "initiated_event_id": 5}
    assert (ended["result"], ended["initiated_event_id"], ended["started_event_id"]) == (
        "done",
        5,
        6,
    )
    assert sum(kind.startswith("ChildWorkflow") for kind in worker.types()) == 2
    assert api.get("workflows/w")["pending_children"] == []


def test_a_parent_hears_how_each_child_ended(api, worker, children):
    worker.start()
    worker.run(start_child("failing"))
    children.run(fail_workflow("broken"))
    worker.run(
        start_child("doomed"), start_child("deleted"), start_child("slow", run_timeout="1ms")
    )
    eventually(lambda: len(of_type(worker.history(), "ChildWorkflowExecutionStarted")) == 4)
    api.post("workflows/doomed/terminate")
    api.delete("workflows/deleted")

    assert worker.wait_for_event("ChildWorkflowExecutionFailed")["failure"]["message"] == "broken"
    assert worker.wait_for_event("ChildWorkflowExecutionTimedOut")["workflow_id"] == "slow"
    eventually(lambda: len(of_type(worker.history(), "ChildWorkflowExecutionTerminated")) == 2)


def test_a_child_whose_id_is_taken_fails_to_start(worker, children):
    children.start("child")
    worker.start()
    worker.run(start_child())
    assert (
        worker.wait_for_event("StartChildWorkflowExecutionFailed")["cause"]
        == "workflow_already_started"
    )


def test_close_policies_apply_when_the_parent_closes(api, worker, children):
    policies = ("abandon", "request_cancel", "terminate")
    worker.start()
    worker.run(*(start_child(policy, parent_close_policy=policy) for policy in policies))
    worker.run(complete_workflow())

    assert api.get("workflows/terminate/result", wait=20)["status"] == "terminated"
    children.wait_for_event("WorkflowExecutionCancelRequested", "request_cancel")
    abandoned = api.get("workflows/abandon")
    assert (abandoned["status"], abandoned["cancel_requested"]) == ("running", False)


def test_the_last_task_still_sends_its_signals_in_order_and_starts_what_it_abandons(
    api, worker, children
):
    children.start("target")
    worker.start()
    signals = [signal("target", number) for number in range(120)]
    worker.run(
        start_child("unborn"),
        start_child(parent_close_policy="abandon"),
        *signals,
        complete_workflow(),
    )

    def received():
        return [
            it["input"] for it in of_type(children.history("target"), "WorkflowExecutionSignaled")
        ]

    eventually(lambda: len(received()) >= 120)
    assert received() == list(range(120))
    assert api.get("workflows/child")["status"] == "running"
    assert api.http.get("workflows/unborn").status_code == 404


def test_a_sender_learns_whether_its_signal_and_cancel_arrived(api, worker, children):
    target = children.start("target")["run_id"]
    worker.start()
    cancels = [
        command("RequestCancelExternalWorkflowExecution", workflow_id=it)
        for it in ("target", "nobody")
    ]
    worker.run(signal("target", 1), signal("nobody", 1), signal("w", "self"), *cancels)

    task = worker.task()

    assert [
        (it["type"], it["initiated_event_id"])
        for it in task["events"]
        if "initiated_event_id" in it
    ] == [
        ("ExternalWorkflowExecutionSignaled", 5),
        ("SignalExternalWorkflowExecutionFailed", 6),
        ("ExternalWorkflowExecutionSignaled", 7),
        ("ExternalWorkflowExecutionCancelRequested", 8),
        ("RequestCancelExternalWorkflowExecutionFailed", 9),
    ]
    assert task.of_type("ExternalWorkflowExecutionSignaled")[0]["run_id"] == target
    assert task.of_type("WorkflowExecutionSignaled")[0]["input"] == "self"
    assert api.get("workflows/target")["cancel_requested"]
