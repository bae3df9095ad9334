import pytest

from tests.support.pages import run_page


@pytest.mark.parametrize("page", ["docs/flow-control.md", "docs/builds.md"])
def test_its_examples_print_what_it_says(page, start_server, tmp_path):
    assert run_page(page, start_server(), tmp_path)
