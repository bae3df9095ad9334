import tailrace
from tests.docs.sdk_reference import PAGE, reference


def test_it_is_current():
    is_current = PAGE.read_text("utf-8") == reference()
    assert is_current, "The SDK's docstrings or signatures have changed: run scripts/sdk-reference."


def test_it_has_every_exported_name():
    page = PAGE.read_text("utf-8")
    exported = {*tailrace.__all__, *tailrace.workflow.__all__, *tailrace.activity.__all__}
    assert {name for name in exported if f"### `{name}`" not in page} == {"activity", "workflow"}
