from tests.support.pages import run_page


def test_its_examples_print_what_it_says(start_server, tmp_path):
    assert run_page("docs/channels.md", start_server(), tmp_path)
