from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

import pytest
from cronsim import CronSim

from app.engine.cron.syntax import read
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


def times(line, after, count, zone=UTC):
    return list(islice(read(line).times_after(after, zone), count))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("0 9 * * SAT-SUN", "0 9 * * 0,6"),
        ("0 9 * * mon-sun", "0 9 * * *"),
        ("0 9 * * Fri-Mon", "0 9 * * 0,1,5,6"),
        ("0 9 * * 7-2", "0 9 * * 0,1,2"),
        ("0 9 * * Monday, Tues,THURS", "0 9 * * 1,2,4"),
        ("0 9 * * MON – FRI", "0 9 * * 1-5"),
        ("0 9 ? * MON", "0 9 * * 1"),
        ("0 9 15 * ?", "0 9 15 * *"),
        ("0 9 * * FRIL", "0 9 * * 5L"),
        ("0 9 * * fri#2", "0 9 * * 5#2"),
        ("0 22-2/2 * * *", "0 0,2,22 * * *"),
        ("0 0 1 Nov-February *", "0 0 1 1,2,11,12 *"),
        ("0 0 1 sept,JUL,april *", "0 0 1 4,7,9 *"),
        ("\ufeff 00\t09\u00a0*  * *\r\n", "0 9 * * *"),
        ('"0 9 * * *"', "0 9 * * *"),
        ("“0 9 * * *” # the morning's report", "0 9 * * *"),
        ("TZ=Asia/Tokyo 0 9 * * *", "0 0 * * *"),
        ("tz='asia/tokyo'\n0 9 * * *", "0 0 * * *"),
        ("CRON_TZ=utc @Daily", "0 0 * * *"),
        ("0 30 9 ? * MON-FRI *", "30 9 * * 1-5"),
        ("0 0 9 1 * ? *", "0 9 1 * *"),
        ("@every 1h / 15m", "15 * * * *"),
    ],
)
def test_a_line_as_people_type_it_gives_the_times_of_the_plain_one(typed, plain):
    after = datetime(2027, 1, 1, 12, tzinfo=UTC)
    expected = list(islice(CronSim(plain, after), 20))
    assert times(typed, after, 20) == expected
    assert next_fire_time(typed, after) == expected[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 9 * *", "five fields.* has 4"),
        ("0 0 9 * * MON", "start with the second or end with the year"),
        ("0 9 * * * /usr/bin/report --all", "Leave out what follows"),
        ("0 9 * * * Europe/Paris", "put a zone first"),
        ("0 24 * * *", "the hour is '24', and must be . or 0 to 23"),
        ("0 24-2 * * *", "the hour is '24-2'"),
        ("H 9 * * *", "the minute is 'H'"),
        ("*/0 9 * * *", "the minute is"),
        ("0 9 0 * *", "the day is '0'"),
        ("0 9 15W * *", "the day is '15W'"),
        ("0 9 * MON *", "the month is 'MON'"),
        ("0 9 * * FUNDAY", "the weekday is 'FUNDAY'"),
        ("0 0 9 ? * 2 *", "write them by name"),
        ("0 0 9 * * * 27", "the year is '27'"),
        ("0 0 30 2 *", "never fires"),
        ("0 0 0 29 2 * 2027", "never fires"),
        ("@reboot", "the shorthands are"),
        ("@every day", "not a duration"),
        ("TZ=UTC+2 0 9 * * *", "not a time zone"),
    ],
)
def test_a_refusal_names_the_cause(line, cause):
    with pytest.raises(ValueError, match=cause):
        read(line)


def test_a_step_in_the_day_field_and_a_weekday_must_both_hold():
    after = datetime(2027, 1, 1, tzinfo=UTC)
    assert [it.day for it in times("0 0 */2 * MON", after, 3)] == [11, 25, 1]
    assert [it.day for it in times("0 0 1-31/2 * MON", after, 3)] == [3, 4, 5]


def test_seconds_and_years_are_kept():
    assert times("15 0 0 1 1 * 2028,2130", datetime(2027, 6, 1, tzinfo=UTC), 9) == [
        datetime(year, 1, 1, 0, 0, 15, tzinfo=UTC) for year in (2028, 2130)
    ]


CLOCK_CHANGES = [
    ("America/New_York", "2027-03-14"),
    ("America/New_York", "2027-11-07"),
    ("Europe/Dublin", "2027-03-28"),
    ("Europe/Dublin", "2027-10-31"),
    ("America/Havana", "2027-03-14"),  # midnight is skipped
    ("America/Havana", "2027-11-07"),
    ("America/Santiago", "2027-04-04"),
    ("Australia/Lord_Howe", "2027-04-04"),  # by half an hour
    ("Australia/Lord_Howe", "2027-10-03"),
    ("Pacific/Apia", "2011-12-30"),  # a whole day is skipped
]


@pytest.mark.parametrize(("zone_name", "day"), CLOCK_CHANGES)
def test_clock_changes_agree_with_watching_the_clock(zone_name, day):
    zone, step = ZoneInfo(zone_name), timedelta(minutes=15)
    start = datetime.fromisoformat(f"{day}T00:00Z") - timedelta(days=2)
    instants = [start + step * it for it in range(4 * 96)]
    shown = [it.astimezone(zone).replace(tzinfo=None) for it in instants]
    for line, matches in {
        "30 2 * * *": lambda it: (it.hour, it.minute) == (2, 30),
        "0 0 * * *": lambda it: (it.hour, it.minute) == (0, 0),
        "*/15 0-2,23 * * *": lambda it: it.hour in (0, 1, 2, 23),
        "0 */2 * * *": lambda it: it.hour % 2 == it.minute == 0,
        "0 * * * *": lambda it: it.minute == 0,
        "*/30 * * * SUN": lambda it: it.minute % 30 == 0 and it.weekday() == 6,
    }.items():
        expected, latest = [], shown[0]
        for instant, local in zip(instants[1:], shown[1:], strict=True):
            reached = [latest + step * it for it in range(1, (local - latest) // step + 1)]
            if any(map(matches, [local] if line.split()[1] == "*" else reached)):
                expected.append(instant)
            latest = max(latest, local)
        assert times(line, start, len(expected), zone) == expected, line
        for earlier, later in pairwise(expected):
            assert times(line, earlier + step / 2, 1, zone) == [later], line
