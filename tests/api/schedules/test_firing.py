"""Schedules against the movable clock: overlap, downtime, pauses, backfills and clock changes."""

import pytest

from tests.support import eventually, refused
from tests.support.worker import command, complete_workflow, continue_as_new, fail_workflow


def three_hours_pass(scene, overlap):
    scene.create(overlap=overlap)
    for _ in range(3):
        scene.pass_hours(1)


def test_a_run_has_its_time_in_its_id_and_its_first_event(scene):
    scene.create(action={"input": 7, "workflow_id": "report", "memo": {"team": "a"}})
    scene.pass_hours(1)
    task = scene.task()
    started = task["events"][0]
    assert task["workflow_id"] == "report-2030-01-01T01:00:00Z"
    assert started["schedule"] == {"schedule_id": "s", "nominal_time": "2030-01-01T01:00:00Z"}
    assert (started["input"], started["memo"]) == (7, {"team": "a"})
    task.complete(complete_workflow())
    scene.settle()
    described = scene.describe()
    assert [it["status"] for it in described["recent_runs"]] == ["completed"]
    assert described["running"] == []
    assert described["next_times"][:2] == ["2030-01-01T02:00:00Z", "2030-01-01T03:00:00Z"]


def test_skip_drops_times_while_the_chain_is_open(scene):
    three_hours_pass(scene, "skip")
    assert (scene.runs(), scene.skipped()) == ({"01-01T01:00": "running"}, [("overlap", 2)])
    scene.run(continue_as_new())
    scene.pass_hours(1)
    scene.run(complete_workflow())
    scene.pass_hours(1)
    assert [it["nominal_time"][11:16] for it in scene.describe()["recent_runs"]] == [
        "05:00",
        "01:00",
    ]
    assert scene.skipped() == [("overlap", 3)]


def test_buffer_one_keeps_the_first_time_that_has_to_wait(scene):
    three_hours_pass(scene, "buffer_one")
    scene.run(complete_workflow())
    scene.run(complete_workflow())
    assert scene.runs() == {"01-01T01:00": "completed", "01-01T02:00": "completed"}
    assert scene.skipped() == [("overlap", 1)]


def test_buffer_all_runs_every_time_one_after_another(scene):
    three_hours_pass(scene, "buffer_all")
    for hour in (1, 2, 3):
        assert list(scene.runs().values()) == ["completed"] * (hour - 1) + ["running"]
        assert scene.run(complete_workflow())["workflow_id"] == f"s-2030-01-01T0{hour}:00:00Z"
    assert scene.skipped() == []


def test_cancel_other_starts_the_latest_time_once_the_open_run_has_closed(scene):
    three_hours_pass(scene, "cancel_other")
    assert scene.runs() == {"01-01T01:00": "running"}
    task = scene.run(command("CancelWorkflowExecution"))
    assert task.types.count("WorkflowExecutionCancelRequested") == 1
    assert scene.runs() == {"01-01T01:00": "canceled", "01-01T03:00": "running"}


def test_terminate_other_replaces_the_open_run_at_once(scene):
    three_hours_pass(scene, "terminate_other")
    assert list(scene.runs().values()) == ["terminated", "terminated", "running"]


def test_allow_all_starts_every_time_and_a_later_policy_sees_them_all(scene):
    three_hours_pass(scene, "allow_all")
    assert list(scene.runs().values()) == ["running"] * 3
    scene.update(overlap="terminate_other")
    scene.pass_hours(1)
    assert list(scene.runs().values()) == ["terminated"] * 3 + ["running"]


def test_a_time_is_not_skipped_because_the_news_of_a_close_is_late(scene):
    scene.create()
    scene.pass_hours(1)
    scene.database.execute(
        "CREATE FUNCTION drop_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';"
        "CREATE TRIGGER lose_news BEFORE INSERT ON tailrace.jobs FOR EACH ROW "
        "WHEN (NEW.key LIKE 'tell%') EXECUTE FUNCTION drop_row()"
    )
    scene.run(complete_workflow())
    scene.database.execute("DROP FUNCTION drop_row CASCADE")
    assert len(scene.describe()["running"]) == 1
    scene.pass_hours(1)
    assert scene.runs() == {"01-01T01:00": "completed", "01-01T02:00": "running"}


def test_after_downtime_the_times_within_the_catch_up_window_fire(scene):
    scene.create(overlap="allow_all", catch_up_window="3h")
    scene.node.kill()
    scene.move_to("2030-01-01 10:30")
    scene.node.start()
    assert list(scene.runs()) == ["01-01T08:00", "01-01T09:00", "01-01T10:00"]
    (missed,) = scene.describe()["skipped"]
    assert (missed["reason"], missed["count"]) == ("catch_up_window", 7)
    scene.api.post(
        "schedules/s/backfill", start_time=missed["first_time"], end_time=missed["last_time"]
    )
    assert len(scene.runs()) == 10


