"""The generators, installed under .tools/ on first use, and the clients that they make."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.pages import ROOT, run_page

PAGE = "docs/generated-clients.md"
PYTHON_PACKAGES = ["openapi-python-client==0.29.1"]
NODE_PACKAGES = ["@hey-api/openapi-ts@0.95.0", "typescript@5.9.3"]
TOOLS = ROOT / ".tools/generators"


def install():
    TOOLS.mkdir(parents=True, exist_ok=True)
    wanted = " ".join([str(TOOLS), sys.version, *PYTHON_PACKAGES, *NODE_PACKAGES])
    stamp = TOOLS / "installed"
    with (TOOLS / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.exists() and stamp.read_text() == wanted:
            return
        for command in (
            [sys.executable, "-m", "venv", "--clear", TOOLS / "python"],
            [TOOLS / "python/bin/pip", "install", "--quiet", *PYTHON_PACKAGES],
            ["npm", "install", "--prefix", TOOLS, "--no-save", "--no-audit", *NODE_PACKAGES],
        ):
            subprocess.run(command, check=True)
        stamp.write_text(wanted)


@pytest.fixture(scope="session")
def generators_python():
    install()
    return TOOLS / "python/bin/python"


@pytest.fixture(scope="session")
def project(generators_python, shared_server, tmp_path_factory):
    """A folder in which the page was followed. Its `tsc` compiles our worker too."""
    page = (ROOT / PAGE).read_text()
    assert all(pin in page for pin in PYTHON_PACKAGES + NODE_PACKAGES)
    folder = tmp_path_factory.mktemp("generated")
    (folder / "package.json").write_text('{"type": "module"}')
    (folder / "node_modules").symlink_to(TOOLS / "node_modules")
    for name in ("shout.ts", "shout.py"):
        shutil.copy(Path(__file__).with_name(name), folder)
    search_path = f"{generators_python.parent}:{os.environ['PATH']}"
    printed = run_page(PAGE, shared_server, folder, {"PATH": search_path})
    (folder / "printed.txt").write_text("".join(printed))
    return folder
