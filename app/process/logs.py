"""Structured logs: a fixed message, and fields given as `extra`.

No token, secret or payload may reach a log. An exception's message can quote any of them, so
outside the debug level a traceback has only its frames and types. Libraries log URLs and bodies
below the warning level, so they are never more talkative than that.
"""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

from ..config import Config

MAX_CAUSES = 5

_NOT_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


def configure_logs(config: Config) -> None:
    is_text = config.log_format == "text" or (config.log_format == "auto" and sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(is_text=is_text, is_debug=config.log_level == "debug"))
    level = logging.getLevelNamesMapping()[config.log_level.upper()]
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.getLogger(__name__.partition(".")[0]).setLevel(level)
    logging.captureWarnings(capture=True)


class _Formatter(logging.Formatter):
    def __init__(self, *, is_text: bool, is_debug: bool) -> None:
        super().__init__()
        self._is_text = is_text
        self._is_debug = is_debug

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {name: value for name, value in vars(record).items() if name not in _NOT_FIELDS}
        trace = self._trace(record.exc_info[1]) if record.exc_info and record.exc_info[1] else ""
        message = record.getMessage().strip()
        if self._is_text:
            pairs = [f"{name}={json.dumps(value, default=str)}" for name, value in fields.items()]
            return f"{' '.join([time, record.levelname, message, *pairs])}\n{trace}".rstrip()
        entry = {
            "time": time,
            "level": record.levelname.lower(),
            "message": message,
            **fields,
            "logger": record.name,
            "pid": record.process,
        }
        return json.dumps(entry | {"traceback": trace} if trace else entry, default=str)

    def _trace(self, error: BaseException) -> str:
        if self._is_debug:
            return "".join(traceback.format_exception(error))
        return _frames_and_types(error, MAX_CAUSES)


def _frames_and_types(error: BaseException, causes_left: int) -> str:
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    earlier = [
        _frames_and_types(cause, causes_left - 1) for cause in causes if cause and causes_left
    ]
    frames = traceback.format_tb(error.__traceback__)
    return "".join([*earlier, "Traceback:\n", *frames, type(error).__name__, "\n"])
