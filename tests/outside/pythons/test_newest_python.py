"""The tests that depend most on the interpreter pass on Python 3.13 too."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
# `scripts/test --all` installs it.
PYTHON = ROOT / ".tools-python/bin/python3.13"


@pytest.mark.parametrize(
    "tests",
    [
        "tests/sdk/conversion",
        "tests/sdk/worker/test_generated_programs.py",
        "tests/sdk/worker/test_bad_workflows.py tests/sdk/worker/test_cancels.py",
    ],
)
def test_they_pass(tests):
    command = [PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests.split()]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert ended.returncode == 0, ended.stdout + ended.stderr
