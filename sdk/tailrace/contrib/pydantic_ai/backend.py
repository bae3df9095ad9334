"""Each of an agent's operations as an activity."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from pydantic_ai import durable_exec
from pydantic_ai.durable_exec import DurableOperation, ModelRequestId, ModelRequestParams

from tailrace import activity, workflow
from tailrace.contrib.agents.runs import load_list, store_list
from tailrace.contrib.pydantic_ai.errors import failure_of, model_error_of
from tailrace.contrib.pydantic_ai.showing import note_calls, show_request
from tailrace.errors import ActivityError
from tailrace.workflow import ActivityOptions


class _Activity:
    def __init__(
        self,
        operation: DurableOperation[Any, Any, Any],
        name: str,
        options: ActivityOptions,
        shows: bool,
    ) -> None:
        self.operation = operation
        self._name = name
        self._options = options
        kind = operation.operation_id
        self._is_shown = shows and isinstance(kind, ModelRequestId) and kind.streaming

    async def __call__(self, params: Any, *, config: object | None = None) -> Any:
        """The workflow's side."""
        operation = self.operation
        options = cast(ActivityOptions, config or self._options).copy()
        if operation.invocation_label is not None:
            options.setdefault("summary", operation.invocation_label(params))
        wire = operation.parameter_transport.dump(params)
        if "messages" in wire:
            wire["messages"] = store_list(wire["messages"])
        try:
            payload = await workflow.execute_activity(self._name, wire, **options)
        except ActivityError as error:
            if model_error := model_error_of(error):
                raise model_error from error
            raise
        result = operation.result_codec.load(payload)
        if self._is_shown:
            note_calls(result)
        return result

    async def run(self, wire: dict[str, Any]) -> Any:
        """The activity's side."""
        operation = self.operation
        if "messages" in wire:
            wire = wire | {"messages": await load_list(wire["messages"])}
        try:
            params = operation.parameter_transport.load(wire, runtime=None)
            if isinstance(params, ModelRequestParams):
                # The client's own retries would multiply the activity's, and hold its slot.
                settings: Any = {"max_retries": 0, **(params.model_settings or {})}
                params = replace(params, model_settings=settings)
            with durable_exec.durable_unit_scope():
                call = partial(operation.handler, params)
                result = await (show_request(call) if self._is_shown else call())
            return operation.result_codec.dump(result)
        except Exception as error:
            if failure := failure_of(error):
                raise failure from error
            raise


class Backend(durable_exec.RegisteredOperationBackend[ActivityOptions]):
    def __init__(self, *, is_shown: bool, **arguments: Any) -> None:
        """`is_shown` says whether streamed requests write to `output`."""
        super().__init__(**arguments)
        self._is_shown = is_shown

    def register(
        self, operation: DurableOperation[Any, Any, Any], *, name: str, config: ActivityOptions
    ) -> tuple[Any, Sequence[Callable[..., object]]]:
        bound = _Activity(operation, name, config, self._is_shown)

        @activity.defn(name=name)
        async def run(wire: dict[str, Any]) -> Any:
            return await bound.run(wire)

        return bound, [run]

    def execution_attempt(self) -> int:
        return activity.info().attempt
