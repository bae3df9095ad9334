import os
import re
import subprocess
from pathlib import Path

from app.config import Config
from app.store.embedded.programs import find_programs
from tests.support.server import SERVER_COMMAND, clean_environment

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "deploy.md").read_text()


def test_every_flag_is_listed_once():
    listed = re.findall(r"^\| `--([\w-]+)`", PAGE, re.MULTILINE)
    assert sorted(listed) == sorted(name.replace("_", "-") for name in Config.model_fields)


def test_every_metric_is_listed_once(server):
    served = re.findall(r"^# TYPE (tailrace_\w+)", server.http.get("/metrics").text, re.MULTILINE)
    assert sorted(re.findall(r"^\| `(tailrace_\w+)`", PAGE, re.MULTILINE)) == sorted(served)


def test_its_commands_restore_a_backup_that_a_server_opens(start_server, postgres, tmp_path):
    server = start_server()
    api = server.namespace()
    api.post("workflows/w", workflow_type="Order", task_queue="q")
    api.post("workflows/w/streams/output/records", records=[{"body": "kept"}])
    restored = postgres.create_database(migrated=False)
    environment = {
        "DATABASE_URL": server.database.url,
        "EMPTY_DATABASE_URL": restored.url,
        "PATH": f"{SERVER_COMMAND.parent}:{find_programs()}:{os.environ['PATH']}",
    }
    backup = re.findall(r"```sh\n(.*?)```", (DOCS / "database.md").read_text(), re.DOTALL)[0]
    [migrate] = re.findall(r"```sh\n(.*?)```", (DOCS / "upgrading.md").read_text(), re.DOTALL)
    script = backup + migrate
    subprocess.run(
        ["sh", "-ec", script], cwd=tmp_path, env=clean_environment(environment), check=True
    )

    api = api.on(start_server(database=restored))
    assert api.get("workflows/w/streams/output/records")["records"][0]["body"] == "kept"
    assert api.post("task-queues/q/workflow-tasks/poll", wait="10s")["tasks"]
