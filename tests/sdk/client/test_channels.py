from contextlib import aclosing

import pytest

import tailrace


async def test_notifications_are_polled_and_followed(client):
    channel = client.channel("a/b")
    assert (await channel.poll()).notifications == []
    assert (await channel.notify(position="p", metadata={"k": 1})).advanced
    assert not (await channel.notify(1)).advanced
    assert (await channel.poll()).notifications == [tailrace.Notification("a/b", 1, "p", {"k": 1})]

    async with aclosing(channel.follow()) as notifications:
        assert (await anext(notifications)).counter == 1
        await channel.notify(5)
        assert (await anext(notifications)).counter == 5
    assert (await channel.describe()).latest.counter == 5
    assert [it.channel async for it in client.list_channels()] == ["a/b"]


async def test_following_a_linked_channel_ends_with_its_run(client):
    handle = await client.start_workflow("Later", id="w", task_queue="q")
    await handle.channel("c").notify()
    linked_to = []
    async for notification in handle.channel("c"):
        linked_to.append(notification.linked_to.workflow_id)
        await handle.terminate()
    assert linked_to == ["w"]


async def test_a_callback_that_is_not_allowed_names_the_flag(client, server):
    with pytest.raises(tailrace.ApiError, match="--callback-allow"):
        await client.channel("c").register(f"{server.url}/hook")
