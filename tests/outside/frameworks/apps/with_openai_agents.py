from dataclasses import dataclass

from agents import Agent, OpenAIChatCompletionsModel, RunContextWrapper, function_tool, handoff
from openai import AsyncOpenAI
from pydantic import BaseModel

from tailrace import workflow
from tailrace.contrib.openai_agents import DurableAgent
from tests.outside.frameworks.apps import shop


@dataclass
class Customer:
    name: str
    last_order: str = ""


class Parcel(BaseModel):
    weight: int


@function_tool
def look_up(context: RunContextWrapper[Customer], order: str) -> str:
    shop.note_call("look_up", order)
    context.context.last_order = order
    return f"for-{context.context.name}"


@function_tool(needs_approval=True)
async def refund(order: str) -> str:
    shop.note_call("refund", order)
    return "refunded"


@function_tool
def weigh(order: str) -> Parcel:
    return Parcel(weight=3)


older_api = OpenAIChatCompletionsModel("m", AsyncOpenAI())
post = Agent("post", instructions="You know parcels.", tools=[weigh], model=older_api)
clerk = Agent("clerk", tools=[refund])
agent = Agent(
    "shop",
    instructions=shop.INSTRUCTIONS,
    tools=[look_up, refund, clerk.as_tool("ask_refund", "Asks the clerk.")],
    handoffs=[handoff(post)],
)
durable = DurableAgent(
    agent,
    context_type=Customer,
    options=shop.OPTIONS,
    model_options=shop.MODEL_OPTIONS,
    tool_options={"refund": shop.REFUND_OPTIONS},
)


async def answer(turn):
    customer = Customer(turn.owner)
    await durable.answer(turn, context=customer)
    workflow.stream().publish({"type": "data-order", "data": customer.last_order})
