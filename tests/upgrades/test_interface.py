"""Programs keep working: what a release offered is still offered, on the same terms."""

import copy
import json
from pathlib import Path

import pytest

import tailrace
from tests.support.operations import document
from tests.upgrades.interface import breaks, interface

SAVED = sorted((Path(__file__).parent / "saved").glob("*-interface.json"))


@pytest.fixture(scope="module")
def today():
    return interface(document())


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name.partition("-")[0])
def test_nothing_released_is_removed_or_changed(saved, today):
    assert breaks(json.loads(saved.read_text()), today) == []


def test_a_change_to_the_api_is_found_and_an_addition_is_not(today):
    changed = copy.deepcopy(document())
    start = changed["components"]["schemas"]["StartRequest"]
    start["properties"] |= {"optional": {"type": "string"}, "needed": {"type": "string"}}
    start["required"].append("needed")
    start["properties"]["task_queue"]["minLength"] = 2
    del changed["paths"]["/api/v1/namespaces"]["get"]["responses"]["503"]

    assert breaks(today, interface(changed)) == [
        "ListNamespaces 503: was True, is nothing",
        "schema StartRequest task_queue minLength: was 1, is 2",
        "schema StartRequest needed required: is new",
    ]


def test_a_change_to_the_sdk_is_found_and_an_addition_is_not(today, monkeypatch):
    def close(self, needed, optional=1): ...

    monkeypatch.setattr(tailrace.Client, "close", close)

    assert breaks(today, interface(document())) == [
        "tailrace.Client.close awaitable: was True, is nothing",
        "tailrace.Client.close needed required: is new",
    ]
