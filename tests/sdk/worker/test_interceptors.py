"""Interceptors see every call into and out of user code, and plugins bundle them."""

from contextlib import asynccontextmanager
from contextvars import ContextVar

from tailrace import Interceptor, Plugin, Replayer, Worker, activity, workflow
from tailrace.interceptors import (
    ActivityInboundInterceptor,
    ActivityOutboundInterceptor,
    WorkflowInboundInterceptor,
    WorkflowOutboundInterceptor,
)

trail = ContextVar("trail", default="")


class Tracing(Interceptor):
    """Hands the names of all the calls so far down through headers."""

    def __init__(self):
        self.calls = []

    def intercept_activity(self, next_link):
        calls = self.calls

        class Outbound(ActivityOutboundInterceptor):
            def heartbeat(self, details):
                calls.append(f"heartbeat {details}")
                self.next.heartbeat(details)

        class Inbound(ActivityInboundInterceptor):
            def init(self, outbound):
                self.next.init(Outbound(outbound))

            async def execute_activity(self, call):
                trail.set(call.headers["trail"])
                return await self.next.execute_activity(call)

        return Inbound(next_link)

    def intercept_workflow(self, next_link):
        return Inbound(next_link, self.calls)


def stamped(call):
    call.headers["trail"] = f"{trail.get()}/{call.name}"
    return call


class Outbound(WorkflowOutboundInterceptor):
    def start_activity(self, call):
        call.options["start_to_close_timeout"] = 60
        return self.next.start_activity(stamped(call))

    def start_local_activity(self, call):
        return self.next.start_local_activity(stamped(call))

    async def start_child_workflow(self, call):
        return await self.next.start_child_workflow(stamped(call))

    async def signal_child_workflow(self, call):
        await self.next.signal_child_workflow(stamped(call))

    async def signal_external_workflow(self, call):
        await self.next.signal_external_workflow(stamped(call))

    def continue_as_new(self, call):
        self.next.continue_as_new(stamped(call))


class Inbound(WorkflowInboundInterceptor):
    def __init__(self, next_link, calls):
        super().__init__(next_link)
        self.calls = calls

    def init(self, outbound):
        self.next.init(Outbound(outbound))

    async def execute_workflow(self, call):
        trail.set(call.headers.get("trail", ""))
        return await self.next.execute_workflow(call)

    async def handle_signal(self, call):
        trail.set(call.headers["trail"])
        await self.next.handle_signal(call)

    async def handle_query(self, call):
        return f"{await self.next.handle_query(call)}!"

    def handle_update_validator(self, call):
        self.calls.append(f"validate {call.id}")
        self.next.handle_update_validator(call)

    async def handle_update_handler(self, call):
        call.args = [call.args[0].upper()]
        return await self.next.handle_update_handler(call)


@activity.defn
def where():
    activity.heartbeat("here")
    return trail.get()


@workflow.defn
class Child:
    def __init__(self):
        self.trails = []

    @workflow.run
    async def run(self, trails=None):
        if trails is None:
            await workflow.wait_condition(lambda: len(self.trails) == 2)
            workflow.continue_as_new(self.trails)
        local = await workflow.execute_local_activity(where, start_to_close_timeout=60)
        return [*trails, local, await workflow.execute_activity(where)]

    @workflow.signal
    def poke(self):
        self.trails.append(trail.get())


@workflow.defn
class Parent:
    word = None

    @workflow.run
    async def run(self):
        await workflow.wait_condition(lambda: self.word)
        child = await workflow.start_child_workflow(Child.run)
        await child.signal(Child.poke)
        await workflow.get_external_workflow_handle(child.id).signal(Child.poke)
        return await child

    @workflow.update
    def say(self, word: str):
        self.word = word

    @workflow.query
    def said(self):
        return self.word


async def test_a_plugins_interceptor_carries_headers_through_every_call(client, cache):
    tracing = Tracing()

    @asynccontextmanager
    async def running():
        tracing.calls.append("open")
        yield
        tracing.calls.append("close")

    plugin = Plugin(interceptors=[tracing], workflows=[Child], activities=[where], running=running)
    options = {"workflows": [Parent, Child], "max_cached_workflows": cache}
    async with Worker(client, task_queue="q", plugins=[plugin], **options):
        handle = await client.start_workflow(Parent.run, id="w", task_queue="q")
        await handle.execute_update(Parent.say, "go", update_id="u")
        assert await handle.result() == ["/poke", "/poke", *["/Child/Child/where"] * 2]
        assert await handle.query(Parent.said) == "GO!"
    assert tracing.calls == ["open", "validate u", "heartbeat here", "heartbeat here", "close"]
    # An interceptor that only watches adds no command, so it can come and go.
    Replayer([Parent]).replay(await handle.fetch_history())


async def test_the_first_interceptor_is_the_outermost(client, worker):
    class Brackets(Interceptor):
        def __init__(self, pair):
            self.pair = pair

        def intercept_activity(self, next_link):
            opening, closing = self.pair

            class Link(ActivityInboundInterceptor):
                async def execute_activity(self, call):
                    return opening + await self.next.execute_activity(call) + closing

            return Link(next_link)

    async with worker(where, interceptors=[Brackets("()"), Brackets("[]")]):
        options = {"id": "a", "task_queue": "q", "start_to_close_timeout": 60}
        assert await client.execute_activity(where, **options) == "([])"
