"""Appends a small record and reads it, every 50 ms: `python -m bench.limits.bystander STREAM_URL`.

For each line that it is sent, it prints its errors and its longest wait since the last. It has a
process of its own, so that it measures the server and not the load's client.
"""

import asyncio
import json
import sys
import time

import aiohttp
import uvloop

INTERVAL_SECONDS = 0.05


class Bystander:
    def __init__(self) -> None:
        self.errors = 0
        self.longest_wait = 0.0
        self.turn = asyncio.Lock()

    async def call_forever(self, session: aiohttp.ClientSession, url: str) -> None:
        calls = [("POST", url, {"records": [{"body": 1}]}), ("GET", f"{url}?last_n=1", None)]
        while True:
            async with self.turn:
                for method, target, body in calls:
                    start = time.monotonic()
                    try:
                        async with session.request(method, target, json=body) as response:
                            await response.read()
                            self.errors += not response.ok
                    except (aiohttp.ClientError, TimeoutError):
                        self.errors += 1
                    self.longest_wait = max(self.longest_wait, time.monotonic() - start)
            await asyncio.sleep(INTERVAL_SECONDS)


async def main(stream_url: str) -> None:
    bystander = Bystander()
    async with aiohttp.ClientSession() as session:
        calling = asyncio.create_task(bystander.call_forever(session, f"{stream_url}/records"))
        while await asyncio.to_thread(sys.stdin.readline):
            # A call that is still waiting belongs to the time that is being asked about.
            async with bystander.turn:
                print(json.dumps([bystander.errors, bystander.longest_wait]), flush=True)
                bystander.errors, bystander.longest_wait = 0, 0.0
        calling.cancel()


if __name__ == "__main__":
    uvloop.run(main(sys.argv[1]))
