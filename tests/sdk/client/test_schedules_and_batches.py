from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from tailrace import Client, ScheduleAction, ScheduleSpec, Worker, workflow
from tailrace.codecs import AesGcmCodec
from tests.support import eventually


@dataclass
class Topic:
    name: str


@workflow.defn
class Report:
    def __init__(self):
        self.words = None

    @workflow.signal
    def finish(self, topic: Topic, count: int) -> None:
        self.words = f"{topic.name} {count}"

    @workflow.run
    async def run(self, topic: Topic, pages: int) -> str:
        await workflow.wait_condition(lambda: self.words is not None)
        info = workflow.info()
        return f"{info.schedule_id} {info.nominal_time:%F %H} {topic.name} {pages} {self.words}"


async def test_typed_and_encrypted_arguments_reach_scheduled_runs_and_batch_signals(api, server):
    codecs = [AesGcmCodec({"test": bytes(32)})]
    async with (
        Client(api.server_url, namespace=api.namespace, codecs=codecs) as client,
        Worker(client, task_queue="q", workflows=[Report]),
    ):
        action = ScheduleAction(Report.run, Topic("secret"), 2, task_queue="q", id="report")
        spec = ScheduleSpec(cron="0 9 * * *", time_zone="Europe/Paris")
        schedule = await client.schedules.create("daily", spec, action, paused=True)
        assert (await schedule.describe()).action["args"] == [{"name": "secret"}, 2]
        assert await schedule.backfill(date(2024, 7, 1), date(2024, 7, 1)) == 1
        eventually(lambda: api.get("schedules/daily")["running"])
        query, arguments = "TailraceScheduleId = 'daily'", (Topic("secret"), 3)
        batch = await client.batches.start(
            "signal", query, signal=Report.finish, signal_args=arguments
        )
        assert (await batch.wait()).done == 1
        result = await client.get_workflow_handle("report-2024-07-01T07:00:00Z").result()
    assert result == "daily 2024-07-01 07 secret 2 secret 3"
    for table in ("schedules", "batches"):
        stored = f"SELECT state FROM tailrace.{table} WHERE namespace = $1"
        assert b"secret" not in server.database.value(stored, api.namespace)


async def test_each_call_happens_once_though_its_answer_is_lost(lossy_client):
    spec = ScheduleSpec(every=timedelta(days=1), start_time=datetime(2100, 1, 1, tzinfo=UTC))
    schedule = await lossy_client.schedules.create(
        "s", spec, ScheduleAction("T", task_queue="q"), overlap="allow_all", note="new"
    )
    triggered = await schedule.trigger()
    described = await schedule.describe()
    assert [it.first_run_id for it in described.recent_runs] == [triggered.run_id]
    changed = await schedule.update(spec=replace(described.spec, offset="1h"), note=None)
    assert (changed.next_times[0], changed.note) == (datetime(2100, 1, 1, 1, tzinfo=UTC), None)
    batch = await lossy_client.batches.start("signal", "WorkflowType = 'T'", signal="go")
    await batch.wait()
    assert await lossy_client.count_workflows("HistoryLength = 3") == 1
