"""Walks the OpenAPI document, so that a new route cannot opt out of the gate."""

import re

import pytest

from tests.support.operations import operations
from tests.support.tokens import bearer, token

LEVELS = ["read", "write", "admin", "system"]
# Stated here again, apart from the routes, so that a slip in a declaration shows.
ABOVE_WRITE = {
    "TruncateStream": "admin",
    "DeleteStream": "admin",
    "DeleteWorkflowExecution": "admin",
    "DeleteActivityExecution": "admin",
    "DeleteSchedule": "admin",
    "OverrideLimit": "admin",
    "RemoveLimitOverride": "admin",
    "SetTaskQueueBuilds": "admin",
    "RegisterNamespace": "system",
    "UpdateNamespace": "system",
    "RegisterStreamConsumer": "system",
    "AdvanceConsumerHead": "system",
}
AG_UI_RUNS = {"RunMessagesAgUiSse", "RunWorkflowMessagesAgUiSse", "RunActivityMessagesAgUiSse"}
READS_BY_POST = {"QueryWorkflow", "CreateReadToken", *AG_UI_RUNS}
ABOUT_NAMESPACES = {"RegisterNamespace", "ListNamespaces", "DescribeNamespace", "UpdateNamespace"}
STREAM_PATH = re.compile(
    r"/(streams|appends|feed|subscriptions|advance-consumer-head|read-tokens)\b"
)
VISIBILITY_PATH = re.compile(r"\{namespace\}/(workflows|activities|streams|\w+-count)$")
ONE_STREAM_PATH = re.compile(r"/streams/\{\w+\}(/records(/sse|/ai-sdk|/ag-ui)?)?$|/feed/sse$")
# More calls than a limit of one a second can let through.
BURST = 50

IN_A_NAMESPACE = [it for it in operations() if str(it) not in ABOUT_NAMESPACES]


def level_of(operation):
    is_read = operation.method == "GET" or str(operation) in READS_BY_POST
    return ABOVE_WRITE.get(str(operation), "read" if is_read else "write")


def limit_met(operation, server, api, **options):
    for _ in range(BURST):
        answer = operation.call(server, api.namespace, until_event=True, **options)
        if answer.problem.get("code") == "resource_exhausted":
            says_problems = operation.is_sse and operation.path.endswith("/sse")
            assert answer.status == (200 if says_problems else 429), operation
            return answer.problem["details"]["limit"]
    return None


def test_every_route_needs_a_token(secured_server, admin):
    statuses = {str(it): it.call(secured_server, admin.namespace).status for it in operations()}
    assert statuses == dict.fromkeys(statuses, 401)


@pytest.mark.parametrize("role", LEVELS)
def test_every_route_admits_exactly_the_roles_it_should(secured_server, admin, role):
    headers = bearer(token("*:admin" if role == "system" else f"{admin.namespace}:{role}"))
    for operation in operations():
        answer = operation.call(secured_server, admin.namespace, headers)
        is_allowed = LEVELS.index(role) >= LEVELS.index(level_of(operation))
        assert (answer.status != 403) == is_allowed, (str(operation), answer)
        assert answer.status not in (401, 500), (str(operation), answer)
        assert operation.spec["x-access"] == level_of(operation), operation


def test_no_route_admits_the_admin_of_another_namespace(secured_server, admin):
    headers = bearer(token("other:admin", "*:none"))
    statuses = {
        str(it): it.call(secured_server, admin.namespace, headers).status for it in operations()
    }
    assert statuses == dict.fromkeys(statuses, 403) | {"ListNamespaces": 200}


def test_a_read_token_opens_only_the_reads_of_its_own_streams(secured_server, admin):
    named = [
        "streams/orders",
        "workflows/chat-1/streams/output",
        "activities/answer-1/streams/output",
    ]
    right = {"access_token": admin.post("read-tokens", sources=named)["token"]}
    wrong = {"access_token": admin.post("read-tokens", sources=[f"{it}2" for it in named])["token"]}
    for operation in operations():
        is_read = operation.method == "GET" or str(operation) in AG_UI_RUNS
        is_allowed = is_read and bool(ONE_STREAM_PATH.search(operation.path))
        status = operation.call(secured_server, admin.namespace, query=right).status
        assert status in ((200, 404) if is_allowed else (403,)), operation
        parameters = [it["name"] for it in operation.spec["parameters"]]
        assert ("access_token" in parameters) == is_allowed, operation
        assert operation.call(secured_server, admin.namespace, query=wrong).status == 403, operation
        assert operation.call(secured_server, "default", query=right).status == 403, operation


def test_with_streams_off_exactly_the_stream_routes_are_switched_off(server):
    api = server.namespace({"stream.enabled": False})
    for operation in IN_A_NAMESPACE:
        answer = operation.call(server, api.namespace)
        is_off = (answer.status, answer.problem.get("reason")) == (501, "stream_disabled")
        assert is_off == bool(STREAM_PATH.search(operation.path)), (str(operation), answer)


def test_every_route_is_under_the_rate_limit(server):
    api = server.namespace({"frontend.namespaceRPS": 1})
    # A call that is let through is malformed, so it ends at once.
    limits = {str(it): limit_met(it, server, api, query={"unknown": 1}) for it in IN_A_NAMESPACE}
    assert limits == dict.fromkeys(limits, "frontend.namespaceRPS")


def test_every_list_and_count_is_under_the_visibility_limit(server):
    api = server.namespace({"frontend.visibilityRPS": 1})
    for operation in IN_A_NAMESPACE:
        if VISIBILITY_PATH.search(operation.path):
            assert limit_met(operation, server, api) == "frontend.visibilityRPS", operation
        elif operation.spec["x-quota"] != "visibility":
            answer = operation.call(server, api.namespace)
            assert answer.problem.get("code") != "resource_exhausted", operation


def test_every_wait_and_event_stream_is_under_the_long_poll_limit(probe_server, probe):
    probe.configure({"frontend.maxConcurrentLongPolls": 1})
    waiting = [it for it in IN_A_NAMESPACE if it.waits or it.is_sse]
    with probe.sse("probes/p/sse", items=1, then="wait") as reader:
        reader.next()
        limits = {str(it): limit_met(it, probe_server, probe, wait="1ms") for it in waiting}
    assert limits == dict.fromkeys(limits, "frontend.maxConcurrentLongPolls")


def test_every_route_refuses_an_unknown_parameter_by_name(server, api):
    for operation in operations():
        answer = operation.call(server, api.namespace, query={"surplus": 1})
        reason = "stream_invalid" if STREAM_PATH.search(operation.path) else "invalid_argument"
        assert (answer.status, answer.problem["reason"]) == (400, reason), operation
        assert "surplus" in answer.problem["message"], operation


def test_every_example_is_a_well_formed_request(server, api):
    messages = {
        str(it): it.call(server, api.namespace).problem.get("message", "") for it in operations()
    }
    malformed = ("The body is not valid", "The query is not valid")
    assert {name: it for name, it in messages.items() if it.startswith(malformed)} == {}