@pytest.mark.parametrize(
    ("overlap", "started", "waiting"),
    [("skip", 1, 0), ("buffer_one", 1, 1), ("buffer_all", 1, 3), ("terminate_other", 4, 0)],
)
def test_missed_times_obey_the_overlap_policy(scene, overlap, started, waiting):
    scene.create(overlap=overlap)
    scene.pass_hours(4)
    assert scene.runs() == {f"01-01T0{started}:00": "running"}
    assert scene.describe()["waiting_count"] == waiting


def test_a_paused_schedule_has_no_job_and_its_gap_can_be_backfilled_once(scene):
    scene.create({"cron": ["0 2 * * *"], "time_zone": "Europe/Paris"})
    assert scene.api.post("schedules/s/pause", note="moving house")["note"] == "moving house"
    jobs = "SELECT count(*) FROM tailrace.jobs WHERE namespace = $1"
    assert scene.database.value(jobs, scene.api.namespace) == 0
    scene.pass_hours(72)
    days = {"start_time": "2030-01-01", "end_time": "2030-01-02"}
    assert scene.api.post("schedules/s/backfill", days) == {"count": 2}
    for day in (1, 2):
        assert len(scene.runs()) == day
        scene.run(complete_workflow())
    scene.api.delete("workflows/s-2030-01-01T01:00:00Z")
    scene.api.post("schedules/s/resume")
    assert scene.api.post("schedules/s/backfill", days, end_time="2031-01-01") == {"count": 3}
    assert scene.runs() == {"01-02T01:00": "completed", "01-03T01:00": "running"}
    assert scene.skipped() == [("paused", 3), ("already_fired", 2)]
    assert scene.describe()["next_times"][0] == "2030-01-04T01:00:00Z"


def test_a_backfill_can_be_stopped_and_must_lie_in_the_past(scene):
    scene.create(paused=True)
    scene.api.post("schedules/s/backfill", start_time="2020-01-01", end_time="2029-01-01")
    scene.settle()
    assert len(scene.describe()["backfills"]) == 1
    scene.api.delete("schedules/s/backfill")
    scene.run(complete_workflow())
    assert scene.runs() == {"01-01T00:00": "completed"}
    with refused(400, match="times that have passed"):
        scene.api.post("schedules/s/backfill", start_time="2031-01-01", end_time="2031-01-02")
    with refused(400, match="before its start_time"):
        scene.api.post("schedules/s/backfill", start_time="2029-01-03", end_time="2029-01-01")


def test_a_trigger_works_while_paused_obeys_overlap_and_can_be_repeated(scene):
    scene.create(paused=True)
    first = scene.api.post("schedules/s/trigger", request_id="once")
    assert first["outcome"] == "started"
    assert scene.api.get(f"workflows/{first['workflow_id']}")["run_id"] == first["run_id"]
    assert scene.api.post("schedules/s/trigger", request_id="once") == first
    assert scene.api.post("schedules/s/trigger")["outcome"] == "skipped"
    waiting = scene.api.post("schedules/s/trigger", overlap="buffer_one")
    assert (waiting["outcome"], waiting["run_id"]) == ("waiting", None)
    scene.run(complete_workflow())
    assert scene.task()["workflow_id"] == waiting["workflow_id"]


def test_a_failure_pauses_after_its_retries_and_holds_back_what_waits(scene):
    retry = {"initial_interval": "1ms", "maximum_attempts": 2}
    scene.create(overlap="buffer_all", pause_on_failure=True, action={"retry_policy": retry})
    scene.pass_hours(2)
    scene.run(fail_workflow())
    scene.settle()
    assert not scene.describe()["paused"]
    scene.run(fail_workflow())
    scene.settle()
    described = scene.describe()
    assert (described["paused"], described["run_count"], described["waiting_count"]) == (True, 1, 1)
    assert "'s-2030-01-01T01:00:00Z' failed" in described["note"]
    scene.api.post("schedules/s/resume")
    assert scene.task()["workflow_id"] == "s-2030-01-01T02:00:00Z"


def test_a_clock_that_jumps_ahead_and_is_corrected_silences_no_later_time(scene):
    scene.create()
    scene.pass_hours(48)
    scene.run(complete_workflow())
    scene.pass_hours(-48)
    eventually(lambda: scene.describe()["next_times"][0] == "2030-01-01T01:00:00Z")
    scene.pass_hours(2)
    assert scene.runs() == {"01-01T01:00": "completed", "01-01T02:00": "running"}


