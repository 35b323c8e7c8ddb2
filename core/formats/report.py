"""Collecting what an export loses and changes, one sentence for each kind."""

from spritewright.core.text import listed


class Report:
    """What an export loses and changes. Calls with the same sentence are gathered into one."""

    def __init__(self) -> None:
        self._losses: dict[str, list[str]] = {}
        self._changes: dict[str, list[str]] = {}
        self._warnings: dict[str, list[str]] = {}

    def lose(self, what: str, *names: str) -> None:
        """Reports something that the files lack.

        `names` are the sprites, markers or animations concerned; the sentence lists the first few.
        """
        self._losses.setdefault(what, []).extend(names)

    def change(self, what: str, *names: str) -> None:
        self._changes.setdefault(what, []).extend(names)

    def warn(self, what: str, *names: str) -> None:
        """Reports something that is written faithfully, and that the game may yet get wrong."""
        self._warnings.setdefault(what, []).extend(names)

    @property
    def losses(self) -> tuple[str, ...]:
        return _sentences(self._losses)

    @property
    def changes(self) -> tuple[str, ...]:
        return _sentences(self._changes)

    @property
    def warnings(self) -> tuple[str, ...]:
        return _sentences(self._warnings)


def _sentences(kinds: dict[str, list[str]]) -> tuple[str, ...]:
    return tuple(f"{what}: {listed(names)}" if names else what for what, names in kinds.items())
