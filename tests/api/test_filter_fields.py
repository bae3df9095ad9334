"""The fields for finding sick runs, Temporal's fields, and filters as people type them."""

import pytest

from app.engine.filters.fields import UNSUPPORTED_FIELDS, WORKFLOWS, shared_names
from tests.support import refused
from tests.support.worker import Worker, command, complete_workflow, schedule_activity


def ids(api, query, path="workflows"):
    found = api.get(path, query=query)["executions"]
    return " ".join(sorted(it.get("workflow_id") or it["activity_id"] for it in found))


def start_child(name):
    return command("StartChildWorkflowExecution", workflow_id=name, workflow_type="T")


@pytest.fixture(scope="module")
def family(shared_server):
    worker = Worker(shared_server.namespace())
    worker.start("root")
    worker.run(start_child("child"))
    for _ in range(4):
        task = worker.task()
        is_first = task["workflow_id"] == "child" and "WorkflowTaskCompleted" not in task.types
        task.complete(*[start_child("grandchild")] * is_first)
    values = {
        "number": {"N": 10, "At": "2030-01-01T09:00:00+09:00", "On": True},
        "text": {"N": "10", "At": "2030-01-01 00:30:00.5Z", "On": "true"},
        "small": {"N": 9, "At": "2030-02-30T00:00:00Z", "On": False},
        "other": {"N": "010", "At": "2030-soon", "where": 1},
    }
    for name, attributes in values.items():
        worker.start(name, task_queue="idle", search_attributes=attributes)
    worker.start("delayed", start_delay="36500d")
    worker.api.post("workflows/small/terminate")
    return worker.api


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("ParentWorkflowId = 'root'", "child"),
        ("`ParentWorkflowId` IS NOT NULL", "child grandchild"),
        ("RootWorkflowId = 'root'", "child grandchild root"),
        ("RootWorkflowId STARTS_WITH 'c' OR RootWorkflowId IS NULL", ""),
        ("RootWorkflowId != 'root' AND N IS NULL", "delayed"),
        ("ExecutionTime > '2100-01-01'", "delayed"),
        ("ExecutionTime < '2100-01-01' AND N = 9", "small"),
        ("ExecutionTime > 4102444800000000000", "delayed"),
        ("ExecutionDuration < '1h'", "small"),
        ("ExecutionDuration BETWEEN 0 AND '01:00:00'", "small"),
        ("ExecutionDuration < 3600000000000", "small"),
        ("ExecutionDuration > '1h 30m'", ""),
        ("HistoryLength = 3", "small"),
        ("HistoryLength > '4'", "child root"),
        ("HistoryLength < 2.0", "delayed"),
        ("TailracePaused = 'False' AND N = 9", "small"),
        ("N = 10", "number text"),
        ("N IN ('10', '11')", "number text"),
        ("N = '010'", "other"),
        ("N > 9", "number text"),
        ("N < '9.5' AND N != '010' AND N != 10", "small"),
        ("On = true", "number text"),
        ("On = 'false'", "small"),
        ("At = '2030-01-01T00:00:00Z'", "number"),
        ("At BETWEEN '2029-12-31T19:15:00-05:00' AND '2030-01-01 01:00 UTC'", "text"),
        ("At > '2030-01-02'", "other small"),
        ("ExecutionStatus == “Terminated” && N = ‘9’;", "small"),
        ("\ufeffWHERE N = 9 || where = 1 ORDER BY StartTime DESC", "other small"),
        ("where IS NOT NULL", "other"),
        ("WorkflowId STARTS WITH 'gr'", "grandchild"),
        ("ExecutionStatus IN ('Cancelled', 'WORKFLOW_EXECUTION_STATUS_TERMINATED')", "small"),
    ],
)
def test_a_filter_finds_the_runs_that_it_means(family, query, expected):
    assert ids(family, query) == expected


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("TailraceProblem = 'failing'", "use one of workflow_task_failing, activity_failing"),
        ("TailraceProblem = NULL", "write IS NULL"),
        ("TailraceProblems IS NOT NULL", "TailraceProblems is not supported"),
        ("TailracePaused = 'yes'", "true or false"),
        ("parent_workflow_id = 'a'", "write ParentWorkflowId"),
        ("ExecutionDuration > 60", "give a unit, as in '60s'"),
        ("ExecutionDuration > 'long'", "no duration"),
        ("ExecutionTime > 1700000000", "no time"),
        ("HistoryLength > 'many'", "whole number"),
        ("HistoryLength STARTS_WITH '1'", "is for text"),
        ("TemporalChangeVersion = 'a-1'", "TemporalChangeVersion is not supported"),
        ("N = 1 ORDER BY StartTime ASC", "no ORDER BY"),
        *((f"`{name}` IS NOT NULL", f"{name} is not supported") for name in UNSUPPORTED_FIELDS),
    ],
)
def test_what_would_match_nothing_in_silence_is_refused(family, query, why):
    with refused(400, match=why):
        ids(family, query)


def test_a_runs_own_attribute_wins_under_every_name_that_could_be_a_field(api):
    worker = Worker(api)
    names = shared_names(" ".join([*WORKFLOWS.fields, *UNSUPPORTED_FIELDS, "execution_time"]))
    assert len(names) > len(UNSUPPORTED_FIELDS)
    for name in names:
        worker.start(name, search_attributes={name: "mine"})
        assert ids(api, f"{name} = 'mine'") == name
    assert ids(api, "RootWorkflowId IN ('RootWorkflowId', 'BuildIds')") == "BuildIds"


def test_problems_and_pauses_are_found_until_they_end(api):
    worker = Worker(api)
    worker.start("sick")
    worker.run(schedule_activity())
    worker.activity().fail()
    worker.start("broken")
    worker.task().fail()
    worker.start_activity("alone", task_queue="other")
    api.post("activities/alone/pause")
    assert ids(api, "TailraceProblem IS NOT NULL") == "broken sick"
    assert ids(api, "TailraceProblem = 'WorkflowTaskFailing'") == "broken"
    assert ids(api, "TailracePaused = true", "activities") == "alone"
    with refused(400, match="no field ParentWorkflowId"):
        ids(api, "ParentWorkflowId = 'a'", "activities")
    worker.run(complete_workflow())
    worker.activity().complete()
    assert ids(api, "TailraceProblem IS NOT NULL") == ""
