"""Frames that cannot be read, which become blank sprites so that the rest keep their places."""

from spritewright.core import Problem, Region, Sprite, SpritewrightError, quoted, replace


class BadFrames:
    """The faults in the frames of one file."""

    def __init__(self) -> None:
        self._faults: list[tuple[str, SpritewrightError]] = []

    def blank(self, name: str, error: SpritewrightError, page: int = 0) -> Sprite:
        """Notes the fault, and returns a sprite of no size to stand in."""
        self._faults.append((name, error))
        return Sprite(name, 0, 0, Region(page, 0, 0, 0, 0))

    def warnings(self, frame_count: int) -> list[Problem]:
        """A warning for each fault.

        If every frame has one, the file itself is wrong and the first is raised.
        """
        if self._faults and len(self._faults) >= frame_count:
            raise self._faults[0][1]
        problems = ((name, Problem.from_error(error, "bad-frame")) for name, error in self._faults)
        return [
            replace(
                it, message=f"{quoted(name)} is left blank: {it.message}", severity="warning", sprite=name
            )
            for name, it in problems
        ]
