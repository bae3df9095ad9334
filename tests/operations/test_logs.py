import json
import logging

import pytest

from app.config import Config
from app.process.logs import configure_logs


@pytest.fixture
def logged(capsys):
    root, ours = logging.getLogger(), logging.getLogger("app")
    handlers, level = root.handlers[:], root.level
    root.handlers.clear()

    def read(log_level, emit):
        configure_logs(Config(log_level=log_level, log_format="json"))
        emit(logging.getLogger("app.example"))
        return [json.loads(line) for line in capsys.readouterr().err.splitlines()]

    yield read
    root.handlers[:] = handlers
    root.setLevel(level)
    ours.setLevel(logging.NOTSET)
    logging.captureWarnings(capture=False)


def fail(logger, payload="card 4242"):
    try:
        try:
            int(payload)
        except ValueError as error:
            raise LookupError(payload) from error
    except LookupError:
        logger.exception("it failed")


def test_an_entry_is_one_line_whatever_its_fields_hold(logged):
    [entry] = logged("info", lambda logger: logger.info("seen", extra={"id": 'a\n"b"'}))
    assert (entry["level"], entry["message"], entry["id"]) == ("info", "seen", 'a\n"b"')


def test_a_traceback_has_its_frames_and_causes_but_quotes_no_data(logged):
    [entry] = logged("info", fail)
    assert all(word in entry["traceback"] for word in ("in fail", "ValueError", "LookupError"))
    assert "4242" not in json.dumps(entry)


def test_the_debug_level_shows_messages_but_keeps_libraries_quiet(logged):
    def emit(logger):
        logging.getLogger("httpx").info("GET /?access_token=secret")
        fail(logger)

    [entry] = logged("debug", emit)
    assert "4242" in entry["traceback"]