def test_a_taken_workflow_id_is_reported_and_stops_no_later_time(scene):
    scene.create(overlap="allow_all")
    scene.start("s-2030-01-01T01:00:00Z")
    scene.pass_hours(2)
    assert (list(scene.runs()), scene.skipped()) == (["01-01T02:00"], [("refused", 1)])


@pytest.mark.parametrize(
    ("zone", "line", "expected"),
    [
        ("America/New_York", "30 2 * * *", ["03-09T07:30", "03-10T07:00", "03-11T06:30"]),
        ("America/New_York", "30 1 * * *", ["11-02T05:30", "11-03T05:30", "11-04T06:30"]),
        ("Europe/Berlin", "30 2 * * *", ["03-30T01:30", "03-31T01:00", "04-01T00:30"]),
        ("Europe/Berlin", "30 2 * * *", ["10-26T00:30", "10-27T00:30", "10-28T01:30"]),
        ("America/Havana", "0 0 * * *", ["03-09T05:00", "03-10T05:00", "03-11T04:00"]),
        ("Australia/Lord_Howe", "15 2 * * *", ["10-04T15:45", "10-05T15:30", "10-06T15:15"]),
        ("Australia/Lord_Howe", "45 1 * * *", ["04-05T14:45", "04-06T14:45", "04-07T15:15"]),
    ],
)
def test_a_skipped_local_time_fires_at_the_change_and_a_repeated_one_once(
    scene, zone, line, expected
):
    scene.move_to(f"2030-{expected[0][:5]}")
    created = scene.create({"cron": [line], "time_zone": zone}, overlap="allow_all")
    assert [it[5:16] for it in created["next_times"][:3]] == expected
    for count, time in enumerate(expected, 1):
        scene.move_to(f"2030-{time}")
        assert list(scene.runs()) == expected[:count]


def test_a_schedule_is_created_once_changed_listed_and_deleted(scene):
    api = scene.api
    created = scene.create(request_id="once", catch_up_window=0)
    assert created["catch_up_window"] == "10s"
    assert scene.create(request_id="once", catch_up_window=0) == created
    for other in ({}, {"request_id": "once", "paused": True}):
        with refused(409, "schedule_exists"):
            scene.create(**other)
    with refused(400, match="spec.cron"):
        scene.update(action=created["action"] | {"cron_schedule": "@daily"})
    changed = scene.update(spec={"cron": ["45 * * * *"]}, note="later", catch_up_window="1h")
    assert (changed["next_times"][0], changed["action"]) == (
        "2030-01-01T00:45:00Z",
        created["action"],
    )
    for name in "ab":
        api.post(f"schedules/{name}", spec={"cron": []}, action=created["action"])
    page = api.get("schedules", page_size=2)
    assert [it["schedule_id"] for it in page["schedules"]] == ["a", "b"]
    (last,) = api.get("schedules", next_page_token=page["next_page_token"])["schedules"]
    assert (last["note"], last["workflow_type"]) == ("later", "T")

    scene.pass_hours(1)
    api.delete("schedules/s")
    scene.pass_hours(1)
    assert scene.runs() == {"01-01T00:45": "running"}
    rows = "SELECT count(*) FROM tailrace.fired_hours WHERE namespace = $1"
    assert scene.database.value(rows, api.namespace) == 0
    with refused(404):
        api.post("schedules/s/trigger")


def test_the_audit_sees_a_lost_mark_a_lost_job_and_a_lost_page(scene):
    scene.create(overlap="allow_all")
    scene.pass_hours(2)
    scene.api.post("batches/b", action="cancel", query="WorkflowType = 'T'", max_per_second=0.001)
    scene.settle()
    where = f"WHERE namespace = '{scene.api.namespace}'"
    for table in ("fired_hours", "jobs", "batch_pages"):
        scene.database.execute(
            f"CREATE TABLE lost_{table} AS SELECT * FROM tailrace.{table} {where};"
            f"DELETE FROM tailrace.{table} {where}"
        )
    found = {str(it).partition(":")[0] for it in scene.database.audit(scene.api.namespace)}
    for table in ("fired_hours", "jobs", "batch_pages"):
        scene.database.execute(f"INSERT INTO tailrace.{table} SELECT * FROM lost_{table}")
    assert found >= {
        "nominal_times_fire_once",
        "schedules_have_their_jobs",
        "batches_account_for_each_run",
    }
