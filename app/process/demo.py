"""`--demo`: a worker for the demo workflow, and the commands to try against it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from .children import start_child, stop_children

STOP_GRACE_SECONDS = 0.2

INVITATION = """
Tailrace is running at {url}, with its dashboard at {url}/ui

In another terminal, start the demo workflow with any text:

  curl {workflow} \\
    -d '{{"workflow_type": "Demo", "task_queue": "demo", "input": "{text}"}}'

Then follow its stream. The first attempt dies halfway, and the retry takes over:

  curl -N {workflow}/streams/output/records/sse
"""
TEXT = "Every word of this reaches its reader, whatever fails on the way"


@contextmanager
def demo_worker(url: str) -> Iterator[None]:
    worker = start_child(
        "tailrace", "worker", "tailrace.demo", "--task-queue", "demo", "--url", url
    )
    try:
        workflow = f"{url}/api/v1/namespaces/default/workflows/hello-{secrets.token_hex(2)}"
        print(INVITATION.format(url=url, workflow=workflow, text=TEXT), flush=True)
        yield
    finally:
        stop_children([worker], STOP_GRACE_SECONDS)
