"""Task tokens as workers hold them: opaque, and good only in the namespace that gave them."""

from typing import Literal

from msgspec import json

from ..engine.errors import Invalid
from ..engine.tokens import Token
from .signing import Signer

# Most tokens come back soon, and some with every append. These need not be checked again.
MAX_REMEMBERED_TOKENS = 1024


class TaskTokens:
    def __init__(self, signer: Signer) -> None:
        self._signer = signer
        self._recent: dict[tuple[str, str], Token] = {}

    def write(self, namespace: str, token: Token) -> str:
        text = self._signer.sign(f"task:{namespace}", json.encode(token))
        self._remember(namespace, text, token)
        return text

    def read(
        self,
        namespace: str,
        text: str,
        task: Literal["workflow", "activity", "query"] | None = None,
    ) -> Token:
        token = self._recent.get((namespace, text)) or self._verified(namespace, text)
        if task is not None and token.task != task:
            raise Invalid(
                f"task_token is of the kind {token.task}, and this call takes {task} tasks."
            )
        return token

    def _verified(self, namespace: str, text: str) -> Token:
        data = self._signer.verify(f"task:{namespace}", text) if text.isascii() else None
        if data is None:
            raise Invalid("task_token is not one that this namespace gave out: send it unchanged.")
        token = Token(*json.decode(data))
        self._remember(namespace, text, token)
        return token

    def _remember(self, namespace: str, text: str, token: Token) -> None:
        if len(self._recent) >= MAX_REMEMBERED_TOKENS:
            self._recent.clear()
        self._recent[namespace, text] = token
