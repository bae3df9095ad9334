"""One server whose clock the tests move, each test with a namespace of its own."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support import Server, eventually
from tests.support.api import answer
from tests.support.worker import Worker

DUE_JOBS = "SELECT count(*) FROM tailrace.jobs WHERE namespace = $1 AND due_time <= tailrace.now()"


class Scene(Worker):
    """A schedule called `s`, the clock, and a worker for what it starts."""

    def __init__(self, node):
        super().__init__(node.namespace())
        self.node, self.database = node, node.database

    def create(self, spec=None, *, action=None, **fields):
        action = {"workflow_type": "T", "task_queue": "q", "task_timeout": "30m"} | (action or {})
        return self.api.post("schedules/s", spec=spec or {"every": "1h"}, action=action, **fields)

    def update(self, **fields):
        return answer(self.api.http.patch("schedules/s", json=fields))

    def move_to(self, time):
        """The clock then runs on from there."""
        now = self.database.value("SELECT tailrace.now()")
        self.database.advance_clock(datetime.fromisoformat(time).replace(tzinfo=UTC) - now)

    def pass_hours(self, hours):
        self.database.advance_clock(timedelta(hours=hours))
        self.settle()

    def settle(self):
        eventually(lambda: not self.database.value(DUE_JOBS, self.api.namespace))

    def describe(self):
        return self.api.get("schedules/s")

    def runs(self):
        """The status of each run, by its nominal time."""
        self.settle()
        found = self.api.get("workflows", query="TailraceScheduleId = 's'")["executions"]
        assert len({it["workflow_id"] for it in found}) == len(found)
        return dict(
            sorted((it["workflow_id"].removeprefix("s-")[5:16], it["status"]) for it in found)
        )

    def skipped(self):
        return [(it["reason"], it["count"]) for it in reversed(self.describe()["skipped"])]


@pytest.fixture(scope="package")
def clocked_node(postgres, tmp_path_factory):
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("server"), database=database) as node,
    ):
        yield node


@pytest.fixture
def scene(clocked_node):
    """It starts at 00:30 on 1 January 2030."""
    scene = Scene(clocked_node)
    scene.api.configure(retention="3000d")
    scene.move_to("2030-01-01 00:30")
    yield scene
    assert scene.database.audit(scene.api.namespace) == []
    for it in scene.api.get("schedules")["schedules"]:
        scene.api.delete(f"schedules/{it['schedule_id']}")
    scene.settle()
    scene.api.close()
