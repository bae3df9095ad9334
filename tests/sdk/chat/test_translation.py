"""The rules of turning records into chunks and events, in process."""

import json

import pytest

from tailrace.contrib.ui.ag_ui import AgUiTranslation
from tailrace.contrib.ui.ai_sdk import AiSdkTranslation
from tailrace.contrib.ui.translation import REPLAY
from tests.support.chats import shown

STEP, END_STEP = {"type": "start-step"}, {"type": "finish-step"}
CALL = {"type": "tool-input-available", "toolCallId": "c", "toolName": "t", "input": 1}


class Reader:
    def __init__(self, translation=None):
        self.translation = translation or AiSdkTranslation("m")
        self.events = []
        self._offset = 0

    def write(self, writer, *bodies, producer=None):
        fields = {"kind": "data", "writer": writer, "producer_id": producer or f"p{writer}"}
        return self._add(*(fields | {"body": body} for body in bodies))

    def withdraw(self, writer, from_offset=0):
        withdrawn = [{"writer": writer, "from_offset": from_offset}]
        return self._add({"kind": "superseded", "withdrawn": withdrawn})

    def close(self, status="completed", **fields):
        return self._add({"kind": "close", "status": status, **fields})

    def _add(self, *records):
        self.translation.add([it | {"offset": n} for n, it in enumerate(records, self._offset)])
        self._offset += len(records)
        frames = self.translation.flush().decode().splitlines()
        new = [json.loads(it[6:]) for it in frames if it and it != "data: [DONE]"]
        self.events += new
        return new


def types(events):
    return [event["type"] for event in events]


def test_survivors_of_the_step_are_sent_again_but_not_transient_data():
    reader = Reader()
    reader.write(1, STEP, "Intro ", END_STEP)
    reader.write(2, STEP, "Dead ")
    reader.write(3, STEP, "Steady", {"type": "data-ping", "data": 1, "transient": True})
    assert types(reader.withdraw(2)) == ["reset-step", "text-start", "text-delta"]
    assert shown(reader.events) == "Intro Steady"
    assert types(reader.events).count("start-step") == 2


def test_an_attempt_that_resumes_from_a_checkpoint_goes_on_in_the_same_part():
    reader = Reader()
    reader.write(1, "Kept ", "lost", producer="act:r:5")
    reader.withdraw(1, from_offset=1)
    assert types(reader.write(2, "on", producer="act:r:5")) == ["text-delta"]
    assert shown(reader.events) == "Kept on"


@pytest.mark.parametrize(
    ("earlier", "dead"),
    [
        ("Dead", None),
        (CALL, {"type": "tool-output-available", "toolCallId": "c", "output": 1}),
        ({"type": "data-x", "id": "1", "data": 1}, {"type": "data-x", "id": "1", "data": 2}),
        ("Kept", {"type": "message-metadata", "messageMetadata": {"a": 1}}),
    ],
)
def test_what_reset_step_cannot_reach_has_the_client_read_again(earlier, dead):
    reader = Reader()
    reader.write(1, STEP, earlier, END_STEP)
    reader.write(2, STEP, dead)
    assert reader.withdraw(2 if dead else 1) == [{"type": "error", "errorText": REPLAY}]
    assert reader.translation.is_over


def test_an_attempt_that_showed_nothing_needs_no_correction_even_on_version_6():
    reader = Reader(AiSdkTranslation("m", 6))
    reader.write(1, STEP, {"type": "error", "errorText": "busy"}, END_STEP)
    assert reader.withdraw(1) == []
    reader.write(2, STEP, "Live", END_STEP)
    assert (shown(reader.events), types(reader.close())) == ("Live", ["finish"])


def test_a_writers_own_reset_step_takes_back_only_its_own_step():
    reader = Reader(AiSdkTranslation("m", 6))
    reader.write(1, STEP, "Kept", END_STEP, STEP, "Dead", {"type": "reset-step"}, END_STEP)
    assert (shown(reader.events), reader.translation.is_over) == ("Kept", False)


def test_what_a_workflow_says_stays_in_order_around_its_activitys_words():
    reader = Reader()
    reader.write(1, "a", producer="wf:r")
    reader.write(2, "b", producer="act:r:5")
    reader.write(1, "c", producer="wf:r")
    assert shown(reader.events) == "abc"


@pytest.mark.parametrize(
    ("last_word", "ending"),
    [
        (
            {"type": "finish", "finishReason": "length"},
            {"type": "finish", "finishReason": "length"},
        ),
        ({"type": "error", "errorText": "No."}, {"type": "error", "errorText": "No."}),
        ({"type": "abort"}, {"type": "abort", "reason": "The answer was stopped."}),
    ],
)
def test_a_writers_own_ending_waits_for_the_close(last_word, ending):
    reader = Reader()
    assert types(reader.write(1, {"type": "start", "messageId": "other"}, last_word)) == ["start"]
    assert reader.close()[-1] == ending


def test_a_failed_close_prefers_the_words_that_were_written_for_a_person():
    cause = {"message": "The model is busy.", "type": "ChatError", "cause": {"message": "HTTP 429"}}
    failure = {"message": "The activity failed.", "cause": cause}
    assert Reader().close("failed", failure=failure)[-1]["errorText"] == "The model is busy."
    assert Reader().close("timed_out")[-1]["errorText"] == "The answer ended early: timed out."


def test_a_reader_that_keeps_nothing_reads_again_only_for_what_it_was_shown():
    reader = Reader()
    reader.write(1, "Dead")
    reader.translation.forget()
    reader.write(2, "Kept")
    assert reader.withdraw(3) == reader.withdraw(1, from_offset=1) == []
    assert reader.withdraw(1)[-1]["errorText"] == REPLAY


def test_line_separators_are_escaped():
    assert Reader().write(1, "a\u2028b\x85\nc")[-1]["delta"] == "a\u2028b\x85\nc"


def test_an_ag_ui_snapshot_has_the_users_messages_and_clears_dead_reasoning():
    given = {"id": "u1", "role": "user", "content": "Hi"}
    reader = Reader(AgUiTranslation("m", "t", "r", [given]))
    for name, text in (("u1", "Hi"), ("u2", "And?")):
        parts = [{"type": "text", "text": text}]
        reader.write(1, {"type": "steering-message", "id": name, "parts": parts})
    reader.write(2, {"type": "reasoning-delta", "id": "1", "delta": "Hm"})
    *ends, snapshot = reader.withdraw(2)
    assert types(ends) == ["REASONING_MESSAGE_END", "REASONING_END"]
    assert [it["content"] for it in snapshot["messages"]] == ["Hi", "And?", ""]
