"""The real chat clients, from npm."""

import subprocess
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import context  # noqa: F401
from tests.support.chats import ChatApp
from tests.support.pages import ROOT
from tests.support.server import Server

HERE = ROOT / "tests/outside/chat"
CLIENTS = ["7", "6", "ag-ui"]


def install(folder):
    script = '. scripts/setup.sh; ensure_node_packages "$0"'
    subprocess.run(["bash", "-ec", script, folder], cwd=ROOT, check=True)


def bundle(source, folder, name, version="7"):
    """Makes `NAME.html`, whose script imports that version of the AI SDK."""
    options = ["--bundle", "--minify", "--format=esm", "--loader=jsx", "--jsx=automatic"]
    options += [f"--alias:ai=ai{version}", f"--alias:@ai-sdk/react=ai{version}-react"]
    command = ["node_modules/.bin/esbuild", *options, f"--outfile={folder}/{name}.js"]
    subprocess.run(command, cwd=HERE, input=source.encode(), check=True)
    html = f'<!doctype html><body><script type="module" src="{name}.js"></script>'
    (folder / f"{name}.html").write_text(html)


@pytest.fixture(scope="session")
def packages():
    install(HERE)
    return HERE


@pytest.fixture(scope="session")
def pages(packages, tmp_path_factory):
    """A folder with a page for each client, as `site/CLIENT.html`."""
    folder = tmp_path_factory.mktemp("pages")
    for version in ("7", "6"):
        bundle((HERE / "use-chat.jsx").read_text(), folder / "site", version, version)
    bundle((HERE / "ag-ui.js").read_text(), folder / "site", "ag-ui")
    return folder


@pytest.fixture(scope="module")
def node(postgres, tmp_path_factory):
    """A server that the module's tests may restart."""
    with (
        postgres.create_database() as database,
        Server(tmp_path_factory.mktemp("server"), ("--cors-origin", "*"), database) as server,
    ):
        yield server
        assert database.audit() == []


@pytest.fixture(scope="module")
def app(node, pages):
    with ChatApp(node.namespace(), pages) as running:
        yield running


class Window:
    def __init__(self, page, client):
        self.page, self.client = page, client

    def call(self, name, *arguments):
        self.page.evaluate(f"(it) => void window.{name}(...it)", list(arguments))

    def shows(self, text, state):
        """Exactly this text, but for white space."""
        expect(self.page.locator("#text")).to_have_text(text)
        expect(self.page.locator("#state")).to_have_text(state)
        assert self.page.locator("#text").text_content().split() == text.split()

    @property
    def error(self):
        return self.page.locator("#error").text_content()

    @property
    def states(self):
        return self.page.evaluate("statuses")


@pytest.fixture
def open_window(context, app):  # noqa: F811
    context.add_cookies([{"name": "user", "value": "ann", "url": app.url}])
    opened, errors = [], []

    def open_one(client, **query):
        opened.append(page := context.new_page())
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto(f"{app.url}/{client}.html?{urlencode({'version': client} | query)}")
        expect(page.locator("#state")).not_to_be_empty()
        return Window(page, client)

    yield open_one
    for page in opened:
        page.close()
    assert errors == []
