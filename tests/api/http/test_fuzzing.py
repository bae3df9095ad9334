"""schemathesis over the whole OpenAPI document. Set FUZZ_EXAMPLES for a longer run."""

import os

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support import Server
from tests.support.operations import document, operations

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "8"))
CHECKS = [status_code_conformance, content_type_conformance, response_schema_conformance]
# So that some calls find a run or a stream to act on.
SET_UP = {"StartWorkflowExecution", "StartActivityExecution", "CreateStream", "AddMessages"}
# With no worker to answer it, this is a 503 by design.
NEEDS_A_WORKER = {"QueryWorkflow"}


@pytest.fixture(scope="module")
def fuzzed_server(postgres, tmp_path_factory):
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("fuzzed"), database=database) as server,
    ):
        yield server
        assert database.audit() == []


@pytest.fixture(scope="module")
def schema():
    return schemathesis.openapi.from_dict(document())


@pytest.fixture(scope="module")
def session():
    with requests.Session() as opened:
        opened.trust_env = False
        yield opened


def without_waiting(case, operation):
    """A wait that the generator picks could be a minute long."""
    query = case.query = case.query if isinstance(case.query, dict) else {}
    query.pop("create_wait", None)
    query.pop("access_token", None)
    if operation.waits and "wait" not in operation.body_schema["properties"]:
        query["wait"] = "0s"
    elif operation.waits and isinstance(case.body, dict):
        case.body["wait"] = "0s"


@pytest.mark.parametrize("operation", operations(), ids=str)
def test_no_request_gets_a_server_error_or_a_reply_outside_its_schema(
    fuzzed_server, schema, session, operation
):
    fuzzed_server.mark_log()
    namespace = fuzzed_server.namespace().namespace
    for other in operations():
        if str(other) in SET_UP:
            other.call(fuzzed_server, namespace)
    generator = schema[operation.path][operation.method]
    cases = st.one_of(generator.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.booleans())
    def check(case, keeps_its_ids):
        if not keeps_its_ids:
            case.path_parameters = operation.examples("path")
        if "{namespace}" in operation.path:
            case.path_parameters["namespace"] = namespace
        without_waiting(case, operation)
        request = case.as_transport_kwargs(base_url=fuzzed_server.url)
        with session.request(**request, stream=True, timeout=30) as reply:
            if operation.is_sse and reply.status_code in (200, 204):
                return
            is_expected = reply.status_code == 503 and str(operation) in NEEDS_A_WORKER
            assert reply.status_code < 500 or is_expected, (request, fuzzed_server.readable_log())
            # An odd id such as ".." can make the client itself ask for another path.
            if reply.status_code != 405:
                case.validate_response(reply, checks=CHECKS)

    check()
