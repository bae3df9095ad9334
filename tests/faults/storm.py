"""Runs episodes on two nodes and two workers, while those and PostgreSQL are killed.

The seed fixes the order of the faults and what each episode sends. Timing is the machine's.
"""

import asyncio
import itertools
import signal
import time
from contextlib import AsyncExitStack
from random import Random

from tailrace import Client
from tests.faults import episodes, operating, programs
from tests.faults.balancer import Balancer
from tests.faults.episodes import Episode, Ledger
from tests.faults.limited import limited
from tests.faults.processes import Node, Process
from tests.support import Postgres, eventually

LANES = [
    *[episodes.lone_producer, episodes.shared_stream] * 2,
    *[episodes.play] * 3,
    episodes.mailbox,
    episodes.beacon,
    episodes.takeover,
    operating.timetable,
    operating.roll_call,
    limited,
]
MAX_CALM_SECONDS = 1.0
# Longer than a job's lease and the task and heartbeat timeouts, so that it thaws as a zombie.
FREEZE_SECONDS = 3.5
# An episode that has not ended this long after the last fault is stuck.
SETTLE_SECONDS = 60
FAULTS_PER_AUDIT = 25
KILLS = ("nodes killed", "workers killed", "PostgreSQL crashes")


class Storm:
    def __init__(self, folder, seed, *, kills, records, on_progress=lambda ledger: None):
        """It goes on until there have been that many kills and acknowledged records."""
        self.ledger = Ledger()
        self._folder, self._seed, self._random = folder, seed, Random(seed)
        self._min_kills, self._min_records, self._on_progress = kills, records, on_progress
        self._is_over = False
        self._under_way = set()

    async def run(self):
        async with AsyncExitStack() as stack:
            await self._set_up(stack)
            lanes = [asyncio.create_task(self._run_lane(*it)) for it in enumerate(LANES)]
            try:
                await asyncio.to_thread(self._rage)
                self._is_over, self._balancer.is_faulty = True, False
                await asyncio.wait(lanes, timeout=SETTLE_SECONDS)
                self.ledger.breaches += [f"stuck: {name}" for name in sorted(self._under_way)]
            finally:
                self._is_over = True
                for lane in lanes:
                    lane.cancel()
            await self.ledger.read_all_again()
            await self._check_what_is_left()
        return self.ledger

    async def _set_up(self, stack):
        (self._folder / "postgres").mkdir()
        self._postgres = stack.enter_context(Postgres(self._folder / "postgres"))
        self._database = self._postgres.create_database()
        self._nodes = [
            stack.enter_context(Node(self._folder / f"node-{name}.log", self._database))
            for name in "ab"
        ]
        for node in self._nodes:
            eventually(node.is_ready)
        balancer = Balancer([node.port for node in self._nodes], Random(self._seed))
        self._balancer = await stack.enter_async_context(balancer)
        command = [
            "tailrace.cli",
            "worker",
            programs.__name__,
            operating.__name__,
            "--url",
            balancer.url,
        ]
        command += ["--task-queue", episodes.TASK_QUEUE]
        self._workers = [
            stack.enter_context(Process(self._folder / f"worker-{name}.log", *command))
            for name in "ab"
        ]
        self._clients = [
            await stack.enter_async_context(Client(balancer.url, retry_timeout=patience))
            for patience in ("10m", 0)
        ]

    async def _run_lane(self, lane, act):
        for number in itertools.count():
            if self._is_over:
                return
            name = f"{act.__name__}-{lane}-{number}"
            episode = Episode(name, *self._clients, Random(f"{self._seed} {name}"), self.ledger)
            self._under_way.add(name)
            try:
                await act(episode)
            except Exception as error:
                episode.report([f"failed: {error!r}"])
            self._under_way.remove(name)
            self.ledger.counts["episodes"] += 1

    def _rage(self):
        counts = self.ledger.counts
        for number, fault in enumerate(self._faults(), 1):
            self._wait_for_progress()
            time.sleep(self._random.uniform(0, MAX_CALM_SECONDS))
            fault()
            if number % FAULTS_PER_AUDIT == 0:
                self._audit()
                self._on_progress(self.ledger)
            has_enough = counts["acknowledged records"] >= self._min_records
            if has_enough and sum(counts[kind] for kind in KILLS) >= self._min_kills:
                return
            if self._is_over or self.ledger.breaches:
                return

    def _faults(self):
        """Dealt like cards, so that even a short run has every kind of kill."""
        common = [self._kill_node, self._kill_worker, self._crash_postgres]
        rare = [self._kill_both_nodes, self._freeze_node, self._freeze_worker]
        yield from self._random.sample(common, len(common))
        while True:
            deck = 5 * common + rare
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
        self._restart([self._random.choice(self._nodes)])

    def _kill_both_nodes(self):
        self._restart(self._nodes)

    def _restart(self, nodes):
        for node in nodes:
            self._kill(node, "nodes killed")
        for node in nodes:
            node.launch()
        for node in nodes:
            eventually(node.is_ready, SETTLE_SECONDS)

    def _kill_worker(self):
        self._kill(worker := self._random.choice(self._workers), "workers killed")
        worker.launch()

    def _kill(self, victim, kind):
        if not victim.is_alive:
            self.ledger.breaches.append(f"exited: see {victim.log_path}")
        victim.kill()
        self.ledger.counts[kind] += 1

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
        self.ledger.breaches += [f"audit: {violation}" for violation in self._database.audit()]
        self.ledger.counts["audits"] += 1

    async def _check_what_is_left(self):
        client, ledger = self._clients[0], self.ledger
        ledger.counts["replies cut"] = self._balancer.cuts
        ledger.counts["workflow runs"] = await client.count_workflows()
        async for run in client.list_workflows("ExecutionStatus = 'Running'"):
            ledger.breaches.append(f"stuck: {run.workflow_id} is still running")
        await asyncio.to_thread(self._audit)
        ledger.breaches += {
            f"logged: {line}" for node in self._nodes for line in _logged_exceptions(node)
        }


def _logged_exceptions(node):
    """A node expects every one of these faults, so none may show as an unhandled exception."""
    return [line[-600:] for line in node.log_path.read_text().splitlines() if "Traceback" in line]
