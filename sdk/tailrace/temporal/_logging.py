"""What the loggers of workflows and of activities have in common."""

import logging
from collections.abc import Mapping, MutableMapping
from typing import Any


class InfoLogger(logging.LoggerAdapter[logging.Logger]):
    def __init__(self, logger: logging.Logger, extra: Mapping[str, Any] | None) -> None:
        super().__init__(logger, extra or {})

    @property
    def base_logger(self) -> logging.Logger:
        """The logger that it writes to, for adding handlers."""
        return self.logger

    def _with_info(
        self, kind: str, info: object, names: Mapping[str, Any], msg: Any, kwargs: Any
    ) -> tuple[Any, MutableMapping[str, Any]]:
        """Adds what its three `{kind}_info` switches ask for."""
        extra: dict[str, Any] = {}
        if getattr(self, f"{kind}_info_on_extra"):
            extra[f"temporal_{kind}"] = names
        if getattr(self, f"full_{kind}_info_on_extra"):
            extra[f"{kind}_info"] = info
        if getattr(self, f"{kind}_info_on_message"):
            msg = f"{msg} ({names})"
        return msg, {**kwargs, "extra": extra | dict(kwargs.get("extra") or {})}

    def log(
        self, level: int, msg: object, *args: object, stacklevel: int = 1, **kwargs: Any
    ) -> None:
        """A percent sign in an id would break the message's format, so `args` go in first."""
        if self.isEnabledFor(level):
            text = logging.LogRecord("", level, "", 0, msg, args, None).getMessage()
            super().log(level, text, stacklevel=stacklevel + 1, **kwargs)
