"""`create_app` as installed, in a project whose own package is named `app`."""

import os
import re
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest

from tests.support import Server, eventually, free_port
from tests.support.installs import ROOT, install
from tests.support.pages import run_page

HYPERCORN = 'exec "$0" -m hypercorn "tailrace_server:create_app()" --bind "127.0.0.1:$2"'


@pytest.fixture(scope="module", params=["wheel", "git"])
def commands(request, tmp_path_factory):
    folder = install(request.param, tmp_path_factory.mktemp(request.param))
    # uvicorn is borrowed, and so has no command here.
    (folder / "uvicorn").write_text(f'#!/bin/sh\nexec "{folder}/python" -m uvicorn "$@"\n')
    (folder / "uvicorn").chmod(0o755)
    return folder


@pytest.fixture
def project(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "__init__.py").touch()
    return tmp_path


@pytest.mark.parametrize("name", ["uvicorn", "hypercorn"])
def test_another_server_runs_it_with_the_embedded_database(commands, project, name):
    command = [commands / "uvicorn", "--factory", "tailrace_server:create_app"]
    if name == "hypercorn":
        command = ["sh", "-c", HYPERCORN, commands / "python"]
    with Server(project, command=command) as server:
        api = server.namespace()
        api.post("streams/v%2Fclose")
        with api.sse("streams/v%2Fclose/records/sse") as reader:
            api.post("streams/v%2Fclose/records", records=[{"body": "live"}])
            assert reader.next().data["body"] == "live"
        for page in map(server.http.get, ["/ui", "/docs"]):
            links = re.findall(r'(?:src|href)="(.*?)"', page.text)
            assert {server.http.get(urljoin(str(page.url), it)).status_code for it in links} == {
                200
            }
        assert server.http.get("/ui/tailrace.js").status_code == 200
        assert "/api/v1/namespaces" in server.http.get("/openapi.json").json()["paths"]
        server.stop()
    eventually(lambda: not (project / "data" / "postgres" / "postmaster.pid").exists())


def test_several_workers_start_under_the_installed_name(commands, project, database):
    command = [commands / "tailrace-server", "start"]
    with Server(project, ["--workers", "2"], database, command=command) as server:
        assert server.namespace().post("streams/s")["created"]
        assert "listening" in [entry["message"] for entry in server.log_entries()]


def test_the_examples_of_the_fastapi_page_run(commands, project, database):
    page, port = project / "page.md", free_port()
    page.write_text((ROOT / "docs/fastapi.md").read_text().replace("8000", str(port)))
    path = f"{commands}:{os.environ['PATH']}"
    env = {"PATH": path, "TAILRACE_DATABASE_URL": database.url}
    run_page(page, SimpleNamespace(url=f"http://127.0.0.1:{port}/tailrace"), project, env)
