"""Programs about starting, finding and describing workflows."""

from datetime import UTC, datetime, timedelta

from harness import outcome, until
from temporalio import workflow
from temporalio.client import Client
from temporalio.common import (
    SearchAttributeKey,
    SearchAttributePair,
    TypedSearchAttributes,
    WorkflowIDConflictPolicy,
    WorkflowIDReusePolicy,
)
from temporalio.envconfig import ClientConfig, ClientConfigProfile

COLOUR = SearchAttributeKey.for_keyword("Colour")
WEIGHT = SearchAttributeKey.for_int("Weight")
DUE = SearchAttributeKey.for_datetime("Due")
LABELS = SearchAttributeKey.for_keyword_list("Labels")


@workflow.defn
class Quick:
    @workflow.run
    async def run(self) -> float:
        return (workflow.now() - workflow.info().workflow_start_time).total_seconds()


async def program_an_open_id_follows_the_conflict_policy(lab):
    first, seen = await lab.start(Quick, **lab.new("one")), []
    for policy in WorkflowIDConflictPolicy:
        started = await outcome(lab.start(Quick, id_conflict_policy=policy, **lab.new("one")))
        seen.append(started.get("error") or started["result"].result_run_id == first.result_run_id)
    return seen, (
        await lab.client.get_workflow_handle(first.id, run_id=first.result_run_id).describe()
    ).status


async def program_a_closed_id_follows_the_reuse_policy(lab):
    async def run(policy):
        await lab.client.execute_workflow(Quick.run, id_reuse_policy=policy, **lab.new("one"))

    async with lab.worker(Quick):
        return [await outcome(run(policy)) for policy in WorkflowIDReusePolicy]


async def program_a_missing_workflow_is_not_found(lab):
    handle = lab.client.get_workflow_handle(lab.queue)
    calls = [handle.describe(), handle.result(), handle.signal("x"), handle.query("x")]
    return [await outcome(it) for it in (*calls, handle.cancel(), handle.terminate())]


async def program_a_closed_workflow_can_be_cancelled_but_not_terminated(lab):
    async with lab.worker(Quick):
        handle = await lab.start(Quick)
        await handle.result()
    return await outcome(handle.cancel()), await outcome(handle.terminate())


async def program_a_start_can_be_delayed(lab):
    return (await lab.run(Quick, start_delay=timedelta(seconds=1)))["result"] >= 0.9


async def program_a_run_is_described(lab):
    handle = await lab.start(Quick, memo={"due": [1, 2]}, static_summary="a short one")
    it = await handle.describe()
    return [
        *(it.id == handle.id, it.run_id == handle.first_execution_run_id, handle.run_id),
        *(it.workflow_type, it.status, it.close_time, it.parent_id, it.root_id == it.id),
        *(it.history_length, it.task_queue == lab.queue, it.namespace, await it.static_summary()),
        *(await it.memo(), repr(await it.memo_value("due", type_hint=tuple[int, int]))),
    ]


@workflow.defn
class Tagged:
    @workflow.run
    async def run(self) -> list:
        before = workflow.info().typed_search_attributes
        seen = [before[COLOUR], before[DUE].isoformat(), before.get(LABELS), WEIGHT in before]
        workflow.upsert_search_attributes([WEIGHT.value_set(7), LABELS.value_unset()])
        workflow.upsert_search_attributes({"Colour": ["green"]})
        after = workflow.info()
        return [*seen, after.search_attributes["Colour"], LABELS in after.typed_search_attributes]


async def program_search_attributes_are_set_changed_and_searched(lab):
    pairs = [(COLOUR, "red"), (DUE, datetime(2031, 5, 6, tzinfo=UTC)), (LABELS, ["only"])]
    attributes = TypedSearchAttributes([SearchAttributePair(*pair) for pair in pairs])
    seen = await lab.run(Tagged, search_attributes=attributes)

    async def listed():
        query = f"TaskQueue = '{lab.queue}' AND Weight > 5 AND Colour = 'green'"
        return [it async for it in lab.client.list_workflows(query)]

    (run,) = await until(listed)
    return seen, run.typed_search_attributes[WEIGHT], run.search_attributes["Colour"]


async def program_a_list_has_pages_and_a_limit(lab):
    query = f"TaskQueue = '{lab.queue}' AND ExecutionStatus = 'Running'"
    for name in "abcde":
        await lab.start(Quick, **lab.new(name))

    async def are_counted():
        return (await lab.client.count_workflows(query)).count == 5

    await until(are_counted)
    pages = lab.client.list_workflows(query, page_size=2)
    await pages.fetch_next_page()
    rest = lab.client.list_workflows(query, page_size=2, next_page_token=pages.next_page_token)
    ids = [it.id[-1] for it in [*pages.current_page, *[it async for it in rest]]]
    return sorted(ids), len([it async for it in lab.client.list_workflows(query, limit=3)])


async def program_settings_come_from_a_file_and_variables(lab):
    source = '[profile.work]\naddress = "a:1"\nnamespace = "n"\n[profile.work.grpc_meta]\nk = "v"'
    variables = {"TEMPORAL_NAMESPACE": "other", "TEMPORAL_API_KEY": "key"}
    profile = ClientConfigProfile.load("work", config_source=source, override_env_vars=variables)
    address = {"TEMPORAL_ADDRESS": lab.client.service_client.config.target_host}
    config = ClientConfig.load_client_connect_config(disable_file=True, override_env_vars=address)
    client = await Client.connect(**config)
    return profile.to_client_connect_config(), await client.service_client.check_health()
