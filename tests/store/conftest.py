import asyncio

import pytest

from app.store.database import Database


@pytest.fixture
async def in_background():
    tasks = []

    def start(coroutine):
        tasks.append(asyncio.create_task(coroutine))
        return tasks[-1]

    yield start
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@pytest.fixture
async def open_pool(database):
    pools = []

    def open_one(url=database.url, **options):
        pools.append(Database(url, **options))
        return pools[-1]

    yield open_one
    for pool in pools:
        pool.close()
