"""Where the window goes among the screens that there are."""

from collections.abc import Sequence
from typing import NamedTuple


class Area(NamedTuple):
    """A rectangle of the desktop, in pixels."""

    x: int
    y: int
    width: int
    height: int

    def overlap(self, other: "Area") -> int:
        width = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        height = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(width, 0) * max(height, 0)


class Borders(NamedTuple):
    """The thickness of the title bar and the edges that the system draws outside a window's area."""

    left: int = 0
    top: int = 0
    right: int = 0
    bottom: int = 0


NO_BORDERS = Borders()


def place_on_screen(
    position: tuple[int, int] | None,
    size: tuple[int, int],
    screens: Sequence[Area],
    borders: Borders = NO_BORDERS,
) -> Area:
    """The nearest area to the wanted one that lies, with its borders, wholly on one of the screens.

    A window with no position, or whose screen has gone, is centred on the first screen.
    """
    wanted = Area(*position, *size) if position else None
    screen = max(screens, key=wanted.overlap) if wanted else screens[0]
    left, top = screen.x + borders.left, screen.y + borders.top
    room = screen.width - borders.left - borders.right, screen.height - borders.top - borders.bottom
    width, height = min(size[0], room[0]), min(size[1], room[1])
    spare_x, spare_y = room[0] - width, room[1] - height
    if not wanted or not wanted.overlap(screen):
        return Area(left + spare_x // 2, top + spare_y // 2, width, height)
    return Area(
        min(max(wanted.x, left), left + spare_x), min(max(wanted.y, top), top + spare_y), width, height
    )
