"""Release 0.1, taken from git history, to run as processes beside today's code.

    old = start_server(database=postgres.create_database(migrated=False), **release.server())
    release.python("script.py", old.url).stdout       # `import tailrace` there is the released SDK
    release.python("-m", "tailrace", "workflow", "list", "--url", server.url)
    with release.background("-m", "tailrace", "worker", "flows.py", "--url", server.url):
        ...

It runs on the libraries that are installed now. A shallow clone has to `git fetch --unshallow`.
"""

import atexit
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tests.support.server import clean_environment
from tests.support.waiting import PATIENCE_SECONDS

COMMIT = "219f39d"
REPOSITORY = Path(__file__).parents[2]
# With -P, today's code is not imported from the working directory.
PYTHON = (sys.executable, "-P")


@cache
def source():
    """A folder with the release's `app`, `sdk` and `sql`, which lasts as long as this process."""
    folder = Path(tempfile.mkdtemp(prefix="tailrace-release-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    command = ["git", "-C", REPOSITORY, "archive", COMMIT, "app", "sdk", "sql"]
    archive = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def environment():
    """The variables with which Python imports the release."""
    return {"PYTHONPATH": f"{source()}:{source() / 'sdk'}"}


def server(env=None):
    """The keywords with which `start_server`, or `Server`, runs the released server."""
    command = [*PYTHON, "-c", "import sys, app.cli; sys.exit(app.cli.main())", "start"]
    return {"command": command, "env": environment() | (env or {})}


def python(*arguments, env=None, cwd=None):
    """Runs Python to its end, which must be a success. `env={"PYTHONPATH": ""}` is today's code."""
    ended = subprocess.run(
        [*PYTHON, *map(str, arguments)],
        env=clean_environment(environment() | (env or {})),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE_SECONDS,
        check=False,
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended


@contextmanager
def background(*arguments, env=None, cwd=None, log=None):
    """Runs Python during the block, and then sends it SIGTERM. Yields the process."""
    command = [*PYTHON, *map(str, arguments)]
    variables = clean_environment(environment() | (env or {}))
    files = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
    with subprocess.Popen(command, env=variables, cwd=cwd, **files) as process:
        try:
            yield process
            process.terminate()
            process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()
