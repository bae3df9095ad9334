"""A support agent. One workflow is one conversation, and its `output` stream is what people see."""

from dataclasses import dataclass

from model import Message, Prompt, ToolCall, ask_model
from pydantic import BaseModel, PositiveInt, ValidationError

from tailrace import ActivityError, RetryPolicy, activity, workflow

MAX_REMEMBERED_TURNS = 20
MAX_MODEL_CALLS_PER_TURN = 5
INSTRUCTIONS = {"role": "system", "content": "You are a shop's support agent. Be brief."}

Turn = list[Message]


class Refund(BaseModel):
    """Give a customer money back for an order."""

    order_id: str
    dollars: PositiveInt


TOOLS = [
    {"type": "function", "function": {"name": "refund", "parameters": Refund.model_json_schema()}}
]


@dataclass
class Decision:
    approval_id: str
    approved: bool


@activity.defn
async def refund(request: Refund) -> str:
    # An activity can run twice, so a real payment would be given this as its idempotency key.
    reference = f"{activity.info().run_id}/{activity.info().activity_id}"
    activity.logger.info("Refunding %s as %s", request, reference)
    return f"Refunded ${request.dollars} for order {request.order_id}."


@workflow.defn
class Chat:
    def __init__(self, turns: list[Turn]) -> None:
        self.turns = turns
        self.inbox: list[str] = []
        self.awaited_approval: str | None = None
        self.is_approved = False
        self.output = workflow.stream("output")

    @workflow.run
    async def run(self, turns: list[Turn]) -> None:
        while self.inbox or not workflow.info().continue_as_new_suggested:
            try:
                await workflow.wait_condition(lambda: self.inbox, timeout="7d")
            except TimeoutError:
                return
            try:
                await self.answer(self.inbox.pop(0))
            except ActivityError as error:
                self.output.publish(f"The agent gave up: {error.cause}", topic="note")
        # A fresh history, with the same stream: the page stays connected.
        workflow.continue_as_new(self.turns)

    @workflow.signal
    def say(self, text: str) -> None:
        self.output.publish(text, topic="user")
        self.inbox.append(text)

    @workflow.update
    def decide(self, decision: Decision) -> None:
        self.awaited_approval, self.is_approved = None, decision.approved

    @decide.validator
    def check_decision(self, decision: Decision) -> None:
        if decision.approval_id != self.awaited_approval:
            raise ValueError("That request is no longer open.")

    async def answer(self, text: str) -> None:
        turn: Turn = [{"role": "user", "content": text}]
        self.turns = [*self.turns, turn][-MAX_REMEMBERED_TURNS:]
        for _ in range(MAX_MODEL_CALLS_PER_TURN):
            messages = [INSTRUCTIONS, *(message for each in self.turns for message in each)]
            reply = await workflow.execute_activity(
                ask_model,
                Prompt(messages, TOOLS),
                start_to_close_timeout="5m",
                heartbeat_timeout="10s",
                retry_policy=RetryPolicy(maximum_attempts=4),
            )
            turn.append(reply.as_message())
            if not reply.tool_calls:
                return
            for call in reply.tool_calls:
                result = await self.use_tool(call)
                self.output.publish(result, topic="note")
                turn.append({"role": "tool", "tool_call_id": call.id, "content": result})
        self.output.publish("The agent gave up: it took too many steps.", topic="note")

    async def use_tool(self, call: ToolCall) -> str:
        if call.name != "refund":
            return f"There is no tool {call.name}."
        try:
            request = Refund.model_validate_json(call.arguments)
        except ValidationError as error:
            return f"Bad arguments: {error.json(include_url=False)}"
        if not await self.ask_person(f"Refund ${request.dollars} for order {request.order_id}?"):
            return "The refund was not approved."
        return await workflow.execute_activity(refund, request, start_to_close_timeout="1m")

    async def ask_person(self, question: str) -> bool:
        """The wait holds no worker, and outlasts any restart."""
        self.awaited_approval = approval_id = str(workflow.uuid4())
        self.output.publish({"id": approval_id, "question": question}, topic="approval")
        try:
            await workflow.wait_condition(lambda: self.awaited_approval is None, timeout="3d")
        except TimeoutError:
            self.decide(Decision(approval_id, approved=False))
        self.output.publish({"id": approval_id, "approved": self.is_approved}, topic="decision")
        return self.is_approved
