"""What pip and mypy say of Windows, from here."""

import json
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.pages import ROOT

WINDOWS = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt"}


def run(*arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr


@pytest.mark.timeout(300)
def test_every_requirement_has_a_wheel_for_windows(tmp_path):
    # pip would read the markers for this machine, whatever --platform says.
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    needed = [
        text.partition(";")[0]
        for text in declared
        if (marker := Requirement(text).marker) is None or marker.evaluate(WINDOWS)
    ]
    report = tmp_path / "report.json"
    windows = ["--platform", "win_amd64", "--only-binary", ":all:", "--target", tmp_path]
    dry_run = ["--dry-run", "--quiet", "--report", report, "--constraint", "constraints.txt"]
    run("pip", "install", *windows, *dry_run, *needed)
    urls = [it["download_info"]["url"] for it in json.loads(report.read_bytes())["install"]]
    assert any("aiohttp" in url and "win_amd64" in url for url in urls)


def test_the_sdk_uses_no_name_that_windows_lacks(tmp_path):
    run("mypy", "--platform", "win32", "--cache-dir", tmp_path, "sdk/tailrace")
