"""Search attributes: named scalars, or lists of strings, that list filters can test."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator

from ..shapes import KIB, within_payload_limit

MAX_SEARCH_ATTRIBUTES = 100
MAX_ATTRIBUTE_CHARACTERS = 2 * KIB
MAX_ATTRIBUTE_LIST_ITEMS = 100
BUILT_IN_FIELDS = frozenset(
    {
        "ActivityId",
        "ActivityType",
        "CloseTime",
        "ExecutionStatus",
        "RunId",
        "StartTime",
        "TaskQueue",
        "WorkflowId",
        "WorkflowType",
    }
)

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")


def _check_value(name: str, value: object) -> None:
    if value is None or isinstance(value, bool | int | float):
        return
    items = value if isinstance(value, list) else [value]
    texts = [item for item in items if isinstance(item, str)]
    if len(texts) < len(items) or len(texts) > MAX_ATTRIBUTE_LIST_ITEMS:
        raise ValueError(
            f"{name} must be a string, a number, a boolean "
            f"or a list of at most {MAX_ATTRIBUTE_LIST_ITEMS} strings"
        )
    if sum(map(len, texts)) > MAX_ATTRIBUTE_CHARACTERS or any("\0" in text for text in texts):
        raise ValueError(
            f"{name} must be at most {MAX_ATTRIBUTE_CHARACTERS} characters, with no NUL"
        )


def _check(attributes: dict[str, Any]) -> dict[str, Any]:
    within_payload_limit(attributes)
    if len(attributes) > MAX_SEARCH_ATTRIBUTES:
        raise ValueError(f"there may be at most {MAX_SEARCH_ATTRIBUTES} search attributes")
    for name, value in attributes.items():
        if not _NAME.fullmatch(name):
            raise ValueError(
                f"{name!r:.70} is no attribute name: use up to 64 letters, digits or _"
            )
        if name in BUILT_IN_FIELDS:
            raise ValueError(f"{name} is a built-in field: choose another name")
        _check_value(name, value)
    return attributes


def merged(attributes: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A null removes its attribute."""
    return {name: value for name, value in (attributes | changes).items() if value is not None}


SearchAttributes = Annotated[dict[str, Any], AfterValidator(_check)]
