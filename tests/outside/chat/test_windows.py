"""In Chromium, each real client holds a chat through `chat_router`."""

import pytest

from tailrace.contrib.ui.translation import REPLAY, STOPPED
from tests.outside.chat.conftest import CLIENTS
from tests.support import eventually
from tests.support.chats import Chat
from tests.support.worker import Worker


@pytest.fixture
def chat(app):
    return Chat(app)


@pytest.fixture(params=CLIENTS)
def window(request, open_window, chat):
    return open_window(request.param, id=chat.id)


def test_a_retry_and_a_dying_parallel_writer_leave_what_survives(window, chat):
    window.call("say", "retry")
    window.shows("retry Intro Dead words", "running")
    chat.open_gate("a")
    window.shows("retry Intro Live", "running")
    chat.open_gate("b")
    window.shows("retry Intro Live words", "finished")
    assert window.states == ["finished", "running", "finished"]

    for gate in ("a", "b"):
        (chat.app.folder / f"{chat.id}.{gate}").unlink()
    window.call("say", "parallel")
    text = window.page.locator("#text")
    eventually(lambda: sorted(text.text_content().split()[5:]) == ["Dead", "Steady", "words"])
    chat.open_gate("a")
    window.shows("retry Intro Live words parallel Steady Live", "running")
    chat.open_gate("b")
    window.shows("retry Intro Live words parallel Steady on Live words", "finished")


def test_a_reload_and_then_a_reset_in_the_middle_of_an_answer(window, chat):
    window.call("say", "a")
    window.shows("a 1: a", "finished")
    window.call("say", "steps")
    window.shows("a 1: a steps First Second", "running")
    window.page.reload()
    window.shows("a 1: a steps First Second", "running")
    history = Worker(chat.app.api).history(chat.workflow.partition("/")[2])
    point = next(it["event_id"] for it in history if it["type"] == "WorkflowTaskStarted")
    chat.app.api.post(f"{chat.workflow}/reset", workflow_task_finish_event_id=point)
    chat.open_gate("a")
    window.shows("a 1: a steps First Second step", "finished")
    assert window.states[-2:] == ["running", "finished"] and window.states.count("running") == 1
    assert chat.lines() == ["a", "1: a", "steps", "First Second step"]


def test_an_approval_outlasts_reloads_and_an_answer_can_be_regenerated(window, chat):
    window.call("say", "approve")
    window.shows("approve Asking", "waiting")
    window.page.reload()
    window.shows("approve Asking", "waiting")
    window.call("decide", True)
    window.shows("approve Asking paid Paid", "running")
    window.page.reload()
    window.shows("approve Asking paid Paid", "running")
    chat.open_gate("b")
    window.shows("approve Asking paid Paid up", "finished")
    window.call("regenerate")
    window.shows("approve Asking", "waiting")
    window.call("decide", False)
    denial = "The call was not approved. " if window.client == "ag-ui" else ""
    window.shows(f"approve Asking {denial}Refused", "finished")


def test_a_failed_or_stopped_answer_never_looks_finished(window, chat):
    window.call("say", "slow")
    window.shows("slow One two", "running")
    chat.stop()
    window.shows("slow One two", "canceled" if window.client == "ag-ui" else "failed")
    assert window.error in ("", STOPPED)
    window.call("say", "fail")
    window.shows("slow One two fail Intro Dead words", "running")
    chat.open_gate("a")
    window.shows("slow One two fail Intro", "failed")
    assert window.error == "The model is out of order."
    assert "finished" not in window.states[1:]


def test_an_answer_goes_on_when_the_server_and_then_the_application_restart(app, node, open_window):
    chats = [Chat(app) for _ in CLIENTS]
    windows = [open_window(it, id=chat.id) for it, chat in zip(CLIENTS, chats, strict=True)]
    for window in windows:
        window.call("say", "slow")
        window.shows("slow One two", "running")
    node.restart()
    app.stop()
    app.start()
    for chat, window in zip(chats, windows, strict=True):
        chat.open_gate("a")
        window.shows("slow One two three", "finished")
        assert window.states == ["finished", "running", "finished"]


@pytest.mark.parametrize("version", ["7", "6"])
def test_the_stock_transport_works_and_says_when_it_has_to_read_again(open_window, chat, version):
    window = open_window(version, id=chat.id, stock=1)
    window.call("say", "retry")
    window.shows("retry Intro Dead words", "running")
    chat.open_gate("a")
    if version == "6":
        window.shows("retry Intro Dead words", "failed")
        assert window.error == REPLAY
        window.call("chat.resumeStream")
    window.shows("retry Intro Live", "running")
    window.page.reload()
    window.shows("retry Intro Live", "running")
    chat.open_gate("b")
    window.shows("retry Intro Live words", "finished")
    window.call("say", "approve")
    window.shows("retry Intro Live words approve Asking", "waiting")
    window.call("decide", True)
    window.shows("retry Intro Live words approve Asking paid Paid up", "finished")


@pytest.mark.parametrize("version", ["7", "6"])
def test_a_refusal_reads_as_plain_words(open_window, chat, version):
    window = open_window(version, id=chat.id)
    window.call("say", " ")
    window.shows("", "failed")
    assert window.error == "The message is empty."
