"""The commands in the manual's pages on the API and on security."""

import json
import os
import re
import subprocess
from pathlib import Path

from tests.support.server import SERVER_COMMAND, clean_environment
from tests.support.tokens import SECRET

DOCS = Path(__file__).parents[3] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def replies(page, server):
    variables = {
        "TAILRACE": server.url,
        "TAILRACE_AUTH_SECRET": SECRET,
        "PATH": f"{SERVER_COMMAND.parent}{os.pathsep}{os.environ['PATH']}",
        "no_proxy": "127.0.0.1",
    }
    script = "echo\n".join(blocks(page, "sh"))
    output = subprocess.check_output(["sh", "-ec", script], env=clean_environment(variables))
    return [json.loads(line) for line in output.splitlines()]


def test_the_api_page_is_true(probe_server):
    created, error, changed = replies("api.md", probe_server)
    assert created["retention"] == "259200s"
    assert [error] == [json.loads(block) for block in blocks("api.md", "json")]
    assert (changed["retention"], changed["settings"]["frontend.namespaceRPS"]) == ("604800s", 500)


def test_the_security_page_is_true(secured_server):
    described, made = replies("security.md", secured_server)
    assert described["name"] == "default"
    assert made.keys() == {"token", "expire_time"}
