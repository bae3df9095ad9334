import pytest

from tests.support.pages import run_page


@pytest.mark.parametrize("page", ["docs/chat.md", "docs/chat-protocols.md"])
def test_its_examples_run(page, shared_server, tmp_path):
    run_page(page, shared_server, tmp_path)
