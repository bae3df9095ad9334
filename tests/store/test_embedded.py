import asyncio
import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import asyncpg
import psutil
import pytest

from app.engine.errors import WrongState
from app.store.embedded import cluster, programs
from app.store.embedded.cluster import Cluster
from app.store.embedded.keeper import embedded_database
from app.store.embedded.pid_file import PidFile
from tests.support import eventually


def ask(url, query):
    async def fetch():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetchval(query)
        finally:
            await connection.close()

    return asyncio.run(fetch())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """As awkward as can be: under a private home, with spaces, and too long for a socket."""
    home = tmp_path_factory.mktemp("home")
    home.chmod(0o700)
    awkward = home / 'it\'s my "data", $HOME' / ("é long " * 20)
    with embedded_database(awkward) as url:
        ask(url, "CREATE TABLE kept AS SELECT 42 AS answer")
    yield awkward
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    shutil.rmtree(home)


def test_it_is_durable_private_and_stopped_on_exit(folder):
    with embedded_database(folder) as url:
        running = PidFile.read(folder / "postgres")
        assert ask(url, "SELECT answer FROM kept") == 42
        assert (ask(url, "SHOW fsync"), ask(url, "SHOW listen_addresses")) == ("on", "")
        assert stat.S_IMODE(Path(running.socket_folder).stat().st_mode) == 0o700
    assert not running.names_a_live_postgres()
    assert not Path(running.socket_folder).exists()


def test_a_second_server_is_refused_and_a_tool_may_join(folder):
    with embedded_database(folder) as url:
        with pytest.raises(WrongState, match="another Tailrace server"), embedded_database(folder):
            pass
        with embedded_database(folder, may_join=True) as joined:
            assert joined == url
        assert ask(url, "SELECT answer FROM kept") == 42


def test_a_cluster_left_running_is_replaced(folder):
    abandoned = Cluster(folder)
    abandoned.start()
    left = PidFile.read(abandoned.data)
    with embedded_database(folder) as url:
        assert ask(url, "SELECT answer FROM kept") == 42
        eventually(lambda: not abandoned.is_running)
        assert not Path(left.socket_folder).exists()


@pytest.mark.parametrize("is_orphaned", [False, True], ids=["with its parent", "alone"])
def test_a_leftover_process_that_ignores_every_request_to_stop_is_killed(
    folder, monkeypatch, is_orphaned
):
    stops = [(number, min(seconds, 0.1)) for number, seconds in cluster.LEFTOVER_STOPS[:-1]]
    monkeypatch.setattr(cluster, "LEFTOVER_STOPS", [*stops, cluster.LEFTOVER_STOPS[-1]])
    abandoned = Cluster(folder)
    abandoned.start()
    parent = psutil.Process(PidFile.read(abandoned.data).pid)
    parent.children()[0].suspend()
    if is_orphaned:
        parent.kill()
    with embedded_database(folder) as url:
        assert ask(url, "SELECT answer FROM kept") == 42
        assert not abandoned.is_running


def test_a_start_straight_after_a_child_of_an_abandoned_cluster_was_killed(folder):
    abandoned = Cluster(folder)
    abandoned.start()
    ask(abandoned.url(), "CREATE TABLE late AS SELECT 7 AS answer")
    psutil.Process(PidFile.read(abandoned.data).pid).children()[0].kill()
    with embedded_database(folder) as url:
        assert ask(url, "SELECT answer FROM late") == 7


def test_a_stale_pid_file_is_cleared_and_the_pids_new_owner_is_unharmed(folder):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        stale = f"{stranger.pid}\n{folder}\n0\n5432\n/nowhere\n\n0 0\nready\n"
        (folder / "postgres" / "postmaster.pid").write_text(stale)
        with embedded_database(folder) as url:
            assert ask(url, "SELECT answer FROM kept") == 42
        assert stranger.poll() is None
        stranger.kill()


def test_a_cluster_that_is_killed_comes_back_at_the_same_url(folder):
    with embedded_database(folder) as url:
        killed = PidFile.read(folder / "postgres")
        os.kill(killed.pid, signal.SIGKILL)
        eventually(
            lambda: (
                (it := PidFile.read(folder / "postgres")) and it.pid != killed.pid and it.is_ready
            )
        )
        assert ask(url, "SELECT answer FROM kept") == 42


def test_a_copy_of_the_stopped_folder_is_a_backup(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "restored")
    with embedded_database(tmp_path / "restored") as url:
        assert ask(url, "SELECT answer FROM kept") == 42


def test_a_failed_start_quotes_postgres(folder):
    with pytest.raises(WrongState, match=r"(?s)did not start.*shared_buffers"):
        Cluster(folder, settings={"shared_buffers": "plenty"}).start()


def test_data_of_a_version_that_is_not_installed_names_that_version(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "PG_VERSION").write_text("99\n")
    with pytest.raises(WrongState, match=r"made by PostgreSQL 99.*install.*99"):
        Cluster(tmp_path)


def test_a_folder_of_something_else_is_left_alone(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "notes.txt").write_text("mine")
    with pytest.raises(WrongState, match="not a PostgreSQL cluster"), embedded_database(tmp_path):
        pass
    assert [path.name for path in (tmp_path / "postgres").iterdir()] == ["notes.txt"]


def test_without_postgres_the_install_line_is_given(monkeypatch):
    monkeypatch.setattr(programs, "_USUAL_FOLDERS", ())
    monkeypatch.setenv("PATH", "")
    with pytest.raises(WrongState, match=r"not installed: run `.* install .*postgresql"):
        programs.find_programs()
