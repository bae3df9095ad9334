"""Temporal's Python API on Tailrace: replace `temporalio` with `tailrace.temporal`.

Names, arguments and behaviour are Temporal's, so its reference explains them. Docstrings here say
what a name is and where it differs, and docs/from-temporal.md lists every difference.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from tailrace.temporal._unsupported import MissingModules, UnsupportedError

__all__ = ["UnsupportedError"]

sys.meta_path.append(MissingModules())


def __getattr__(name: str) -> ModuleType:
    """Programs use modules that they never import, because `temporalio`'s import each other."""
    try:
        if not name.startswith("_") and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        raise AttributeError(str(error)) from None
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
