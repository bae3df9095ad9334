"""The chat example, in Chromium, on a server that needs a token."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import page  # noqa: F401
from tests.outside.chat.conftest import install
from tests.support.chats import example
from tests.support.pages import ROOT
from tests.support.server import Server
from tests.support.tokens import SECRET, bearer, token

RETRIED = "This is the second attempt, and it replaces the first."


@pytest.fixture(scope="module")
def backend(postgres, tmp_path_factory):
    install(ROOT / "examples/chat")
    subprocess.run(["npm", "run", "--silent", "build"], cwd=ROOT / "examples/chat", check=True)
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("chat"), ("--auth-secret", SECRET), database) as server,
        example(server, {"TAILRACE_TOKEN": token("default:write")}) as running,
    ):
        running.server = server
        yield running
        assert database.audit() == []


@pytest.fixture
def chat(page, backend):  # noqa: F811
    page.goto(backend.url)
    expect(page.locator("#model")).to_contain_text("stand-in answers here, not a model")
    return page


def click(chat, name):
    chat.get_by_role("button", name=name).click()


def say(chat, text):
    expect(chat.get_by_role("button", name="Send")).to_be_enabled()
    chat.get_by_label("Message").fill(text)
    click(chat, "Send")


def lines_of(chat):
    return chat.get_by_role("log").locator("> div")


def test_a_conversation_streams_takes_back_a_retry_and_outlasts_restarts(chat, backend):
    lines = lines_of(chat)
    say(chat, "<b>hello</b>")
    say(chat, "show me a retry")
    expect(lines).to_have_text(
        ["<b>hello</b>", "You said: <b>hello</b>", "show me a retry", RETRIED]
    )

    say(chat, "refund $20 for order A17")
    expect(chat.get_by_role("button", name="Approve")).to_be_visible()
    backend.kill()
    backend.server.restart()
    backend.start()
    click(chat, "Approve")
    expect(lines.last.locator("p").last).to_have_text("Refunded $20 for order A17. Anything else?")

    say(chat, "thanks")
    expect(lines.last).to_have_text("You said: thanks (I remember 4 turns.)")
    conversation = lines.all_text_contents()
    chat.reload()
    expect(lines).to_have_text(conversation)
    expect(chat.get_by_role("alert")).to_be_empty()


def test_an_answer_goes_on_after_a_reload_and_can_be_stopped_and_regenerated(chat):
    lines = lines_of(chat)
    say(chat, "tell me a story")
    expect(lines.last).to_contain_text("Once upon")
    chat.reload()
    expect(lines.last).to_contain_text("Once upon")
    click(chat, "Stop")
    expect(lines.last.locator(".note")).to_have_text("The answer was stopped.")
    click(chat, "Regenerate")
    expect(lines.last.locator(".note")).to_have_count(0)
    expect(lines.last).to_contain_text("Once upon")
    expect(lines).to_have_count(2)
    click(chat, "Stop")


def test_a_denied_refund_is_not_made_and_bad_arguments_go_back_to_the_model(chat):
    say(chat, "refund $900 for order B2")
    click(chat, "Deny")
    expect(chat.locator(".tool")).to_have_text("Refund $900 for order B2? Denied.")
    expect(lines_of(chat).last).to_contain_text("The refund was not approved. Anything else?")
    say(chat, "refund $0 for order C3")
    expect(lines_of(chat).last.locator("p").last).to_contain_text("greater than 0")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("error 429", "The model is busy right now. Please try again in a moment."),
        ("error 500", "The model is unavailable right now. Please try again in a moment."),
        ("something forbidden", "The model declined to answer this."),
        ("break", "The model's answer broke off. Please try again."),
    ],
)
def test_a_providers_failure_leaves_only_a_plain_message(chat, text, message):
    say(chat, text)
    expect(lines_of(chat)).to_have_text([text, message])
    chat.reload()
    expect(lines_of(chat)).to_have_text([text, message])


def test_a_message_goes_to_the_chat_in_the_address_which_no_other_browser_sees(chat):
    lines = lines_of(chat)
    say(chat, "first")
    expect(lines).to_have_text(["first", "You said: first"])
    first_url = chat.url
    click(chat, "New chat")
    expect(lines).to_have_count(0)
    say(chat, "second")
    expect(lines).to_have_text(["second", "You said: second"])
    chat.go_back()
    expect(lines).to_have_text(["first", "You said: first"])
    with chat.context.browser.new_context() as stranger:
        other = stranger.new_page()
        other.goto(first_url)
        say(other, "mine")
        expect(lines_of(other)).to_have_text(["mine", "You said: mine"])


def test_an_ended_chat_can_be_read_and_says_that_it_has_ended(chat, backend):
    lines = lines_of(chat)
    say(chat, "hello")
    expect(lines.last).to_have_text("You said: hello")
    expect(chat.get_by_role("button", name="Send")).to_be_enabled()
    http, root = backend.server.http, "/api/v1/namespaces/default/workflows"
    headers = bearer(token("default:write"))
    newest = http.get(root, headers=headers).json()["executions"][0]["workflow_id"]
    http.post(f"{root}/{newest}/terminate", headers=headers).raise_for_status()
    say(chat, "anyone?")
    expect(chat.get_by_role("alert")).to_have_text("This chat has ended. Please start a new one.")
    chat.reload()
    expect(lines).to_have_text(["hello", "You said: hello"])
    expect(chat.get_by_role("alert")).to_have_text("This chat has ended.")
