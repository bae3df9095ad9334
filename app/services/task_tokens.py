"""Task tokens as workers hold them: opaque, and good only in the namespace that gave them."""

from typing import Literal

from pydantic_core import from_json, to_json

from ..engine.errors import Invalid
from ..engine.tokens import Token
from .signing import Signer


class TaskTokens:
    def __init__(self, signer: Signer) -> None:
        self._signer = signer

    def write(self, namespace: str, token: Token) -> str:
        return self._signer.sign(f"task:{namespace}", to_json(token))

    def read(
        self,
        namespace: str,
        text: str,
        task: Literal["workflow", "activity", "query"] | None = None,
    ) -> Token:
        data = self._signer.verify(f"task:{namespace}", text) if text.isascii() else None
        if data is None:
            raise Invalid("task_token is not one that this namespace gave out: send it unchanged.")
        token = Token(*from_json(data))
        if task is not None and token.task != task:
            raise Invalid(
                f"task_token is of the kind {token.task}, and this call takes {task} tasks."
            )
        return token
