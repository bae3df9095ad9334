from dataclasses import dataclass

from pydantic_ai import Agent, RunContext, UsageLimits

from tailrace.contrib.pydantic_ai import DurableAgent, TailraceDurability
from tests.outside.frameworks.apps import shop


@dataclass
class Customer:
    name: str


durability = TailraceDurability(
    options=shop.OPTIONS,
    model_options=shop.MODEL_OPTIONS,
    tool_options={"refund": shop.REFUND_OPTIONS},
)
agent = Agent("openai:m", name="shop", deps_type=Customer, capabilities=[durability])
durable = DurableAgent(agent)


@agent.system_prompt
def instructions() -> str:
    return shop.INSTRUCTIONS


@agent.tool
def look_up(ctx: RunContext[Customer], order: str) -> str:
    shop.note_call("look_up", order)
    return f"for-{ctx.deps.name}"


@agent.tool_plain(requires_approval=True)
async def refund(order: str) -> str:
    shop.note_call("refund", order)
    return "refunded"


async def answer(turn):
    await durable.answer(turn, deps=Customer(turn.owner), usage_limits=UsageLimits(request_limit=5))
