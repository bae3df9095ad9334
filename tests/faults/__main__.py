"""The long run, behind `scripts/faults`."""

import gc
import logging
import secrets
import shutil
import sys
import tempfile
import time
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser
from pathlib import Path

import uvloop

from app.main import GC_THRESHOLDS
from tests.faults.storm import KILLS, Storm


def main():
    parser = ArgumentParser(
        prog="scripts/faults",
        description="Kills nodes, workers and PostgreSQL under load, and checks the promises.",
        formatter_class=ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--kills", type=int, default=1000, help="at least this many")
    parser.add_argument("--records", type=int, default=5_000_000, help="at least this many")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="of the faults")
    parser.add_argument(
        "--from-release", action="store_true", help="begin on a database that release 0.1 wrote"
    )
    given = parser.parse_args()
    if given.kills < 1:
        parser.error("--kills must be at least 1")
    logging.getLogger("tailrace").setLevel(logging.ERROR)
    folder, start = Path(tempfile.mkdtemp(prefix="tailrace-faults-")), time.monotonic()

    def show_progress(ledger):
        counts = ledger.counts
        print(
            f"{time.monotonic() - start:.0f} s: {sum(counts[kind] for kind in KILLS)} kills, "
            f"{counts['acknowledged records']:,} records, {counts['episodes']:,} episodes",
            flush=True,
        )

    print(f"seed {given.seed}; the logs are in {folder}, and stay if the run fails", flush=True)
    storm = Storm(
        folder,
        given.seed,
        kills=given.kills,
        records=given.records,
        fsync=True,
        from_release=given.from_release,
        on_progress=show_progress,
    )
    # The clients and the balancer share the machine with what they test.
    gc.set_threshold(*GC_THRESHOLDS)
    ledger = storm.ledger
    try:
        uvloop.run(storm.run())
    finally:
        show_progress(ledger)
        for name, count in sorted(ledger.counts.items()):
            print(f"{count:>10,} {name}")
        print(*ledger.breaches, sep="\n")
    print(f"{len(ledger.breaches):>10,} broken promises")
    if ledger.breaches:
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
