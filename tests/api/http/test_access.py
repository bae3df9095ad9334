import json
import time
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from jwt.algorithms import ECAlgorithm

from tests.support import SseReader, eventually, refused, run_command
from tests.support.api import answer
from tests.support.tokens import SECRET, bearer, token

NAMESPACES = "/api/v1/namespaces"
DEFAULT = f"{NAMESPACES}/default"


def describe(server, text):
    return answer(server.http.get(DEFAULT, headers=bearer(text)))


def test_an_open_server_refuses_to_face_the_network(tmp_path):
    result = run_command("start", "--host", "0.0.0.0", "--data-dir", tmp_path)
    assert result.returncode == 1
    assert "--allow-anonymous" in result.stderr


@pytest.mark.parametrize("host", ["localhost:1", "127.0.0.1", "[::1]:7280", "app.localhost"])
def test_an_open_server_answers_to_loopback_names(server, host):
    assert answer(server.http.get(DEFAULT, headers={"Host": host}))["name"] == "default"


@pytest.mark.parametrize(
    "host", ["evil.example", "localhost.evil.example", "127.0.0.1.example", "["]
)
@pytest.mark.parametrize("path", [DEFAULT, "/openapi.json"])
def test_an_open_server_refuses_a_rebound_name(server, host, path):
    with refused(403, match="--allow-anonymous"):
        answer(server.http.get(path, headers={"Host": host}))


def test_a_server_with_a_key_answers_to_any_name(secured_server):
    headers = bearer(token("default:read")) | {"Host": "tailrace.example"}
    assert secured_server.http.get(DEFAULT, headers=headers).status_code == 200


@pytest.mark.parametrize("origin", ["https://evil.example", "null", "http://127.0.0.1:1"])
def test_another_site_cannot_post(probe_server, origin):
    with refused(403, match="--cors-origin") as caught:
        answer(probe_server.http.post(NAMESPACES, json={"name": "x"}, headers={"Origin": origin}))
    assert "access-control-allow-origin" not in caught.value.response.headers
    assert probe_server.http.get(f"{NAMESPACES}/x").status_code == 404


def test_the_servers_own_pages_may_call(probe, probe_server):
    assert probe.http.post("probes/p", headers={"Origin": probe_server.url}).status_code == 200


def test_a_listed_site_gets_cors_headers_on_everything(probe):
    origin = {"Origin": "https://app.example"}
    asked = {"Access-Control-Request-Headers": "authorization,last-event-id"}
    asked["Access-Control-Request-Method"] = "POST"
    preflight = probe.http.options("probes/p", headers=origin | asked)
    assert preflight.status_code == 204
    assert preflight.headers["access-control-allow-headers"] == "authorization,last-event-id"
    replies = [probe.http.get(path, headers=origin) for path in ("probes/p", "probes/p/sse", "no")]
    for reply in [preflight, *replies]:
        assert reply.headers["access-control-allow-origin"] == "https://app.example"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (token("*:admin", key=None, algorithm="none"), "unauthenticated"),
        (token("*:admin", key="another secret, also of 32 bytes or more"), "unauthenticated"),
        (token("*:admin", exp=None), "unauthenticated"),
        (token("*:admin", exp="never"), "unauthenticated"),
        (token("*:admin", exp=[1]), "unauthenticated"),
        (token("*:admin", nbf=2**33), "unauthenticated"),
        (token(permissions="*:admin"), "unauthenticated"),
        (token("*:admin", exp=1), "token_expired"),
        (token("*:admin", exp=int(time.time()) - 1), "token_expired"),
        ("not.a.token", "unauthenticated"),
        ("trr_forged", "unauthenticated"),
    ],
    ids=lambda _: "",
)
def test_a_bad_token_is_refused(secured_server, text, reason):
    with refused(401, reason) as caught:
        describe(secured_server, text)
    assert caught.value.response.headers["www-authenticate"] == "Bearer"
    assert text not in secured_server.log()


def test_a_bearer_token_is_refused_in_a_url(secured_server):
    with refused(401, match="Only a read token"):
        answer(secured_server.http.get(DEFAULT, params={"access_token": token("*:admin")}))


def test_a_stranger_cannot_tell_which_namespaces_exist(secured_server):
    headers = bearer(token("other:admin"))
    replies = [secured_server.http.get(it, headers=headers) for it in (DEFAULT, f"{DEFAULT}x")]
    assert [reply.status_code for reply in replies] == [403, 403]


