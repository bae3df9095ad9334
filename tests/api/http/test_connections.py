"""HTTP as clients, proxies and caches other than our own speak it."""

import json
import re
import socket

import pytest

from app.process.listener import listen


def head(api, path, *headers, method="GET", version="1.1"):
    start = f"{method} /api/v1/namespaces/{api.namespace}/{path} HTTP/{version}"
    return "\r\n".join([start, "Host: localhost", *headers, "", ""]).encode()


def exchange(server, request):
    """All that comes back before the server closes the connection."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(request)
        with connection.makefile("rb") as replies:
            return replies.read()


def statuses(replies):
    return [int(it) for it in re.findall(rb"HTTP/1\.1 (\d+)", replies)]


@pytest.mark.parametrize(
    "path", ["/healthz", "/readyz", "/ui", "/ui/main.js", "/docs", "/api/v1/namespaces/default"]
)
def test_head_is_a_get_with_no_body(server, path):
    got, headed = server.http.get(path), server.http.head(path)
    assert (headed.status_code, headed.content) == (200, b"")
    assert headed.headers["content-length"] == got.headers["content-length"]


def test_head_opens_no_event_stream_and_runs_no_post(api):
    api.post("streams/s")
    for path, allowed in [("streams/s/records/sse", "GET"), ("streams/s/close", "POST")]:
        reply = api.http.head(path)
        assert (reply.status_code, reply.headers["allow"]) == (405, allowed)


@pytest.mark.parametrize("path", ["/api/v1/namespaces", "/api/v1/namespaces/no", "/no", "/readyz"])
def test_no_cache_may_keep_a_json_reply(server, path):
    assert server.http.get(path).headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("known", "status"), [("W/{}", 304), ('"other", {}', 304), ("*", 304), ('W/"other"', 200)]
)
def test_a_tag_matches_weakly_and_in_a_list(server, known, status):
    tag = server.http.get("/ui/main.js").headers["etag"]
    reply = server.http.get("/ui/main.js", headers={"If-None-Match": known.format(tag)})
    assert reply.status_code == status


@pytest.mark.parametrize(
    ("path", "size", "status"), [("no/route", 9, 404), ("streams/s", 10**7, 413)]
)
def test_a_refusal_before_100_continue_closes_the_connection(api, server, path, size, status):
    request = head(api, path, "Expect: 100-continue", f"Content-Length: {size}", method="POST")
    replies = exchange(server, request)
    assert statuses(replies) == [status] and b"connection: close" in replies


def test_an_old_reader_gets_events_without_chunks(api, server):
    api.post("streams/s")
    api.post("streams/s/close")
    headers, _, body = exchange(
        server, head(api, "streams/s/records/sse", version="1.0")
    ).partition(b"\r\n\r\n")
    assert b"transfer-encoding" not in headers
    assert body.decode() == api.http.get("streams/s/records/sse").text


def test_pipelined_requests_are_all_answered_in_order(api, server):
    api.post("streams/s")
    padding, requests = "X-Padding: " + "x" * 3000, []
    for number in range(100):
        body = json.dumps({"records": [{"body": "x" * 2000 * (number % 20)}]}).encode()
        length = f"Content-Length: {len(body)}"
        requests += [head(api, "streams/s/records", length, padding, method="POST"), body]
    replies = exchange(server, b"".join([*requests, head(api, "no", "Connection: close")]))
    assert statuses(replies) == [200] * 100 + [404]
    assert [int(it) for it in re.findall(rb'"first_offset":(\d+)', replies)] == list(range(100))


def test_valid_requests_are_answered_before_the_bad_one_behind_them(api, server):
    api.post("streams/s")
    replies = exchange(server, head(api, "streams/s") * 3 + b"not http\r\n\r\n")
    assert statuses(replies) == [200, 200, 200, 400]


def test_a_connection_is_not_read_further_while_its_requests_wait(api, server):
    api.post("streams/s")
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(head(api, "streams/s/records?wait=60"))
        connection.settimeout(0.5)
        with pytest.raises(TimeoutError):
            connection.sendall(head(api, "streams/s") * 500_000)
        api.post("streams/s/close")


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
def test_every_address_means_those_of_ipv4_too():
    with listen("::", 0) as listener:
        assert listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY) == 0
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()
