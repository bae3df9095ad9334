"""Makes `app/` importable by its installed name in an editable install. No wheel has this file."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app import create_app as create_app  # noqa: PLC0414

_spec = spec_from_file_location(__name__, Path(__file__).parents[1] / "app" / "__init__.py")
assert _spec is not None and _spec.loader is not None
sys.modules[__name__] = module_from_spec(_spec)
_spec.loader.exec_module(sys.modules[__name__])
