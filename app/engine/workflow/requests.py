"""Remembers what was done, so that repeating a call does nothing again.

The request that started an id's current run is in that run's header. It gets a row of its own only
when another run takes the id, so most starts write none.
"""

import hashlib
import json
from typing import Any, Literal

from ..errors import AlreadyExists
from ..shapes import Failure, Shape
from ..stored import State
from ..transaction import Row, Transaction
from . import executions
from .calls import UpdateStage
from .state import Execution, ExecutionKey

Scope = Literal["start", "signal", "update", "cancel", "terminate", "reset", "command", "mend"]

# Headers hold such things as a trace, which differs when a program repeats its call.
_NOT_CONTENT = {"request_id", "update_id", "wait", "headers", "signal_headers", "update_headers"}
_canonical_json = json.JSONEncoder(sort_keys=True, check_circular=False).encode


class Request(State):
    """A call's first answer. It goes when its run is deleted."""

    fingerprint: str
    run_id: str
    first_run_id: str
    started: bool = False
    stage: UpdateStage = "requested"
    result: Any = None
    failure: Failure | None = None


class RequestKey(Row[Request], frozen=True):
    """It names no run, so a request id holds across runs and chains."""

    digest: bytes
    shape = Request


def request_key(key: ExecutionKey, scope: Scope, request_id: str) -> RequestKey:
    text = "\0".join((key.kind, key.execution_id, scope, request_id))
    return RequestKey(key.namespace, hashlib.blake2b(text.encode(), digest_size=20).digest())


class Once:
    """A call that may be a repeat. Without a request id it never is."""

    def __init__(
        self, key: ExecutionKey, scope: Scope, request_id: str | None, *content: Shape | str | None
    ) -> None:
        self._execution_key = key
        self._request_id = request_id
        self._key = None if request_id is None else request_key(key, scope, request_id)
        self._fingerprints = [""] if request_id is None else _fingerprints(content)

    def earlier(self, tx: Transaction) -> Request | None:
        current = tx.get(self._execution_key)
        if self._key is None:
            return None
        if current and current.start_request and current.start_request[0] == self._key.digest:
            request: Request | None = _start_of(current, current.start_request[1])
        else:
            request = tx.get(self._key)
        if request is None or not executions.find(tx, self._execution_key, request.run_id):
            return None
        if request.fingerprint not in self._fingerprints:
            raise AlreadyExists(
                f"The id {self._request_id!r} was used for a different request: choose a new one.",
                reason="request_id_reused",
                run_id=request.run_id,
            )
        return request

    def remember(self, tx: Transaction, execution: Execution, *, started: bool = False) -> Request:
        request = Request(
            fingerprint=self._fingerprints[0],
            run_id=execution.run_id,
            first_run_id=execution.first_run_id,
            started=started,
        )
        if self._key and started:
            execution.start_request = self._key.digest, request.fingerprint
        elif self._key:
            tx.put(self._key, request)
        return request


def _start_of(execution: Execution, fingerprint: str) -> Request:
    return Request(fingerprint, execution.run_id, execution.first_run_id, started=True)


def make_current(tx: Transaction, key: ExecutionKey, execution: Execution) -> None:
    """Gives the id to a new run."""
    if (earlier := tx.get(key)) and earlier.start_request:
        digest, fingerprint = earlier.start_request
        tx.put(RequestKey(tx.space, digest), _start_of(earlier, fingerprint))
    tx.put(key, execution)


def _fingerprints(content: tuple[Shape | str | None, ...]) -> list[str]:
    """The first is stored, and a repeat may match any."""
    if content and (digests := getattr(content[-1], "content_digests", None)):
        return [fingerprint((*content[:-1], digest)) for digest in digests]
    return [fingerprint(content)]


def fingerprint(content: tuple[Shape | str | None, ...]) -> str:
    # Defaults are left out, so that a field added in a later release changes no fingerprint.
    parts = [
        part.model_dump(mode="json", exclude=_NOT_CONTENT, exclude_defaults=True)
        if isinstance(part, Shape)
        else part
        for part in content
    ]
    return hashlib.blake2b(_canonical_json(parts).encode(), digest_size=16).hexdigest()
