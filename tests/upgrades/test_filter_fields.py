"""Runs that release 0.1 wrote are found by the fields that it did not keep."""

from datetime import timedelta

from tests.support import release
from tests.support.worker import Worker, command


def test_old_runs_get_their_parents_roots_times_and_lengths_and_keep_them(postgres, start_server):
    database = postgres.create_database(migrated=False)
    old = start_server(database=database, **release.server())
    api = old.namespace()
    Worker(api, "a").start("a", memo={"text": "\0"})
    for parent, child in ("ab", "bc"):
        fields = {"workflow_id": child, "workflow_type": "T", "task_queue": child}
        Worker(api, parent).run(command("StartChildWorkflowExecution", **fields))
    Worker(api, "c").run()
    for name in ("waiting", "closed"):
        Worker(api).start(name, start_delay="3650d")
    api.post("workflows/closed/terminate")
    old.stop()
    api = api.on(start_server(database=database))

    def found(query):
        return sorted(it["workflow_id"] for it in api.get("workflows", query=query)["executions"])

    later = database.value("SELECT now()") + timedelta(days=3000)
    assert found("HistoryLength = 2") == ["closed"]
    for closing in ([], ["c", "waiting"]):
        for name in closing:
            api.post(f"workflows/{name}/terminate")
        assert found("ParentWorkflowId = 'b'") == ["c"]
        assert found("RootWorkflowId = 'a'") == ["a", "b", "c"]
        assert found(f"ExecutionTime > '{later}'") == ["closed", "waiting"]
    assert api.get("workflows/a")["memo"] == {"text": "\0"}
