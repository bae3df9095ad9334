"""Generated programs issue the same commands live, evicted and replayed, and lose no cancel.

`TAILRACE_TEST_SEEDS=20000` tries more of them.
"""

import json
import os
import random

from tests.sdk.worker import generated
from tests.sdk.worker.generated import History, new_replay, run_task
from tests.support import release

SEEDS = int(os.environ.get("TAILRACE_TEST_SEEDS", "250"))
# Each once found a fault.
HARD_SEEDS = [1642]


def replay_whole(events):
    replay = new_replay()
    try:
        replay.feed(events, [])
        replay.settle()
    finally:
        replay.dispose()


def check_program(seed):
    history, live, chance = History(seed), new_replay(), random.Random(seed)
    evicted = [new_replay()]

    def run_both(events):
        if chance.random() < 0.3:
            evicted.pop().dispose()
            evicted.append(new_replay())
        issued = run_task(live, events, len(events))
        assert run_task(evicted[0], events, len(events)) == issued, (seed, history.program)
        live.run.query({"name": "seen"})
        return issued

    try:
        history.play(run_both)
    finally:
        live.dispose()
        evicted[0].dispose()
    kinds = [event["type"] for event in history.events]
    assert kinds[-1] == "WorkflowExecutionCanceled", (seed, history.program)
    assert "UpsertWorkflowSearchAttributes" not in kinds, (seed, history.program)
    replay_whole(history.events)
    return any(event.get("flags") for event in history.events)


def test_programs_replay_and_lose_no_cancel():
    needed_a_correction = [check_program(seed) for seed in (*range(SEEDS), *HARD_SEEDS)]
    assert any(needed_a_correction)


def test_the_first_releases_histories_replay_even_where_it_lost_a_cancel():
    histories = json.loads(release.python(generated.__file__, SEEDS).stdout)
    assert any(events[-1]["type"] != "WorkflowExecutionCanceled" for events in histories)
    for events in histories:
        replay_whole(events)
