"""Runs a chat application, and plays its clients over plain HTTP."""

import secrets
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx

from tests.support.api import Refused, http_client
from tests.support.pages import ROOT
from tests.support.server import clean_environment, free_port
from tests.support.sse import SseReader
from tests.support.waiting import PATIENCE_SECONDS, eventually


class Program:
    """A web application in a process of its own."""

    def __init__(self, port, arguments, env=None):
        self.url = f"http://127.0.0.1:{port}"
        self.http = http_client(self.url)
        self._command = [sys.executable, *map(str, arguments)]
        # The developer's own model must not be called.
        inherited = {name: it for name, it in clean_environment().items() if "OPENAI" not in name}
        self._environment = inherited | (env or {})

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.http.close()

    def start(self):
        self._process = subprocess.Popen(self._command, cwd=ROOT, env=self._environment)
        try:
            eventually(self._is_up, timeout=2 * PATIENCE_SECONDS)
        except BaseException:
            self.kill()
            raise

    def _is_up(self):
        if self._process.poll() is not None:
            raise RuntimeError("the application exited")
        with suppress(httpx.TransportError):
            return self.http.get("/openapi.json").is_success

    def stop(self):
        self._process.terminate()
        self._process.wait(PATIENCE_SECONDS)

    def kill(self):
        self._process.kill()
        self._process.wait()


class ChatApp(Program):
    """`chat_app.py`. With `only="router"` it runs no worker."""

    def __init__(self, api, folder, only=None):
        self.api, self.folder, port = api, folder, free_port()
        (folder / "site").mkdir(exist_ok=True)
        place = [port, api.server_url, api.namespace, folder, *([only] if only else [])]
        super().__init__(port, ["-m", "tests.support.chat_app", *place])

    def open_gate(self, chat_id, name):
        (self.folder / f"{chat_id}.{name}").touch()


def example(server, env=None):
    port = free_port()
    settings = {"PORT": str(port), "TAILRACE_URL": server.url} | (env or {})
    return Program(port, [ROOT / "examples/chat/serve.py"], settings)


def user_message(text, message_id=None):
    parts = [{"type": "text", "text": text}]
    return {"id": message_id or secrets.token_hex(4), "role": "user", "parts": parts}


def text_of(message):
    return "".join(part["text"] for part in message["parts"] if part["type"] == "text").strip()


def shown(chunks):
    """The text that these AI SDK chunks leave on screen."""
    steps = [[]]
    parts = {}
    for chunk in chunks:
        if chunk["type"] == "start-step":
            steps.append([])
        elif chunk["type"] == "reset-step":
            steps[-1], parts = [], {}
        elif chunk["type"] == "text-start":
            parts[chunk["id"]] = []
            steps[-1].append(parts[chunk["id"]])
        elif chunk["type"] == "text-delta":
            parts[chunk["id"]].append(chunk["delta"])
    return "".join(delta for step in steps for part in step for delta in part).strip()


class Reply:
    """The events of one response, of either protocol."""

    def __init__(self, reader):
        self.reader = reader
        self.events = []
        self.is_done = False

    def until(self, text):
        while not any(text in str(it.get("delta", "")) for it in self.events):
            self.events.append(self.reader.next().data)
        return self

    def rest(self):
        self.events += [event.data for event in self.reader]
        if self.events[-1:] == ["[DONE]"]:
            self.is_done = bool(self.events.pop())
        return self

    @property
    def types(self):
        return [event["type"] for event in self.events]

    @property
    def text(self):
        return shown(self.events)

    @property
    def error(self):
        return next((it["errorText"] for it in self.of_type("error")), None)

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]


class Chat:
    def __init__(self, app, user="ann", chat_id=None, prefix="/api/chat"):
        self.app, self.prefix = app, prefix
        self.id = chat_id or secrets.token_hex(6)
        self.headers = {"x-user": user, "cookie": f"session={user}"} if user else {}
        self.workflow = f"workflows/Scenes:{user}:{self.id}"

    @contextmanager
    def request(self, method, path, **options):
        url = self.prefix + path
        with self.app.http.stream(method, url, headers=self.headers, **options) as response:
            if response.status_code >= 400:
                response.read()
                raise Refused(response)
            yield Reply(SseReader(response))

    def posting(self, message, params=None, **fields):
        message = user_message(message) if isinstance(message, str) else message
        body = {"id": self.id, "messages": [message], "trigger": "submit-message"} | fields
        return self.request("POST", "", json=body, params=params)

    def post(self, message, **fields):
        with self.posting(message, **fields) as reply:
            return reply.rest()

    def resuming(self, **query):
        return self.request("GET", f"/{self.id}/stream", params=query)

    def run(self, run_id, messages, **fields):
        body = {"threadId": self.id, "runId": run_id, "messages": messages} | fields
        with self.request("POST", "/ag-ui", json=body) as reply:
            return reply.rest()

    def stop(self):
        with self.request("POST", f"/{self.id}/stop") as reply:
            assert reply.reader.response.status_code == 204

    def transcript(self, **query):
        with self.request("GET", f"/{self.id}", params=query) as reply:
            reply.reader.response.read()
            return reply.reader.response.json()

    def lines(self, **query):
        return [text_of(message) for message in self.transcript(**query)["messages"]]

    def open_gate(self, name):
        self.app.open_gate(self.id, name)

    def decided(self, *approved):
        """The last message, as `useChat` posts it once a person has decided."""
        message = self.transcript()["messages"][-1]
        asking = [it for it in message["parts"] if it.get("state") == "approval-requested"]
        for part, decision in zip(asking, approved, strict=False):
            part["state"] = "approval-responded"
            part["approval"]["approved"] = decision
        return message
