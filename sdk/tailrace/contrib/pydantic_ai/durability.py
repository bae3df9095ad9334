"""The capability that makes an agent's model and tool calls activities."""

from collections.abc import AsyncIterable, Mapping
from datetime import datetime
from typing import Any

from pydantic_ai import AgentRunResult, RunContext, durable_exec

# pydantic-ai gives its own engines these two, and has no public name for either.
from pydantic_ai._utils import disable_threads, override_now_utc
from pydantic_ai.capabilities import WrapRunHandler
from pydantic_ai.durable_exec import DurableRunContext
from pydantic_ai.exceptions import UserError
from pydantic_ai.messages import AgentStreamEvent
from pydantic_ai.models import Model
from pydantic_ai.tools import AgentDepsT

from tailrace import workflow
from tailrace.contrib.agents.options import merged
from tailrace.contrib.pydantic_ai.backend import Backend
from tailrace.contrib.pydantic_ai.showing import show_outcome, show_tokens
from tailrace.contrib.pydantic_ai.transports import ENGINE_SPEC, Contexts, Transports
from tailrace.workflow import ActivityOptions


class TailraceDurability(durable_exec.BaseDurabilityCapability[AgentDepsT]):
    """Put it last in an agent's `capabilities`. Outside a workflow it changes nothing.

    Args:
        options: For all the agent's activities, over the defaults.
        model_options: For model calls, over `options`.
        tool_options: For the calls of a tool, by its name, over `options`.
        show: Whether tokens and tool calls go to the stream `output`.
        models: Model instances that a run may choose besides the agent's own, by an id for each.
        name: What the activities' names start with. The default is the agent's name.
        run_context_type: A subclass can send tools more of the run's context, such as `prompt`.
    """

    engine_spec = ENGINE_SPEC

    def __init__(
        self,
        *,
        options: ActivityOptions | None = None,
        model_options: ActivityOptions | None = None,
        tool_options: Mapping[str, ActivityOptions] | None = None,
        show: bool = True,
        models: Mapping[str, Model] | None = None,
        name: str | None = None,
        run_context_type: type[DurableRunContext[Any]] = DurableRunContext,
    ) -> None:
        super().__init__(models=models, event_stream_handler=show_tokens, name=name)
        common = merged(options)
        by_tool = {tool: merged(options, it) for tool, it in (tool_options or {}).items()}
        self._options = durable_exec.RoleBasedOperationConfig(
            model=merged(options, model_options),
            event=common,
            capability=common,
            tool=common,
            resolve_tool=lambda _id, _tool, tool_name: by_tool.get(tool_name, common),
        )
        self._shows = show
        self._run_context_type = run_context_type
        self._backend: Backend | None = None

    def get_durable_operation_backend(self) -> Backend:
        """Each agent binds its own copy of the capability, which then makes its backend."""
        if self.agent is None:
            raise UserError("This TailraceDurability belongs to no agent.")
        if self._backend is None:
            self._backend = Backend(
                namer=durable_exec.JournalOperationNamer(self.name),
                config=self._options,
                is_shown=self._shows,
                parameter_transports=Transports(Contexts(self.agent, self._run_context_type)),
            )
        return self._backend

    @property
    def in_durable_context(self) -> bool:
        return workflow.in_workflow()

    def get_default_run_id(self) -> str | None:
        return str(workflow.uuid4()) if self.in_durable_context else None

    def get_default_conversation_id(self, run_id: str) -> str | None:
        return durable_exec.conversation_id_from_run_id(run_id) if self.in_durable_context else None

    async def get_run_start_time(self, run_id: str) -> datetime | None:
        return workflow.now() if self.in_durable_context else None

    async def durable_sleep(self, seconds: float) -> None:
        await workflow.sleep(max(seconds, 0))

    async def wrap_run(
        self, ctx: RunContext[AgentDepsT], *, handler: WrapRunHandler
    ) -> AgentRunResult[Any]:
        if not self.in_durable_context:
            return await handler()
        replays = durable_exec.replay_scope(is_replaying=workflow.is_replaying)
        with disable_threads(), override_now_utc(workflow.now), replays:
            return await super().wrap_run(ctx, handler=handler)

    @property
    def has_wrap_run_event_stream(self) -> bool:
        return self._shows and self.in_durable_context

    async def wrap_run_event_stream(
        self, ctx: RunContext[AgentDepsT], *, stream: AsyncIterable[AgentStreamEvent]
    ) -> AsyncIterable[AgentStreamEvent]:
        """The base class would spend an activity on each event. A workflow can publish itself."""
        try:
            async for event in stream:
                if self.has_wrap_run_event_stream:
                    show_outcome(event)
                yield event
        finally:
            if close := getattr(stream, "aclose", None):
                await close()
