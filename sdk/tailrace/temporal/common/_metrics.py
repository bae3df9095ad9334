"""A program's own metrics. Each instrument passes its values to a runtime's sink."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import ClassVar, Self

MetricAttributes = Mapping[str, str | int | float | bool]
_Sink = Callable[["MetricCommon", float | timedelta, MetricAttributes], None]


@dataclass(frozen=True)
class MetricCommon:
    """An instrument. Get one from a `MetricMeter`."""

    name: str
    description: str | None
    unit: str | None
    _meter: "MetricMeter" = field(repr=False)

    def with_additional_attributes(self, additional_attributes: MetricAttributes) -> Self:
        """A copy that adds `additional_attributes` to every value."""
        return replace(self, _meter=self._meter.with_additional_attributes(additional_attributes))

    def _send(self, value: float | timedelta, attributes: MetricAttributes | None) -> None:
        if (value.total_seconds() if isinstance(value, timedelta) else value) < 0:
            raise ValueError(f"The metric {self.name} cannot take a negative value.")
        self._meter._sink(self, value, {**self._meter._attributes, **(attributes or {})})


class MetricCounter(MetricCommon):
    """A total that only grows."""

    def add(self, value: int, additional_attributes: MetricAttributes | None = None) -> None:
        self._send(value, additional_attributes)


class MetricHistogram(MetricCommon):
    """A distribution of numbers, or of durations."""

    def record(
        self, value: float | timedelta, additional_attributes: MetricAttributes | None = None
    ) -> None:
        self._send(value, additional_attributes)


class MetricGauge(MetricCommon):
    """A number's latest value."""

    def set(self, value: float, additional_attributes: MetricAttributes | None = None) -> None:
        self._send(value, additional_attributes)


MetricHistogramFloat = MetricHistogramTimedelta = MetricHistogram
MetricGaugeFloat = MetricGauge


@dataclass(frozen=True)
class MetricMeter:
    """Makes instruments. Get one from `workflow`, `activity` or a `Runtime`."""

    _sink: _Sink = lambda *_: None
    _attributes: MetricAttributes = field(default_factory=dict)

    noop: ClassVar["MetricMeter"]

    def create_counter(
        self, name: str, description: str | None = None, unit: str | None = None
    ) -> MetricCounter:
        return MetricCounter(name, description, unit, self)

    def create_histogram(
        self, name: str, description: str | None = None, unit: str | None = None
    ) -> MetricHistogram:
        return MetricHistogram(name, description, unit, self)

    def create_gauge(
        self, name: str, description: str | None = None, unit: str | None = None
    ) -> MetricGauge:
        return MetricGauge(name, description, unit, self)

    create_histogram_float = create_histogram_timedelta = create_histogram
    create_gauge_float = create_gauge

    def with_additional_attributes(self, additional_attributes: MetricAttributes) -> Self:
        """A copy that adds `additional_attributes` to every value."""
        return replace(self, _attributes={**self._attributes, **additional_attributes})


MetricMeter.noop = MetricMeter()
