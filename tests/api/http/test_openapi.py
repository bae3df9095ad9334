import re
from pathlib import Path
from urllib.parse import urljoin

import jsonschema_rs
import yaml

from tests.support.operations import document, operations

ROOT = Path(__file__).parents[3]


def test_the_committed_document_is_the_served_one(server):
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    committed = yaml.load((ROOT / "openapi.yaml").read_text("utf-8"), loader)
    is_current = committed == server.http.get("/openapi.json").json()
    assert is_current, "openapi.yaml is stale: run scripts/openapi"


def test_every_operation_has_a_summary_its_errors_and_its_security():
    for operation in operations():
        spec = operation.spec
        assert re.fullmatch(r"[A-Z][A-Za-z]+", spec["operationId"])
        assert spec["operationId"].endswith("Sse") == operation.is_sse, operation
        assert spec["summary"] and {"bearer": []} in spec["security"], operation
        assert {"400", "401", "403", "404", "429", "503"} <= spec["responses"].keys(), operation
        assert "422" not in spec["responses"], operation


def test_schema_names_are_plain():
    names = document()["components"]["schemas"]
    assert [name for name in names if not re.fullmatch(r"[A-Z][A-Za-z]+", name)] == []


def test_every_example_fits_its_schema():
    components = {"components": {"schemas": document()["components"]["schemas"]}}
    for operation in operations():
        holders = [operation.spec["responses"]["200"], operation.spec.get("requestBody", {})]
        for media in (it for holder in holders for it in holder.get("content", {}).values()):
            assert jsonschema_rs.is_valid(media["schema"] | components, media["example"]), operation


def test_the_reference_page_loads_nothing_from_elsewhere(server):
    page = server.http.get("/docs")
    links = [urljoin(str(page.url), it) for it in re.findall(r'(?:src|href)="(.*?)"', page.text)]
    assert len(links) == 3
    for link in links:
        assert link.startswith(server.url)
        assert server.http.get(link).status_code == 200
