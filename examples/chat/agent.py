"""A support agent. One workflow is one chat, and each message is one call of `answer`."""

from model import Call, Question, ask_model
from pydantic import BaseModel, PositiveInt, ValidationError

from tailrace import RetryPolicy, activity, workflow
from tailrace.contrib.chat import (
    ChatError,
    ChatState,
    ChatWorkflow,
    ToolCall,
    Turn,
    publish_tool_error,
    publish_tool_output,
)

MAX_MODEL_CALLS_PER_TURN = 5
INSTRUCTIONS = {"role": "system", "content": "You are a shop's support agent. Be brief."}


class Refund(BaseModel):
    """Give a customer money back for an order."""

    order_id: str
    dollars: PositiveInt


TOOLS = [
    {"type": "function", "function": {"name": "refund", "parameters": Refund.model_json_schema()}}
]


@activity.defn
async def refund(request: Refund) -> str:
    # An activity can run twice, so a real payment would be given this as its idempotency key.
    reference = f"{activity.info().run_id}/{activity.info().activity_id}"
    activity.logger.info("Refunding %s as %s", request, reference)
    return f"Refunded ${request.dollars} for order {request.order_id}."


@workflow.defn
class Support(ChatWorkflow):
    @workflow.run
    async def run(self, state: ChatState) -> None:
        await self.converse(state)

    async def answer(self, turn: Turn) -> None:
        messages = [INSTRUCTIONS, *turn.history]

        def add(*new: object) -> None:
            messages.extend(new)
            turn.remember(*new)

        add({"role": "user", "content": turn.text})
        for _ in range(MAX_MODEL_CALLS_PER_TURN):
            reply = await workflow.execute_activity(
                ask_model,
                Question(self.prompts.store(messages), TOOLS),
                start_to_close_timeout="5m",
                heartbeat_timeout="10s",
                retry_policy=RetryPolicy(maximum_attempts=3),
            )
            if not reply.calls:
                add(reply.as_message([]))
                return
            for call in reply.calls:
                # Together, because a provider refuses a history with a call that has no result.
                result = {"role": "tool", "tool_call_id": call.id, "content": await self.use(call)}
                add(reply.as_message([call]), result)
        raise ChatError("The agent took too many steps, and gave up.")

    async def use(self, call: Call) -> str:
        if call.name != "refund":
            publish_tool_error(call.id, "There is no such tool.")
            return f"There is no tool {call.name}."
        try:
            request = Refund.model_validate(call.input)
        except ValidationError as error:
            problem = f"{'.'.join(map(str, error.errors()[0]['loc']))}: {error.errors()[0]['msg']}."
            publish_tool_error(call.id, problem)
            return f"That refund is not valid. {problem}"
        [decision] = await self.ask_approval([ToolCall(call.id, call.name, call.input)])
        if not decision.approved:
            return "The refund was not approved."
        result = await workflow.execute_activity(refund, request, start_to_close_timeout="1m")
        publish_tool_output(call.id, result)
        return result
