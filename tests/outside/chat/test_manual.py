"""The pages that docs/chat.md shows, in Chromium."""

from playwright.sync_api import expect

from tests.browser.conftest import page  # noqa: F401
from tests.outside.chat.conftest import bundle
from tests.support.pages import ROOT, blocks_of


def test_its_pages_hold_one_conversation(app, page):  # noqa: F811
    blocks = {it.language: it.text for it in blocks_of((ROOT / "docs/chat.md").read_text())}
    for language in ("jsx", "js"):
        bundle(blocks[language], app.folder / "site", language)
    page.context.add_cookies([{"name": "user", "value": "ann", "url": app.url}])
    page.goto(f"{app.url}/jsx.html")
    page.get_by_role("textbox").fill("Hi")
    page.get_by_role("textbox").press("Enter")
    expect(page.locator("p")).to_have_text(["Hi", "1: Hi"])
    page.goto(f"{app.url}/js.html")
    expect(page.locator("body")).to_have_text("2: Hi Hello")
