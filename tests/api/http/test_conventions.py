import codecs
import json
import socket
from http.client import HTTPResponse
from pathlib import Path
from urllib.parse import quote

import pytest
from fastapi import APIRouter

from app.config import Config
from app.engine.shapes import MIB, Empty, Id
from app.routers.application import Application
from app.routers.http import NAMESPACE, Access, Call, GatedRoute, Quota, needs
from app.routers.http.routes import RouteError
from tests.support import refused
from tests.support.api import answer


def send(probe, content, **headers):
    return answer(probe.http.post("probes/p", content=content, headers=headers))["body"]


def raw_reply(server, request):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(request)
        with HTTPResponse(connection) as reply:
            reply.begin()
            return reply.status, json.load(reply)


def peak_memory_bytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


@pytest.mark.parametrize("name", ["orders/42", "a/tally", "a/sse", "50% #1?", "é+😀", "é" * 500])
def test_any_id_reaches_its_own_route_when_percent_encoded(probe, name):
    assert probe.get(f"probes/{quote(name, safe='')}")["id"] == name


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("%FF", "not percent-encoded UTF-8"),
        ("a%00b", "control characters"),
        ("%2E%2E", '".."'),
        ("x" * 1001, "1 to 1000 bytes"),
    ],
)
def test_a_bad_id_is_refused_with_its_cause(probe, raw, cause):
    with refused(400, "invalid_argument", cause):
        probe.get(f"probes/{raw}")


@pytest.mark.parametrize(
    "content",
    [
        '{"input": "café"}'.encode(),
        codecs.BOM_UTF8 + '{"input": "café"}'.encode(),
        '{\r\n  "input": "café"\r\n}\r\n'.encode("utf-16"),
        codecs.BOM_UTF16_BE + '{"input": "café"}'.encode("utf-16-be"),
        '{"input": "café"}'.encode("utf-16-le"),
        b' \t{"input": "caf\\u00e9"}\n',
    ],
)
def test_a_body_is_read_however_it_was_saved(probe, content):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert send(probe, content, **form)["input"] == "café"


@pytest.mark.parametrize("content", [b"", b" \r\n", codecs.BOM_UTF8])
def test_an_empty_body_is_an_empty_object(probe, content):
    assert send(probe, content)["max_items"] == 0


def test_an_offer_of_http2_is_declined_and_the_body_is_kept(probe):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert send(probe, b'{"input": 1}', **offer)["input"] == 1
    assert send(probe, iter([b'{"input"', b": 2}"]), **offer)["input"] == 2


def test_a_payload_comes_back_equal(probe):
    value = {"nul": "\0", "line": "\u2028", "big": 2**64 + 1, "none": None, "text": "NaN"}
    assert probe.post("probes/p", input=value)["body"]["input"] == value
    deepest = json.loads("[" * 100 + "]" * 100)
    assert probe.post("probes/p", input=deepest)["body"]["input"] == deepest


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"input": NaN}', "NaN"),
        (b'{"input": [1e400]}', "too large for a double"),
        (b'{"input": -%b}' % (b"9" * 4300), "too many digits"),
        (b'{"input": {"n": [-%b]}}' % (b"9" * 4300), "too many digits"),
        (b'{"input": "\\ud800"}', "lone surrogate"),
        ('{"input": "café"}'.encode("cp1252"), "byte 14 is not UTF-8"),
        ('{ "input": "café"}'.encode("cp1252"), "not valid UTF-8 at byte 15"),
        (b'{"input": %b}' % (b"[" * 101 + b"]" * 101), "100 levels"),
        (b'{"input": %b}' % (b"[" * 100_000 + b"]" * 100_000), "100 levels"),
        (b'{"failure": %bnull%b}' % (b'{"message":"","cause":' * 150, b"}" * 150), "100 levels"),
        (b"{input: 1}", "not JSON"),
        (b"[]", "must be a JSON object"),
        (b'{"max_items": true}', '"max_items" should be a valid integer'),
        (b'{"max_items": 3.0}', "no decimal point"),
        (b'{"max_items": 1, "maxItems": 2}', "given twice"),
        (b'{"wait": "soon"}', "not a duration"),
        (b'{"max_itmes": 1}', 'unknown field "max_itmes" (the nearest is "max_items")'),
        (
            b'{"steps": [{"type": "Sleep", "timerID": "a"}]}',
            '"steps[0].timerID" (the nearest is "t',
        ),
        (b'{"steps": [{"type": "Slep"}]}', 'the nearest is "Sleep"'),
        (b'{"steps": [{"type": "Say"}]}', '"steps[0].text" is required'),
        (json.dumps(dict.fromkeys(range(20_000))).encode(), "20000 faults"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_with_its_cause(probe, content, cause):
    with refused(400, "invalid_argument", cause):
        send(probe, content)


@pytest.mark.parametrize("items", [2, 1_000_000])
def test_a_body_full_of_faults_names_the_first_and_counts_the_rest_only_if_small(probe, items):
    with refused(400, match='"steps[0]" needs a "type"') as caught:
        send(probe, b'{"steps":[%b{}]}' % (b"{}," * (items - 1)))
    assert ("steps[1]" in caught.value.message) == (items == 2)


def test_camel_case_is_read_in_bodies_and_queries(probe):
    echo = probe.post("probes/p?maxItems=3", maxItems=4)
    assert (echo["query"]["max_items"], echo["body"]["max_items"]) == (3, 4)


def test_query_text_becomes_numbers_flags_and_lists(probe):
    query = probe.get("probes/p?max_items=7&force=true&topic=1&topic=a+b%2B")["query"]
    assert (query["max_items"], query["force"], query["topic"]) == (7, True, ["1", "a b+"])


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("max_items=1.5", "valid integer"),
        ("max_items=-1", "greater than or equal to 0"),
        ("max_items=1&max_items=2", "2 times"),
        ("force=perhaps", "valid boolean"),
        ("topics=a", 'unknown parameter "topics" (the nearest is "topic")'),
        ("topic=%C3", "UTF-8"),
    ],
)
def test_a_bad_query_is_refused_with_its_cause(probe, query, cause):
    with refused(400, "invalid_argument", cause):
        probe.get(f"probes/p?{query}")


