"""What a call passes to the user's code: one input or a list of arguments, and headers."""

from functools import partial
from operator import is_
from typing import Annotated, Any, TypedDict

from pydantic import AfterValidator, Field, ValidationInfo

from ..shapes import JsonObject, Payload, Shape, Sparse, within_payload_limit


def _without_input(args: list[Any] | None, info: ValidationInfo) -> list[Any] | None:
    input_name = (info.field_name or "").removesuffix("args") + "input"
    if args is not None and info.data.get(input_name) is not None:
        raise ValueError(f"must not be given together with {input_name}")
    within_payload_limit(args)
    return args


# An empty list is kept in the JSON, since it differs from an input of null.
PassedArgs = Annotated[list[Any] | None, Field(exclude_if=partial(is_, None))]
# Declare it after its input.
Args = Annotated[PassedArgs, AfterValidator(_without_input)]
Headers = Sparse[JsonObject | None]


class PassedValues(TypedDict, total=False):
    input: Any
    args: list[Any] | None
    headers: dict[str, Any] | None


class Passed(Shape):
    """Arguments that were checked when they came in."""

    input: Any = None
    args: PassedArgs = None
    headers: Sparse[dict[str, Any] | None] = None

    def passed(self) -> PassedValues:
        """These three fields, to make another shape with."""
        values = PassedValues(input=self.input)
        if self.args is not None:
            values["args"] = self.args
        if self.headers:
            values["headers"] = self.headers
        return values


class Arguments(Passed):
    input: Payload = None
    args: Args = None
    """Any number of arguments, in place of `input`."""
    headers: Headers = None
    """Context for interceptors, such as a trace. The server only passes it on."""
