import pytest

from tests.support.pages import run_page


@pytest.mark.parametrize("page", ["workflows", "activities", "interceptors"])
def test_its_examples_print_what_it_says(start_server, tmp_path, page):
    assert run_page(f"docs/{page}.md", start_server(), tmp_path)
