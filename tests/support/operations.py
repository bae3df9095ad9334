"""Every operation in the OpenAPI document, as a request made from its own examples."""

from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

from app.config import Config
from app.routers.application import Application
from tests.support.sse import SseReader


@cache
def document():
    return Application(Config.model_construct()).openapi()


@dataclass(frozen=True)
class Answer:
    status: int
    problem: dict
    """The error object, from the body or from a first `problem` event. Empty on success."""


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    spec: dict

    def __str__(self):
        return self.spec["operationId"]

    @property
    def is_sse(self):
        return "text/event-stream" in self.spec["responses"]["200"]["content"]

    @property
    def body_schema(self):
        if "requestBody" not in self.spec:
            return {"properties": {}}
        reference = self.spec["requestBody"]["content"]["application/json"]["schema"]["$ref"]
        return document()["components"]["schemas"][reference.rpartition("/")[2]]

    @property
    def waits(self):
        names = [parameter["name"] for parameter in self.spec["parameters"]]
        return "wait" in [*names, *self.body_schema["properties"]]

    def examples(self, place):
        parameters = self.spec["parameters"]
        return {
            it["name"]: it["example"] for it in parameters if it["in"] == place and "example" in it
        }

    def call(self, server, namespace, headers=None, *, wait="0s", query=None, until_event=False):
        """An event stream is left at once, unless `until_event`."""
        ids = self.examples("path") | {"namespace": namespace}
        path = self.path.format_map({name: quote(it, safe="") for name, it in ids.items()})
        query = self.examples("query") | (query or {})
        body = self.spec.get("requestBody", {}).get("content", {}).get("application/json", {})
        body = dict(body["example"]) if body else None
        if self.waits:
            (body if "wait" in self.body_schema["properties"] else query)["wait"] = wait
        with server.http.stream(
            self.method, path, params=query, json=body, headers=headers
        ) as reply:
            if reply.status_code >= 400:
                reply.read()
                return Answer(reply.status_code, reply.json())
            if not self.is_sse:
                reply.read()
            elif until_event and (event := SseReader(reply).next()).name == "problem":
                return Answer(200, event.data)
            return Answer(reply.status_code, {})


@cache
def operations():
    return [
        Operation(method.upper(), path, spec)
        for path, methods in document()["paths"].items()
        for method, spec in methods.items()
    ]
