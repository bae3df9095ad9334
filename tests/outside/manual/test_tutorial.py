"""docs/tutorial.md, from its second step on. tests/outside/hosting covers the installation."""

import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.conftest import context, page, site  # noqa: F401
from tests.support import free_port
from tests.support.pages import DOCUMENTED_ADDRESS, ROOT, blocks_of, run_page
from tests.support.server import clean_environment

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()


def arguments_of(command):
    [line] = [it.text for it in blocks_of(TUTORIAL) if it.text.startswith(command)]
    return shlex.split(line.removeprefix(command))


@contextmanager
def worker(server, folder):
    command = [Path(sys.executable).with_name("tailrace"), "worker"]
    environment = clean_environment({"TAILRACE_URL": server.url})
    with subprocess.Popen(
        command + arguments_of("tailrace worker"), cwd=folder, env=environment
    ) as process:
        try:
            yield
        finally:
            process.kill()


def test_its_commands_print_what_it_says(start_server, tmp_path):
    copy = tmp_path / "tutorial.md"
    copy.write_text(TUTORIAL.replace("8000", str(free_port())))
    assert run_page(copy, start_server(), tmp_path)


def test_its_page_survives_a_reload_a_restart_and_a_killed_worker(start_server, site, page):  # noqa: F811
    flags = arguments_of("tailrace-server start")
    server = start_server(*[it.replace("http://127.0.0.1:8000", site.url) for it in flags])
    for block in blocks_of(TUTORIAL.replace(DOCUMENTED_ADDRESS, f"127.0.0.1:{server.port}")):
        if name := block.markers.get("file"):
            (site.folder / Path(name).name).write_text(block.text)
    log, conversation = page.locator("#log"), []

    def ask(question):
        page.get_by_label("Message").fill(question)
        page.get_by_role("button", name="Send").click()
        start = f"You: {question} Answer {len(conversation) + 1}: you"
        conversation.append(f"{start} said {question}, and I have thought it over slowly.")
        expect(log).to_contain_text(start)

    with worker(server, site.folder):
        page.goto(site.url)
        ask("reload")
        page.reload()
        expect(log).to_have_text(" ".join(conversation))
        ask("restart")
        server.stop()
        server.start()
        expect(log).to_have_text(" ".join(conversation))
        ask("kill")
    with worker(server, site.folder):
        expect(log).to_have_text(" ".join(conversation))
    records = server.http.get("/api/v1/namespaces/default/workflows/web/streams/output/records")
    assert "superseded" in [record["kind"] for record in records.json()["records"]]
