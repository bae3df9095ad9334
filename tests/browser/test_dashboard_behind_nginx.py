"""The dashboard through real nginx."""

import pytest
from playwright.sync_api import expect

from tests.support.web_proxies import Authority, bare_nginx, documented_nginx


def terminate(page, url, api, workflow_id):
    page.goto(f"{url}/ui#/{api.namespace}/workflows/{workflow_id}")
    page.get_by_role("button", name="Terminate", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="Terminate").click()
    expect(page.locator(".heading .badge")).to_have_text("terminated", ignore_case=True)


@pytest.fixture
def api(api):
    api.post("workflows/a%2Fb", workflow_type="Order", task_queue="q")
    return api


def test_it_works_with_only_proxy_pass(page, api):
    with bare_nginx(api.server_url) as url:
        terminate(page, url, api, "a%2Fb")


def test_it_works_under_the_documented_prefix(context, api, tmp_path):
    with (
        documented_nginx(api.server_url, Authority(tmp_path), prefix=True) as url,
        context.browser.new_context(ignore_https_errors=True) as trusting,
    ):
        terminate(trusting.new_page(), url, api, "a%2Fb")


def test_it_says_what_to_set_where_a_browser_cannot_vouch_for_the_page(page, api):
    # Browsers send no Sec-Fetch-Site to a plain HTTP host other than localhost.
    with bare_nginx(api.server_url, more='proxy_set_header Sec-Fetch-Site "";') as url:
        page.goto(f"{url}/ui#/{api.namespace}/workflows/a%2Fb")
        page.get_by_role("button", name="Terminate", exact=True).click()
        page.get_by_role("dialog").get_by_role("button", name="Terminate").click()
        expect(page.get_by_role("dialog")).to_contain_text("proxy_set_header Host")


def test_it_says_when_a_proxy_decodes_paths(page, api):
    with bare_nginx(f"{api.server_url}/", "/tailrace/") as url:
        page.goto(f"{url}/ui#/{api.namespace}/workflows/a%2Fb")
        expect(page.get_by_role("alert")).to_contain_text("A proxy turns %2F into /")
