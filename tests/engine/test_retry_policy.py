from datetime import timedelta

from app.engine.shapes import Failure
from app.engine.workflow.options import RetryPolicy

FAILURE = Failure(message="failed")


def test_the_default_doubles_from_one_second_to_a_hundred():
    waits = [RetryPolicy().backoff(attempt, FAILURE) for attempt in (1, 2, 3, 7, 8, 10**6)]
    assert waits == [timedelta(seconds=it) for it in (1, 2, 4, 64, 100, 100)]


def test_the_last_attempt_is_not_retried():
    policy = RetryPolicy(maximum_attempts=2)
    assert [policy.backoff(attempt, FAILURE) for attempt in (1, 2)] == [timedelta(seconds=1), None]
