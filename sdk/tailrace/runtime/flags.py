"""Corrections that change which commands workflow code issues.

A history must replay as it first ran, even if that was wrong. So a task in which a correction made
a difference records its flag, and a replay applies the correction only where it finds the flag.
"""

from typing import Literal, get_args

Flag = Literal[
    # A cancel reaches the task even if what it awaited went on to a result or an error.
    "keep_cancel",
    # A run that is cancelled before its start time ends without running its code.
    "cancel_before_start",
    # A group of errors that holds only cancellations ends the run as cancelled.
    "cancel_in_group",
    # `continue_as_new` takes effect from any task.
    "continue_from_any_task",
    # A handler is called through its decorators and overrides.
    "call_outermost_handler",
    # An update with no handler waits until the code has had the chance to set one.
    "wait_for_update_handler",
    # A cancellation type is understood in any letter case, or else refused.
    "check_cancellation_type",
]

KNOWN_FLAGS = frozenset(get_args(Flag))
