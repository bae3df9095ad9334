import pytest

from tailrace import RetryPolicy, WorkflowFailureError, activity
from tests.support import eventually_async

QUICK_RETRIES = RetryPolicy(initial_interval="10ms")


@activity.defn
async def echo(value):
    return value


async def events_of(handle, *types):
    return [event async for event in handle.history() if event["type"] in types]


async def wait_for_event(handle, event_type, count=1):
    async def found():
        return (await events_of(handle, event_type))[count - 1 : count]

    return (await eventually_async(found))[0]


async def failure_of(handle):
    with pytest.raises(WorkflowFailureError) as caught:
        await handle.result()
    return caught.value.cause
