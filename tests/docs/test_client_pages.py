import pytest

from tests.support.pages import run_page


@pytest.mark.parametrize("page", ["client", "cli"])
def test_its_examples_print_what_it_says(page, start_server, tmp_path):
    assert run_page(f"docs/{page}.md", start_server(), tmp_path)
