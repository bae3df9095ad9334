import pytest

from tests.support.pages import run_page


@pytest.mark.parametrize("page", ["docs/schedules.md", "docs/mending.md", "docs/runbook.md"])
def test_its_examples_print_what_it_says(page, start_server, tmp_path):
    assert run_page(page, start_server(), tmp_path)
