"""The HTTP API of one namespace, as thin as it can be while tests stay short."""

from contextlib import contextmanager

import httpx
import pytest

from tests.support.sse import SseReader

# Longer than the longest long poll.
TIMEOUT_SECONDS = 70


class Refused(AssertionError):
    def __init__(self, response):
        request = response.request
        super().__init__(f"{request.method} {request.url}: {response.status_code} {response.text}")
        self.response = response
        self.status = response.status_code
        is_json = "json" in response.headers.get("content-type", "")
        self.body = response.json() if is_json else {}
        self.code = self.body.get("code")
        self.reason = self.body.get("reason")
        self.message = self.body.get("message")
        self.details = self.body.get("details")


@contextmanager
def refused(status, reason=None, match=None):
    """Expects a refusal, with `match` in its message. Yields pytest's `ExceptionInfo`."""
    with pytest.raises(Refused) as caught:
        yield caught
    error = caught.value
    assert error.status == status, error
    assert reason is None or error.reason == reason, error
    assert match is None or match in error.message, error


def answer(response):
    if response.status_code != 200:
        raise Refused(response)
    return response.json()


def http_client(base_url, token=None):
    # Loading certificates would cost more than most tests, and there is no TLS here.
    return httpx.Client(
        base_url=base_url,
        headers={"Authorization": f"Bearer {token}"} if token else None,
        timeout=TIMEOUT_SECONDS,
        trust_env=False,
        verify=False,
    )


def _present(query):
    return {name: value for name, value in query.items() if value is not None} or None


class Api:
    """Paths are below the namespace, and are sent as written: percent-encode ids yourself."""

    def __init__(self, server_url, namespace, token=None):
        self.server_url = server_url
        self.namespace = namespace
        self.url = f"{server_url}/api/v1/namespaces/{namespace}"
        self.http = http_client(self.url, token)
        self._token = token
        self._others = []

    def get(self, path, /, **query):
        return answer(self.http.get(path or self.url, params=_present(query)))

    def post(self, path, body=None, /, **fields):
        return answer(self.http.post(path, json=(body or {}) | fields))

    def delete(self, path, /, **query):
        return answer(self.http.delete(path, params=_present(query)))

    def configure(self, settings=None, **fields):
        """Changes the namespace: settings by their dotted keys, or fields such as `retention`."""
        return answer(self.http.patch(self.url, json={"settings": settings or {}} | fields))

    @contextmanager
    def sse(self, path, body=None, /, *, last_event_id=None, **query):
        """Opens `path`, which ends in `/sse`: with POST if there is a body. A 204 has no events."""
        with self.http.stream(
            "GET" if body is None else "POST",
            path,
            json=body,
            params=_present(query),
            headers=_present({"Last-Event-ID": last_event_id}),
        ) as response:
            if response.status_code not in (200, 204):
                response.read()
                raise Refused(response)
            yield SseReader(response)

    def on(self, server):
        """The same namespace through another node."""
        self._others.append(Api(server.url, self.namespace, self._token))
        return self._others[-1]

    def close(self):
        for other in self._others:
            other.close()
        self.http.close()
