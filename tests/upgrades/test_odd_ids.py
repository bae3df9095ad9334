"""The migration takes states apart as text, so it is tried on text that looks like an escape."""

from datetime import timedelta

from tests.support import release
from tests.support.worker import Worker, command, schedule_activity, start_timer

IDS = ["a\\u0000", "b\\\\u0000\\", 'c"%s{', "dé😀"]
INPUT = {"\0": ["\\u0000", "\\\0", "\\u0020", 1e300, 2**62]}


def test_pending_work_with_odd_ids_payloads_and_timeouts_goes_on(postgres, start_server):
    database = postgres.create_database(migrated=False)
    old = start_server(database=database, **release.server())
    api = old.namespace()
    worker = Worker(api)
    worker.start()
    api.post("workflows/w/terminate")
    worker.start()
    worker.run(
        *(start_timer(it, "1h") for it in IDS),
        *(schedule_activity(it, input=INPUT, schedule_to_close_timeout="36500d") for it in IDS),
    )
    worker.start_activity("closed", task_queue="idle", input=INPUT)
    api.post("activities/closed/terminate")
    old.stop()
    api = api.on(start_server(database=database))
    worker = Worker(api)

    assert api.get("activities/closed")["input"] == INPUT
    api.post("workflows/w/signal/go")
    worker.run(
        command("CancelTimer", timer_id=IDS[0]),
        command("RequestCancelActivityTask", activity_id=IDS[0]),
    )
    taken = worker.activities(max_tasks=9)
    assert [(it["activity_id"], it["input"]) for it in taken] == [(it, INPUT) for it in IDS[1:]]
    database.advance_clock(timedelta(hours=2))
    worker.wait_for_event("TimerFired")
    assert [it["timer_id"] for it in worker.history() if it["type"] == "TimerFired"] == IDS[1:]
    assert api.get("workflows/w")["pending_timers"] == []
