"""The project as users get it. Dependencies are borrowed from this environment, to stay quick."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
import yaml

from app.config import Config
from tests.support import Server, eventually, free_port
from tests.support.server import clean_environment

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
CURL_LINE = re.compile(r"^  (curl (?:.*\\\n)*.*)", re.MULTILINE)
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]


def run(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def install(requirement, folder):
    """Into a new environment that cannot see the checkout. Returns the folder of its commands."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = folder / "bin" / "python"
    run(python, *PIP[1:], "install", "--ignore-installed", *OFFLINE, requirement, cwd=folder)
    where = run(
        python, "-c", "import app, tailrace; print(app.__file__, tailrace.__file__)", cwd="/"
    )
    assert where.count(str(packages)) == 2
    return folder / "bin"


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


@pytest.fixture
def build_context(tmp_path):
    """What .dockerignore lets through."""
    context = tmp_path / "context"
    context.mkdir()
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, context / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        elif (ROOT / name).exists():
            shutil.copy(ROOT / name, context)
    return context


def test_a_wheel_built_from_the_images_context_runs_the_demo(build_context, tmp_path):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, build_context)
    commands = install(next(tmp_path.glob("*.whl")), tmp_path / "environment")
    assert_the_demo_runs([commands / "tailrace-server", "start", "--demo"], tmp_path / "project")


def test_an_install_from_git_runs_the_demo(build_context, tmp_path):
    git = ["git", "-C", build_context, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *arguments)
    commands = install(f"git+{build_context.as_uri()}", tmp_path / "environment")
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
