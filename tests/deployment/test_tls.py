"""Private authorities, client certificates and HTTPS_PROXY, over real TLS."""

import subprocess
import sys
from base64 import b64encode

import pytest
from standardwebhooks import Webhook

from app.config import Config
from app.services.outbound import Outbound
from tailrace import ApiError, Client, TailraceError
from tailrace.errors import UnreachableError
from tests.support import eventually
from tests.support.channels import Hook
from tests.support.server import clean_environment
from tests.support.web_proxies import PROXY_PASSWORD, documented_nginx, forward_proxy, use_proxy


@pytest.fixture
def url(api, authority):
    with documented_nginx(api.server_url, authority, client_certificates=True) as address:
        yield address


async def describe(url, **options):
    async with Client(url, **options) as client:
        return (await client.transport.get("/api/v1/namespaces/default"))["name"]


async def test_each_missing_piece_is_named(url, authority, monkeypatch):
    with pytest.raises(UnreachableError, match="TAILRACE_CA_FILE") as caught:
        await describe(url, retry_timeout=3600)
    assert caught.value.reason == "untrusted_certificate"

    monkeypatch.setenv("TAILRACE_CA_FILE", "/no/ca.pem")
    with pytest.raises(TailraceError, match=r"TAILRACE_CA_FILE .* /no/ca\.pem"):
        await describe(url)
    monkeypatch.setenv("TAILRACE_CA_FILE", authority.ca)
    with pytest.raises(ApiError, match="No required SSL certificate"):
        await describe(url)
    monkeypatch.setenv("TAILRACE_CERT_FILE", authority.cert)
    with pytest.raises(TailraceError, match="TAILRACE_KEY_FILE"):
        await describe(url)
    monkeypatch.setenv("TAILRACE_KEY_FILE", authority.key)
    assert await describe(url) == "default"
    with pytest.raises(UnreachableError, match="mismatch"):
        await describe(url.replace("localhost", "127.0.0.1"))


async def test_a_client_goes_through_a_proxy_unless_told_not_to(api, url, authority, monkeypatch):
    tls = authority.client_context()
    with forward_proxy(url) as (proxy, tunnels):
        assert await describe(url, ssl=tls, proxy=proxy) == "default"
        assert tunnels() == 1
        use_proxy(monkeypatch, proxy.removeprefix("http://"))
        assert await describe(url, ssl=tls) == "default"
        assert tunnels() == 2

        use_proxy(monkeypatch, proxy, exceptions="example.test, localhost")
        assert await describe(url, ssl=tls) == "default"
        use_proxy(monkeypatch, proxy)
        monkeypatch.setenv("HTTP_PROXY", proxy.replace("user", "stranger"))
        assert await describe(api.server_url) == "default"
        assert tunnels() == 2

        with pytest.raises(UnreachableError, match="the proxy answered 40") as caught:
            await describe(url, ssl=tls, proxy=proxy.replace("user", "stranger"), retry_timeout=0)
        assert PROXY_PASSWORD not in str(caught.value)


async def test_a_socks_proxy_is_warned_of_and_left_out(url, authority, monkeypatch, caplog):
    use_proxy(monkeypatch, url.replace("https", "socks5"))
    assert await describe(url, ssl=authority.client_context()) == "default"
    assert Outbound(Config()).proxy_for(url) is None
    assert caplog.text.count("HTTPS_PROXY is not") == 2


def test_the_command_reads_the_same_variables(url, authority):
    with forward_proxy(url) as (proxy, tunnels):
        env = {
            "TAILRACE_CA_FILE": authority.ca,
            "TAILRACE_CERT_FILE": authority.cert,
            "TAILRACE_KEY_FILE": authority.key,
            "HTTPS_PROXY": proxy,
        }
        command = [sys.executable, "-m", "tailrace", "namespace", "list", "--url", url]
        assert b"default" in subprocess.check_output(command, env=clean_environment(env))
        assert tunnels() == 1


@pytest.mark.parametrize("is_proxied", [False, True], ids=["direct", "proxied"])
def test_a_callback_is_posted_with_a_client_certificate(start_server, authority, is_proxied):
    flags = ["--callback-allow", "https://localhost:*", "--callback-allow", "https://127.0.0.1:*"]
    flags += ["--outbound-ca-file", authority.ca]
    flags += ["--outbound-cert-file", authority.cert, "--outbound-key-file", authority.key]
    with (
        Hook() as hook,
        documented_nginx(
            hook.url.removesuffix("/hook"), authority, client_certificates=True
        ) as url,
        forward_proxy(url) as (proxy, tunnels),
    ):
        api = start_server(*flags, env={"HTTPS_PROXY": proxy if is_proxied else ""}).namespace()
        reply = api.post("channels/c/listeners", callback={"url": url, "secret": "plain text"})
        assert "whsec_" in reply["warning"]
        api.post("channels/c/notify", counter=1)
        post = hook.next()
        assert post.answer() == 1
        assert tunnels() == is_proxied
        # As the warning advises.
        advised = f"whsec_{b64encode(b'plain text').decode()}"
        assert Webhook(advised).verify(post.body, post.headers)["counter"] == 1

        wrong_name = {"url": url.replace("localhost", "127.0.0.1"), "secret": advised}
        assert "warning" not in api.post("channels/other/listeners", callback=wrong_name)
        api.post("channels/other/notify", counter=1)
        error = eventually(lambda: api.get("channels/other")["listeners"][0]["last_error"])
        assert "CERTIFICATE_VERIFY_FAILED" in error


def test_a_call_is_forwarded_to_a_peer_over_tls(api, url, authority, start_server):
    flags = ["--cluster-name", "east", "--peer", f"west={url}", "--outbound-ca-file", authority.ca]
    flags += ["--outbound-cert-file", authority.cert, "--outbound-key-file", authority.key]
    with forward_proxy(url) as (proxy, tunnels):
        east = start_server(*flags, env={"HTTPS_PROXY": proxy}).namespace(name=api.namespace)
        east.configure(active_cluster="west")
        east.post("streams/s")
        assert api.get("streams/s")["stream_id"] == "s"
        assert tunnels() == 1
