"""A graph that is built by hand, with a ToolNode, and whose tool calls `interrupt`."""

from dataclasses import dataclass

from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, ToolRuntime, tools_condition
from langgraph.types import interrupt

from tailrace.contrib.langgraph import DurableGraph
from tests.outside.frameworks.apps import shop


@dataclass
class Customer:
    name: str


@tool
def look_up(order: str, runtime: ToolRuntime[Customer]) -> str:
    """Finds an order."""
    assert runtime.state["messages"][-1].tool_calls
    shop.note_call("look_up", order)
    return f"for-{runtime.context.name}"


@tool
def refund(order: str) -> str:
    """Pays an order back."""
    if not interrupt(f"Refund {order}?"):
        return "declined"
    shop.note_call("refund", order)
    return "refunded"


model = ChatOpenAI(model="m", max_retries=0).bind_tools([look_up, refund])


def call_model(state: MessagesState):
    return {"messages": [model.invoke([("system", shop.INSTRUCTIONS), *state["messages"]])]}


builder = StateGraph(MessagesState, context_schema=Customer)
builder.add_node("model", call_model).add_node("tools", ToolNode([look_up, refund]))
builder.add_edge(START, "model").add_edge("tools", "model")
builder.add_conditional_edges("model", tools_condition)
durable = DurableGraph(
    builder.compile(),
    options=shop.OPTIONS,
    node_options={"model": shop.MODEL_OPTIONS},
    tool_options={"refund": shop.REFUND_OPTIONS},
)


async def answer(turn):
    await durable.answer(turn, context=Customer(turn.owner), config={"recursion_limit": 10})
