"""Remembers which rows a recurring operation used, so that the next one has them at its first run.

It is only a guess. A wrong one loads a row for nothing, and the operation asks for what it lacks.
"""

from collections.abc import Hashable, Sequence

from ..engine.transaction import Need

MAX_SUBJECTS = 4096
MAX_ROWS_PER_SUBJECT = 4


class Foresight:
    def __init__(self) -> None:
        self._rows: dict[Hashable, Sequence[Need]] = {}

    def rows_for(self, subject: Hashable) -> Sequence[Need] | None:
        return self._rows.get(subject)

    def learn(self, subject: Hashable, rows: Sequence[Need]) -> None:
        if len(self._rows) >= MAX_SUBJECTS:
            self._rows.clear()
        if len(rows) <= MAX_ROWS_PER_SUBJECT:
            self._rows[subject] = rows
