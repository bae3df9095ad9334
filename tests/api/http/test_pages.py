import json

from tests.support.pages import run_page
from tests.support.tokens import SECRET


def test_the_examples_of_the_api_page_run(probe_server, tmp_path):
    changed = json.loads(run_page("docs/api.md", probe_server, tmp_path)[-1])
    assert (changed["retention"], changed["settings"]["frontend.namespaceRPS"]) == ("604800s", 500)


def test_the_examples_of_the_security_page_run(secured_server, tmp_path):
    env = {"TAILRACE_AUTH_SECRET": SECRET}
    made = json.loads(run_page("docs/security.md", secured_server, tmp_path, env)[-1])
    assert made.keys() == {"token", "expire_time"}
