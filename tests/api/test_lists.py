"""Lists and counts of workflows, activities and streams, and their filter language."""

from datetime import datetime, timedelta, timezone
from urllib.parse import quote

import pytest

from tests.support import refused


def start(api, workflow_id, workflow_type="Order", task_queue="q", **fields):
    path = f"workflows/{quote(workflow_id, safe='')}"
    return api.post(path, workflow_type=workflow_type, task_queue=task_queue, **fields)


def ids(api, query=None, **more):
    return [it["workflow_id"] for it in api.get("workflows", query=query, **more)["executions"]]


def pages(api, path, items, **query):
    token = None
    while True:
        page = api.get(path, next_page_token=token, **query)
        yield page[items]
        if (token := page["next_page_token"]) is None:
            return


@pytest.fixture(scope="module")
def shop(shared_server):
    api = shared_server.namespace()
    attributes = {"Total": 5, "Tags": ["red", "big"], "Paid": True, "Name": "O'Neil"}
    start(api, "a", search_attributes=attributes)
    start(api, "b_1", search_attributes={"Total": 20.5, "Tags": "red", "Paid": False})
    start(api, "bx1", "Refund", "other", search_attributes={"Total": "many", "order": 1})
    start(api, "é/50%", "Refund")
    api.post("workflows/b_1/terminate")
    return api


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("  ", "é/50% bx1 b_1 a"),
        ("WorkflowId = 'é/50%'", "é/50%"),
        ('WorkflowType != "Order"', "é/50% bx1"),
        ("WorkflowId STARTS_WITH 'b_'", "b_1"),
        ("WorkflowId not starts_with 'b'", "é/50% a"),
        ("WorkflowId BETWEEN 'a' AND 'b_1' AND TaskQueue = 'q'", "b_1 a"),
        ("WorkflowId IN ('a', 'bx1', 'none')", "bx1 a"),
        ("TaskQueue NOT IN ('q')", "bx1"),
        ("ExecutionStatus = 'Terminated'", "b_1"),
        ("ExecutionStatus != 'running'", "b_1"),
        ("ExecutionStatus IN ('TimedOut', 'continued_as_new', 'ContinuedAsNew')", ""),
        ("CloseTime IS NOT NULL", "b_1"),
        ("CloseTime IS NULL", "é/50% bx1 a"),
        ("CloseTime BETWEEN '2001-01-01' AND '9000-01-01'", "b_1"),
        ("NOT CloseTime > '2001-01-01'", "é/50% bx1 a"),
        ("StartTime < '2001-01-01T00:00:00.123456789+02:00'", ""),
        ("Total = 5.0", "a"),
        ("Total > 4 AND Total <= 2.05e1", "b_1 a"),
        ("Total >= 'a'", "bx1"),
        ("Total NOT BETWEEN -1 AND 6", "é/50% bx1 b_1"),
        ("Total IS NULL", "é/50%"),
        ("Tags = 'red'", "b_1 a"),
        ("Tags IN ('big', 'small')", "a"),
        ("Paid = false", "b_1"),
        ("Paid != TRUE", "é/50% bx1 b_1"),
        ("Name = 'O''Neil' AND Name = 'O\\'Neil' AND Name STARTS_WITH \"O'\"", "a"),
        ("order = 1 AND `order` IS NOT NULL", "bx1"),
        ("Notes = 1 OR Index = 1 OR `workflow_id` = 'a'", ""),
        ("WorkflowId = 'a' OR WorkflowId = 'bx1' AND WorkflowType = 'Refund'", "bx1 a"),
        ("(WorkflowId = 'a' OR WorkflowId = 'bx1') AND NOT (WorkflowType = 'Refund')", "a"),
    ],
)
def test_a_filter_lists_and_counts_the_runs_that_match_newest_first(shop, query, expected):
    assert ids(shop, query) == expected.split()
    assert shop.get("workflow-count", query=query) == {"count": len(expected.split())}


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("WorkflowId = 'a", 'character 14, "\'a": this quote is never closed'),
        ("WorkflowId =", "its end: expected a value"),
        ("WorkflowId = a", "expected a value"),
        ("WorkflowId LIKE 'a'", "expected =, !="),
        ("WorkflowId NOT = 'a'", "expected IN, BETWEEN"),
        ("WorkflowId IS 'a'", "expected NULL"),
        ("WorkflowId IN 'a'", "a list in brackets"),
        ("WorkflowId IN ('a'", "a comma or a closing bracket"),
        ("Total BETWEEN 1 OR 2", "expected AND."),
        ("(Total = 1", "closing bracket"),
        ("Total = 1 Paid = true", "AND, OR or the end"),
        ("Total = 1 ORDER BY StartTime", "no ORDER BY"),
        ("WorkflowId = 7", "put the value in quotes"),
        ("workflow_id = 'a'", "write WorkflowId"),
        ("ActivityId = 'a'", "no field ActivityId"),
        ("ExecutionStatus = 'Done'", "use one of running, completed"),
        ("ExecutionStatus > 'Failed'", "have no order"),
        ("StartTime > 'yesterday'", "no time"),
        ("StartTime > '0001-01-01T00:00:00+10:00'", "no time"),
        ("Total STARTS_WITH 1", "is for text"),
        ("Total = 1e999", "too large"),
        ("Name = '\0'", "NUL"),
        pytest.param("NOT " * 1000 + "Total = 1", "levels deep", id="deep"),
        pytest.param(f"Total IN ({'1,' * 600}1)", "more than 500 values", id="wide"),
        pytest.param(f"Name = '{'x' * 9000}'", "longer than", id="long"),
    ],
)
def test_a_malformed_filter_is_refused_with_where_and_why(shop, query, why):
    with refused(400, "invalid_argument", match=why):
        ids(shop, query)


