"""Release 0.1 kept a stream's writer rows for ever. The upgrade drops those that nothing needs."""

from tests.support import eventually, release
from tests.support.streams import signal, standing
from tests.support.worker import Worker, append_records, fail_workflow

WRITERS = "SELECT array_agg(number ORDER BY number) FROM tailrace.writers"


def test_the_writers_of_deleted_runs_go_unless_a_reset_kept_their_records(postgres, start_server):
    database = postgres.create_database(migrated=False)
    old = start_server(database=database, **release.server())
    api = old.namespace()
    api.post("streams/s")
    worker = Worker(api)
    worker.start("deleted")
    worker.run(append_records("stays", stream_id="s"))
    api.delete("workflows/deleted")
    base = worker.start(retry_policy={"initial_interval": "1h"})["run_id"]
    worker.run(append_records("kept by the reset", stream_id="s"))
    signal(api)
    api.post("workflows/w/reset", workflow_task_finish_event_id=worker.task()["started_event_id"])
    api.delete("workflows/w", run_id=base)
    old.stop()
    assert database.value(WRITERS) == [1, 2]

    api = api.on(start_server(database=database))

    purges = "SELECT count(*) FROM tailrace.jobs WHERE key LIKE 'purge_run:%'"
    eventually(lambda: not database.value(purges))
    assert database.value(WRITERS) == [2]
    Worker(api).run(fail_workflow())
    assert standing(api, "streams/s") == ["stays"]
