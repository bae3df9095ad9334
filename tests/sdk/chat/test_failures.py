import time
from email.utils import formatdate

import pytest

from tailrace import ActivityError
from tailrace.contrib.chat import plain_message, provider_error
from tailrace.contrib.chat.failures import REFUSED, UNEXPLAINED
from tailrace.converter import to_seconds
from tailrace.errors import from_failure, to_failure


def delay_seconds(headers):
    delay = provider_error(429, headers).next_retry_delay
    return None if delay is None else to_seconds(delay)


@pytest.mark.parametrize("status", [None, 200, 408, 409, 429, 500, 503, 529])
def test_transient_errors_are_retried(status):
    assert not provider_error(status).non_retryable


@pytest.mark.parametrize(
    ("status", "code"),
    [(400, None), (401, None), (404, None), (413, None), (429, "insufficient_quota")],
)
def test_permanent_errors_are_not(status, code):
    assert provider_error(status, {"Retry-After": "1"}, code).non_retryable


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "20"}, 20),
        ({"retry-after": " 1.5 "}, 1.5),
        ({"Retry-After": "1", "Retry-After-Ms": "250"}, 0.25),
        ({"Retry-After": "86400"}, 3600),
        *[({"Retry-After": it}, None) for it in ("", "0", "-1", "soon", "nan", "inf")],
        ({"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, None),
    ],
)
def test_retry_after_sets_the_delay(headers, seconds):
    assert delay_seconds(headers) == seconds


def test_retry_after_may_be_a_date():
    assert 500 < delay_seconds({"Retry-After": formatdate(time.time() + 600, usegmt=True)}) <= 600


def test_only_a_chat_errors_words_are_shown():
    error = ActivityError("The activity failed.")
    error.__cause__ = provider_error(400, code="content_filter")
    assert plain_message(ExceptionGroup("", [from_failure(to_failure(error))])) == REFUSED
    error.__cause__ = ValueError("password=hunter2")
    assert plain_message(error) == UNEXPLAINED
