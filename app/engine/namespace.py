"""A namespace and its typed settings. `stream.maxBatchBytes` is `stream.max_batch_bytes` here."""

from datetime import timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from .durations import PositiveDuration
from .shapes import KIB, MAX_PAGE_ITEMS, MIB, Count, Flag, PositiveCount, Shape


def _at_most_a_page(count: int) -> int:
    return min(count, MAX_PAGE_ITEMS)


class StreamSettings(Shape):
    enabled: Flag = False
    max_message_bytes: PositiveCount = MIB
    max_batch_bytes: PositiveCount = 2 * MIB
    max_stored_bytes: PositiveCount = 256 * MIB
    owned_streams_max_bytes_per_workflow: PositiveCount = 1024 * MIB
    max_owned_streams_per_workflow: PositiveCount = 1000
    max_subscriptions_per_workflow: PositiveCount = 100
    max_producers_per_stream: PositiveCount = 1000
    max_consumers_per_stream: PositiveCount = 1000
    max_consume_items_per_task: Annotated[PositiveCount, AfterValidator(_at_most_a_page)] = 1000
    max_consume_bytes_per_task: PositiveCount = 2 * MIB
    notify_channel: Flag = True


class ChannelSettings(Shape):
    max_listeners: PositiveCount = 1000
    max_linked_channels_per_workflow: PositiveCount = 32
    max_subscriptions_per_workflow: PositiveCount = 32
    max_metadata_bytes: PositiveCount = 2 * KIB
    notify_per_second: PositiveCount = 10_000
    retained_notifications: PositiveCount = 1000
    linked_retained_notifications: PositiveCount = 100
    retention: PositiveDuration = timedelta(hours=1)
    linked_kind_enabled: Flag = True


class HistorySettings(Shape):
    suggest_continue_as_new_events: PositiveCount = 4096
    suggest_continue_as_new_bytes: PositiveCount = 4 * MIB
    max_events: PositiveCount = 51_200
    max_bytes: PositiveCount = 50 * MIB


class FrontendSettings(Shape):
    namespace_rps: Count = 0
    visibility_rps: Count = 100
    max_concurrent_long_polls: Count = 20_000


class TestingSettings(Shape):
    time_skipping: Flag = False


class Namespace(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str
    retention: PositiveDuration = timedelta(days=7)
    active_cluster: str | None = None
    stream: StreamSettings = Field(default_factory=StreamSettings)
    channel: ChannelSettings = Field(default_factory=ChannelSettings)
    history: HistorySettings = Field(default_factory=HistorySettings)
    frontend: FrontendSettings = Field(default_factory=FrontendSettings)
    testing: TestingSettings = Field(default_factory=TestingSettings)
