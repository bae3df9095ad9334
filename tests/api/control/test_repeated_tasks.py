from tests.support.streams import standing
from tests.support.worker import complete_workflow


def test_only_the_last_attempt_of_a_repeated_task_leaves_its_records_standing(api, worker):
    stream = "workflows/w/streams/output"
    worker.start()
    for attempt in range(1, 15):
        task = worker.task()
        task.append(stream, attempt, local_activity={"id": "l"})
        task.fail()
        api.post("workflows/w/retry-now")
    last = worker.task()
    assert last["started_event_id"] == task["started_event_id"]
    last.append(stream, "last", local_activity={"id": "l"})
    last.complete()
    api.post("workflows/w/signal/go")
    worker.task().fail()
    worker.run(complete_workflow())
    assert standing(api, stream) == ["last"]