def test_a_hostile_filter_is_text_or_refused_and_never_shows_another_namespace(api, shop):
    start(api, "mine")
    start(api, "x' OR '1'='1")
    assert ids(api, "WorkflowId = 'x'' OR ''1''=''1'") == ["x' OR '1'='1"]
    assert ids(api, "WorkflowId = 'a' OR WorkflowId != 'a'") == ["x' OR '1'='1", "mine"]
    assert ids(api, f"namespace = '{shop.namespace}' OR Tags = 'red'") == []
    assert ids(api, "Name = '{filter} $1 %s'") == []
    assert ids(api, "(" * 1000 + "WorkflowId = 'mine'" + ")" * 1000) == ["mine"]
    for query in (
        "WorkflowId = 'a' OR 1=1",
        "WorkflowId = 'a') OR (true",
        "WorkflowId = 'a'; SELECT 1 --",
        "`a' OR true --` = 1",
        "(" * 1000,
        "(A=1 OR " * 500 + "A=1" + ")" * 500,
    ):
        with refused(400, "invalid_argument"):
            ids(api, query)


def test_a_listed_run_agrees_with_its_description_and_is_found_by_its_times(api):
    run_id = start(api, "w", memo={"note": "a\0b"}, search_attributes={"Team": "docs"})["run_id"]
    api.post("workflows/w/terminate")
    (listed,) = api.get("workflows", query=f"RunId = '{run_id}'")["executions"]
    assert listed.items() <= api.get("workflows/w").items()
    assert (listed["status"], listed["memo"]) == ("terminated", {"note": "a\0b"})
    local = datetime.fromisoformat(listed["start_time"]).astimezone(timezone(timedelta(hours=9)))
    assert ids(api, f"StartTime = '{local}' AND CloseTime = '{listed['close_time']}'") == ["w"]


def test_upserted_attributes_and_deletions_show_at_once(api):
    start(api, "w", search_attributes={"Stage": "new"})
    (task,) = api.post("task-queues/q/workflow-tasks/poll", wait=10)["tasks"]
    upsert = {"type": "UpsertWorkflowSearchAttributes", "search_attributes": {"Stage": "paid"}}
    api.post("workflow-tasks/complete", task_token=task["task_token"], commands=[upsert])
    assert (ids(api, "Stage = 'new'"), ids(api, "Stage = 'paid'")) == ([], ["w"])
    api.delete("workflows/w")
    assert ids(api) == []


def test_paging_skips_and_repeats_nothing_among_equal_times_and_new_starts(api, server):
    for number in range(7):
        start(api, f"w{number}")
    server.database.sql(
        "UPDATE tailrace.runs SET start_time = '2020-01-01' WHERE namespace = $1", api.namespace
    )
    seen = []
    for page in pages(api, "workflows", "executions", page_size=3):
        seen.append([it["workflow_id"] for it in page])
        start(api, f"late{len(seen)}")
    assert list(map(len, seen)) == [3, 3, 1]
    assert sorted(it for page in seen for it in page) == [f"w{number}" for number in range(7)]


def test_a_page_is_bounded_in_bytes(api):
    for number in range(3):
        start(api, f"w{number}", memo={"text": "x" * 1_500_000})
    assert [len(page) for page in pages(api, "workflows", "executions")] == [2, 1]


@pytest.mark.parametrize("token", ["nonsense", "é", "e30", "eyJrZXkiOiJhIn0"])
def test_a_page_token_from_elsewhere_is_refused(shop, token):
    with refused(400, match="next_page_token"):
        ids(shop, next_page_token=token)


def test_activities_have_a_list_of_their_own(api):
    start(api, "same")
    for name, kind in (("same", "resize"), ("other", "mail")):
        api.post(f"activities/{name}", activity_type=kind, task_queue="q", start_to_close_timeout=9)
    query = "ActivityType = 'resize' AND ExecutionStatus = 'Running'"
    assert [it["activity_id"] for it in api.get("activities", query=query)["executions"]] == [
        "same"
    ]
    assert len(api.get("activities")["executions"]) == 2
    assert api.get("workflow-count") == {"count": 1}


def test_standalone_streams_are_listed_filtered_and_paged(api):
    start(api, "w")
    api.post("workflows/w/streams/owned/records", records=[{"body": 1}])
    for name in ("a1", "a2", "b"):
        api.post(f"streams/{name}")
    api.post("streams/a1/close")

    def names(**query):
        return [
            [it["stream_id"] for it in page] for page in pages(api, "streams", "streams", **query)
        ]

    assert names(page_size=2) == [["b", "a2"], ["a1"]]
    assert names(query="StreamId STARTS_WITH 'a' AND Status = 'Open'") == [["a2"]]
    assert names(query="Status != 'open' AND CloseTime > '2020-01-01'") == [["a1"]]
    assert names(query="CreateTime < '2020-01-01'") == [[]]
    with refused(400, "stream_invalid", match="no field TemporalNamespaceDivision"):
        names(query="TemporalNamespaceDivision = 'x'")
