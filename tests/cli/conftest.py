import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from tailrace.cli import main
from tests.support.server import clean_environment

COMMAND = Path(sys.executable).with_name("tailrace")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def values(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def environment(api):
    return {"TAILRACE_URL": api.server_url, "TAILRACE_NAMESPACE": api.namespace}


@pytest.fixture
def tailrace(environment, monkeypatch, capsys, tmp_path):
    """Runs the command in this process, which saves its start-up. It must exit with `status`."""
    monkeypatch.delenv("TAILRACE_TOKEN", raising=False)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)

    def run(*words, stdin=b"", status=0):
        (tmp_path / "stdin").write_bytes(stdin)
        exit_status = 0
        with (tmp_path / "stdin").open() as given:
            monkeypatch.setattr(sys, "stdin", given)
            try:
                main([str(word) for word in words])
            except SystemExit as leaving:
                exit_status = leaving.code
        ran = Ran(exit_status, *capsys.readouterr())
        assert ran.status == status, ran
        return ran

    return run


@pytest.fixture
def spawn(environment):
    """Starts the installed command, with pipes, and ends it with the test."""

    @contextmanager
    def running(*words, cwd=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        env = clean_environment(environment)
        with subprocess.Popen([COMMAND, *words], cwd=cwd, env=env, text=True, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    with ExitStack() as stack:
        yield lambda *words, **options: stack.enter_context(running(*words, **options))
