"""The project as users get it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from app.config import Config
from tests.support import Server, eventually, free_port
from tests.support.installs import install, run
from tests.support.server import clean_environment

ROOT = Path(__file__).parents[3]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
CURL_LINE = re.compile(r"^  (curl (?:.*\\\n)*.*)", re.MULTILINE)


def assert_the_demo_runs(command, folder):
    """Runs the curl lines that the server prints, from a project with an `app` of its own."""
    (folder / "app").mkdir(parents=True)
    (folder / "app" / "__init__.py").write_text("raise SystemExit('the wrong app')")
    with Server(folder, command=command) as server:
        lines = eventually(lambda: CURL_LINE.findall(server.log()))
        started, followed = (run("sh", "-c", line, timeout=60) for line in lines)
        assert json.loads(started)["started"]
        kinds = re.findall(r'"kind":"(\w+)"', followed)
        assert (kinds.count("superseded"), kinds[-1]) == (1, "close")
        assert "event: end" in followed
        assert server.stop() == 0


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo(source, tmp_path):
    commands = install(source, tmp_path)
    assert_the_demo_runs([commands / "tailrace-server", "start", "--demo"], tmp_path / "project")


def test_the_images_health_check_follows_readiness(server):
    _, *arguments = json.loads(re.search(r"^HEALTHCHECK .* CMD (.*)", DOCKERFILE, re.MULTILINE)[1])

    def status(port):
        environment = clean_environment({"TAILRACE_PORT": str(port)})
        command = [sys.executable, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, check=False).returncode

    assert (status(server.port), status(free_port())) == (0, 1)


def test_the_image_drops_root_and_compose_sets_only_real_variables():
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == ["10001"]
    service = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["tailrace"]
    image = re.findall(r"(TAILRACE_\w+)=", DOCKERFILE)
    ours = {name for name in [*service["environment"], *image] if name.startswith("TAILRACE_")}
    assert ours <= Config().as_environment().keys()
