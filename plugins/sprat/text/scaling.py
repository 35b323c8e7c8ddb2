"""Between the unscaled source pixels of the text files and the atlas pixels of the model."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal


class Scale:
    """The factor from source pixels to atlas pixels."""

    def __init__(self, factor: float) -> None:
        self.factor = factor

    def to_atlas(self, value: float) -> int:
        """A source value in atlas pixels.

        The product is exact: 0.3 as a double is below 0.3, so 5 × 0.3 is 1.
        """
        return int((int(value) * Decimal(self.factor)).to_integral_value(ROUND_HALF_UP))

    def to_source(self, value: float, known: Iterable[float] = ()) -> int:
        """The nearest source value, unless one of those `known` gives this value too."""
        for candidate in known:
            if self.to_atlas(candidate) == value:
                return int(candidate)
        return round(value / self.factor)
