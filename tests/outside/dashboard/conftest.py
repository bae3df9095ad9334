from tests.browser.conftest import context, page, visit, worker  # noqa: F401
