"""Where a program's own metrics go. There is no Rust core, so its logging options do nothing."""

import logging
import re
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from enum import Enum
from typing import Any, ClassVar, NewType

from tailrace.temporal import common
from tailrace.temporal._unsupported import missing_names

__getattr__ = missing_names(__name__)

OpenTelemetryMetricTemporality = Enum("OpenTelemetryMetricTemporality", "CUMULATIVE DELTA")
MetricBufferDurationFormat = Enum("MetricBufferDurationFormat", "MILLISECONDS SECONDS")
LoggingFormat = Enum("LoggingFormat", {"COMPACT": "compact", "PRETTY": "pretty", "JSON": "json"})
BufferedMetricKind = NewType("BufferedMetricKind", int)
BUFFERED_METRIC_KIND_COUNTER = BufferedMetricKind(0)
BUFFERED_METRIC_KIND_GAUGE = BufferedMetricKind(1)
BUFFERED_METRIC_KIND_HISTOGRAM = BufferedMetricKind(2)

_KINDS = {
    common.MetricCounter: BUFFERED_METRIC_KIND_COUNTER,
    common.MetricGauge: BUFFERED_METRIC_KIND_GAUGE,
    common.MetricHistogram: BUFFERED_METRIC_KIND_HISTOGRAM,
}
_BUCKETS = (0.05, 0.1, 0.5, 1, 2.5, 10, 50, 100, 500, 1000, 2500, 10_000)

_log = logging.getLogger("tailrace")


@dataclass(frozen=True)
class TelemetryFilter:
    core_level: str
    other_level: str

    def formatted(self) -> str:
        return f"{self.other_level},core={self.core_level}"


@dataclass(frozen=True)
class LogForwardingConfig:
    """The SDK always logs through Python's `logging`, under `tailrace`."""

    logger: logging.Logger
    append_target_to_name: bool = True
    prepend_target_on_message: bool = True
    overwrite_log_record_time: bool = True
    append_log_fields_to_message: bool = True


@dataclass(frozen=True)
class LoggingConfig:
    filter: TelemetryFilter | str
    forwarding: LogForwardingConfig | None = None
    format: LoggingFormat | None = None

    default: ClassVar["LoggingConfig"]


LoggingConfig.default = LoggingConfig(TelemetryFilter("WARN", "ERROR"))


@dataclass(frozen=True)
class BufferedMetric:
    name: str
    description: str | None
    unit: str | None
    kind: BufferedMetricKind


@dataclass(frozen=True)
class BufferedMetricUpdate:
    metric: BufferedMetric
    value: float
    attributes: common.MetricAttributes


class MetricBuffer:
    """Keeps the latest `buffer_size` values, for the program to take."""

    def __init__(
        self,
        buffer_size: int,
        duration_format: MetricBufferDurationFormat = MetricBufferDurationFormat.MILLISECONDS,
    ) -> None:
        self.durations_as_seconds = duration_format is MetricBufferDurationFormat.SECONDS
        self._updates: deque[BufferedMetricUpdate] = deque(maxlen=buffer_size)

    def retrieve_updates(self) -> Sequence[BufferedMetricUpdate]:
        """Takes all that it holds."""
        return [self._updates.popleft() for _ in range(len(self._updates))]

    def _open(self) -> Any:
        return self._updates.append


@dataclass(frozen=True)
class PrometheusConfig:
    """Serves the metrics at `bind_address`, which is `host:port`."""

    bind_address: str
    counters_total_suffix: bool = False
    unit_suffix: bool = False
    durations_as_seconds: bool = False
    histogram_bucket_overrides: Mapping[str, Sequence[float]] | None = None

    def _open(self) -> Any:
        return _Prometheus(self).record


class _Prometheus:
    """The library fixes an instrument's labels, so a name has one for each set of them."""

    def __init__(self, config: PrometheusConfig) -> None:
        import prometheus_client as library

        self._kinds = (library.Counter, library.Gauge, library.Histogram)
        self._config = config
        self._instruments: dict[tuple[str, ...], Any] = {}
        self._lock = threading.Lock()
        registry = library.CollectorRegistry()
        registry.register(self)  # type: ignore[arg-type, unused-ignore]
        host, _, port = config.bind_address.rpartition(":")
        library.start_http_server(int(port), host.strip("[]"), registry)

    def record(self, update: BufferedMetricUpdate) -> None:
        metric = update.metric
        labels = {re.sub(r"\W", "_", name): it for name, it in sorted(update.attributes.items())}
        with self._lock:
            if (key := (metric.name, *labels)) not in self._instruments:
                options: dict[str, Any] = {"registry": None}
                if metric.kind == BUFFERED_METRIC_KIND_HISTOGRAM:
                    overrides = self._config.histogram_bucket_overrides or {}
                    options["buckets"] = overrides.get(metric.name, _BUCKETS)
                name = re.sub(r"\W", "_", metric.name)
                kind = self._kinds[metric.kind]
                self._instruments[key] = kind(name, metric.description or "", labels, **options)
        instrument = self._instruments[key].labels(**labels) if labels else self._instruments[key]
        getattr(instrument, ("inc", "set", "observe")[metric.kind])(update.value)

    def collect(self) -> Iterator[Any]:
        families: dict[str, Any] = {}
        for instrument in list(self._instruments.values()):
            for family in instrument.collect():
                samples = [it for it in family.samples if not it.name.endswith("_created")]
                family.samples = []
                if family.type == "counter" and not self._config.counters_total_suffix:
                    family.type = "unknown"
                    samples = [it._replace(name=family.name) for it in samples]
                families.setdefault(family.name, family).samples += samples
        return iter(families.values())


