"""A filter's text to its tree, or to a refusal that says where it is wrong and why."""

from collections.abc import Collection

from ..errors import Invalid
from .fields import Vocabulary
from .tree import EVERYTHING, Filter

MAX_FILTER_CHARACTERS = 8192
QUOTED_CHARACTERS = 30


def parse(text: str, vocabulary: Vocabulary, own_names: Collection[str] = ()) -> Filter:
    """`own_names` are those of its `shared_names` that some run has as an attribute."""
    if len(text) > MAX_FILTER_CHARACTERS:
        message = f"The filter is longer than {MAX_FILTER_CHARACTERS} characters: shorten it."
        raise Invalid(message, reason=vocabulary.reason)
    if not text.strip():
        return EVERYTHING

    # A server that is never given a filter does not spend memory on the parser.
    from .meaning import Meaning
    from .syntax import Malformed, read

    try:
        return Meaning(vocabulary, own_names).of(read(text))
    except Malformed as error:
        rest = text[error.position :][:QUOTED_CHARACTERS]
        place = f"character {error.position + 1}, {rest!r}" if rest else "its end"
        raise Invalid(
            f"The filter is wrong at {place}: {error}.",
            reason=vocabulary.reason,
            position=error.position,
        ) from None