def test_fields_in_the_wrong_place_are_not_ignored(probe):
    with refused(400, match='unknown parameter "force"'):
        probe.get("probes/p/tally", force=True)
    with refused(400, match='unknown field "force"'):
        answer(probe.http.request("GET", "probes/p", json={"force": True}))


def test_a_wait_is_cut_to_a_minute(probe):
    assert probe.post("probes/p", wait="1h30m")["body"]["wait"] == "60s"
    assert probe.post("probes/p", wait=1.5)["body"]["wait"] == "1.5s"


def test_an_oversized_payload_is_too_large_rather_than_invalid(probe):
    with refused(413, "resource_exhausted") as caught:
        probe.post("probes/p", input="x" * 2 * MIB)
    assert caught.value.details["field"] == "input"


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads memory from /proc")
@pytest.mark.parametrize(
    "headers", [{"Content-Length": str(100 * MIB)}, {}], ids=["sized", "chunked"]
)
def test_a_huge_body_is_refused_with_flat_memory(probe, probe_server, headers):
    before = peak_memory_bytes(probe_server)
    with refused(413, "resource_exhausted", "4194304 bytes"):
        send(probe, (b" " * MIB for _ in range(100)), **headers)
    assert peak_memory_bytes(probe_server) - before < 20 * MIB
    assert send(probe, b"{}")["input"] is None


def test_a_huge_body_is_refused_before_it_is_sent(probe, probe_server):
    head = f"POST /api/v1/namespaces/{probe.namespace}/probes/p HTTP/1.1\r\nHost: localhost\r\n"
    status, _ = raw_reply(probe_server, f"{head}Content-Length: {100 * MIB}\r\n\r\n".encode())
    assert status == 413


@pytest.mark.parametrize("size", [70_000, MIB])
def test_a_huge_url_gets_the_error_shape(probe_server, size):
    status, body = raw_reply(probe_server, b"GET /api/?query=%b HTTP/1.1\r\n\r\n" % (b"x" * size))
    assert (status, body["details"]) == (413, {"limit": "request_head"})


@pytest.mark.parametrize("start", [b"GET /a b", b"\x16\x03\x01", b"CONNECT localhost:1"])
def test_what_is_not_http_gets_the_error_shape(probe_server, start):
    status, body = raw_reply(probe_server, start + b" HTTP/1.1\r\n\r\n")
    assert (status, body["code"]) == (400, "invalid_argument")


@pytest.mark.parametrize(
    ("name", "status", "code"),
    [
        ("Invalid", 400, "invalid_argument"),
        ("Unauthenticated", 401, "unauthenticated"),
        ("PermissionDenied", 403, "permission_denied"),
        ("NotFound", 404, "not_found"),
        ("AlreadyExists", 409, "already_exists"),
        ("WrongState", 409, "failed_precondition"),
        ("Gone", 410, "out_of_range"),
        ("TooLarge", 413, "resource_exhausted"),
        ("Exhausted", 429, "resource_exhausted"),
        ("SwitchedOff", 501, "unimplemented"),
        ("Unavailable", 503, "unavailable"),
    ],
)
def test_each_refusal_has_its_status(probe, name, status, code):
    response = probe.http.post(f"probes/p?refuse={name}")
    assert response.status_code == status
    expected = {"code": code, "reason": code, "message": "As asked.", "details": {"asked": name}}
    assert response.json() == expected
    assert ("retry-after" in response.headers) == (status == 503)


def test_a_bug_is_logged_and_not_shown(probe, probe_server):
    with refused(500, "internal") as caught:
        probe.post("probes/p?refuse=Bug")
    assert "private" not in caught.value.message
    assert "ZeroDivisionError" in probe_server.log()


@pytest.mark.parametrize("path", ["/nothing", "/api/v2", "/api/v1/namespaces/default/probes/p/"])
def test_an_unknown_route_gets_the_error_shape(probe_server, path):
    with refused(404, "not_found", path):
        answer(probe_server.http.get(path))


@pytest.mark.parametrize(
    ("path", "allowed"), [("/api/v1/namespaces", "GET, POST"), ("/docs", "GET")]
)
def test_a_wrong_method_names_the_right_ones(probe_server, path, allowed):
    with refused(405, match=allowed) as caught:
        answer(probe_server.http.put(path))
    assert caught.value.response.headers["allow"] == allowed


def test_an_undeclared_api_route_stops_the_server_from_starting():
    router = APIRouter()
    router.add_api_route("/api/v1/backdoor", lambda: None)
    with pytest.raises(RouteError, match="no access level"):
        Application(Config(), routers=[router])


def test_a_route_that_would_hide_an_id_stops_the_server_from_starting():
    router, extra = APIRouter(route_class=GatedRoute), needs(Access.READ, Quota.READ)

    @router.get(f"{NAMESPACE}/things/all", operation_id="All", openapi_extra=extra)
    @router.get(f"{NAMESPACE}/things/{{thing_id}}", operation_id="One", openapi_extra=extra)
    async def read(call: Call, thing_id: Id | None = None) -> Empty:
        """Read."""
        return Empty()

    with pytest.raises(RouteError, match="would hide an id"):
        Application(Config(), routers=[router]).build_middleware_stack()
