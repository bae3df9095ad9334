"""The examples of docs/frameworks.md."""

import subprocess
import sys

from tests.support.pages import run_page
from tests.support.server import clean_environment

APPROVE_A_REFUND = """
import importlib, os, sys
from fastapi.testclient import TestClient

for name in ("with_pydantic_ai", "with_openai_agents", "with_langgraph"):
    os.environ["AGENT"] = name
    sys.modules.pop("backend", None)
    message = {"id": "m", "role": "user", "parts": [{"type": "text", "text": f"{name} refund say"}]}
    with TestClient(importlib.import_module("backend").app) as http:
        http.post("/api/chat", json={"id": name, "messages": [message]})
        message = http.get(f"/api/chat/{name}").json()["messages"][-1]
        message["parts"][-1]["state"] = "approval-responded"
        message["parts"][-1]["approval"]["approved"] = True
        http.post("/api/chat", json={"id": name, "messages": [message]})
        print(http.get(f"/api/chat/{name}").json()["messages"][-1]["parts"][-1]["text"])
"""


def test_its_examples_run(start_server, provider, tmp_path):
    run_page("docs/frameworks.md", start_server(), tmp_path, provider.environment)
    printed = subprocess.check_output(
        [sys.executable, "-c", APPROVE_A_REFUND],
        cwd=tmp_path,
        env=clean_environment(provider.environment),
        text=True,
        timeout=100,
    )
    assert printed.splitlines() == ["Said 1. refunded"] * 3
