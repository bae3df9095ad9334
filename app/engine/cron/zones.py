"""Time zones by name, and local times on the days when the clocks change."""

from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones


@cache
def _names_by_lower_case() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        if known := _names_by_lower_case().get("_".join(name.lower().split())):
            return ZoneInfo(known)
    raise ValueError(f"{name!r:.80} is not a time zone: use a name like Europe/Paris or UTC")


def instant_of(local: datetime, zone: tzinfo) -> datetime:
    """When the zone's clocks first reach a local time, or jump past it."""
    instant = local.replace(tzinfo=zone, fold=0).astimezone(UTC)
    while instant.astimezone(zone).replace(tzinfo=None) != local:
        local = local.replace(second=0, microsecond=0) + timedelta(minutes=1)
        instant = local.replace(tzinfo=zone, fold=0).astimezone(UTC)
    return instant
