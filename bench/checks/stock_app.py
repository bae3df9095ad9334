"""A stock FastAPI route that does nothing."""

from fastapi import FastAPI

app = FastAPI()


@app.post("/nothing")
async def nothing() -> None:
    return None
