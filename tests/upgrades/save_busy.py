"""Saves a database that release 0.1 was killed on, with every kind of work under way.

The released server and the released SDK write it. Beside the dump go the tokens of the tasks that
workers held. Never edit what it has saved:

    python -m tests.upgrades.save_busy tests/upgrades/saved/busy/0.1.sql
"""

import json
import sys
from pathlib import Path

from tests.support import Api, Server, eventually, release
from tests.support.postgres import Database
from tests.support.streams import append
from tests.support.worker import Worker
from tests.upgrades import busy_programs
from tests.upgrades.save import dump, scratch_database

OUTPUT = "workflows/fan-out/streams/output"


def described(api, workflow_id):
    return api.http.get(f"workflows/{workflow_id}").json()


def wait_for(api, workflow_id, field, count):
    eventually(lambda: len(described(api, workflow_id).get(field, [])) == count)


def start_waiting_workflows(api, worker):
    for stream in ("news", "topics"):
        api.post(f"streams/{stream}")
        append(api, f"streams/{stream}", "early")
    for name in ("Timers", "Family", "Inbox", "Account", "Reader"):
        worker.start(name.lower(), workflow_type=name)
    worker.start("to-cancel", workflow_type="Nap", input=1000)
    worker.start("overdue", workflow_type="Nap", input=1000, run_timeout="1h")
    worker.start("retried", workflow_type="Retried", retry_policy={"initial_interval": "1h"})
    worker.start("delayed", workflow_type="Echo", input="late", start_delay="1h")
    worker.start("cron", workflow_type="Echo", input="tick", cron_schedule="0 * * * *")
    api.post("workflows/account/update/add", input=1, update_id="completed")
    api.post("workflows/account/update/add_later", input=2, update_id="accepted", wait=0)
    wait_for(api, "account", "pending_timers", 1)
    wait_for(api, "reader", "parked_reads", 3)
    for name in ("left-behind", "child-0", "child-1"):
        wait_for(api, name, "pending_timers", 1)


def open_fan_out(api, worker):
    worker.start("fan-out", workflow_type="FanOut")
    wait_for(api, "fan-out", "pending_activities", 6)
    tasks = {it["activity_id"]: it for it in worker.activities(max_tasks=6, request_id="poll")}
    for name, task in tasks.items():
        task.append(OUTPUT, f"{name} 1", sequence=1)
        task.heartbeat(details=f"{name} got far")
    tasks.pop("done").complete(["by hand"])
    tasks.pop("backing-off").fail("once")
    second = worker.activity()
    second.append(OUTPUT, "backing-off 2")
    second.fail("twice")
    return {name: task.token for name, task in tasks.items()}


def open_standalone_activities(worker):
    fields = {"activity_type": "step", "input": "alone"}
    worker.start_activity("backing-off", **fields, retry_policy={"initial_interval": "1h"})
    failing = worker.activity()
    failing.append("activities/backing-off/streams/output", "alone 1")
    failing.heartbeat(details="x" * 5000)
    failing.fail()
    worker.start_activity("held", **fields)
    token = worker.activity().token
    worker.start_activity("scheduled", **fields)
    return {"standalone": token}


def open_workflow_tasks(worker):
    tokens = {}
    for name in ("held-task", "abandoned-task"):
        worker.start(name, workflow_type="Nap", input=1, task_timeout="30m")
        task = worker.task()
        task.append(f"workflows/{name}/streams/output", "local", local_activity={"id": "1"})
        tokens[name] = task.token
    worker.start("failing", workflow_type="Echo", input="mended")
    for _ in range(5):
        worker.task().fail("a bug")
    return tokens


def wait_until_idle(api):
    names = [it["workflow_id"] for it in api.get("workflows")["executions"]]
    eventually(lambda: not any(described(api, it)["pending_workflow_task"] for it in names))


def leave_work_open(server):
    api = Api(server.url, "default")
    api.configure(retention="36500d")
    worker = Worker(api, busy_programs.QUEUE)
    locker = Database(server.database.postgres, server.database.name)
    with release.background(busy_programs.__file__, server.url):
        start_waiting_workflows(api, worker)
        tokens = open_fan_out(api, worker) | open_standalone_activities(worker)
        api.post("workflows/fan-out/signal/more")
        wait_until_idle(api)
        # While the inbox is locked, nothing that the sender's task asks for can be delivered.
        locker.execute(
            "BEGIN; SELECT FROM tailrace.executions WHERE execution_id = 'inbox' FOR UPDATE"
        )
        worker.start("sender", workflow_type="Sender")
        wait_for(api, "sender", "pending_children", 1)
    tokens |= open_workflow_tasks(worker)
    api.post("workflows/account/update/add", input=3, update_id="admitted", wait=0)
    worker.start("unstarted", workflow_type="Echo", input="fresh")
    assert described(api, "failing")["pending_workflow_task"]["state"] == "backing_off"
    assert described(api, "sender")["pending_children"][0]["run_id"] is None
    server.kill()
    locker.disconnect()
    api.close()
    return tokens


def save(path):
    with scratch_database(migrated=False) as (folder, database):
        with Server(folder, database=database, **release.server()) as server:
            tokens = leave_work_open(server)
        path.write_text(dump(database))
    path.with_suffix(".tokens.json").write_text(json.dumps(tokens, indent=2) + "\n")


if __name__ == "__main__":
    save(Path(sys.argv[1]))
