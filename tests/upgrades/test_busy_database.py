"""Release 0.1 was killed with every kind of work under way. After the upgrade, all of it ends."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

from tests.support import Api, eventually, release
from tests.support.streams import append, standing
from tests.support.worker import ActivityTask, Worker, WorkflowTask, start_timer
from tests.upgrades import busy_programs

DUMP = Path(__file__).parent / "saved" / "busy" / "0.1.sql"
TOKENS = json.loads(DUMP.with_suffix(".tokens.json").read_text())
OUTPUT = "workflows/fan-out/streams/output"

OUTCOMES = {
    "workflows/fan-out": {
        "done": ["by hand"],
        "backing-off": [3, "backing-off got far"],
        "held": ["after the upgrade"],
        "held-to-fail": [2, "held-to-fail got far"],
        "abandoned": [2, "abandoned got far"],
        "canceled": "stopped",
        "scheduled-0": [1, None],
        "scheduled-1": [1, None],
        "scheduled-2": [1, None],
    },
    "workflows/timers": [50, 60, 70],
    "workflows/family": ["rested", "rested"],
    "workflows/left-behind": "terminated",
    "workflows/sender": "born",
    "workflows/inbox": ["first", "second", "last"],
    "workflows/to-cancel": "canceled",
    "workflows/account": [1, 2, 3],
    "workflows/reader": [["early", "late"], 1, 0, True, "v2", "now"],
    "workflows/overdue": "timed_out",
    "workflows/retried": 2,
    "workflows/delayed": "late",
    "workflows/unstarted": "fresh",
    "workflows/failing": "mended",
    "workflows/held-task": "rested",
    "workflows/abandoned-task": "rested",
    "activities/backing-off": [2, "x" * 5000],
    "activities/held": ["after the upgrade"],
    "activities/scheduled": [1, None],
}


def check_described(api):
    pending = {it["activity_id"]: it for it in api.get("workflows/fan-out")["pending_activities"]}
    assert {name: (it["state"], it["attempt"]) for name, it in pending.items()} == {
        "backing-off": ("backing_off", 3),
        **dict.fromkeys(["held", "held-to-fail", "abandoned", "canceled"], ("started", 1)),
        **dict.fromkeys(["scheduled-0", "scheduled-1", "scheduled-2"], ("scheduled", 1)),
    }
    assert pending["backing-off"]["last_failure"]["message"] == "twice"
    assert pending["held"]["heartbeat_details"] == "held got far"
    assert len(api.get("workflows/timers")["pending_timers"]) == 4
    assert len(api.get("workflows/family")["pending_children"]) == 3
    assert sorted(api.get("workflows/account")["pending_updates"]) == ["accepted", "admitted"]
    assert len(api.get("workflows/reader")["parked_reads"]) == 3
    assert api.get("workflows/failing")["pending_workflow_task"]["attempt"] == 6


def answer_held_tasks(api):
    repeated = Worker(api, busy_programs.QUEUE).activities(max_tasks=6, request_id="poll")
    assert {it["activity_id"]: it.token for it in repeated} == {
        name: TOKENS[name] for name in ("held", "held-to-fail", "abandoned", "canceled")
    }
    held = {name: ActivityTask(api, {"task_token": token}) for name, token in TOKENS.items()}
    assert held["held"].append(OUTPUT, "held 1", sequence=1)["deduplicated"]
    assert not held["held"].heartbeat()["cancel_requested"]
    held["held"].complete(["after the upgrade"])
    held["held-to-fail"].fail()
    assert held["canceled"].heartbeat()["cancel_requested"]
    held["canceled"].cancel()
    held["standalone"].complete(["after the upgrade"])
    task = WorkflowTask(api, {"task_token": TOKENS["held-task"]})
    task.heartbeat()
    task.complete(start_timer("1", "1h"))


def wake_reader(api):
    append(api, "streams/news", "late")
    api.post("streams/news/close")
    append(api, "streams/topics", "found", topic="rare")
    api.post("streams/later")
    append(api, "streams/later", "born")
    api.post("channels/deploys/notify", position="v2")
    api.post("workflows/reader/channels/nudges/notify", position="now")


def check_streams(api):
    assert sorted(standing(api, OUTPUT)) == [
        *("abandoned 2", "backing-off 3", "canceled 1", "done 1", "held 1", "held-to-fail 2"),
        *("scheduled-0 1", "scheduled-1 1", "scheduled-2 1"),
    ]
    assert standing(api, "activities/backing-off/streams/output") == ["alone 2"]
    assert standing(api, "workflows/retried/streams/output") == [2]
    assert standing(api, "workflows/held-task/streams/output") == ["local"]
    assert standing(api, "workflows/abandoned-task/streams/output") == []


@pytest.mark.parametrize("env", [{"PYTHONPATH": ""}, None], ids=["this SDK", "the released SDK"])
def test_all_the_work_of_a_busy_database_ends(env, postgres, start_server):
    database = postgres.create_database(migrated=False)
    database.execute(DUMP.read_text())
    database.advance_clock(-database.value("SELECT now() - max(start_time) FROM tailrace.runs"))
    server = start_server(database=database)
    api = Api(server.url, "default")
    server.namespaces.append(api)
    assert database.audit() == []

    check_described(api)
    answer_held_tasks(api)
    wake_reader(api)
    cron_run_id = api.get("workflows/cron")["run_id"]
    database.advance_clock(timedelta(hours=2))
    with release.background(busy_programs.__file__, server.url, env=env):
        eventually(lambda: api.get("workflows/abandoned-task")["pending_timers"])
        eventually(lambda: api.get("workflows/cron", run_id=cron_run_id)["status"] == "completed")
    database.advance_clock(timedelta(hours=2))
    printed = release.python(busy_programs.__file__, server.url, *OUTCOMES, env=env).stdout

    assert json.loads(printed) == OUTCOMES
    check_streams(api)
    for amount, update_id in enumerate(["completed", "accepted", "admitted"], 1):
        assert api.get(f"workflows/account/updates/{update_id}")["result"] == amount
    assert not [it for it in server.log_entries() if it["level"].lower() == "error"]
