"""Prints Markdown tables a row at a time, and keeps the samples behind them as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from bench.measure import Sample

ROLES = ("server", "postgres", "client", "worker")
CPU_COLUMN = "CPU µs per operation: server / PostgreSQL / client / worker"
CHECK_COLUMNS = ("Check", "Measured", "Against", "Ratio", "Target", "Met", CPU_COLUMN)
UNITS = {"per_second": "/s", "_ms": " ms", "_seconds": " s", "_mb": " MB", "_percent": "%"}
ABSENT = "-"


@dataclass(frozen=True)
class Target:
    bound: float
    is_floor: bool = False

    def cells(self, value: float, unit: str = "") -> list[str]:
        is_met = value >= self.bound if self.is_floor else value <= self.bound
        return [
            f"{'≥' if self.is_floor else '≤'} {self.bound:.3g}{unit}",
            "yes" if is_met else "no",
        ]


def at_least(bound: float) -> Target:
    return Target(bound, is_floor=True)


def at_most(bound: float) -> Target:
    return Target(bound)


def middle(samples: Sequence[Sample], figure: str) -> float:
    return median(sample[figure] for sample in samples)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 3):.3g}"


def _unit(figure: str) -> str:
    return next((unit for ending, unit in UNITS.items() if figure.endswith(ending)), "")


def shown(samples: Sequence[Sample], figure: str) -> str:
    return number(middle(samples, figure)) + _unit(figure)


def by_role(samples: Sequence[Sample], figure: str) -> str:
    names = [f"{figure}.{role}" for role in ROLES]
    cells = [number(middle(samples, name)) if name in samples[0] else ABSENT for name in names]
    return " / ".join(cells) if set(cells) != {ABSENT} else ABSENT


def ratio_cells(
    ours: Sequence[Sample], theirs: Sequence[Sample], figure: str, target: Target | None
) -> list[str]:
    """The median of each round's ratio, with their range; the target; and whether it is met."""
    ratios = [our[figure] / their[figure] for our, their in zip(ours, theirs, strict=True)]
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})" if len(ratios) > 1 else ""
    verdict = target.cells(median(ratios)) if target else [ABSENT, ABSENT]
    return [f"{median(ratios):.2f}{spread}", *verdict]


class Report:
    def __init__(self, folder: Path, machine: Mapping[str, str]) -> None:
        self.has_failures = False
        self._folder = folder
        self._columns: Sequence[str] = ()
        self._notes: list[str] = []
        self._raw: dict[str, Any] = {"machine": machine, "samples": {}}
        for name, value in machine.items():
            self._print(f"- {name}: {value}")

    def row(self, columns: Sequence[str], cells: Sequence[str]) -> None:
        if columns != self._columns:
            self.end_table()
            self._columns = columns
            self._print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
        padded = [*cells, *[ABSENT] * (len(columns) - len(cells))]
        self._print("| " + " | ".join(cell.replace("|", "\\|") for cell in padded) + " |")

    def ratio(
        self,
        title: str,
        figure: str,
        ours: Sequence[Sample],
        theirs: Sequence[Sample],
        target: Target | None = None,
    ) -> None:
        self.keep(title, {"measured": ours, "against": theirs})
        cells = [title, shown(ours, figure), shown(theirs, figure)]
        cells += [*ratio_cells(ours, theirs, figure, target), by_role(ours, "cpu_us")]
        self.row(CHECK_COLUMNS, cells)

    def amount(
        self, title: str, figure: str, samples: Sequence[Sample], target: Target | None = None
    ) -> None:
        self.keep(title, samples)
        verdict = target.cells(middle(samples, figure), _unit(figure)) if target else []
        self.row(CHECK_COLUMNS, [title, shown(samples, figure), ABSENT, ABSENT, *verdict])

    def failure(self, load: str, reason: str) -> None:
        self.has_failures = True
        self.keep(load, {"error": reason})
        self.row(self._columns or CHECK_COLUMNS, [load, f"failed: {reason}"])

    def note(self, text: str) -> None:
        """Printed below the table."""
        self._notes.append(text)

    def end_table(self) -> None:
        if self._columns:
            for note in self._notes:
                self._print(f"\n{note}")
            self._notes.clear()
        self._columns = ()

    def keep(self, name: str, samples: object) -> None:
        self._raw["samples"][name] = samples
        (self._folder / "results.json").write_text(json.dumps(self._raw, indent=1))

    def _print(self, text: str) -> None:
        print(text, flush=True)
        with (self._folder / "report.md").open("a", encoding="utf-8") as file:
            print(text, file=file)
