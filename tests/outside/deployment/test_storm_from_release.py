"""A short storm that begins as the long run does: on release 0.1, with fsync on."""

import pytest

from tests.faults.storm import Storm


@pytest.mark.timeout(300)
async def test_what_the_release_acknowledged_is_kept_and_what_it_left_open_ends(tmp_path):
    storm = Storm(tmp_path, seed=1, kills=6, records=10_000, fsync=True, from_release=True)
    ledger = await storm.run()
    assert ledger.breaches == []
    assert ledger.counts["records acknowledged by 0.1"]
    assert ledger.counts["runs left open by 0.1"] and ledger.counts["streams left open by 0.1"]
