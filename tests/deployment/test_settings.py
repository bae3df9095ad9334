import os
import shutil
import subprocess

import pytest

from app.config import read_config
from app.engine.errors import Invalid
from app.services.outbound import Outbound
from tests.support import run_command
from tests.support.pages import ROOT
from tests.support.server import clean_environment

SERVICE_ADDRESS = "tcp://127.0.0.1:80"


def test_a_kubernetes_service_is_not_taken_for_a_port(monkeypatch, database):
    monkeypatch.setenv("TAILRACE_PORT", SERVICE_ADDRESS)
    assert read_config({}).port == 7280
    assert read_config({"port": "81"}).port == 81
    with pytest.raises(Invalid, match=r"^port should be a valid integer"):
        read_config({"port": SERVICE_ADDRESS})
    env = {"TAILRACE_PORT": SERVICE_ADDRESS, "TAILRACE_SERVICE_PORT": "80"}
    assert run_command("migrate", "--database-url", database.url, env=env).returncode == 0


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("TAILRACE_PORT", "http", "should be a valid integer"),
        ("TAILRACE_AUTH_SECRET", "short", "must be 32 bytes"),
        ("TAILRACE_PEER", "west", "must be NAME=URL"),
        ("TAILRACE_OUTBOUND_CA_FILE", "/no/ca.pem", "names /no/ca.pem, which is not a file"),
    ],
)
def test_an_error_in_a_variable_names_it(monkeypatch, variable, value, message):
    monkeypatch.setenv(variable, value)
    with pytest.raises(Invalid, match=f"^{variable} {message}"):
        read_config({})


@pytest.mark.parametrize("kind", ["ca", "cert", "key"])
def test_a_file_that_is_no_certificate_is_refused_at_start(kind):
    with pytest.raises(Invalid, match=f"--outbound-{kind}-file"):
        Outbound(read_config({f"outbound_{kind}_file": __file__}))


@pytest.mark.parametrize(
    ("env", "flags", "demo"),
    [
        ({}, [], "true"),
        ({"TAILRACE_AUTH_SECRET": ""}, ["--port", "1"], "true"),
        ({"TAILRACE_DEMO": "false"}, [], "false"),
        ({"TAILRACE_AUTH_SECRET": " s"}, [], ""),
        ({"TAILRACE_AUTH_JWKS_URL": "u"}, [], ""),
        ({}, ["--auth-secret=s"], ""),
        ({}, ["--port", "1", "--auth-jwks-url", "u"], ""),
    ],
)
def test_the_run_script_adds_the_demo_only_to_a_server_with_no_key(tmp_path, env, flags, demo):
    for folder in ("scripts", ".venv/bin"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(ROOT / "scripts" / "run", tmp_path / "scripts")
    (tmp_path / "scripts/setup.sh").write_text(
        "ensure_environment() { :; }; ensure_postgres() { :; }"
    )
    server = tmp_path / ".venv/bin/tailrace-server"
    server.write_text('#!/bin/sh\necho "$TAILRACE_DEMO:$*"')
    server.chmod(0o755)
    printed = subprocess.check_output(
        [tmp_path / "scripts/run", *flags], env=clean_environment(env), text=True
    )
    assert printed == f"{demo}:{' '.join(['start', *flags])}{os.linesep}"
