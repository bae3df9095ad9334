"""`chat_router` and `ChatWorkflow`, over HTTP. tests/outside/chat has the real clients."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tailrace.contrib.chat.view import ENDED
from tailrace.contrib.ui.translation import REPLAY, STOPPED
from tests.support import Refused, eventually, refused
from tests.support.chats import Chat, ChatApp, user_message


@pytest.fixture(scope="module")
def app(shared_server, tmp_path_factory):
    api = shared_server.namespace({"history.suggestContinueAsNewEvents": 40})
    with ChatApp(api, tmp_path_factory.mktemp("chat")) as running:
        yield running
    assert shared_server.database.audit(api.namespace) == []


@pytest.fixture
def chat(app):
    return Chat(app)


def refusal(call, *arguments, **fields):
    with pytest.raises(Refused) as caught:
        call(*arguments, **fields)
    response = caught.value.response
    assert response.headers["content-type"].startswith("text/plain")
    return response.status_code, response.text


def test_turns_remember_each_other_across_runs_and_the_transcript_has_them_all(chat):
    assert chat.transcript() == {"messages": [], "status": "idle", "hasEarlier": False}
    words = ["a", "b", "c", "d", "e"]
    replies = [chat.post(user_message(word, word)) for word in words]
    assert [it.text for it in replies] == [f"{n}: {' '.join(words[:n])}" for n in range(1, 6)]
    assert all(it.is_done and it.types[-1] == "finish" for it in replies)
    assert replies[0].reader.response.headers["x-vercel-ai-ui-message-stream"] == "v1"
    assert chat.lines() == [
        it for pair in zip(words, replies, strict=True) for it in (pair[0], pair[1].text)
    ]
    assert chat.lines(turns=2, before="d") == ["b", "2: a b", "c", "3: a b c"]
    assert chat.transcript(turns=2, before="d")["hasEarlier"]
    assert not chat.transcript(turns=2, before="c")["hasEarlier"]
    query = f"WorkflowId = 'Scenes:ann:{chat.id}'"
    assert chat.app.api.get("workflow-count", query=query)["count"] > 1


def test_a_repeated_post_starts_nothing_twice(chat):
    message = user_message("a")
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: chat.post(message), range(8)))
    replies.append(chat.post(message))
    assert {(it.events[0]["messageId"], it.text) for it in replies} == {
        (replies[0].events[0]["messageId"], "1: a")
    }
    assert chat.lines() == ["a", "1: a"]
    assert chat.app.api.get(f"{chat.workflow}/streams/inbox")["head_offset"] == 1


def test_regenerating_and_editing_rewind_the_conversation(chat):
    first, second = user_message("a"), user_message("b")
    chat.post(first)
    old_id = chat.post(second).events[0]["messageId"]
    again = {"trigger": "regenerate-message", "messageId": old_id}
    new, repeat = chat.post(second, **again), chat.post(second, **again)
    assert new.text == "2: a b"
    assert old_id != new.events[0]["messageId"] == repeat.events[0]["messageId"]
    assert chat.post(second, trigger="regenerate-message").events[0] != new.events[0]
    assert chat.lines() == ["a", "1: a", "b", "2: a b"]
    assert chat.post(user_message("z", first["id"]), messageId=first["id"]).text == "1: z"
    assert chat.lines() == ["z", "1: z"]
    assert refusal(chat.post, second, trigger="regenerate-message")[0] == 409


def test_an_answer_outlives_its_response_and_is_resumed_from_its_start(chat):
    with chat.posting("slow") as reply:
        answer_id = reply.until("two").events[0]["messageId"]
    transcript = chat.transcript()
    assert transcript["status"] == transcript["messages"][-1]["metadata"]["status"] == "running"
    with chat.resuming() as reply:
        reply.until("two")
        chat.open_gate("a")
        assert reply.rest().text == "One two three"
    with chat.resuming() as reply:
        assert reply.reader.response.status_code == 204
    with chat.resuming(message=answer_id) as reply:
        assert reply.rest().text == "One two three"


def test_version_6_is_told_to_read_again_and_then_gets_only_what_stands(chat):
    with chat.posting("retry", params={"version": 6}) as reply:
        reply.until("Dead")
        chat.open_gate("a")
        assert reply.rest().error == REPLAY
    chat.open_gate("b")
    with chat.resuming(version=6, message=reply.events[0]["messageId"]) as again:
        assert again.rest().text == "Intro Live words"
    assert "reset-step" not in reply.types + again.types


def test_a_failed_answer_leaves_no_half_sentence_and_the_chat_goes_on(chat):
    with chat.posting("fail") as reply:
        reply.until("Dead")
        chat.open_gate("a")
        assert (reply.rest().text, reply.error) == ("Intro", "The model is out of order.")
    assert "finish" not in reply.types
    assert chat.transcript()["messages"][1]["metadata"] == {
        "status": "failed",
        "error": reply.error,
    }
    assert chat.post("a").text == "2: fail a"
    assert chat.lines() == ["fail", "Intro", "a", "2: fail a"]


def test_stop_keeps_what_was_said_and_late_words_reach_no_answer(chat):
    with chat.posting("deaf") as reply:
        reply.until("Early")
        chat.stop()
        assert (reply.rest().types[-2:], reply.error) == (["error", "abort"], STOPPED)
    with chat.posting("slow") as reply:
        reply.until("two")
        chat.open_gate("never")
        output = f"{chat.workflow}/streams/output/records"
        eventually(lambda: "Late" in str(chat.app.api.get(output)))
        chat.open_gate("a")
        assert reply.rest().text == "One two three"
    assert chat.lines() == ["deaf", "Early", "slow", "One two three"]
    assert chat.transcript()["messages"][1]["metadata"]["status"] == "canceled"


@pytest.mark.parametrize(("scene", "said"), [("slow", "two"), ("approve", "Asking")])
def test_a_new_message_stops_an_unfinished_answer(chat, scene, said):
    with chat.posting(scene) as reply:
        reply.until(said)
    assert chat.post("a").text == f"2: {scene} a"
    stopped = chat.transcript()["messages"][1]
    assert stopped["metadata"]["status"] == "canceled"
    assert "approval-requested" not in str(stopped)


def test_an_approval_continues_the_same_message_once(chat):
    chat.open_gate("b")
    asking = chat.post("approve")
    assert asking.events[-1] == {"type": "finish", "finishReason": "tool-calls"}
    assert chat.transcript()["status"] == "waiting"
    approval, denial = chat.decided(True), chat.decided(False)
    for reply in (chat.post(approval), chat.post(approval)):
        assert reply.events[0] == asking.events[0]
        assert (reply.text, reply.of_type("tool-output-available")[0]["output"]) == (
            "Paid up",
            "paid",
        )
    assert refusal(chat.post, denial) == (409, "That request is no longer open.")
    [tool] = [it for it in chat.transcript()["messages"][1]["parts"] if it["type"] == "tool-refund"]
    assert (tool["state"], tool["approval"]["approved"]) == ("output-available", True)
    assert chat.lines() == ["approve", "Asking Paid up"]


def test_approvals_that_are_asked_together_may_be_decided_one_by_one(chat):
    assert len(chat.post("both").of_type("tool-approval-request")) == 2
    assert chat.post(chat.decided(False)).events[-1]["finishReason"] == "tool-calls"
    reply = chat.post(chat.decided(True))
    assert (reply.text, reply.events[-1]["finishReason"]) == ("False True", "stop")
    states = [it["state"] for it in chat.transcript()["messages"][1]["parts"] if "approval" in it]
    assert states == ["output-denied", "output-available"]


def test_an_approval_with_a_timeout_of_its_own_expires(chat):
    [request] = chat.post("impatient").of_type("tool-approval-request")
    eventually(lambda: chat.lines()[-1] == "Expired")
    part = {
        "state": "approval-responded",
        "approval": {"id": request["approvalId"], "approved": True},
    }
    assert refusal(chat.post, {"id": "m", "role": "assistant", "parts": [part]})[0] == 409


def test_an_ended_chat_keeps_its_transcript_and_takes_no_message(app):
    chat = Chat(app, prefix="/brief")
    chat.post("a")
    eventually(lambda: chat.transcript()["status"] == "ended")
    assert chat.lines() == ["a", "1: a"]
    assert refusal(chat.post, "b") == (409, ENDED)
    chat.stop()


@pytest.mark.parametrize(("verb", "error"), [("cancel", STOPPED), ("terminate", ENDED)])
def test_an_answer_whose_workflow_is_ended_never_looks_finished(chat, verb, error):
    with chat.posting("slow") as reply:
        reply.until("two")
        chat.app.api.post(f"{chat.workflow}/{verb}", reason="a secret")
        assert reply.rest().error == error
    assert "finish" not in reply.types
    assert chat.transcript()["messages"][1]["metadata"]["error"] == error


def test_one_user_can_neither_read_nor_write_nor_stop_anothers_chat(app, chat):
    other = Chat(app, "bob", chat.id)
    with chat.posting("slow") as reply:
        answer_id = reply.until("two").events[0]["messageId"]
        assert other.lines() == other.transcript(protocol="ag-ui")["messages"] == []
        for query in ({}, {"message": answer_id}):
            with other.resuming(**query) as nothing:
                assert nothing.reader.response.status_code == 204
        other.stop()
        assert other.post("who", mood="calm").text == "bob {'mood': 'calm'}"
        chat.open_gate("a")
        assert reply.rest().text == "One two three"
    chat.post("approve")
    assert refusal(other.post, chat.decided(True))[0] == 409
    assert chat.lines() == ["slow", "One two three", "approve", "Asking"]


def test_names_with_the_separator_do_not_collide(app, chat):
    Chat(app, "ann:x", chat.id).post("a")
    assert Chat(app, "ann", f"x:{chat.id}").lines() == []


def test_every_route_asks_the_dependency(app):
    chat = Chat(app, user=None)
    calls = [chat.transcript, chat.stop, chat.resuming().__enter__]
    calls += [lambda: chat.post("a"), lambda: chat.run("r", [])]
    assert {refusal(call) for call in calls} == {(401, "Please sign in.")}


@pytest.mark.parametrize("user", ["nobody", "yes"])
def test_a_dependency_that_names_no_owner_opens_no_chat(app, user):
    headers = {"x-user": user, "connection": "close"}
    assert app.http.get("/api/chat/c", headers=headers).status_code == 500


def test_a_dependency_can_share_a_chat(app):
    ann, bob, eve = (Chat(app, user, "ann+bob", "/team") for user in ("ann", "bob", "eve"))
    ann.post("a")
    assert bob.lines() == ["a", "1: a"]
    message = {"id": "m", "role": "user", "content": "b"}
    assert refusal(eve.lines)[0] == refusal(eve.post, "b", threadId="eve")[0] == 403
    assert refusal(eve.run, "r", [message], id="eve")[0] == 403


@pytest.mark.parametrize(
    ("message", "fields", "status", "words"),
    [
        (" \n", {}, 400, "empty"),
        ("x" * 1_000_000, {}, 413, "at most 900 KiB"),
        ("a", {"id": "a/b"}, 400, "body.id"),
        ("a", {"messages": []}, 400, "no message"),
        ({"id": "m", "role": "system", "parts": []}, {}, 400, "no message"),
        ({"id": "m", "role": "assistant", "parts": []}, {}, 400, "no message"),
        ({"id": "m", "role": "user", "parts": [{"type": "text"}]}, {}, 400, "only text"),
        ({"id": "m", "role": "user", "content": "a"}, {}, 400, "messages.0.parts"),
    ],
    ids=range(8),
)
def test_a_bad_post_is_refused_in_plain_words_and_starts_nothing(
    chat, message, fields, status, words
):
    answer = refusal(chat.post, message, **fields)
    assert answer[0] == status and words in answer[1]
    with refused(404):
        chat.app.api.get(chat.workflow)


def test_text_stays_text(app):
    chat = Chat(app, chat_id="Größe 100% 'x'")
    text = '<b>\u2028\x00😀"</b>\r\n\ndata: [DONE]'
    chat.post(text)
    assert chat.lines()[0] == text


def test_ag_ui_runs_repeat_interrupt_and_regenerate(chat):
    chat.open_gate("b")
    messages = [{"id": "m1", "role": "user", "content": "approve"}]
    first = chat.run("r1", messages)
    assert chat.run("r1", messages).events == first.events
    [interrupt] = first.events[-1]["outcome"]["interrupts"]
    transcript = chat.transcript(protocol="ag-ui")
    assert (transcript["status"], transcript["runId"]) == ("waiting", "r1")
    resume = [{"interruptId": interrupt["id"], "status": "resolved", "payload": {"approved": True}}]
    second = chat.run("r2", transcript["messages"], resume=resume)
    assert second.events[-1]["outcome"] == {"type": "success"}
    assert second.of_type("MESSAGES_SNAPSHOT")[0]["messages"] == transcript["messages"]
    contents = [it.get("content") for it in chat.transcript(protocol="ag-ui")["messages"]]
    assert contents == ["approve", "Asking ", None, "paid", "Paid up "]
    assert chat.run("r3", messages).events[-1]["outcome"]["interrupts"] != [interrupt]
    assert chat.lines() == ["approve", "Asking"]


def test_values_over_a_records_limit_reach_the_model_and_do_not_end_the_chat(chat):
    reply = chat.post("large")
    assert (reply.text, reply.types[-1]) == ("3: one two one", "finish")
    assert "too large to show" in reply.of_type("tool-output-available")[0]["output"]
    assert chat.post("a").text == "2: large a"


def test_the_oldest_turns_leave_the_history_but_not_the_transcript(app):
    chat = Chat(app, prefix="/forgetful")
    assert [chat.post(word).text for word in "abcde"][-1] == "3: c d e"
    assert chat.lines()[::2] == list("abcde")
