"""The manual's steps, between the installed PostgreSQL and the one that scripts/test adds."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from app.store.embedded.account import Account
from app.store.embedded.cluster import Cluster
from app.store.embedded.programs import find_programs
from tests.support import Server, run_command
from tests.support.pages import ROOT, blocks_of

OTHER_POSTGRES = ROOT / ".tools-postgres"


def major(programs):
    banner = subprocess.check_output([programs / "postgres", "--version"], text=True)
    return int(banner.split()[2].partition(".")[0])


@pytest.fixture
def folder():
    """Under root, PostgreSQL's user has to reach both the data and the programs."""
    assert OTHER_POSTGRES.exists(), "run scripts/test --all, which installs a second PostgreSQL"
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o755)
        for part in ("bin", "lib", "share"):
            shutil.copytree(OTHER_POSTGRES / part, Path(name, "other", part), symlinks=True)
        yield Path(name)


def test_the_steps_keep_streams_and_open_workflows(folder, tmp_path):
    old, new = sorted([find_programs(), folder / "other" / "bin"], key=major)
    assert major(old) < major(new)
    data = folder / "my data"
    with Server(tmp_path, ["--data-dir", data, "--postgres-bin", old]) as server:
        api = server.namespace()
        api.post("workflows/w", workflow_type="Order", task_queue="q")
        api.post("workflows/w/streams/output/records", records=[{"body": "kept"}])
    # A server that stops under load has no time for a clean shutdown.
    cluster = Cluster(data, old)
    cluster.start()
    cluster.stop(hard=True)

    account = Account.for_data(data / "postgres")
    account.own(data)
    [steps] = [
        block.text
        for block in blocks_of((ROOT / "docs" / "database.md").read_text())
        if "pg_upgrade" in block.text
    ]
    subprocess.run(
        ["sh", "-c", steps],
        env={"DATA": str(data), "OLD": str(old), "NEW": str(new), "PATH": os.defpath},
        cwd="/",
        user=account.user_id,
        group=account.group_id,
        check=True,
    )

    assert int((data / "postgres" / "PG_VERSION").read_text()) == major(new)
    flags = ["--data-dir", data, "--postgres-bin", new]
    with Server(tmp_path, flags) as server:
        upgraded = api.on(server)
        assert upgraded.get("workflows/w/streams/output/records")["records"][0]["body"] == "kept"
        assert upgraded.post("task-queues/q/workflow-tasks/poll", wait="10s")["tasks"]
        assert run_command("check", *flags).returncode == 0
    api.close()
