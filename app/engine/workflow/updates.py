"""An update's answer. It is kept with the update's id, so it outlives the run that gave it."""

from collections.abc import Sequence
from typing import Any

from ..errors import NotFound
from ..shapes import Failure
from ..transaction import Transaction
from . import executions
from .calls import UpdateResponse, UpdateStage
from .requests import Request, RequestKey, request_key
from .state import ExecutionKey, Run

UNANSWERED = Failure(message="The run closed before it answered.", type="UpdateUnanswered")


def update_key(tx: Transaction, run: Run, update_id: str) -> RequestKey:
    return request_key(executions.workflow_key(tx.space, run.execution_id), "update", update_id)


def answer(
    tx: Transaction,
    run: Run,
    update_id: str,
    stage: UpdateStage,
    result: Any,
    failure: Failure | None,
) -> None:
    """The first answer stands, even if a reset has the handler run again."""
    request = tx.get(update_key(tx, run, update_id))
    if request is not None and request.stage == "requested":
        request.stage, request.result, request.failure = stage, result, failure


def fail_unanswered(tx: Transaction, run: Run, update_ids: Sequence[str]) -> None:
    tx.require(*(update_key(tx, run, update_id) for update_id in update_ids))
    for update_id in update_ids:
        answer(tx, run, update_id, "completed", None, UNANSWERED)


def response(update_id: str, request: Request) -> UpdateResponse:
    return UpdateResponse(**UpdateResponse.fields_from(request), update_id=update_id)


def look_up(tx: Transaction, key: ExecutionKey, update_id: str) -> UpdateResponse:
    request = tx.get(request_key(key, "update", update_id))
    if request is None:
        raise NotFound(f"The workflow {key.execution_id!r} has no update {update_id!r}.")
    return response(update_id, request)
