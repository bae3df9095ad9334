"""One server process: its configuration, its database and its services."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from ..config import Config
from ..engine.errors import Unavailable
from ..store.database import Database
from . import metrics
from .access import Authenticator
from .callbacks import Poster
from .channel_jobs import ChannelJobs
from .committer import Committer, Hooks
from .dispatch import Dispatcher
from .heavy import heavy_lane_count
from .histories import Histories
from .job_handlers import JobHandlers
from .job_runner import JobRunner
from .namespaces import Namespaces
from .outbound import Outbound
from .peers import Peers
from .pollers import Pollers
from .polls import Polls
from .quotas import Quotas
from .signing import Signer
from .stream_writers import StreamWriters
from .tails import Tails
from .task_tokens import TaskTokens
from .time_skipping import TimeSkipping
from .viewer import VIEWER_LANES, Viewer
from .visibility import Visibility
from .watches import Watches
from .work_metrics import WorkMetrics

logger = logging.getLogger(__name__)

RESTART_DELAY_SECONDS = 1.0

Loop = Callable[[], Awaitable[None]]


class Node:
    """Making one does no I/O. Its loops run inside `async with node.running()`."""

    def __init__(self, config: Config) -> None:
        self.config = config
        # Set on SIGTERM, while the loops still run: whatever waits for a client should stop.
        self.draining = asyncio.Event()
        self.database = Database(
            config.database_url or "postgresql://",
            listen_url=config.listen_database_url,
            pool_size=config.pool_size,
        )
        self.namespaces = Namespaces(self.database)
        self.signer = Signer(self.database)
        outbound = Outbound(config)
        self.access = Authenticator(config, self.signer, outbound)
        self.work_metrics = WorkMetrics(shows_names=config.metrics_names)
        self.quotas = Quotas()
        self.peers = Peers(config, outbound)
        self.task_tokens = TaskTokens(self.signer)
        self.committer = Committer(self.database)
        self.stream_writers = StreamWriters(self.committer, self.task_tokens)
        self.viewer = Viewer(self.database)
        self.watches = Watches(self.database, self.viewer)
        self.tails = Tails(self.watches, self.work_metrics)
        self.histories = Histories(self.database, self.viewer)
        self.dispatcher = Dispatcher(self.database, self.namespaces, self.committer, self.watches)
        self.pollers = Pollers(self.database)
        self.visibility = Visibility(self.database, self.pollers)
        self.polls = Polls(
            self.database,
            self.committer,
            self.viewer,
            self.dispatcher,
            self.histories,
            self.task_tokens,
            self.pollers,
        )
        self.poster = Poster(config.callback_allow, outbound)
        channel_jobs = ChannelJobs(self.committer, self.viewer, self.poster)
        handlers = JobHandlers(self.database, self.namespaces, self.committer, channel_jobs)
        self.jobs = JobRunner(self.database, handlers.run)
        self.time_skipping = TimeSkipping(self.database, self.committer, self.jobs)
        self.committer.hooks = Hooks(
            task_starter=self.dispatcher.quick_starts,
            before_commit=[self.dispatcher.admit_at_once, self.dispatcher.start_at_once],
            after_commit=[
                self.watches.announce,
                self.histories.remember,
                self.dispatcher.announce,
            ],
            after_replies=[
                self.jobs.expect,
                metrics.count_notifications,
                self.work_metrics.count_commit,
            ],
        )

    async def problem(self) -> str | None:
        """Why a load balancer should send this node nothing, if so."""
        if self.draining.is_set():
            return "This server is shutting down."
        if (problem := await self.database.problem()) is not None:
            return problem
        if (cause := self.committer.health.problem()) is not None:
            return f"Commits have stopped: {cause}."
        return None

    def _loops(self) -> list[Loop]:
        return [
            self.database.watch,
            self.namespaces.refresh_forever,
            self.committer.run_quick_lane,
            self.committer.run_waiting_lane,
            self.committer.run_solo_lane,
            *[self.committer.run_heavy_lane] * heavy_lane_count(self.config.pool_size),
            self.committer.health.check_forever,
            *[self.viewer.run_lane] * VIEWER_LANES,
            self.viewer.run_heavy_lane,
            self.watches.listen_forever,
            self.watches.send_hints_forever,
            self.watches.recheck_forever,
            self.dispatcher.recheck_forever,
            self.pollers.write_forever,
            self.jobs.run_forever,
            self.jobs.renew_forever,
        ]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.signer.load()
        tasks = [asyncio.create_task(_keep_running(loop)) for loop in self._loops()]
        try:
            yield
        finally:
            self.draining.set()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await self.peers.close()
            self.database.close()


async def _keep_running(loop: Loop) -> None:
    """A node that has lost a loop would look well and do nothing, so a failed loop starts again."""
    while True:
        try:
            return await loop()
        except Unavailable:
            logger.debug("a loop waits for the database", extra={"loop": loop.__qualname__})
        except Exception:
            logger.exception("a loop failed and will restart", extra={"loop": loop.__qualname__})
        await asyncio.sleep(RESTART_DELAY_SECONDS)
