"""Noticing that something differs from the last frame, so that the window redoes only what it must."""


class Changes:
    """The last value that was seen of each of several things."""

    def __init__(self) -> None:
        self._seen: dict[str, object] = {}

    def has_changed(self, what: str, value: object) -> bool:
        """Whether the value is the first of its kind or differs from the last. It is then remembered."""
        is_new = what not in self._seen or self._seen[what] != value
        self._seen[what] = value
        return is_new

    def forget(self) -> None:
        self._seen.clear()
