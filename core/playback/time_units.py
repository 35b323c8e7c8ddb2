"""Durations as authors read and type them: in milliseconds, or in the ticks of a game that runs at 60 Hz."""

from msgspec import Struct

from spritewright.core.text import number_text


class TimeUnit(Struct, frozen=True):
    """A unit of time. There are `per_second` of it in a second, and a drag moves by `step` of it."""

    name: str
    singular: str
    per_second: int
    decimals: int
    step: int

    def to_ms(self, count: float) -> float:
        return count * 1000 / self.per_second

    def number(self, duration_ms: float) -> str:
        return number_text(round(duration_ms * self.per_second / 1000, self.decimals))

    def text(self, duration_ms: float) -> str:
        number = self.number(duration_ms)
        return f"{number} {self.singular if number == '1' else self.name}"

    def snapped(self, duration_ms: float) -> float:
        """The nearest duration, in milliseconds, that is one step or a whole number of them."""
        return self.to_ms(max(round(duration_ms / self.to_ms(self.step)), 1) * self.step)


MILLISECONDS = TimeUnit("ms", "ms", 1000, decimals=1, step=5)
TICKS = TimeUnit("ticks", "tick", 60, decimals=2, step=1)
