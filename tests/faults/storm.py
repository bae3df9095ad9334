"""Runs episodes on two nodes and two workers, while those and PostgreSQL are killed.

The seed fixes the order of the faults and what each episode sends. Timing is the machine's.
"""

import asyncio
import signal
import time
from contextlib import AsyncExitStack
from random import Random

from tests.faults import episodes, mending, operating, routing, sprinting, starting
from tests.faults.balancer import Balancer
from tests.faults.episodes import Ledger
from tests.faults.lanes import RELEASED_LANES, SETTLE_SECONDS, Lanes
from tests.faults.limited import limited
from tests.faults.processes import Node, Worker
from tests.faults.upgrade import ReleasedClients
from tests.support import Postgres, eventually

LANES = [
    *RELEASED_LANES,
    operating.timetable,
    operating.roll_call,
    limited,
    mending.intermission,
    mending.second_wind,
    starting.open_tab,
    starting.typing,
    *[sprinting.sprint] * 2,
    routing.waiting_room,
    routing.rollout,
]
MAX_CALM_SECONDS = 0.3
# Longer than a job's lease and the task and heartbeat timeouts, so that it thaws as a zombie.
FREEZE_SECONDS = 3.5
FAULTS_PER_REPORT = 25
# An audit reads all the data, so they get rarer as it grows.
MAX_AUDIT_SHARE_OF_TIME = 0.03
KILLS = ("nodes killed", "workers killed", "PostgreSQL crashes")


class Storm:
    def __init__(
        self,
        folder,
        seed,
        *,
        kills,
        records,
        fsync=False,
        from_release=False,
        on_progress=lambda ledger: None,
    ):
        """It goes on until there have been that many kills and acknowledged records."""
        self.ledger = Ledger(bulk_allowance=0)
        self._folder, self._seed, self._random = folder, seed, Random(seed)
        self._min_kills, self._min_records, self._on_progress = kills, records, on_progress
        self._settings = {"fsync": "on" if fsync else "off"}
        self._released = ReleasedClients(self.ledger) if from_release else None
        self._is_over = False
        self._next_audit_time = 0

    async def run(self):
        async with AsyncExitStack() as stack:
            await self._set_up(stack)
            lanes = await stack.enter_async_context(
                Lanes(self._balancer.url, LANES, self._seed, self.ledger)
            )
            try:
                await asyncio.to_thread(self._rage)
            finally:
                self._is_over = True
            self._balancer.is_faulty = False
            await lanes.settle()
            await self.ledger.read_all_again()
            if self._released:
                await self._released.finish()
            await self._check_what_is_left(lanes.client)
        return self.ledger

    async def _set_up(self, stack):
        folder = self._folder
        (folder / "postgres").mkdir()
        self._postgres = stack.enter_context(Postgres(folder / "postgres", self._settings))
        self._database = self._postgres.create_database(migrated=not self._released)
        self._nodes = [Node(folder / f"node-{name}.log", self._database) for name in "ab"]
        balancer = Balancer([node.port for node in self._nodes], Random(self._seed))
        self._balancer = await stack.enter_async_context(balancer)
        if self._released:
            await stack.enter_async_context(self._released.running(balancer.url, self._seed))
            await self._released.serve(folder, self._database, self._nodes[0].port, balancer.url)
        self._workers = [
            Worker(folder / f"worker-{name}.log", balancer.url, episodes.TASK_QUEUE)
            for name in "ab"
        ]
        for process in [*self._nodes, *self._workers]:
            stack.enter_context(process)
        for process in [*self._nodes, *self._workers]:
            await asyncio.to_thread(eventually, process.is_ready, SETTLE_SECONDS)

    def _rage(self):
        counts, kills = self.ledger.counts, 0
        for number, fault in enumerate(self._faults(), 1):
            self._wait_for_progress()
            # The bulk is spread over all the kills, and each part is let go just before its fault.
            self.ledger.bulk_allowance = self._min_records * (kills + 1) / self._min_kills
            time.sleep(self._random.uniform(0, MAX_CALM_SECONDS))
            fault()
            kills = sum(counts[kind] for kind in KILLS)
            if number % FAULTS_PER_REPORT == 0:
                if time.monotonic() >= self._next_audit_time:
                    self._audit()
                self._on_progress(self.ledger)
            if kills >= self._min_kills and counts["acknowledged records"] >= self._min_records:
                return
            if self._is_over or self.ledger.breaches:
                return

    def _faults(self):
        """Dealt like cards, so that even a short run has every kind of kill."""
        common = [self._kill_node, self._kill_worker, self._crash_postgres]
        rare = [self._kill_both_nodes, self._freeze_node, self._freeze_worker]
        yield from self._random.sample(common, len(common))
        while True:
            deck = 10 * common + rare
            yield from self._random.sample(deck, len(deck))

    def _wait_for_progress(self):
        """A fault proves something only if it interrupts work."""
        counts = self.ledger.counts
        before = counts["acknowledged records"]
        try:
            eventually(lambda: counts["acknowledged records"] > before, SETTLE_SECONDS)
        except AssertionError:
            self.ledger.breaches.append("stuck: no append is acknowledged")

    def _kill_node(self):
        self._restart([self._random.choice(self._nodes)], "nodes killed")

    def _kill_both_nodes(self):
        self._restart(self._nodes, "nodes killed")

    def _kill_worker(self):
        self._restart([self._random.choice(self._workers)], "workers killed")

    def _restart(self, victims, kind):
        for victim in victims:
            if not victim.is_alive:
                self.ledger.breaches.append(f"exited: see {victim.log_path}")
            victim.kill()
            self.ledger.counts[kind] += 1
        for victim in victims:
            victim.launch()
        for victim in victims:
            eventually(victim.is_ready, SETTLE_SECONDS)

    def _freeze_node(self):
        self._freeze(self._random.choice(self._nodes), "nodes frozen")

    def _freeze_worker(self):
        self._freeze(self._random.choice(self._workers), "workers frozen")

    def _freeze(self, victim, kind):
        victim.signal(signal.SIGSTOP)
        time.sleep(FREEZE_SECONDS)
        victim.signal(signal.SIGCONT)
        self.ledger.counts[kind] += 1

    def _crash_postgres(self):
        self._postgres.stop(hard=True)
        self._postgres.start()
        self.ledger.counts["PostgreSQL crashes"] += 1

    def _audit(self):
        start = time.monotonic()
        self.ledger.breaches += [f"audit: {violation}" for violation in self._database.audit()]
        self.ledger.counts["audits"] += 1
        self._next_audit_time = start + (time.monotonic() - start) / MAX_AUDIT_SHARE_OF_TIME

    async def _check_what_is_left(self, client):
        ledger = self.ledger
        ledger.counts["replies cut"] = self._balancer.cuts
        ledger.counts["workflow runs"] = await client.count_workflows()
        async for run in client.list_workflows("ExecutionStatus = 'Running'"):
            ledger.breaches.append(f"stuck: {run.workflow_id} is still running")
        async for run in client.list_activities("ExecutionStatus = 'Running'"):
            ledger.breaches.append(f"stuck: {run.activity_id} is still running")
        await asyncio.to_thread(self._audit)
        ledger.breaches += {
            f"logged: {line}" for node in self._nodes for line in _logged_exceptions(node)
        }


def _logged_exceptions(node):
    """A node expects every one of these faults, so none may show as an unhandled exception."""
    return [line[-600:] for line in node.log_path.read_text().splitlines() if "Traceback" in line]
