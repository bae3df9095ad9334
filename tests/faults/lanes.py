"""Each lane plays episodes of one kind, one after another. Release 0.1's SDK runs this file too."""

import asyncio
import itertools
import math
from random import Random

from tailrace import Client
from tests.faults import episodes
from tests.faults.episodes import Episode

# Those that need nothing newer than release 0.1.
RELEASED_LANES = [
    *[episodes.lone_producer, episodes.shared_stream] * 2,
    *[episodes.bulk, episodes.play] * 3,
    episodes.mailbox,
    episodes.beacon,
    episodes.takeover,
]
# An episode that has not ended this long after the last fault is stuck.
SETTLE_SECONDS = 60


class Lanes:
    def __init__(self, url, acts, seed, ledger, prefix=""):
        """`prefix` begins every id that the episodes use."""
        self.client = Client(url, retry_timeout="10m")
        self._hasty_client = Client(url, retry_timeout=0)
        self._acts, self._seed, self._ledger, self._prefix = acts, seed, ledger, prefix
        self._is_over = False
        self._under_way = set()

    async def __aenter__(self):
        self._tasks = [asyncio.create_task(self._run(*it)) for it in enumerate(self._acts)]
        return self

    async def __aexit__(self, *_):
        await self._cancel()
        await self.client.close()
        await self._hasty_client.close()

    @property
    def has_played_every_kind(self):
        return all(self._ledger.counts[f"episodes of {act.__name__}"] for act in self._acts)

    def wind_down(self):
        """The episodes under way are the last."""
        self._is_over, self._ledger.bulk_allowance = True, math.inf

    async def settle(self):
        self.wind_down()
        await asyncio.wait(self._tasks, timeout=SETTLE_SECONDS)
        self._ledger.breaches += [f"stuck: {name}" for name in sorted(self._under_way)]
        await self._cancel()

    async def _cancel(self):
        self._is_over = True
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks, timeout=SETTLE_SECONDS)

    async def _run(self, lane, act):
        for number in itertools.count():
            if self._is_over:
                return
            name = f"{self._prefix}{act.__name__}-{lane}-{number}"
            random = Random(f"{self._seed} {name}")
            episode = Episode(name, self.client, self._hasty_client, random, self._ledger)
            self._under_way.add(name)
            try:
                await act(episode)
            except Exception as error:
                episode.report([f"failed: {error!r}"])
            self._under_way.remove(name)
            self._ledger.counts.update(["episodes", f"episodes of {act.__name__}"])
