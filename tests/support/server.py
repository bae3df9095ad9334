"""A real `tailrace-server` process."""

import json
import os
import random
import secrets
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from app.services.batches import TOO_MANY_ROUNDS
from tests.support.api import Api, answer, http_client
from tests.support.waiting import PATIENCE_SECONDS, eventually

SERVER_COMMAND = Path(sys.executable).with_name("tailrace-server")
# Below the ports that outgoing connections take, so that a port stays free across a restart.
PORTS = range(12_000, 32_000)
MAX_SHOWN_LOG_CHARACTERS = 8000


def free_port():
    while True:
        port = random.SystemRandom().choice(PORTS)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def clean_environment(extra=None):
    """Without the developer's own settings, which could point a test at real data."""
    inherited = {name: it for name, it in os.environ.items() if not name.startswith("TAILRACE_")}
    return inherited | (extra or {})


def run_command(*arguments, env=None, cwd=None):
    """Runs `tailrace-server` to its end."""
    return subprocess.run(
        [SERVER_COMMAND, *map(str, arguments)],
        env=clean_environment(env),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE_SECONDS,
        check=False,
    )


class Server:
    def __init__(self, folder, flags=(), database=None, *, env=None, port=None, command=None):
        """`folder` is its working directory. `command` replaces `tailrace-server start`."""
        self.folder = folder
        self.database = database
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = http_client(self.url)
        self.namespaces = []
        self.process = None
        self._command = [*(command or [SERVER_COMMAND, "start"]), "--port", self.port, *flags]
        defaults = {"TAILRACE_LOG_LEVEL": "debug", "TAILRACE_DATA_DIR": str(folder / "data")}
        if database is not None:
            defaults["TAILRACE_DATABASE_URL"] = database.url
        self._environment = clean_environment(defaults | (env or {}))
        self._log_path = folder / "server.log"
        self._log_start = self._checked_bytes = 0

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    def start(self):
        self.launch()
        eventually(self.is_ready, timeout=2 * PATIENCE_SECONDS)

    def launch(self):
        with self._log_path.open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, self._command)),
                cwd=self.folder,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def is_ready(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"the server exited:\n{self.readable_log()}")
        try:
            return self.http.get("/readyz").status_code == 200
        except httpx.TransportError:
            return False

    def kill(self):
        """`kill -9`."""
        self.process.kill()
        self.process.wait()

    def stop(self):
        """SIGTERM. Returns the exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)

    def restart(self):
        """`kill -9`, then a start on the same port."""
        self.kill()
        self.start()

    def close(self):
        for api in self.namespaces:
            api.close()
        self.http.close()
        if self.process is not None:
            try:
                self.stop()
            finally:
                self.kill()
            self.check_rounds()

    def check_rounds(self):
        """Fails if an operation since the last check has taken more than `MAX_ROUNDS`."""
        with self._log_path.open("rb") as log:
            log.seek(self._checked_bytes)
            offenders = [line for line in log if TOO_MANY_ROUNDS.encode() in line]
            self._checked_bytes = log.tell()
        assert not offenders, b"".join(offenders[:5]).decode()

    def namespace(self, settings=None, *, name=None, token=None):
        """Creates a namespace with streams on. `token` is sent with this call and all later."""
        api = Api(self.url, name or f"test-{secrets.token_hex(6)}", token)
        body = {"name": api.namespace, "settings": {"stream.enabled": True} | (settings or {})}
        answer(api.http.post(f"{self.url}/api/v1/namespaces", json=body))
        self.namespaces.append(api)
        return api

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.http.get("/metrics").text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def mark_log(self):
        """Makes `log()` start from here."""
        self._log_start = self._log_path.stat().st_size

    def log(self):
        with self._log_path.open("rb") as log:
            log.seek(self._log_start)
            return log.read().decode(errors="replace")

    def log_entries(self):
        return [json.loads(line) for line in self.log().split("\n")[:-1] if line.startswith("{")]

    def readable_log(self):
        return self.log().replace("\\n", "\n").replace('\\"', '"')[-MAX_SHOWN_LOG_CHARACTERS:]
