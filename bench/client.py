"""A system's client process: `python -m bench.client DRIVER ADDRESS...`.

It runs a load for each line of JSON that it reads, and answers with a line.
"""

import asyncio
import gc
import importlib
import json
import os
import sys
import traceback

import uvloop

from bench.loads import LOADS
from bench.measure import Window, explain


async def serve(driver_name: str, *addresses: str) -> None:
    # Whatever a library prints goes to the log, not among the answers.
    answers, sys.stdout = sys.stdout, sys.stderr
    driver = await importlib.import_module(f"bench.drivers.{driver_name}").connect(*addresses)
    gc.freeze()
    print("{}", file=answers, flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        order = json.loads(line)
        try:
            load = LOADS[order["load"]]
            answer = json.dumps(await load(driver, Window(**order["window"]), **order["options"]))
        except Exception as error:
            traceback.print_exc()
            answer = json.dumps({"error": explain(error)})
        print(answer, file=answers, flush=True)
    # Some drivers leave threads that would keep the process alive.
    os._exit(0)


if __name__ == "__main__":
    uvloop.run(serve(*sys.argv[1:]))
