"""The long run, behind `scripts/faults`."""

import asyncio
import logging
import secrets
import shutil
import sys
import tempfile
import time
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser
from pathlib import Path

from tests.faults.storm import KILLS, Storm


def main():
    parser = ArgumentParser(
        prog="scripts/faults",
        description="Kills nodes, workers and PostgreSQL under load, and checks the promises.",
        formatter_class=ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--kills", type=int, default=200, help="at least this many")
    parser.add_argument("--records", type=int, default=500_000, help="at least this many")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="of the faults")
    given = parser.parse_args()
    logging.getLogger("tailrace").setLevel(logging.ERROR)
    folder, start = Path(tempfile.mkdtemp(prefix="tailrace-faults-")), time.monotonic()

    def show_progress(ledger):
        kills, records = sum(map(ledger.counts.get, KILLS)), ledger.counts["acknowledged records"]
        print(f"{time.monotonic() - start:.0f} s: {kills} kills, {records:,} records", flush=True)

    print(f"seed {given.seed}; the logs are in {folder}, and stay if the run fails", flush=True)
    storm = Storm(
        folder, given.seed, kills=given.kills, records=given.records, on_progress=show_progress
    )
    ledger = asyncio.run(storm.run())
    show_progress(ledger)
    for name, count in sorted(ledger.counts.items()):
        print(f"{count:>10,} {name}")
    print(*ledger.breaches, f"{len(ledger.breaches):>10,} broken promises", sep="\n")
    if ledger.breaches:
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
