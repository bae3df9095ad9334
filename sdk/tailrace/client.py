"""The client: one namespace of one server."""

from typing import Self

from tailrace.converter import Duration, to_seconds
from tailrace.transport import DEFAULT_RETRY_SECONDS, DEFAULT_URL, Token, Transport


class Client:
    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        namespace: str = "default",
        token: Token | None = None,
        retry_timeout: Duration = DEFAULT_RETRY_SECONDS,
    ) -> None:
        self.transport = Transport(url, namespace, token, to_seconds(retry_timeout))

    @property
    def namespace(self) -> str:
        return self.transport.namespace

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.transport.close()
