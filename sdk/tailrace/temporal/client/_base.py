"""What a client's handles and calls need of it."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

import tailrace.client
from tailrace.client.interceptors import ClientInterceptor
from tailrace.client.wire import Outcome
from tailrace.errors import from_outcome
from tailrace.temporal._failures import from_sdk
from tailrace.temporal._unsupported import ExplainsMissing
from tailrace.temporal._values import Values, sdk_codecs
from tailrace.temporal.client._interceptors import ClientConfig, OutboundInterceptor
from tailrace.temporal.converter import DataConverter
from tailrace.temporal.service import ServiceClient, _call

Metadata = Mapping[str, Any]
Timeout = timedelta | None

RESULT_POLL_SECONDS = 0.05


def _close_with_loop(client: tailrace.client.Client) -> None:
    """A Temporal program never closes a client, but its loop closes every open generator."""

    async def until_closed() -> AsyncIterator[None]:
        async with client:
            yield

    generator = vars(client)["_until_closed"] = until_closed()
    with suppress(StopIteration):
        anext(generator).send(None)  # type: ignore[attr-defined]


class ClientBase(ExplainsMissing):
    _outbound: OutboundInterceptor

    def __init__(self, config: ClientConfig) -> None:
        self._config = config
        self.service_client: ServiceClient = config["service_client"]
        self.namespace: str = config["namespace"]
        self.data_converter: DataConverter = config["data_converter"]
        self._values = Values(self.data_converter.payload_converter)
        self._by_loop: dict[asyncio.AbstractEventLoop | None, tailrace.client.Client] = {}

    @property
    def native(self) -> tailrace.client.Client:
        """The SDK's own client, for streams, limits and builds. Do not close it."""
        # A Temporal client works in any event loop, and the SDK's belongs to one.
        loop = asyncio._get_running_loop()
        if (found := self._by_loop.get(loop)) is None:
            found = self.service_client._new_client(
                namespace=self.namespace,
                codecs=sdk_codecs(self.data_converter),
                interceptors=[
                    it for it in self._config["interceptors"] if isinstance(it, ClientInterceptor)
                ],
            )
            _close_with_loop(found)
            live = {it: client for it, client in self._by_loop.items() if it and not it.is_closed()}
            self._by_loop = live | {loop: found}
        return found

    async def _outcome(self, handle: Any) -> Outcome:
        """Waits for the end of the SDK's `handle`."""
        path, query = f"{handle.path}/result", {"run_id": handle.result_run_id}
        async with _call():
            while not self.service_client._waits_for_results:
                if (await self.native.transport.get(path, query))["status"] != "running":
                    break
                await asyncio.sleep(RESULT_POLL_SECONDS)
            outcome: Outcome = await handle.outcome()
        return outcome

    def _result(self, outcome: Mapping[str, Any], result_type: Any, error: Any) -> Any:
        if outcome["status"] != "completed":
            cause = from_outcome(outcome["status"], outcome.get("failure"))
            raise error(cause=from_sdk(cause, self._values))
        return self._values.read(outcome.get("result"), result_type)
