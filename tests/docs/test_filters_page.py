from tests.support.pages import run_page


def test_the_examples_of_the_filters_page_run(start_server, tmp_path):
    assert run_page("docs/filters.md", start_server(), tmp_path)
