"""The demo: a text is streamed word by word, by an activity whose first attempt dies halfway."""

import asyncio

from tailrace import ApplicationError, RetryPolicy, activity, workflow

SECONDS_PER_WORD = 0.3


@activity.defn
async def recite(text: str) -> int:
    words = text.split()
    async with activity.stream("output") as output:
        for position, word in enumerate(words, 1):
            await output.write(word if position == 1 else f" {word}", topic="words")
            await asyncio.sleep(SECONDS_PER_WORD)
            if activity.info().attempt == 1 and position >= len(words) / 2:
                raise ApplicationError("The demo's first attempt dies halfway, on purpose.")
    return len(words)


@workflow.defn
class Demo:
    @workflow.run
    async def run(self, text: str) -> dict[str, int]:
        count = await workflow.execute_activity(
            recite,
            text,
            start_to_close_timeout="1h",
            heartbeat_timeout="20s",
            retry_policy=RetryPolicy(initial_interval="500ms"),
        )
        return {"words": count}
