"""`tailrace schedule`, `tailrace batch`, and the commands that mend one run."""

import fcntl
import os
import pty
import struct
import sys
import termios

from tests.support import eventually
from tests.support.channels import LOOPBACK, Hook
from tests.support.worker import Worker, schedule_activity

ALL = ("--query", "WorkflowType = 'T'")


def test_a_schedule_is_made_changed_in_part_fired_and_deleted(api, tailrace):
    def described():
        return tailrace("schedule", "describe", "a/b", "--json").values[0]

    times = ("--cron", "0 9 * * sat-sun", "--time-zone", "asia/tokyo", "--start-time", "2100-01-01")
    action = ("--input", '{"n": 1}', "--memo", "team=a", "--max-attempts", 3, "--workflow-id", "r")
    made = tailrace("schedule", "create", "a/b", "T", *times, *action, "--pause-on-failure")
    assert "2100-01-02T00:00:00Z, 2100-01-03T00:00:00Z, 2100-01-09T00:00:00Z" in made.out
    before = described()
    tailrace(
        "schedule", "update", "a/b", "--every", "1d", "--task-queue", "q", "--no-pause-on-failure"
    )
    after = described()
    assert after["spec"] == before["spec"] | {"cron": None, "every": "86400s"}
    assert after["action"] == before["action"] | {"task_queue": "q"}
    assert (before["pause_on_failure"], after["pause_on_failure"]) == (True, False)

    tailrace("schedule", "update", "a/b", "--start-time", "2020-01-01", "--input", "2")
    tailrace("schedule", "pause", "a/b", "--note", "why")
    days = ("--start-time", "2020-01-01", "--end-time", "2020-01-03")
    assert tailrace("schedule", "backfill", "a/b", *days, "--json").values == [{"count": 3}]
    task = Worker(api).task()
    assert (task["workflow_id"], task["events"][0]["input"]) == ("r-2020-01-01T00:00:00Z", 2)
    tailrace("schedule", "stop-backfills", "a/b")
    assert "skipped" in tailrace("schedule", "trigger", "a/b").out
    assert tailrace("schedule", "list").out.split()[6:] == ["a/b", "T", "true", "-", "running", "1"]
    tailrace("schedule", "resume", "a/b")
    assert (described()["paused"], described()["waiting_count"]) == (False, 0)
    tailrace("schedule", "delete", "a/b")
    tailrace("schedule", "describe", "a/b", status=3)


def test_a_bad_schedule_is_refused_with_its_cause(tailrace):
    assert "give cron" in tailrace("schedule", "create", "s", "T", status=1).err
    assert (
        "the hour is '25'"
        in tailrace("schedule", "create", "s", "T", "--cron", "0 25 * * *", status=1).err
    )
    assert "every" in tailrace("schedule", "create", "s", "T", "--every", "day", status=2).err


def test_a_batch_shows_a_bar_on_a_terminal_and_fails_if_a_run_did(api, tailrace, monkeypatch):
    worker = Worker(api)
    for name in "abc":
        worker.start(name)
    assert tailrace("batch", "start", "cancel", *ALL, "--dry-run", "--json").values == [
        {"count": 3}
    ]
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    with os.fdopen(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        ran = tailrace("batch", "start", "signal", *ALL, "--signal", "go", "--input", "7", "--json")
        shown = b""
        while b"3/3" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert (ran.values[0]["done"], worker.history("b")[-1]["input"]) == (3, 7)

    ran = tailrace("batch", "start", "reset", *ALL, "--reset-to", "last-workflow-task", status=4)
    assert "no_reset_point" in ran.out and "did not act on 3 of its 3 runs" in ran.err


def test_a_detached_batch_is_listed_and_stopped(api, tailrace):
    for name in "ab":
        Worker(api).start(name)
    tailrace(
        "batch", "start", "terminate", *ALL, "--id", "slow", "--max-per-second", 0.01, "--detach"
    )
    eventually(lambda: tailrace("batch", "describe", "slow", "--json").values[0]["done"])
    tailrace("batch", "stop", "slow")
    assert tailrace("batch", "list").out.split()[8:13] == ["slow", "terminate", "stopped", "2", "1"]
    tailrace("batch", "wait", "slow", status=4)


def test_a_workflow_and_an_activity_are_paused_retried_and_resumed(api, tailrace):
    worker, hourly = Worker(api), {"initial_interval": "1h"}
    worker.start("x")
    worker.run(schedule_activity("a", retry_policy=hourly))
    worker.start_activity("x", retry_policy=hourly)
    for _ in range(2):
        worker.activity().fail("it broke")
    assert "it broke" in tailrace("activity", "describe", "x").out
    sick = tailrace("activity", "list", "--query", "TailraceProblem IS NOT NULL", "--json").values
    assert [it["activity_id"] for it in sick] == ["x"]
    tailrace("workflow", "retry-now", "x", "--activity-id", "other", status=3)
    for kind in ("workflow", "activity"):
        tailrace(kind, "pause", "x")
        assert tailrace(kind, "retry-now", "x", "--json").values == [{"retried": 1}]
        assert worker.activities() == []
        tailrace(kind, "resume", "x")
        assert worker.activity()["attempt"] == 2


def test_a_failing_webhook_is_retried_now(start_server, tailrace):
    server = start_server("--callback-allow", LOOPBACK)
    api = server.namespace()
    with Hook() as hook:
        hook.register(api, "channels/c")
        api.post("channels/c/notify")
        hook.next().answer(503, {"Retry-After": "3600"})
        eventually(lambda: api.get("channels/c")["listeners"][0]["attempts"])
        there = ("--url", server.url, "--namespace", api.namespace, "--json")
        assert tailrace("channel", "retry-now", "c", "l", *there).values == [{"retried": True}]
        assert hook.next().answer() == 1
