"""What `FailureError.failure` holds."""

from dataclasses import dataclass


@dataclass
class Failure:
    """The `message` of an error that arrived, and the `stack_trace` of where it was raised."""

    message: str = ""
    stack_trace: str = ""
    cause: "Failure | None" = None
