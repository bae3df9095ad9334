"""Real Chromium. Any uncaught error or breach of the Content-Security-Policy fails its test."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import Server
from tests.support.tokens import SECRET
from tests.support.waiting import PATIENCE_SECONDS
from tests.support.worker import Worker

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
REPORT_BREACHES = "addEventListener('securitypolicyviolation', (it) => reportError(it.blockedURI))"


# Not for the session: Playwright's event loop stays running, and async tests need their own.
@pytest.fixture(scope="module")
def context():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    assert program, "These tests need Chromium: scripts/test installs it."
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        shared = chromium.new_context(viewport={"width": 1280, "height": 900}, locale="en-US")
        shared.add_init_script(REPORT_BREACHES)
        yield shared
        chromium.close()


@pytest.fixture
def page(context):
    with context.new_page() as tab:
        errors = []
        tab.on("pageerror", lambda error: errors.append(error.stack or error.message))
        yield tab
        assert errors == []


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Another origin, which serves the files put in its `folder`."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "index.html").write_text("<!doctype html><title>Another site</title>")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as http:
        http.url, http.folder = f"http://127.0.0.1:{http.server_port}", folder
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield http
        http.shutdown()


@pytest.fixture(scope="session")
def secured(postgres, site, tmp_path_factory):
    flags = ("--auth-secret", SECRET, "--cors-origin", site.url)
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("server"), flags, database) as server,
    ):
        yield server
        assert database.audit() == []


@pytest.fixture
def visit(page):
    return lambda api, path: page.goto(f"{api.server_url}/ui#/{api.namespace}/{path}")


@pytest.fixture
def worker(api):
    return Worker(api)
