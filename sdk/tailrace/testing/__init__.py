"""For tests: a real server whose clock can skip, and a way to run an activity with no server.

It is a pytest plugin too:

    pytest_plugins = ["tailrace.testing"]    # in conftest.py
"""

from importlib.util import find_spec

from tailrace.testing.activities import ActivityEnvironment
from tailrace.testing.server import local_server
from tailrace.testing.workflows import WorkflowEnvironment

__all__ = ["ActivityEnvironment", "WorkflowEnvironment", "local_server"]

if find_spec("pytest"):
    from tailrace.testing.fixtures import tailrace_client, tailrace_environment, tailrace_url

    __all__ += ["tailrace_client", "tailrace_environment", "tailrace_url"]
