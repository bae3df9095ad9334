"""Every write, with the database connection cut before its commit, and then just after it."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults import operating_writes  # noqa: F401
from tests.faults.writes import IDS, WRITES
from tests.support import Refused, eventually, refused
from tests.support.operations import operations
from tests.support.worker import Worker

ROUTES = {str(it): it for it in operations() if it.method != "GET"}
# These have tests of their own, below.
QUERIES = {"QueryWorkflow", "RespondQueryTaskCompleted"}
# A read token is only signed, and no caller of HTTP may close a workflow's stream.
NEVER_WRITE = {"CreateReadToken", "CloseWorkflowStream"}
# AG-UI's client reads with a POST.
NEVER_WRITE |= {"RunMessagesAgUiSse", "RunWorkflowMessagesAgUiSse", "RunActivityMessagesAgUiSse"}
# Each call, repeated or not, only asks for one more post.
POST_AGAIN = {"RetryChannelListenerNow", "RetryLinkedChannelListenerNow"}
# What two namespaces that were told the same do not share: ids, times, digests and signatures.
INCIDENTAL = re.compile(
    r"test-[0-9a-f]{12}|[0-9a-f-]{32,}|\d{4}-\d\d-\d\d[T ][\d:.]+(Z|\+00:00)|\d{16,}|[\w-]{80,}"
    r"|ramp_bucket\W+\d+"
    # A repeat may say that it is one.
    r"|'(deduplicated|created|advanced|retried)': \w+"
)


class Scene(Worker):
    """A namespace, as its calls and its tables show it."""

    def __init__(self, node):
        super().__init__(node.namespace())
        self.node, self.database = node, node.database

    def rows(self):
        """Every row that it has, once its jobs are done."""
        busy = "SELECT count(*) FROM tailrace.jobs WHERE namespace = $1"
        busy += " AND (due_time <= now() OR leased)"
        eventually(lambda: not self.database.value(busy, self.api.namespace))
        tables = self.database.sql(
            "SELECT table_name, column_name FROM information_schema.columns "
            "WHERE table_schema = 'tailrace' AND table_name NOT IN ('jobs', 'pollers') "
            "AND (column_name = 'namespace' OR (table_name, column_name) = ('namespaces', 'name'))"
        )
        query = " UNION ALL ".join(
            f"SELECT '{table} ' || (to_jsonb(t) - 'version' - 'digest')::text AS row "
            f"FROM tailrace.{table} t WHERE starts_with({column}, $1)"
            for table, column in (it.values() for it in tables)
        )
        found = self.database.sql(query, self.api.namespace)
        return sorted(re.sub(r"\\\\x([0-9a-f]*)", _decoded, it["row"]) for it in found)

    def send(self, route, write):
        """The status and the body, wherever in the answer a refusal is."""
        path = route.path.format(namespace=self.api.namespace, **IDS)
        status, body = self._first_object(route.method, path, write.body)
        return 503 if '"code": "unavailable"' in json.dumps(body) else status, body

    def _first_object(self, method, path, body):
        with self.node.http.stream(method, path, json=body) as response:
            if "event-stream" not in response.headers["content-type"]:
                return response.status_code, json.loads(response.read())
            data = next(line for line in response.iter_lines() if line.startswith("data:"))
            return response.status_code, json.loads(data.removeprefix("data:"))


def _decoded(match):
    return bytes.fromhex(match[1]).decode(errors="replace")


def essence(rows):
    return sorted(INCIDENTAL.sub("*", str(row)) for row in rows)


def test_no_write_route_is_left_out():
    assert ROUTES.keys() - WRITES.keys() == QUERIES | NEVER_WRITE | POST_AGAIN


@pytest.mark.parametrize("name", [name for name in ROUTES if name in WRITES])
def test_a_retry_leaves_what_one_undisturbed_call_would(name, cut_node):
    route, cutter = ROUTES[name], cut_node.cutter
    calm, scene = Scene(cut_node), Scene(cut_node)
    calm_write = WRITES[name](calm)
    calm.rows()
    status, calm_answer = calm.send(route, calm_write)
    assert status == 200, calm_answer
    expected = essence(calm.rows())
    write = WRITES[name](scene)
    untouched = scene.rows()

    cutter.arm("before")
    assert scene.send(route, write)[0] == 503
    assert scene.rows() == untouched

    cutter.arm("after")
    assert scene.send(route, write)[0] == 503
    happened = scene.rows()
    assert happened != untouched
    assert essence(happened) == expected

    status, answer = scene.send(route, write)
    assert status == write.repeat_status, answer
    assert status != 200 or essence([answer]) == essence([calm_answer])
    # Every heartbeat counts as a transition, and a repeat is one more.
    assert name == "RecordActivityTaskHeartbeat" or essence(scene.rows()) == expected


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_query_and_its_answer_can_each_be_sent_again(when, cut_node):
    scene = Scene(cut_node)
    scene.start()
    scene.run()
    untouched = scene.rows()
    cut_node.cutter.arm(when)
    with refused(503):
        scene.api.post("workflows/w/query/n")
    with ThreadPoolExecutor() as threads:
        asked = threads.submit(scene.api.post, "workflows/w/query/n")
        reply = {"task_token": scene.task().token, "result": 7}
        cut_node.cutter.arm(when)
        statuses = [scene.api.http.post("workflow-tasks/answer", json=reply) for _ in range(2)]
        assert asked.result()["result"] == 7
    # An answer that was stored may have been collected before its repeat arrives.
    assert [it.status_code for it in statuses] in ([503, 200], [503, 404])
    assert scene.rows() == untouched


def poll_as_a_worker_does(scene, wait):
    poll = {"request_id": "once", "identity": "waiting", "wait": wait}
    try:
        return scene.activities(**poll, first_try=True)
    except Refused:
        return scene.activities(**poll)


def test_a_task_is_not_stranded_on_a_waiting_poll_by_a_commit_in_doubt(cut_node):
    """It starts in the transaction that schedules it, whose fate the node never learns."""
    scene = Scene(cut_node)
    with ThreadPoolExecutor() as threads:
        polled = threads.submit(poll_as_a_worker_does, scene, "10s")
        eventually(lambda: scene.api.get("task-queues/q")["pollers"])
        cut_node.cutter.arm("after")
        with refused(503):
            scene.start_activity()
        assert [task["attempt"] for task in polled.result()] == [1]


def test_a_task_is_not_stranded_by_a_start_that_commits_after_the_poll_was_repeated(cut_node):
    scene, cutter = Scene(cut_node), cut_node.cutter
    scene.start_activity()
    scene.rows()
    cutter.arm("late", hold=True)
    with ThreadPoolExecutor() as threads:
        polled = threads.submit(poll_as_a_worker_does, scene, 0)
        eventually(lambda: scene.database.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        cutter.may_go_on.set()
        assert [task["attempt"] for task in polled.result()] == [1]
