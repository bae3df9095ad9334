"""Hands a worker an agent's activities, and answers a chat's turns with the agent."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Generic, TypeVar

from pydantic_ai import (
    AgentRunResult,
    DeferredToolRequests,
    DeferredToolResults,
    ModelMessagesTypeAdapter,
    RunContext,
    ToolDenied,
    capture_run_messages,
)
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import AbstractCapability, ReinjectSystemPrompt
from pydantic_ai.exceptions import AgentRunError, FallbackExceptionGroup, UserError
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    ToolReturnPart,
    UserContent,
)
from pydantic_ai.models import infer_model

from tailrace import workflow
from tailrace.contrib.agents.screen import NO_RESULT, screen, text_to_answer
from tailrace.contrib.chat import ChatError, ToolCall, Turn, plain_message
from tailrace.contrib.pydantic_ai.durability import TailraceDurability
from tailrace.interceptors import Plugin

Output = TypeVar("Output")

_RUN_ERRORS = (AgentRunError, FallbackExceptionGroup)


class _AskThePerson(AbstractCapability[Any]):
    async def handle_deferred_tool_calls(
        self, ctx: RunContext[Any], *, requests: DeferredToolRequests
    ) -> DeferredToolResults | None:
        calls = [
            ToolCall(it.tool_call_id, it.tool_name, it.args_as_dict()) for it in requests.approvals
        ]
        if not calls:
            return None
        results = DeferredToolResults()
        for call, decision in zip(calls, await screen().ask(calls), strict=True):
            denial = ToolDenied(decision.reason) if decision.reason else ToolDenied()
            results.approvals[call.id] = decision.approved or denial
        return results


def _with_every_result(messages: list[ModelMessage]) -> list[ModelMessage]:
    """pydantic-ai refuses a new prompt after a response whose calls have no results."""
    if not (messages and isinstance(last := messages[-1], ModelResponse) and last.tool_calls):
        return messages
    now = workflow.now()
    results = [
        ToolReturnPart(it.tool_name, NO_RESULT, it.tool_call_id, timestamp=now, outcome="failed")
        for it in last.tool_calls
    ]
    return [*messages, ModelRequest(results, timestamp=now)]


class DurableAgent(Plugin, Generic[Output]):
    """A worker's plugin for `agent`, which has a `TailraceDurability` among its capabilities."""

    def __init__(self, agent: AbstractAgent[Any, Output]) -> None:
        durability = TailraceDurability.from_agent(agent)
        if durability is None:
            raise UserError("Make the agent with `capabilities=[TailraceDurability()]`.")
        super().__init__(
            activities=durability.get_durable_operation_backend().registrations(),
            failure_exception_types=_RUN_ERRORS,
            running=self._with_provider_imported,
        )
        self.agent = agent

    @asynccontextmanager
    async def _with_provider_imported(self) -> AsyncIterator[None]:
        """Importing a provider's library takes longer than workflow code may block."""
        if isinstance(self.agent.model, str):
            with suppress(UserError):  # One of the agent's capabilities may know the name.
                infer_model(self.agent.model)
        yield

    async def answer(
        self, turn: Turn, prompt: str | Sequence[UserContent] | None = None, **options: Any
    ) -> AgentRunResult[Output]:
        """In `ChatWorkflow.answer`: runs the agent on the conversation, and asks for approvals.

        Args:
            turn: Its history must hold only what this method remembered.
            prompt: What the model is given. The default is the person's text.
            options: For `Agent.run`, such as `deps`.
        """
        run_id = str(workflow.uuid4())
        # The system prompt is kept in the first turn, which a long chat forgets.
        own = [_AskThePerson(), ReinjectSystemPrompt[Any]()]
        options["capabilities"] = [*options.get("capabilities", ()), *own]
        with screen().answering(), capture_run_messages() as messages:
            try:
                return await self.agent.run(
                    text_to_answer(turn) if prompt is None else prompt,
                    message_history=ModelMessagesTypeAdapter.validate_python(turn.history),
                    run_id=run_id,
                    **options,
                )
            except _RUN_ERRORS as error:
                raise ChatError(plain_message(error)) from error
            finally:
                new = _with_every_result(
                    [it for it in messages if it.run_id == run_id and it.parts]
                )
                turn.remember(*ModelMessagesTypeAdapter.dump_python(new, mode="json"))
