"""Database URLs as hosting services write them, against a PostgreSQL that speaks TLS."""

import tempfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from app.engine.errors import Invalid
from app.store import database_url
from app.store.connector import Connector, Unreachable
from app.store.embedded.account import Account
from tests.support import Postgres, free_port, run_command
from tests.support.pooler import pgbouncer
from tests.support.web_proxies import Authority

IS_ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def authority():
    """In a folder that PostgreSQL's user may read."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        made = Authority(Path(name))
        Account.for_data(Path(name)).own(Path(name))
        yield made


@pytest.fixture(scope="module")
def port(authority, tmp_path_factory):
    settings = {
        "listen_addresses": "127.0.0.1",
        "port": str(free_port()),
        "ssl": "on",
        "ssl_cert_file": str(authority.folder / "server.pem"),
        "ssl_key_file": str(authority.folder / "server.key"),
        "ssl_ca_file": authority.ca,
    }
    with Postgres(tmp_path_factory.mktemp("postgres"), settings):
        yield settings["port"]


@pytest.fixture
def url(port):
    return f"postgresql://tailrace@localhost:{port}/postgres"


async def ask(url, query=IS_ENCRYPTED):
    connection = await Connector(url).connect()
    try:
        return await connection.fetchval(query)
    finally:
        await connection.close()


async def permanent_failure(url):
    with pytest.raises(Unreachable) as caught:
        await ask(url)
    assert caught.value.is_permanent, caught.value
    return str(caught.value)


@pytest.mark.parametrize(
    ("options", "warned_of"),
    [
        ("sslmode=require&channel_binding=require", ["channel_binding"]),
        ("keepalives=1&keepalives_idle=30", ["keepalives", "keepalives_idle"]),
        ("gssencmode=disable&channel_binding=prefer&target_session_attrs=read-write", []),
        ("gssencmode=require", ["gssencmode"]),
        ("pgbouncer=true&connection_limit=1&schema=public", ["connection_limit", "schema"]),
        ("ssl=true&prepareThreshold=0", ["prepareThreshold"]),
        ("sslmode=no-verify&supa=base-pooler.x", ["supa"]),
    ],
)
async def test_other_clients_options_connect_and_are_warned_of(url, caplog, options, warned_of):
    database_url._warn_once.cache_clear()
    for _ in range(2):
        assert await ask(f"{url}?{options}") is True
    assert [record.option for record in caplog.records] == warned_of


@pytest.mark.parametrize(
    "form",
    [
        "postgresql+asyncpg://tailrace@localhost:{port}/postgres",
        "jdbc:postgresql://localhost:{port}/postgres?user=tailrace",
        " postgres://tailrace@localhost:{port}/postgres\r\n",
        "postgresql:///postgres?user=tailrace&host=localhost&port={port}",
        "postgresql:///postgres?user=tailrace&hostaddr=127.0.0.1&port={port}",
        "postgresql://tailrace@/postgres?host=/nowhere,127.0.0.1&port=1,{port}",
    ],
)
async def test_other_ways_to_write_a_url_connect(port, form):
    assert await ask(form.format(port=port), "SELECT current_user") == "tailrace"


async def test_session_settings_in_a_url_reach_the_session(url):
    assert await ask(f"{url}?work_mem=9MB", "SHOW work_mem") == "9MB"
    assert await ask(f"{url}?options=-c%20work_mem%3D7MB", "SHOW work_mem") == "7MB"


async def test_the_systems_authorities_are_used_with_a_check_of_the_name(
    url, authority, monkeypatch
):
    url = f"{url}?sslrootcert=system"
    assert "certificate is not trusted" in await permanent_failure(url)
    monkeypatch.setenv("SSL_CERT_FILE", authority.ca)
    assert await ask(url) is True
    assert "mismatch" in await permanent_failure(url.replace("localhost", "127.0.0.1"))


async def test_a_private_authority_and_a_client_certificate_are_used(url, authority):
    files = f"sslrootcert={authority.ca}&sslcert={authority.cert}&sslkey={authority.key}"
    query = "SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    assert "trustme" in await ask(f"{url}?sslmode=verify-full&{files}", query)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("sslmode=verify-full", 'root.crt" does not exist'),
        ("sslmode=verify-ca&sslrootcert=/no/ca.pem", "sslrootcert names /no/ca.pem"),
        ("sslmode=require&sslcert=/no/client.pem", "sslcert names /no/client.pem"),
        (f"sslmode=verify-ca&sslrootcert={__file__}", "sslrootcert is not a usable PEM file"),
        ("sslmode=required", "`sslmode` parameter must be one of"),
        ("sslmod=require", '"sslmod"'),
        ("work_mem=plenty", '"work_mem"'),
    ],
)
async def test_a_bad_option_is_named_and_not_waited_on(url, monkeypatch, tmp_path, options, cause):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cause in await permanent_failure(f"{url}?{options}")


async def test_a_poolers_refusals_are_not_waited_on(database):
    with pgbouncer(database) as url:
        assert await ask(f"{url}?pgbouncer=true&keepalives=1", "SELECT 1") == 1
        assert "work_mem" in await permanent_failure(f"{url}?work_mem=9MB")
        await permanent_failure(url.replace("pooled", "misspelt"))
        assert "rejected SSL" in await permanent_failure(f"{url}?sslmode=require")


def test_a_bad_timeout_is_named(url):
    with pytest.raises(Invalid, match="connect_timeout"):
        Connector(f"{url}?connect_timeout=10s")


async def test_variables_for_other_databases_leave_a_socket_alone(postgres, monkeypatch):
    monkeypatch.setenv("PGSSLMODE", "verify-full")
    monkeypatch.setenv("PGSSLROOTCERT", "/no/ca.pem")
    monkeypatch.setenv("PGSSLNEGOTIATION", "direct")
    monkeypatch.setenv("PGTARGETSESSIONATTRS", "standby")
    monkeypatch.setenv("PGHOST", "/nowhere")
    monkeypatch.setenv("PGPORT", "1")
    assert await ask(postgres.admin.url) is False


async def test_variables_may_name_the_host(postgres, monkeypatch):
    query = parse_qs(urlsplit(postgres.admin.url).query)
    monkeypatch.setenv("PGHOST", f"/nowhere,{query['host'][0]}")
    monkeypatch.setenv("PGPORT", query["port"][0])
    assert await ask("postgresql://tailrace@/postgres", "SELECT 1") == 1


def test_a_start_ends_at_once_on_a_missing_certificate(url):
    url = url.replace("@", ":hunter2@") + "?sslmode=verify-full&sslrootcert=/no/ca.pem"
    finished = run_command("start", "--port", 0, "--database-url", url)
    assert finished.returncode == 1
    assert "sslrootcert names /no/ca.pem" in finished.stderr
    assert not {"waiting", "password", "hunter2"} & set(finished.stderr.split())
