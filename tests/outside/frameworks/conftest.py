import os

import pytest

from tests.outside.frameworks.provider import Provider

pytest.register_assert_rewrite("tests.outside.frameworks.scenes")

# Nothing may leave this machine, from the tests or from the programs that they start.
os.environ |= {
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "PYDANTIC_AI_NO_BANNER": "1",
    "PYDANTIC_AI_REQUIRE_CONFORMANCE_EXTRAS": "1",
}


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        yield running
