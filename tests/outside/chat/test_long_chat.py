"""A chat of 200 turns."""

import json

from tests.support.chats import Chat, ChatApp
from tests.support.worker import Worker

TURNS = 200
PADDING = " " + "x" * 2000


def test_the_history_grows_with_the_turns_and_not_with_their_square(api, tmp_path):
    with ChatApp(api, tmp_path) as app:
        chat = Chat(app)
        for turn in range(TURNS):
            reply = chat.post(f"t{turn}{PADDING}")
        assert reply.text == "200: t195 t196 t197 t198 t199"
        lines = chat.lines()
        assert (len(lines), lines[1], lines[-1]) == (2 * TURNS, "1: t0", reply.text)
    runs = api.get("workflows")["executions"]
    assert {run["status"] for run in runs} <= {"running", "continued_as_new"}
    histories = [Worker(api).history(run["workflow_id"], run_id=run["run_id"]) for run in runs]
    events = [event for history in histories for event in history]
    inputs = [event["input"] for event in events if event["type"] == "ActivityTaskScheduled"]
    assert len(inputs) == TURNS and max(len(json.dumps(it)) for it in inputs) < 100
    # With the conversation in each input it would be 40 MB.
    assert len(json.dumps(events)) < 2_000_000
    assert len(events) < 25 * TURNS
    assert api.get(f"{chat.workflow}/streams/prompts")["head_offset"] <= TURNS * len(runs)
