import pytest

from tests.support.stalls import open_transaction
from tests.support.worker import schedule_activity


@pytest.mark.parametrize("wait", [0, "20s"])
def test_a_run_that_another_node_holds_keeps_no_task_behind_it_waiting(api, server, worker, wait):
    worker.start("held")
    worker.run(*(schedule_activity(str(number)) for number in range(300)))
    worker.start_activity("free")
    lock = f"""SELECT FROM tailrace.executions
        WHERE namespace = '{api.namespace}' AND execution_id = 'held' FOR UPDATE"""
    with open_transaction(server.database, lock):
        assert [task["activity_id"] for task in worker.activities(wait=wait)] == ["free"]
    first = worker.activity()
    assert (first["activity_id"], first["attempt"]) == ("0", 1)
