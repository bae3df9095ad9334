"""The chat example, in real Chromium."""

import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import context, page  # noqa: F401
from tests.support import eventually
from tests.support.pages import ROOT
from tests.support.server import Server, clean_environment, free_port


class Backend:
    """`serve.py`, which is also the worker."""

    def __init__(self, port, server):
        self.url = f"http://127.0.0.1:{port}"
        self.server = server
        settings = clean_environment({"PORT": str(port), "TAILRACE_URL": server.url})
        # The developer's own model must not be called.
        self._environment = {name: it for name, it in settings.items() if "OPENAI" not in name}

    def start(self):
        command = [sys.executable, ROOT / "examples/chat/serve.py"]
        self._process = subprocess.Popen(command, env=self._environment)
        eventually(self._is_up)

    def _is_up(self):
        if self._process.poll() is not None:
            raise RuntimeError("serve.py exited")
        with suppress(httpx.TransportError):
            return httpx.get(self.url, trust_env=False, verify=False).is_success

    def kill(self):
        self._process.kill()
        self._process.wait()


@pytest.fixture(scope="module")
def backend(postgres, tmp_path_factory):
    port = free_port()
    flags = ["--cors-origin", f"http://127.0.0.1:{port}"]
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("chat"), flags, database) as server,
    ):
        # So that these conversations go through continue-as-new.
        settings = {"settings": {"history.suggestContinueAsNewEvents": 20}}
        server.http.patch("/api/v1/namespaces/default", json=settings).raise_for_status()
        running = Backend(port, server)
        try:
            running.start()
            yield running
        finally:
            running.kill()
        assert database.audit() == []


@pytest.fixture
def chat(page, backend):  # noqa: F811
    page.goto(backend.url)
    expect(page.locator("#model")).to_contain_text("stand-in answers here, not a model")
    yield page
    expect(page.get_by_role("alert")).to_be_empty()


def say(chat, text):
    chat.get_by_label("Message").fill(text)
    chat.get_by_role("button", name="Send").click()


def test_a_conversation_streams_takes_back_a_retry_and_outlasts_restarts(chat, backend):
    lines = chat.locator("#log > div")
    say(chat, "<b>hello</b>")
    conversation = ["<b>hello</b>", "You said: <b>hello</b>"]
    expect(lines).to_have_text(conversation)

    say(chat, "show me a retry")
    conversation += [
        "show me a retry",
        "This first attempt is about to lose its conn",
        "This is the second attempt, and it replaces the first.",
    ]
    expect(lines).to_have_text(conversation)
    expect(chat.locator(".withdrawn")).to_have_text(conversation[3])
    expect(chat.locator(".withdrawn")).to_have_css("text-decoration-line", "line-through")

    say(chat, "refund $20 for order A17")
    expect(chat.get_by_role("button", name="Approve")).to_be_visible()
    backend.kill()
    backend.server.restart()
    backend.start()
    chat.get_by_role("button", name="Approve").click()
    expect(lines.last).to_have_text("Refunded $20 for order A17. Anything else?")

    say(chat, "thanks")
    expect(lines.last).to_have_text("You said: thanks (I remember 4 turns.)")
    conversation = lines.all_text_contents()
    chat.reload()
    expect(lines).to_have_text(conversation)
    expect(chat.locator(".withdrawn")).to_have_count(1)
    query = {"query": f"WorkflowId = '{chat.url.partition('#')[2]}'"}
    runs = backend.server.http.get("/api/v1/namespaces/default/workflow-count", params=query)
    assert runs.json()["count"] > 1


def test_a_denied_refund_is_not_made_and_cannot_be_approved_later(chat):
    say(chat, "refund $900 for order B2")
    with chat.expect_request("**/decisions") as denial:
        chat.get_by_role("button", name="Deny").click()
    expect(chat.locator(".approval")).to_have_text("Refund $900 for order B2? Denied")
    expect(chat.locator(".agent").last).to_have_text("The refund was not approved. Anything else?")
    approval = denial.value.post_data_json | {"approved": True}
    assert chat.request.post(denial.value.url, data=approval).status == 409


def test_a_tool_call_with_bad_arguments_goes_back_to_the_model(chat):
    say(chat, "refund $0 for order C3")
    expect(chat.locator(".agent").last).to_contain_text("greater than 0")
    expect(chat.locator(".approval")).to_have_count(0)
