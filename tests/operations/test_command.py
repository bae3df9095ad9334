import signal
import socket
import subprocess
import sys

import pytest

from app.config import Config
from app.store.embedded.pid_file import PidFile
from tests.support import Server, eventually, free_port, run_command
from tests.support.server import SERVER_COMMAND, clean_environment


def refusal(*arguments, **options):
    finished = run_command(*arguments, **options)
    assert finished.returncode == 1
    assert "Traceback" not in finished.stderr
    return finished.stderr


def test_a_port_in_use_is_refused_before_anything_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal("start", "--port", port, "--data-dir", tmp_path / "data")
    assert f"port {port} is in use" in message
    assert not (tmp_path / "data").exists()


def test_bad_values_are_refused_by_the_name_of_their_flag_or_variable():
    message = refusal("start", "--port", "http", "--peer", "west", env={"TAILRACE_WORKERS": "0"})
    assert "--port should be a valid integer" in message
    assert "TAILRACE_WORKERS should be greater than or equal to 1" in message
    assert "--peer must be NAME=URL" in message


def test_two_databases_at_once_are_refused(tmp_path, database):
    assert "not both" in refusal("start", "--data-dir", tmp_path, "--database-url", database.url)


def test_a_database_that_does_not_exist_is_named_and_the_password_is_not(postgres):
    url = postgres.cluster.url("misspelt").replace("//tailrace@", "//tailrace:hunter2@")
    message = refusal("start", "--port", 0, "--database-url", url)
    assert 'database "misspelt" does not exist' in message
    assert "hunter2" not in message


def test_check_makes_no_database_of_a_mistyped_folder(tmp_path):
    assert "there is no database" in refusal("check", "--data-dir", tmp_path / "typo")
    assert not (tmp_path / "typo").exists()


def test_migrate_prepares_an_empty_database_for_check(postgres):
    with postgres.create_database(migrated=False) as empty:
        env = {"TAILRACE_DATABASE_URL": empty.url}
        assert "run `tailrace-server migrate`" in refusal("check", env=env)
        assert "applied 0001_" in run_command("migrate", env=env).stdout
        checked = run_command("check", env=env)
    assert checked.returncode == 0
    assert checked.stdout.endswith(" 0 violations\n")


def test_a_configuration_reaches_a_child_process_unchanged(monkeypatch):
    config = Config(
        auth_secret="s" * 32,
        cors_origin=["https://a.example", "https://b.example"],
        peer=["west=https://west.example/?a=b"],
        allow_anonymous=True,
        database_url=None,
    )
    for name, value in config.as_environment().items():
        monkeypatch.setenv(name, value)
    assert Config().model_dump() == config.model_dump()


def test_a_server_waits_for_a_database_that_starts_after_it(start_postgres, tmp_path):
    late = start_postgres()
    late.stop()
    server = Server(tmp_path, ["--database-url", late.admin.url])
    try:
        server.launch()
        eventually(lambda: "waiting for the database" in server.log())
        late.start()
        assert eventually(server.is_ready)
    finally:
        server.close()


def test_the_embedded_database_outlasts_a_kill_and_stops_with_the_server(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "__init__.py").write_text("raise SystemExit('the user has an app too')")
    data = tmp_path / "my data"
    with Server(tmp_path, ["--data-dir", data]) as server:
        api = server.namespace()
        assert "another Tailrace server" in refusal("start", "--port", 0, "--data-dir", data)
        assert run_command("check", "--data-dir", data).returncode == 0

        server.restart()
        assert api.get("")["name"] == api.namespace

        cluster = PidFile.read(data / "postgres")
        assert server.stop() == 0
        assert not cluster.names_a_live_postgres()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_terminal_ends_the_server_gently(database, number):
    with subprocess.Popen(
        [SERVER_COMMAND, "start", "--port", str(free_port()), "--log-format", "text"],
        env=clean_environment({"TAILRACE_DATABASE_URL": database.url}),
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits these as ignored.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        assert "INFO listening url=" in process.stderr.readline()
        process.send_signal(number)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0


def test_the_engine_is_left_to_load_while_postgres_comes_up():
    script = "import sys, app.cli; app.cli.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "app.store.embedded.cluster" in loaded
    assert not {"app.store.tables", "fastapi"} & {*loaded}
