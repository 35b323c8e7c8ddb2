"""Short names for the types of two of the model's fields."""

from spritewright.core import Value

Vec = tuple[float, float]
"""A position, as x and y."""
Values = tuple[tuple[str, Value], ...]
"""The author's own data on a marker or a frame, as pairs of a key and a value."""
