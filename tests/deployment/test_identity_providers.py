"""Tokens and key sets in the shapes that identity providers give them."""

import json
import threading
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from app.config import Config
from app.engine.errors import PermissionDenied, Unauthenticated, Unavailable
from app.services import jwks
from app.services.access import Access, Authenticator, make_token
from app.services.outbound import Outbound
from tests.support import refused
from tests.support.api import Api
from tests.support.tokens import SECRET, token
from tests.support.web_proxies import documented_nginx

KEY = rsa.generate_private_key(65537, 2048)
JWK = RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True) | {"kid": "k"}


class _Page(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path)
        self.send_response(404 if page is None else 302 if isinstance(page, str) else 200)
        if isinstance(page, str):
            self.send_header("Location", page)
        self.end_headers()
        self.wfile.write(json.dumps(page).encode())


@pytest.fixture
def provider(monkeypatch):
    """Its `pages` are JSON by path. A text is a redirect."""
    monkeypatch.setattr(jwks, "MIN_FETCH_INTERVAL_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Page) as http:
        http.pages, http.url = {"/keys": {"keys": [JWK]}}, f"http://127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield http
        http.shutdown()


def authenticator(**settings):
    config = Config(**settings)
    return Authenticator(config, None, Outbound(config))


def signed(algorithm="RS256", key_id="k", **claims):
    return token("a:read", key=KEY, algorithm=algorithm, key_id=key_id, **claims)


@pytest.mark.parametrize(
    ("names", "claims"),
    [
        ("roles", {"roles": ["Other.Role", "orders:write", {"not": "text"}]}),
        ("roles,scp", {"scp": "User.Read orders:write"}),
        ("realm_access.roles", {"realm_access": {"roles": ["offline_access", "orders:write"]}}),
        ("scope", {"scope": "openid orders:read orders:write"}),
        ("resource_access.a.b.roles", {"resource_access": {"a.b": {"roles": ["orders:write"]}}}),
        ("https://example.com/roles", {"https://example.com/roles": ["orders:write"]}),
    ],
)
async def test_the_named_claims_grant_and_no_other_does(names, claims):
    access = authenticator(auth_secret=SECRET, auth_permissions_claim=names)
    assert (await access.identify(token("*:admin", **claims))).levels == {"orders": Access.WRITE}

    config = Config(auth_secret=SECRET, auth_permissions_claim=names)
    made = make_token(config, ["orders:read"], timedelta(minutes=1))
    assert (await access.identify(made)).levels == {"orders": Access.READ}


async def test_a_token_that_grants_nothing_points_to_the_flag():
    principal = await authenticator(auth_secret=SECRET).identify(token(roles=["orders:write"]))
    with pytest.raises(PermissionDenied, match="--auth-permissions-claim"):
        principal.require(Access.READ, "orders")


@pytest.mark.parametrize("left", [[], [JWK | {"use": "enc"}], [{"kty": "unknown"}, 7]])
async def test_a_key_that_is_no_longer_listed_is_revoked(provider, monkeypatch, left):
    monkeypatch.setattr(jwks, "FRESH_SECONDS", 0)
    access, in_use = authenticator(auth_jwks_url=f"{provider.url}/keys"), signed()
    assert await access.identify(in_use)
    provider.pages = {}
    assert await access.identify(signed(sub="while the provider is down"))

    provider.pages = {"/keys": {"keys": left}}
    for revoked in (signed(sub="new"), in_use):
        with pytest.raises(Unauthenticated, match="does not list"):
            await access.identify(revoked)


async def test_an_rsa_key_allows_the_algorithm_it_names_or_else_any_of_rsa(provider):
    provider.pages["/keys"]["keys"].append(JWK | {"kid": "fixed", "alg": "RS256"})
    access = authenticator(auth_jwks_url=f"{provider.url}/keys")
    for algorithm in ("RS256", "RS512", "PS256", "PS384"):
        assert await access.identify(signed(algorithm))
    assert await access.identify(signed("RS256", "fixed"))
    for wrong in (signed("PS256", "fixed"), token("a:read", key=JWK["n"], key_id="k")):
        with pytest.raises(Unauthenticated, match="alg"):
            await access.identify(wrong)


async def test_a_redirect_is_followed(provider):
    provider.pages["/moved"] = "/keys"
    assert await authenticator(auth_jwks_url=f"{provider.url}/moved").identify(
        signed("PS256", None)
    )


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (None, "answered 404"),
        ("/page", "redirects more than 5 times"),
        ({"jwks_uri": "/keys"}, "give its jwks_uri"),
        ({"error": "try later"}, "not a JSON Web Key Set"),
    ],
)
async def test_a_document_that_cannot_be_used_is_explained(provider, page, cause):
    provider.pages["/page"] = page
    with pytest.raises(Unavailable, match=cause):
        await authenticator(auth_jwks_url=f"{provider.url}/page").identify(signed())


async def test_keys_over_tls_need_a_trusted_authority_and_stay_on_tls(provider, authority):
    provider.pages["/down"] = f"{provider.url}/keys"
    with documented_nginx(provider.url, authority) as url:
        with pytest.raises(Unavailable, match="--outbound-ca-file"):
            await authenticator(auth_jwks_url=f"{url}/keys").identify(signed())
        trusting = {"outbound_ca_file": authority.ca}
        assert await authenticator(auth_jwks_url=f"{url}/keys", **trusting).identify(signed())
        with pytest.raises(Unavailable, match="from https to http"):
            await authenticator(auth_jwks_url=f"{url}/down", **trusting).identify(signed())


def test_a_server_takes_a_keycloak_token(provider, start_server):
    claim = ["--auth-permissions-claim", "realm_access.roles"]
    server = start_server("--auth-jwks-url", f"{provider.url}/keys", *claim)
    api = Api(server.url, "default", signed("PS256", realm_access={"roles": ["default:read"]}))
    assert api.get("")["name"] == "default"
    with refused(403, match="default:write"):
        api.post("streams/s")
    api.close()
