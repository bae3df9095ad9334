"""Python child processes that never outlive the server, even one that gets `kill -9`.

A child's standard input is a pipe that only its parent holds open. When the pipe ends, the child
sends itself SIGTERM. Run as a module, this file is the child's side of that.
"""

import os
import runpy
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Mapping, Sequence

Child = subprocess.Popen[bytes]

MAX_ORPHAN_SECONDS = 5.0


def start_child(
    module: str, *arguments: str, environment: Mapping[str, str] = {}, handles: Sequence[int] = ()
) -> Child:
    # -P keeps the working directory, which may hold another `app`, off the import path.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, module, *arguments],
        stdin=subprocess.PIPE,
        env={**os.environ, **environment},
        pass_fds=handles,
        # Ctrl-C reaches only the parent, which stops things in order.
        start_new_session=True,
    )


def stop_children(children: Iterable[Child], grace_seconds: float) -> None:
    deadline = time.monotonic() + grace_seconds
    stopping = list(children)
    for child in stopping:
        child.terminate()
    for child in stopping:
        try:
            child.wait(timeout=max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(MAX_ORPHAN_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
