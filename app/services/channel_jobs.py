"""The later work of channels: fan-out, and posts to callbacks."""

import asyncio
from collections import Counter
from collections.abc import Awaitable
from datetime import timedelta
from functools import partial

from ..engine.channel import callbacks, notifying
from ..engine.channel.destinations import Origin
from ..engine.channel.notifying import Listener
from ..engine.channel.state import CallbackKey
from ..engine.jobs import FanOut, Post
from ..engine.namespace import Namespace
from ..engine.workflow.executions import workflow_key
from .callbacks import Poster, origin_of
from .committer import Committer
from .viewer import Viewer

# Fan-out goes a few listeners at a time, so that no client's write waits behind a thousand of them.
HAND_OVERS_AT_ONCE = 20
# A listener that takes longer is left to a job of its own.
HAND_OVER_TIMEOUT_SECONDS = 2.0
# Slow endpoints must leave the job runner room for timers, and one must leave room for others.
# A namespace may have as many in flight as there is still room for, so at most half.
MAX_POSTS_IN_FLIGHT = 1024
MAX_POSTS_PER_ORIGIN = 64
WAIT_FOR_ROOM = timedelta(milliseconds=250)


class ChannelJobs:
    def __init__(self, committer: Committer, viewer: Viewer, poster: Poster) -> None:
        self._committer, self._viewer, self._poster = committer, viewer, poster
        self._posts: Counter[Origin] = Counter()
        self._namespace_posts: Counter[str] = Counter()

    async def fan_out(self, namespace: Namespace, job: FanOut) -> None:
        """A listener that cannot be reached delays no other, and only it is tried again."""
        if job.only is not None:
            await self._hand_over(namespace, job, job.only)
            return
        look = partial(notifying.listeners, incarnation=job.incarnation)
        listeners = await self._viewer.view(namespace, look)
        remaining = iter(listeners)
        missed: list[Listener] = []

        async def hand_over_remaining() -> None:
            for listener in remaining:
                try:
                    async with asyncio.timeout(HAND_OVER_TIMEOUT_SECONDS):
                        await self._hand_over(namespace, job, listener)
                except Exception:
                    missed.append(listener)

        await asyncio.gather(*(hand_over_remaining() for _ in listeners[:HAND_OVERS_AT_ONCE]))
        if missed:
            retry = partial(notifying.retry_alone, job=job, missed=missed)
            await self._committer.commit(namespace, retry)

    def _hand_over(self, namespace: Namespace, job: FanOut, listener: Listener) -> Awaitable[None]:
        if isinstance(listener, str):
            key = CallbackKey(namespace.name, job.incarnation, listener)
            offer = partial(callbacks.offer, key=key, notification=job.notification)
            return self._committer.commit(namespace, offer, key)
        hand = partial(notifying.hand_to_run, subscriber=listener, notification=job.notification)
        run = workflow_key(namespace.name, listener.workflow_id)
        return self._committer.commit(namespace, hand, run)

    async def post(self, namespace: Namespace, job: Post) -> timedelta | None:
        key = callbacks.key_of(namespace.name, job)
        attempt = await self._viewer.view(namespace, partial(callbacks.next_attempt, job=job), key)
        if attempt is None:
            return None
        origin, posts = origin_of(attempt.endpoint.url), self._posts
        room = MAX_POSTS_IN_FLIGHT - posts.total()
        if posts[origin] >= MAX_POSTS_PER_ORIGIN or self._namespace_posts[namespace.name] >= room:
            return WAIT_FOR_ROOM
        posts[origin] += 1
        self._namespace_posts[namespace.name] += 1
        try:
            answer = await self._poster.post(attempt)
        finally:
            self._namespace_posts[namespace.name] -= 1
            posts[origin] -= 1
            if not posts[origin]:
                del posts[origin]
        posted = attempt.notification.counter
        record = partial(callbacks.record_answer, job=job, posted=posted, answer=answer)
        return await self._committer.commit(namespace, record, key)
