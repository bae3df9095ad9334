"""Turns a stream's records into what chat clients read. Nothing here does I/O.

    records -> translation.py (what stands) -> parts.py (well-formed chunks) -> a protocol

The server's `/records/ai-sdk` and `/records/ag-ui` and the application's `chat_router` share it.
"""
