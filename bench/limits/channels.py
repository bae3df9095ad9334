"""The limits of notification channels."""

from functools import partial

from bench.limits.caller import command, for_each, names
from bench.limits.rig import Case, Trial
from bench.measure import expect


async def subscribers(trial: Trial, count: int) -> None:
    async with trial.measure("Start runs that subscribe to one channel"):
        await trial.start_many(count, [command("SubscribeNotificationChannel", channel="c")])
    for title in ("Notify each subscriber", "Repeat a notification that each holds"):
        async with trial.measure(title):
            await trial.post("channels/c/notify", counter=1)
    async with trial.measure("Describe a channel's subscribers"):
        expect("listeners", len((await trial.get("channels/c"))["listeners"]), count)


async def callbacks(trial: Trial, count: int) -> None:
    await trial.complete(await trial.first_task())
    # A run is itself one of its linked channel's listeners.
    for kind, path in (("an independent", "channels/c"), ("a linked", "workflows/w/channels/c")):
        register = partial(trial.post, f"{path}/listeners", callback={"url": trial.callback_url})
        async with trial.measure(f"Register callbacks on {kind} channel"):
            await for_each([register] * (count - 1), lambda call: call())
        async with trial.measure(f"Post to the callbacks of {kind} channel"):
            await trial.post(f"{path}/notify")
        listeners = (await trial.get(path))["listeners"]
        expect("posts", sum(it.get("delivered_counter") == 1 for it in listeners), count - 1)
    async with trial.measure("Terminate a run whose channel has callbacks"):
        await trial.post("workflows/w/terminate")


async def of_a_run(trial: Trial, count: int) -> None:
    task = await trial.first_task()
    async with trial.measure("Subscribe to channels"):
        subscribe = command("SubscribeNotificationChannel")
        await trial.complete(task, [subscribe | {"channel": name} for name in names(count)])
    async with trial.measure("Notify each of a run's channels, of both kinds"):
        for name in names(count):
            await trial.post(f"channels/{name}/notify")
            await trial.post(f"workflows/w/channels/{name}/notify")
    largest = {"position": "x" * 1024, "metadata": {"pad": "x" * 2000}}
    async with trial.measure("Send the largest notifications to its linked channels"):
        for name in names(count) * 7:
            await trial.post(f"workflows/w/channels/{name}/notify", **largest)
    async with trial.measure("Terminate a run with channels"):
        await trial.post("workflows/w/terminate")


async def commands(trial: Trial, count: int) -> None:
    kinds = "SubscribeNotificationChannel", "UnsubscribeNotificationChannel"
    task = await trial.first_task()
    async with trial.measure("Join and leave channels in one task"):
        visits = [command(kind, channel=name) for name in names(count // 2) for kind in kinds]
        await trial.complete(task, visits)


async def ring(trial: Trial, count: int) -> None:
    notify = partial(trial.post, "channels/c/notify", metadata={"pad": "x" * 2000})
    async with trial.measure("Fill a channel's ring"):
        await for_each(range(count), lambda _: notify())
    await trial.measure_one("Notify a channel with a full ring", notify)
    async with trial.measure("Read a ring"):
        await trial.get("channels/c/notifications?after_counter=0")
    await for_each(names(count), lambda name: trial.post(f"channels/{name}/notify"))
    async with trial.measure("List as many channels"):
        await trial.get("channels?page_size=1000")


CASES = [
    Case("subscribers", 1000, "listeners", subscribers),
    Case("callbacks", 1000, "listeners", callbacks),
    Case("run-channels", 32, "channels", of_a_run, repeats=2),
    Case("channel-commands", 10_000, "commands", commands),
    Case("ring", 1000, "notifications", ring),
]
