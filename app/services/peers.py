"""The other clusters, which serve the namespaces that are not active on this one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from ..config import Config
from ..engine.errors import Invalid, Unavailable
from ..engine.namespace import Namespace
from .outbound import Outbound

# Imported when first used: it takes 10 MB, and most servers have no peers.
if TYPE_CHECKING:
    import aiohttp

CONNECT_TIMEOUT_SECONDS = 5
# Longer than the longest wait of a call, so only a dead peer reaches it.
SILENCE_TIMEOUT_SECONDS = 150


class Peers:
    def __init__(self, config: Config, outbound: Outbound) -> None:
        self._outbound = outbound
        self._cluster_name = config.cluster_name
        self._urls = config.peer
        self._proxies = {url: outbound.proxy_for(url) for url in config.peer.values()}
        self._session: aiohttp.ClientSession | None = None

    def is_elsewhere(self, namespace: Namespace) -> bool:
        return namespace.active_cluster not in (None, self._cluster_name)

    def check_known(self, cluster: str | None) -> None:
        if cluster not in (None, self._cluster_name, *self._urls):
            raise Invalid(
                f"The active_cluster {cluster!r} is neither this server's --cluster-name "
                "nor named by a --peer."
            )

    @asynccontextmanager
    async def call(
        self, namespace: Namespace, method: str, target: str, headers: dict[str, str], body: bytes
    ) -> AsyncIterator["aiohttp.ClientResponse"]:
        """Send a request, with its raw path and query, to the namespace's active cluster."""
        import aiohttp
        from yarl import URL

        where = f"The namespace {namespace.name!r} is active on {namespace.active_cluster!r}"
        base_url = self._urls.get(namespace.active_cluster or "")
        if base_url is None:
            raise Unavailable(f"{where}, and this server has no --peer of that name.")
        url = URL(base_url + target, encoded=True)
        try:
            async with self._open_session().request(
                method,
                url,
                headers=headers,
                data=body or None,
                allow_redirects=False,
                proxy=self._proxies[base_url],
            ) as reply:
                yield reply
        except (aiohttp.ClientError, TimeoutError):
            raise Unavailable(f"{where}, which did not answer: try again.") from None

    async def close(self) -> None:
        if self._session is not None:
            await self._session.close()

    def _open_session(self) -> "aiohttp.ClientSession":
        import aiohttp

        # Not httpx: every forwarded long poll holds a connection, and its pool scans them all.
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=self._outbound.tls),
                cookie_jar=aiohttp.DummyCookieJar(),
                skip_auto_headers=["accept-encoding"],
                timeout=aiohttp.ClientTimeout(
                    connect=CONNECT_TIMEOUT_SECONDS, sock_read=SILENCE_TIMEOUT_SECONDS
                ),
            )
        return self._session
