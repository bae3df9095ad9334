"""`tailrace-server` with one safeguard taken out: `broken_server.py SAFEGUARD start ...`."""

import sys
from unittest.mock import patch

from app.cli import main
from app.engine.stream import append
from app.engine.workflow import limits

BREAKS = {
    "deduplication": patch.object(append, "_is_repeat", lambda *_: False),
    "fencing": patch.object(append, "_check_fence", lambda *_: {}),
    "limits": patch.object(limits.LimitState, "room", lambda *_: 100),
}

if __name__ == "__main__":
    with BREAKS[sys.argv.pop(1)]:
        main()
