"""The committer and the viewer in this process, on a real database, to run made-up operations."""

import asyncio
from types import SimpleNamespace

import pytest

from app.services.committer import Committer
from app.services.viewer import Viewer
from app.store.database import Database


@pytest.fixture
async def lanes(postgres):
    with postgres.create_database() as database:
        pool = Database(database.url)
        committer, viewer = Committer(pool), Viewer(pool)
        loops = [
            committer.run_quick_lane,
            committer.run_waiting_lane,
            committer.run_solo_lane,
            committer.run_heavy_lane,
            committer.run_heavy_lane,
            viewer.run_lane,
            viewer.run_heavy_lane,
        ]
        tasks = [asyncio.create_task(loop()) for loop in loops]
        yield SimpleNamespace(
            committer=committer, commit=committer.commit, view=viewer.view, database=database
        )
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        pool.close()
