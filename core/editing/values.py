"""Edits to the author's own values on a marker or a frame."""

import json
import math
from contextlib import suppress

from spritewright.core.errors import SpritewrightError
from spritewright.core.model.markers import ExactValues, Value, Values
from spritewright.core.text import quoted

_LARGEST_EXACT = 2**53


def parse_value(text: str) -> Value:
    """A number, `true` or `false` is that; anything else is text, and so is anything in double quotes."""
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        if isinstance(value, str):
            # An escape can spell half a surrogate pair, which no file could hold.
            return value.encode().decode()
        if isinstance(value, int | float) and abs(value) <= _LARGEST_EXACT and math.isfinite(value):
            return value
    return text


def value_text(value: Value) -> str:
    """What `parse_value` reads back as the same value."""
    is_plain = (
        isinstance(value, str)
        and value == value.strip()
        and value.isprintable()
        and parse_value(value) == value
    )
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


def with_value(values: Values, key: str, value: Value) -> Values:
    return ExactValues({**dict(values), key: value}.items())


def without_value(values: Values, key: str) -> Values:
    return ExactValues(pair for pair in values if pair[0] != key)


def with_key_renamed(values: Values, old: str, new: str) -> Values:
    if not new:
        raise SpritewrightError("a value needs a name")
    if new != old and new in dict(values):
        raise SpritewrightError(f"there is already a value {quoted(new)}")
    return ExactValues((new if key == old else key, value) for key, value in values)
