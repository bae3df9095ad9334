import pytest

from tests.support import refused

START = {"workflow_type": "T", "task_queue": "q"}


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("workflows/new", START | {"request_id": "r"}),
        ("workflows/new/signal-with-start/s", START | {"request_id": "r"}),
        ("workflows/new/update-with-start/u", START | {"request_id": "r", "wait": 0}),
        ("workflows/w/signal/s", {"request_id": "r"}),
        ("workflows/w/update/u", {"update_id": "r", "wait": 0}),
    ],
)
def test_a_repeat_is_known_by_its_digests_and_not_by_its_payload(api, path, fields):
    api.post("workflows/w", **START)
    first = api.post(path, **fields, input="sealed once", content_digests=["old"])
    assert api.post(path, **fields, input="sealed again", content_digests=["new", "old"]) == first
    with refused(409, "request_id_reused"):
        api.post(path, **fields, input="sealed once", content_digests=["other"])
