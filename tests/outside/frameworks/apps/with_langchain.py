"""The graph that LangChain's `create_agent` builds, with its middleware for approvals."""

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver

from tailrace.contrib.langgraph import DurableGraph
from tests.outside.frameworks.apps import shop
from tests.outside.frameworks.apps.with_langgraph import Customer, look_up


@tool
async def refund(order: str) -> str:
    """Pays an order back."""
    shop.note_call("refund", order)
    return "refunded"


agent = create_agent(
    ChatOpenAI(model="m", max_retries=0, use_responses_api=True),
    [look_up, refund],
    system_prompt=shop.INSTRUCTIONS,
    context_schema=Customer,
    middleware=[HumanInTheLoopMiddleware({"refund": True})],
    checkpointer=InMemorySaver(),
)
durable = DurableGraph(agent, options=shop.OPTIONS)


async def answer(turn):
    await durable.answer(turn, context=Customer(turn.owner))
