"""A correction applies to new tasks, and a history from before it replays as it first ran."""

from tailrace import Replayer
from tests.sdk.worker import corrected
from tests.sdk.worker.helpers import wait_for_event
from tests.support import release

FLAGS = {
    "handlers": {"call_outermost_handler", "wait_for_update_handler"},
    "too_early": {"cancel_before_start"},
    "misspelt": {"check_cancellation_type"},
    "forgotten": {"continue_from_any_task"},
    "grouped": {"cancel_in_group"},
}


async def start_all(api, client, queue):
    runs = {}
    for fault in FLAGS:
        delay = {"start_delay": "1h"} if fault == "too_early" else {}
        name = f"{queue}-{fault}"
        started = await client.start_workflow(
            "Corrected", fault, id=name, task_queue=queue, **delay
        )
        run_id = (await wait_for_event(started, "WorkflowExecutionStarted"))["first_run_id"]
        runs[fault] = client.get_workflow_handle(name, run_id=run_id)
    for signal in ("poke", "prod"):
        await runs["handlers"].signal(signal)
    api.post(f"workflows/{queue}-handlers/update/unknown", wait=0)
    await runs["too_early"].cancel()
    await runs["grouped"].cancel()
    return runs


async def histories_of(client, runs):
    for handle in runs.values():
        await client.get_workflow_handle(handle.id).outcome()
    return {fault: await handle.fetch_history() for fault, handle in runs.items()}


async def test_each_correction_changes_new_histories_only(api, client, worker):
    old_runs, new_runs = await start_all(api, client, "old"), await start_all(api, client, "q")
    place = ["--url", api.server_url, "--namespace", api.namespace, "--task-queue", "old"]
    with release.background("-m", "tailrace", "worker", corrected.__file__, *place):
        async with worker(corrected.Corrected):
            new, old = await histories_of(client, new_runs), await histories_of(client, old_runs)
    for fault, flags in FLAGS.items():
        before, after = old[fault]["events"], new[fault]["events"]
        assert {flag for event in after for flag in event.get("flags", ())} == flags
        assert [it["type"] for it in before] != [it["type"] for it in after], fault
        Replayer([corrected.Corrected]).replay(old[fault])
        Replayer([corrected.Corrected]).replay(new[fault])