@dataclass(frozen=True)
class OpenTelemetryConfig:
    """The metrics go to the process's OpenTelemetry meter provider, whose exporter sends them."""

    url: str
    headers: Mapping[str, str] | None = None
    metric_periodicity: timedelta | None = None
    metric_temporality: OpenTelemetryMetricTemporality = OpenTelemetryMetricTemporality.CUMULATIVE
    durations_as_seconds: bool = False
    http: bool = False
    histogram_bucket_overrides: Mapping[str, Sequence[float]] | None = None

    def _open(self) -> Any:
        from opentelemetry.metrics import get_meter

        _log.warning(
            "OpenTelemetryConfig's url is not used. Metrics go to the global meter provider: "
            "give that an exporter for %s.",
            self.url,
        )
        meter = get_meter("tailrace.temporal")
        kinds = (meter.create_counter, meter.create_gauge, meter.create_histogram)
        instruments: dict[BufferedMetric, Any] = {}

        def record(update: BufferedMetricUpdate) -> None:
            if (it := update.metric) not in instruments:
                instruments[it] = kinds[it.kind](it.name, it.unit or "", it.description or "")
            send = getattr(instruments[it], ("add", "set", "record")[it.kind])
            send(update.value, update.attributes)

        return record


@dataclass(frozen=True)
class TelemetryConfig:
    """`metrics` says where they go, and `global_tags` are added to each."""

    logging: LoggingConfig | None = LoggingConfig.default
    metrics: OpenTelemetryConfig | PrometheusConfig | MetricBuffer | None = None
    global_tags: Mapping[str, str] = field(default_factory=dict)
    attach_service_name: bool = True
    metric_prefix: str | None = None


class Runtime:
    """Give it to `Client.connect`. That client's workers use its meter."""

    _default: ClassVar["Runtime | None"] = None
    _may_make_default: ClassVar[bool] = True

    def __init__(
        self,
        *,
        telemetry: TelemetryConfig,
        worker_heartbeat_interval: timedelta | None = timedelta(seconds=60),
        disable_environment_info: bool = False,
    ) -> None:
        self.metric_meter = common.MetricMeter.noop
        if telemetry.metrics is not None:
            self._send = telemetry.metrics._open()
            self._in_seconds = telemetry.metrics.durations_as_seconds
            self.metric_meter = common.MetricMeter(self._record, telemetry.global_tags)

    def _record(
        self,
        instrument: common.MetricCommon,
        value: float | timedelta,
        attributes: common.MetricAttributes,
    ) -> None:
        if isinstance(value, timedelta):
            value = (
                value.total_seconds() if self._in_seconds else value // timedelta(milliseconds=1)
            )
        kind = _KINDS[type(instrument)]
        metric = BufferedMetric(instrument.name, instrument.description, instrument.unit, kind)
        self._send(BufferedMetricUpdate(metric, value, attributes))

    @classmethod
    def default(cls) -> "Runtime":
        """The one that a client has unless it is given another."""
        if not (Runtime._default or Runtime._may_make_default):
            raise RuntimeError("After Runtime.prevent_default(), call Runtime.set_default().")
        Runtime._default = Runtime._default or Runtime(telemetry=TelemetryConfig())
        return Runtime._default

    @staticmethod
    def prevent_default() -> None:
        """From now on, only `set_default` makes a default."""
        if Runtime._default:
            raise RuntimeError("The default runtime is set already.")
        Runtime._may_make_default = False

    @staticmethod
    def set_default(runtime: "Runtime", *, error_if_already_set: bool = True) -> None:
        """Makes `runtime` the default."""
        if Runtime._default and error_if_already_set:
            raise RuntimeError("The default runtime is set already.")
        Runtime._default = runtime
