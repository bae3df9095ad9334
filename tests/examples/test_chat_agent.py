"""The chat example's agent, against a provider that fails. tests/outside/chat has its page."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tailrace.contrib.chat.failures import REFUSED
from tests.support.chats import Chat, example


def stream(*choices):
    return 200, {}, "".join(f"data: {json.dumps({'choices': [it]})}\n\n" for it in choices)


HELLO = stream({"delta": {"content": "Hello"}, "finish_reason": "stop"})
HALF = {"delta": {"content": "Half a sent"}}


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.server.call_times.append(time.monotonic())
        status, headers, body = self.server.replies.pop(0)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())


@pytest.fixture(scope="module")
def app(shared_server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{provider.server_port}"
        with example(shared_server, {"OPENAI_BASE_URL": url, "OPENAI_MODEL": "m"}) as running:
            running.provider = provider
            yield running
        provider.shutdown()


def answer(app, *replies):
    """The transcript's text and the error, once the provider has given exactly these replies."""
    app.provider.replies, app.provider.call_times = list(replies), []
    chat = Chat(app)
    reply = chat.post("Hi")
    assert len(app.provider.call_times) == len(replies)
    assert reply.text == chat.lines()[1]
    return reply.text, reply.error


def test_a_429_is_retried_no_sooner_than_it_says(app):
    # Longer than the retry policy's own first interval.
    assert answer(app, (429, {"Retry-After": "1.3"}, "{}"), HELLO) == ("Hello", None)
    first, second = app.provider.call_times
    assert second - first >= 1.3


def test_a_500_is_retried_and_then_explained_without_its_body(app):
    failure = (500, {"Retry-After-Ms": "1"}, '{"error": {"message": "a secret"}}')
    message = "The model is unavailable right now. Please try again in a moment."
    assert answer(app, *[failure] * 3) == ("", message)


def test_a_broken_stream_is_retried_and_its_text_taken_back(app):
    assert answer(app, stream(HALF), HELLO) == ("Hello", None)


@pytest.mark.parametrize(
    "refusal",
    [
        (400, {}, '{"error": {"code": "content_filter"}}'),
        stream({"delta": {"refusal": "No."}}),
        stream(HALF, {"delta": {}, "finish_reason": "content_filter"}),
    ],
)
def test_a_refusal_is_not_retried(app, refusal):
    assert answer(app, refusal) == ("", REFUSED)
