from concurrent.futures import ThreadPoolExecutor

from tests.support import eventually, refused
from tests.support.worker import Worker, complete_workflow, continue_as_new, schedule_activity


def builds(api):
    described = api.get("task-queues/q")["builds"]
    return {it["build_id"]: (it["open_runs"], it["drained"]) for it in described}


def test_a_run_and_its_activities_on_that_queue_stay_on_its_first_build(api, worker):
    worker.start()
    worker.run(schedule_activity("own"), schedule_activity("far", task_queue="far"), build_id="v1")
    assert worker.activities(build_id="v2") == worker.activities() == []
    assert Worker(api, "far").activity(build_id="v2")["activity_id"] == "far"
    worker.activity(build_id="v1").complete()
    assert worker.tasks(build_id="v2") == worker.tasks() == []
    worker.run(build_id="v1")
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(api.post, "workflows/w/query/state")
        eventually(lambda: api.get("task-queues/q")["backlog_count"])
        assert worker.tasks(build_id="v2") == []
        worker.task(build_id="v1").answer(result=1)
    assert asked.result()["result"] == 1 and api.get("workflows/w")["build_id"] == "v1"


def test_a_failed_first_task_pins_nothing_and_nor_does_a_worker_with_no_build(api, worker):
    worker.start()
    worker.task(build_id="broken").fail()
    worker.run()
    api.post("task-queues/q/builds", current="v2")
    api.post("workflows/w/signal/go")
    worker.run(build_id="v1")
    assert api.get("workflows/w")["build_id"] is None


def test_new_runs_go_to_the_current_build_even_if_they_were_already_waiting(api, worker):
    worker.start()
    api.post("task-queues/q/builds", current="v2")
    assert worker.tasks(build_id="v1") == worker.tasks() == []
    described = api.get("workflows/w")
    assert described["waiting_for"] == "build"
    assert described["pending_workflow_task"]["build_id"] == "v2"
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(worker.task, build_id="v1", identity="waiting")
        eventually(lambda: "waiting" in str(api.get("task-queues/q")["pollers"]))
        api.post("task-queues/q/builds", current="v1")
        assert waiting.result()["workflow_id"] == "w"


def test_a_ramp_takes_its_share_by_workflow_id(api, worker):
    def shares(percent):
        api.post("task-queues/q/builds", current="v1", ramp={"build_id": "v2", "percent": percent})
        for number in range(40):
            worker.start(str(number), id_conflict_policy="terminate_existing")
        polls = [worker.tasks(build_id=build, max_tasks=100) for build in ("v1", "v2")]
        assert sum(map(len, polls)) == 40
        return {task["workflow_id"] for task in polls[1]}

    assert set() == shares(0) < shares(25) < shares(50) < shares(100)


def test_a_build_is_drained_when_its_last_run_has_left_it(api, worker):
    worker.start()
    first = worker.task(build_id="v1")
    api.post("task-queues/q/builds", current="v2")
    assert builds(api) == {"v1": (1, False), "v2": (0, False)}, "its first task will pin it"
    first.complete()
    api.post("workflows/w/signal/go")
    worker.run(continue_as_new(), build_id="v1")
    assert builds(api) == {"v1": (0, True), "v2": (0, False)}
    assert worker.tasks(build_id="v1") == []
    worker.run(complete_workflow(), build_id="v2")


def test_a_move_takes_waiting_work_along_and_survives_a_running_task(api, worker):
    worker.start()
    worker.run(schedule_activity(), build_id="v1")
    api.post("workflows/w/signal/go")
    running = worker.task(build_id="v1")
    api.post("workflows/w/move-build", build_id="v2")
    running.complete()
    assert worker.activities(build_id="v1") == []
    worker.activity(build_id="v2").complete()
    api.post("task-queues/q/builds", current="v3")
    api.post("workflows/w/move-build")
    worker.run(build_id="v3")
    assert api.get("workflows/w")["build_id"] == "v3"


def test_an_auto_upgrade_run_follows_the_current_build(api, worker):
    worker.start()
    token = worker.task(build_id="v1").token
    api.post("workflow-tasks/complete", task_token=token, auto_upgrade=True)
    api.post("task-queues/q/builds", current="v2")
    api.post("workflows/w/signal/go")
    assert worker.tasks(build_id="v1") == [] and builds(api)["v1"] == (0, True)
    assert api.get("workflows/w")["auto_upgrade"] and worker.task(build_id="v2")


def test_a_reset_run_keeps_the_build_that_can_replay_it(api, worker):
    worker.start()
    worker.run(build_id="v1")
    api.post("workflows/w/signal/go")
    point = worker.run(build_id="v1")["started_event_id"]
    api.post("task-queues/q/builds", current="v2")
    api.post("workflows/w/reset", workflow_task_finish_event_id=point)
    assert worker.tasks(build_id="v2") == [] and worker.task(build_id="v1")
    api.post("workflows/w/reset", workflow_task_finish_event_id=3)
    assert worker.tasks(build_id="v1") == [] and worker.task(build_id="v2")


def test_a_bad_ramp_is_refused_by_name(api):
    with refused(400, match="ramp.percent"):
        api.post("task-queues/q/builds", ramp={"build_id": "v2", "percent": 101})


def test_a_run_that_is_moved_while_its_task_keeps_failing_is_pinned_once_it_succeeds(api, worker):
    worker.start()
    worker.run(build_id="v1")
    api.post("workflows/w/signal/go")
    for attempt in range(1, 13):
        task = worker.task(build_id="v1")
        if attempt == 12:
            api.post("workflows/w/move-build")
        task.fail()
        api.post("workflows/w/retry-now")
    worker.run(build_id="v1")
    api.post("workflows/w/signal/go")
    assert worker.tasks(build_id="v2") == [] and worker.task(build_id="v1")
