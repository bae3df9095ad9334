"""Episodes of update-with-start and debounce, and the workflows that they use."""

from contextlib import suppress

from tailrace import (
    ApplicationError,
    UpdateFailedError,
    WorkflowAlreadyStartedError,
    WorkflowStart,
    workflow,
)
from tests.faults import checker
from tests.faults.checker import Letter
from tests.faults.episodes import START, together

ORDERS_PER_TAB = 3
# Two senders fill a whole number of tabs, so the last one closes by itself.
ORDERS_PER_SENDER = 2 * ORDERS_PER_TAB
DRAFTS = 12
DEBOUNCE = {"id_conflict_policy": "replace_waiting", "start_delay": 0.2, "max_start_delay": 0.5}


@workflow.defn
class Tab:
    """Takes a few orders, and ends."""

    def __init__(self):
        self.orders = []

    @workflow.update
    def order(self, order: list) -> list:
        self.orders.append(order)
        return [workflow.info().run_id, len(self.orders) - 1]

    @order.validator
    def has_room(self, order: list) -> None:
        if len(self.orders) == ORDERS_PER_TAB:
            raise ApplicationError("the tab is full")

    @workflow.run
    async def run(self) -> list:
        await workflow.wait_condition(lambda: len(self.orders) == ORDERS_PER_TAB)
        return self.orders


@workflow.defn
class Echo:
    @workflow.run
    async def run(self, draft: int) -> int:
        return draft


async def open_tab(episode):
    """Two senders race to start one id with their updates, while its runs keep ending."""

    async def send(sender):
        for number in range(ORDERS_PER_SENDER):
            # An order that a closing run turned away must have had no effect, so it is sent anew.
            while (sender, number) not in told:
                await episode.pause()
                with suppress(UpdateFailedError):
                    told[sender, number] = await episode.client.execute_update_with_start(
                        Tab.order,
                        [sender, number],
                        start=WorkflowStart(Tab.run, id=episode.name, **START),
                    )

    told = {}
    await together(send("a"), send("b"))
    tabs = await _results(episode)
    firsts = {run_id: place * ORDERS_PER_TAB for place, run_id in enumerate(tabs)}
    letters = [Letter(*order, firsts[run_id] + index) for order, (run_id, index) in told.items()]
    episode.report(checker.check_letters(letters, [it for tab in tabs.values() for it in tab]))
    episode.ledger.counts["updates with a start"] += len(letters)


async def typing(episode):
    """Each run must get the last draft that was acknowledged for it, and none that was refused."""
    last_drafts = {}
    for draft in range(DRAFTS):
        with suppress(WorkflowAlreadyStartedError):
            handle = await episode.client.start_workflow(
                Echo.run, draft, id=episode.name, **DEBOUNCE, **START
            )
            episode.ledger.counts["drafts replaced"] += handle.result_run_id in last_drafts
            last_drafts[handle.result_run_id] = draft
        await episode.pause()
    episode.report(checker.check_result(await _results(episode), last_drafts))


async def _results(episode):
    """Of all the runs of the episode's id, oldest first."""
    client, name = episode.client, episode.name
    run_ids = [run.run_id async for run in client.list_workflows(f"WorkflowId = '{name}'")]
    return {it: await client.get_workflow_handle(name, run_id=it).result() for it in run_ids[::-1]}
