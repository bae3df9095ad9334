"""How scripts/run and scripts/test install a program, tried on package managers that only echo."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

SETUP = Path(__file__).parents[2] / "scripts" / "setup.sh"


@pytest.fixture
def ensure_thing(tmp_path):
    def run(*programs, typed=None):
        for name in ("sh", "id"):
            (tmp_path / name).symlink_to(shutil.which(name))
        for name in programs:
            (tmp_path / name).write_text(f'#!/bin/sh\necho "ran {name} $*"\n')
            (tmp_path / name).chmod(0o755)
        keyboard, terminal = pty.openpty()
        with os.fdopen(keyboard, "wb", buffering=0) as keys, os.fdopen(terminal):
            keys.write(typed or b"")
            script = f'set -eu; . "{SETUP}"; PATH="$PWD"; ensure_program thing deb bottle forged'
            return subprocess.run(
                ["bash", "-c", script],
                cwd=tmp_path,
                stdin=terminal if typed else subprocess.DEVNULL,
                capture_output=True,
                text=True,
                check=False,
            )

    return run


@pytest.mark.parametrize(
    ("programs", "expected"),
    [
        (["apt-get", "sudo"], "apt-get install -qq -y deb"),
        (["brew"], "ran brew install bottle"),
        (["micromamba"], "-c conda-forge forged"),
        ([], "Install deb with your package manager"),
    ],
)
def test_it_uses_the_package_manager_that_is_there(ensure_thing, programs, expected):
    finished = ensure_thing(*programs)
    assert expected in finished.stderr
    assert finished.returncode == (0 if programs else 1)


def test_what_is_there_is_not_installed_again(ensure_thing):
    assert ensure_thing("thing", "brew").stderr == ""


@pytest.mark.parametrize(("typed", "is_installed"), [(b"n\n", False), (b"\n", True)])
def test_on_a_terminal_it_asks_first(ensure_thing, typed, is_installed):
    finished = ensure_thing("brew", typed=typed)
    assert "Run `brew install bottle`?" in finished.stderr
    assert ("ran brew" in finished.stderr) == is_installed
