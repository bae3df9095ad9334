from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from app.engine.workflow.cron import next_fire_time

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize("line", ["30 2 * * *", "30 1 * * *"])
@pytest.mark.parametrize("day", [datetime(2027, 3, 14), datetime(2027, 11, 7)])  # noqa: DTZ001
@pytest.mark.parametrize("run_minutes", [0, 1, 45])
def test_a_daily_schedule_fires_once_on_a_clock_change_day(line, day, run_minutes):
    time = (day - timedelta(days=1)).replace(tzinfo=NEW_YORK).astimezone(UTC)
    days = []
    for _ in range(3):
        time = next_fire_time(f"CRON_TZ=America/New_York {line}", time)
        days.append(time.astimezone(NEW_YORK).day)
        time += timedelta(minutes=run_minutes)
    assert days == [day.day - 1, day.day, day.day + 1]


def test_a_schedule_is_in_utc_unless_it_names_a_zone():
    after = datetime(2027, 1, 1, 12, tzinfo=UTC)
    assert next_fire_time("@daily", after) == datetime(2027, 1, 2, tzinfo=UTC)
    assert next_fire_time("CRON_TZ=Asia/Tokyo @daily", after) == datetime(
        2027, 1, 1, 15, tzinfo=UTC
    )


@pytest.mark.parametrize(
    "line",
    ["", "0 0 31 2 *", "* * * * * *", "@every 1ms", "CRON_TZ=../x @daily", "CRON_TZ=\0 @daily"],
)
def test_a_bad_line_is_refused(line):
    with pytest.raises(ValueError, match=r"cron line|time zone|at least"):
        next_fire_time(line, datetime(2027, 1, 1, tzinfo=UTC))
