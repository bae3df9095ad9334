"""The clients of a storm that begins on release 0.1. `upgrade.py` runs this on that release's SDK.

It prints its ledger as a line of JSON at each step, and a line of input starts the next step.
"""

import asyncio
import json
import logging
import sys

import tailrace
from tests.faults.episodes import Ledger
from tests.faults.lanes import RELEASED_LANES, Lanes

# Each bulk lane writes about one stream to its close, and leaves the next half way.
BULK_RECORDS = 160_000
LOOK_SECONDS = 0.1


async def main(url, seed):
    ledger = Ledger(bulk_allowance=BULK_RECORDS)

    def tell():
        news = {"sdk": tailrace.__file__, "counts": ledger.counts, "breaches": ledger.breaches}
        print(json.dumps(news), flush=True)
        ledger.breaches.clear()

    def has_written_enough():
        is_half_way = ledger.counts["acknowledged records in bulk"] >= BULK_RECORDS
        return is_half_way and lanes.has_played_every_kind

    async with Lanes(url, RELEASED_LANES, seed, ledger, prefix="released-") as lanes:
        while not (has_written_enough() or ledger.breaches):
            await asyncio.sleep(LOOK_SECONDS)
        tell()
        # The release's server is killed, and today's take over.
        await asyncio.to_thread(sys.stdin.readline)
        lanes.wind_down()
        tell()
        storm = asyncio.ensure_future(asyncio.to_thread(sys.stdin.readline))
        while not storm.done():
            await asyncio.wait([storm], timeout=LOOK_SECONDS)
            if ledger.breaches:
                tell()
        await lanes.settle()
        await ledger.read_all_again()
        tell()


if __name__ == "__main__":
    logging.getLogger("tailrace").setLevel(logging.ERROR)
    asyncio.run(main(*sys.argv[1:]))