def test_a_caller_lists_only_their_namespaces(secured_server, admin):
    headers = bearer(token(f"{admin.namespace}:write", "unrelated scope", "a\0b:read", 7))
    listed = answer(secured_server.http.get(NAMESPACES, headers=headers))["namespaces"]
    assert [namespace["name"] for namespace in listed] == [admin.namespace]


def test_the_token_command_makes_a_token_that_works(secured_server):
    made = run_command(
        "token", "--permission", "default:read", env={"TAILRACE_AUTH_SECRET": SECRET}
    )
    assert describe(secured_server, made.stdout.strip())["name"] == "default"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--permission", "a:read"], "--auth-secret"),
        (["--permission", "a:read", "--auth-secret", "short"], "32 bytes"),
        (["--permission", "a:owner", "--auth-secret", SECRET], "not a permission"),
    ],
)
def test_the_token_command_names_what_is_wrong(arguments, cause):
    result = run_command("token", *arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr


def test_an_event_stream_ends_when_its_token_expires(secured_server, admin):
    headers = bearer(token(f"{admin.namespace}:read", exp=int(time.time()) + 3))
    with admin.http.stream("GET", "probes/expiring/sse?then=wait", headers=headers) as response:
        reader = SseReader(response)
        (problem,) = reader
    assert (problem.name, problem.data["reason"], reader.broken) == (
        "problem",
        "token_expired",
        False,
    )
    eventually(lambda: admin.get("probes/expiring/tally")["count"] == 1)


def test_a_read_token_never_outlives_its_maker(admin):
    expiry = int(time.time()) + 60
    headers = bearer(token(f"{admin.namespace}:read", exp=expiry))
    made = answer(admin.http.post("read-tokens", json={"sources": ["streams/s"]}, headers=headers))
    assert datetime.fromisoformat(made["expire_time"]).timestamp() == expiry


def test_an_expired_read_token_is_refused(admin):
    made = admin.post("read-tokens", sources=["streams/s"], ttl="0.000001s")["token"]
    with refused(401, "token_expired"):
        admin.get("", access_token=made)


def test_a_read_token_with_any_character_changed_is_refused(admin):
    made = admin.post("read-tokens", sources=["streams/s"])["token"]
    for index, character in enumerate(made):
        with refused(401):
            admin.get("", access_token=made[:index] + "AB"[character == "A"] + made[index + 1 :])


@pytest.mark.parametrize("source", ["", "workflows/w", "streams/a/b", "streams/..", "streams/%FF"])
def test_a_read_token_is_made_only_for_streams(admin, source):
    with refused(400, "stream_invalid"):
        admin.post("read-tokens", sources=[source])


class Provider(HTTPServer):
    """An identity provider's key set, on loopback."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), KeyPage)
        self.keys = {}
        self.fetches = 0

    def add_key(self, key_id):
        self.keys[key_id] = ec.generate_private_key(ec.SECP256R1())

    def token(self, key_id, **claims):
        claims = {"aud": "tailrace", "iss": "us"} | claims
        key = self.keys[key_id]
        return token("default:read", key=key, algorithm="ES256", key_id=key_id, **claims)


class KeyPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        keys = [
            ECAlgorithm.to_jwk(key.public_key(), as_dict=True) | {"kid": key_id}
            for key_id, key in self.server.keys.items()
        ]
        self.send_response(200 if keys else 500)
        self.end_headers()
        self.wfile.write(json.dumps({"keys": keys}).encode())


@pytest.fixture
def provider():
    with Provider() as running:
        Thread(target=running.serve_forever, args=[0.02], daemon=True).start()
        yield running
        running.shutdown()


def test_keys_come_from_a_jwks_and_may_rotate(provider, start_server):
    url = f"http://127.0.0.1:{provider.server_port}/keys"
    flags = ["--auth-jwks-url", url, "--auth-audience", "tailrace", "--auth-issuer", "us"]
    server = start_server(*flags, env={"NO_PROXY": "127.0.0.1"})
    with refused(503, match="--auth-jwks-url"):
        describe(server, token("default:read", key_id="old"))
    provider.add_key("old")
    eventually(lambda: describe(server, provider.token("old")))
    for wrong in (
        provider.token("old", aud="another service"),
        provider.token("old", iss="them"),
        token("default:read", key_id="old", aud="tailrace", iss="us"),
        token("default:read", key=None, algorithm="none", key_id="old", aud="tailrace", iss="us"),
    ):
        with refused(401):
            describe(server, wrong)
    provider.add_key("new")
    eventually(lambda: describe(server, provider.token("new")))
    assert provider.fetches == 3
