"""Concurrency and rate limits. Work brings its own numbers: these routes show and override them."""

from functools import partial

from fastapi import APIRouter

from ..engine.listing import PageRequest, Position
from ..engine.shapes import Name
from ..engine.transaction import Transaction
from ..engine.workflow import limit_calls
from ..engine.workflow.limit_calls import (
    LimitDescription,
    LimitList,
    LimitsAfter,
    OverrideLimitRequest,
)
from ..engine.workflow.limits import LimitKey
from .http import NAMESPACE, Access, Call, GatedRoute, Quota, needs

router = APIRouter(tags=["Limits"], route_class=GatedRoute)

LIMIT = f"{NAMESPACE}/limits/{{key}}"


@router.get(
    f"{NAMESPACE}/limits",
    operation_id="ListLimits",
    openapi_extra=needs(Access.READ, Quota.VISIBILITY),
)
async def list_limits(call: Call, query: PageRequest) -> LimitList:
    """List the limits that have work, recent starts or an override, by key."""
    lookup = LimitsAfter(call.namespace.name, query.after_key(), query.size + 1)

    def look(tx: Transaction) -> LimitList:
        found = tx.ask(lookup)
        page = [limit_calls.description(key, it, tx.now) for key, it in found[: query.size]]
        token = Position(key=page[-1].key).token() if len(found) > len(page) else None
        return LimitList(limits=page, next_page_token=token)

    return await call.view(look, lookup)


@router.get(LIMIT, operation_id="DescribeLimit", openapi_extra=needs(Access.READ, Quota.READ))
async def describe_limit(call: Call, key: Name) -> LimitDescription:
    """Describe a limit.

    A key needs no creating, so one that is not in use has nothing running or waiting.
    """
    row = LimitKey(call.namespace.name, key)
    return await call.view(partial(limit_calls.describe, key=row), row)


@router.post(LIMIT, operation_id="OverrideLimit", openapi_extra=needs(Access.ADMIN, Quota.WRITE))
async def override_limit(call: Call, key: Name, body: OverrideLimitRequest) -> LimitDescription:
    """Override a limit's numbers, or pause it.

    It applies at once, also to work that is already waiting.
    """
    row = LimitKey(call.namespace.name, key)
    return await call.commit(partial(limit_calls.override, key=row, request=body), row)


@router.delete(
    LIMIT, operation_id="RemoveLimitOverride", openapi_extra=needs(Access.ADMIN, Quota.WRITE)
)
async def remove_override(call: Call, key: Name) -> LimitDescription:
    """Remove a limit's override and its pause."""
    row = LimitKey(call.namespace.name, key)
    return await call.commit(partial(limit_calls.remove_override, key=row), row)
