"""What the dashboard needs to know of a namespace, through the public API."""

from tests.support import eventually
from tests.support.api import Api
from tests.support.server import free_port
from tests.support.tokens import SECRET, token
from tests.support.worker import Worker, append_records, complete_workflow, schedule_activity


def test_a_reader_sees_its_access_and_failing_callbacks_but_no_secret(start_server):
    nobody = f"http://127.0.0.1:{free_port()}"
    server = start_server("--auth-secret", SECRET, "--callback-allow", nobody)
    api = server.namespace(name="shop", token=token("*:admin"))
    worker = Worker(api)
    run_id = worker.start()["run_id"]
    url = f"{nobody}/hooks/secret?key=secret"
    for channel in ("channels/c", "workflows/w/channels/own", "channels/quiet"):
        api.post(f"{channel}/listeners", callback={"url": url})
    api.post("channels/c/notify")
    api.post("workflows/w/channels/own/notify")
    worker.run(append_records("x"))
    api.post("workflows/w/channels/stream%2Foutput/listeners", callback={"url": url})
    eventually(lambda: len(api.get("failing-callbacks")["callbacks"]) == 3)

    first = api.get("failing-callbacks", page_size=2)
    rest = api.get("failing-callbacks", next_page_token=first["next_page_token"])
    run = {"workflow_id": "w", "run_id": run_id}
    found = [(it["channel"], it["linked_to"]) for it in first["callbacks"] + rest["callbacks"]]
    assert sorted(found) == [("c", None), ("own", run), ("stream/output", run)]
    assert rest["next_page_token"] is None
    counts = {it["channel"]: it["failing_count"] for it in api.get("channels")["channels"]}
    assert counts == {"c": 1, "quiet": 0}

    for level, shown in [("read", f"{nobody}/…"), ("write", url), ("admin", url)]:
        caller = Api(server.url, "shop", token(f"shop:{level}"))
        assert caller.http.get(caller.url).json()["access"] == level
        listeners = caller.get("failing-callbacks")["callbacks"]
        listeners += caller.get("channels/c")["listeners"]
        listeners += caller.get("workflows/w/channels/own")["listeners"][1:]
        assert [it["url"] for it in listeners] == [shown] * 5
        caller.close()


def test_runs_are_found_by_the_queues_in_which_they_wait(api):
    worker = Worker(api)
    worker.start("resizing")
    worker.run(schedule_activity(task_queue="images"))
    worker.start("idle")
    worker.run()
    worker.start("new")
    for test, expected in {
        "= 'images'": ["resizing"],
        "IN ('images', 'q')": ["new", "resizing"],
        "STARTS_WITH 'im'": ["resizing"],
        "!= 'images'": ["new", "idle"],
        "IS NULL": ["idle"],
        "IS NOT NULL": ["new", "resizing"],
    }.items():
        found = api.get("workflows", query=f"TailraceWaitingIn {test}")["executions"]
        assert [it["workflow_id"] for it in found] == expected, test


def test_a_stream_counts_only_the_data_records_that_it_keeps(api):
    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": it} for it in "abc"])
    api.post("streams/s/close")
    api.post("streams/s/truncate", new_base_offset=1)
    assert api.get("streams")["streams"][0]["record_count"] == 2


def test_a_run_that_another_s_reset_ends_says_which_was_reset(api):
    worker = Worker(api)
    old = worker.start()["run_id"]
    worker.run(complete_workflow())
    new = worker.start()["run_id"]
    api.post(f"workflows/w/reset?run_id={old}", workflow_task_finish_event_id=3)
    reason = worker.history(run_id=new)[-1]["reason"]
    assert reason == f"Another run of this workflow id, {old}, was reset."
