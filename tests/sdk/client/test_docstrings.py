import inspect
import re

import pytest

import tailrace
from tailrace import codecs, converter, opentelemetry, testing
from tailrace.client.interceptors import ClientOutboundInterceptor
from tailrace.client.namespaces import Namespaces

PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (tailrace, codecs, converter, opentelemetry, testing)
    for name in module.__all__
} | {"ClientOutboundInterceptor": ClientOutboundInterceptor, "Namespaces": Namespaces}


@pytest.mark.parametrize("kind", [inspect.isfunction, inspect.isclass])
def test_every_public_call_explains_each_argument(kind):
    functions = {name: it for name, it in PUBLIC.items() if kind(it)}
    if kind is inspect.isclass:
        assert [name for name, it in functions.items() if not it.__doc__] == []
        functions = {
            f"{name}.{member}": method
            for name, cls in functions.items()
            for member, method in inspect.getmembers(cls, inspect.isfunction)
            if not member.startswith("_")
        }
    assert functions
    unexplained = [
        (name, parameter)
        for name, function in functions.items()
        for parameter in [".", *inspect.signature(function).parameters]
        if parameter != "self"
        and not re.search(rf"{parameter}[`:]|^{parameter}", inspect.getdoc(function) or "")
    ]
    assert unexplained == []
