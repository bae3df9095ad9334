"""Calls that carry many items, each of which succeeds or fails by itself."""

import logging
from collections.abc import Awaitable, Callable, Iterable
from typing import TypeVar

from ...engine.errors import Refusal
from .errors import Internal, Problem, problem_of, status_of

logger = logging.getLogger(__name__)

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class ItemProblem(Problem):
    """Why one item of a call that carries many was refused."""

    status: int
    """The HTTP status that a call of its own would have had."""


def item_problem(error: Exception) -> ItemProblem:
    if not isinstance(error, Refusal):
        logger.error("one item of a call failed", exc_info=error)
        error = Internal()
    return ItemProblem(**dict(problem_of(error)), status=status_of(error))


async def outcomes(
    submit: Callable[[Item], Awaitable[Answer]], items: Iterable[Item]
) -> list[Answer | Exception]:
    """`submit` must start an item's work before it returns, so that all can share a commit."""
    submitted: list[Awaitable[Answer] | Exception] = []
    for item in items:
        try:
            submitted.append(submit(item))
        except Exception as error:
            submitted.append(error)
    found: list[Answer | Exception] = []
    for each in submitted:
        try:
            found.append(each if isinstance(each, Exception) else await each)
        except Exception as error:
            found.append(error)
    return found
