from concurrent.futures import ThreadPoolExecutor

from tests.support import eventually, refused
from tests.support.worker import Worker, complete_workflow


def test_a_poll_that_waits_is_answered_when_its_run_closes(server, api, worker):
    def open_polls():
        return server.metric("tailrace_readers")

    api.post("workflows/w/signal/finish")
    task = worker.task()
    eventually(lambda: open_polls() == 0)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(api.get, "workflows/w/channels/c/notifications", wait=60)
        eventually(open_polls)
        task.complete(complete_workflow())
        assert waiting.result(timeout=30)["notifications"] == []


def test_a_notification_does_not_cut_a_start_delay_short(api):
    worker = Worker(api)
    worker.start(start_delay="1h")
    api.post("workflows/w/channels/c/notify")
    assert worker.tasks() == []
    api.post("workflows/w/cancel")
    (scheduled,) = worker.task().of_type("WorkflowTaskScheduled")
    assert [it["counter"] for it in scheduled["notifications"]] == [1]


def test_a_stream_has_no_channel_while_that_is_switched_off(api):
    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": 1}])
    assert api.get("channels/stream%2Fs")["latest"]["counter"] == 1
    api.configure({"stream.notifyChannel": False})
    with refused(404):
        api.get("channels/stream%2Fs")


def test_notifications_are_counted_by_kind(server, api, worker):
    def counts():
        names = [f"tailrace_notifications_{fate}_total" for fate in ("accepted", "delivered")]
        return [server.metric(name, kind="linked") or 0 for name in names]

    accepted, delivered = counts()
    api.post("workflows/w/channels/c/notify")
    api.post("channels/c/notify")
    assert counts() == [accepted + 1, delivered + 1]
