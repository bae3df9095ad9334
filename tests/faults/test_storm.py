"""A short storm. `scripts/faults` makes a long one."""

from tests.faults.storm import KILLS, LANES, Storm


async def test_the_promises_hold_while_nodes_workers_and_postgres_are_killed(tmp_path):
    ledger = await Storm(tmp_path, seed=1, kills=6, records=10_000).run()
    assert ledger.breaches == []
    assert all(ledger.counts[kind] for kind in [*KILLS, "withdrawals", "workflow runs"])
    assert all(ledger.counts[f"episodes of {act.__name__}"] for act in LANES)
    assert ledger.counts["nominal times"] and ledger.counts["runs acted on by batches"]
