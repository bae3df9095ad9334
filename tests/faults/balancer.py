"""A TCP load balancer with no affinity, which now and then breaks a connection in mid-reply."""

import asyncio
from contextlib import closing, suppress

CHUNK_BYTES = 64 * 1024
CUT_CHANCE = 0.005


class Balancer:
    def __init__(self, ports, random):
        self.cuts = 0
        self.is_faulty = True
        self._ports, self._random = ports, random
        self._connections = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=1024)
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections)

    async def _serve(self, from_client, to_client):
        self._connections.add(asyncio.current_task())
        with suppress(asyncio.CancelledError), closing(to_client):
            await self._connect(from_client, to_client)
        self._connections.remove(asyncio.current_task())

    async def _connect(self, from_client, to_client):
        for port in self._random.sample(self._ports, len(self._ports)):
            with suppress(OSError):
                from_node, to_node = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(
                    self._pump(from_client, to_node, cut_chance=0),
                    self._pump(from_node, to_client, CUT_CHANCE),
                )
                return

    async def _pump(self, source, sink, cut_chance):
        with suppress(OSError), closing(sink):
            while (data := await source.read(CHUNK_BYTES)) and not sink.is_closing():
                if self.is_faulty and self._random.random() < cut_chance:
                    self.cuts += 1
                    sink.write(data[: self._random.randrange(len(data))])
                    return
                sink.write(data)
                await sink.drain()
