"""The write routes of schedules and batch operations, for `test_every_write`."""

from tests.faults.writes import IDS, ONCE, a_workflow, nothing, plain

IDS |= {"schedule_id": "s", "batch_id": "b"}
SCHEDULE = {"spec": {"every": "36500d"}, "action": {"workflow_type": "T", "task_queue": "q"}}
EPOCH = {"start_time": "1970-01-01", "end_time": "1970-01-01"}
SIGNALS = {"action": "signal", "signal_name": "n", "query": "WorkflowType = 'T'"}


def a_schedule(worker, **fields):
    worker.api.post("schedules/s", SCHEDULE, **fields)


def a_waiting_backfill(worker):
    a_schedule(worker)
    worker.api.post("schedules/s/trigger")
    worker.api.post("schedules/s/backfill", EPOCH)


def a_slow_batch(worker):
    worker.start("first")
    worker.start("second")
    worker.api.post("batches/b", SIGNALS, max_per_second=0.001)


plain("CreateSchedule", nothing, SCHEDULE | ONCE)
plain("UpdateSchedule", a_schedule, {"overlap": "allow_all"})
plain("PauseSchedule", a_schedule, {})
plain("ResumeSchedule", lambda worker: a_schedule(worker, paused=True), {})
plain("TriggerSchedule", a_schedule, ONCE)
plain("BackfillSchedule", a_schedule, EPOCH | ONCE)
plain("StopScheduleBackfills", a_waiting_backfill)
plain("DeleteSchedule", a_schedule, repeat_status=404)
plain("StartBatchOperation", a_workflow, SIGNALS | ONCE)
plain("StopBatchOperation", a_slow_batch)
