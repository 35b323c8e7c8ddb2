"""Optional hooks for the format of one particular game: settings, commands and a live preview.

The names in `__all__` are public, as `spritewright.core.game`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from msgspec import Struct

from spritewright.core.formats.contract import Format
from spritewright.core.formats.options import Option, Options
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.markers import Vec
from spritewright.core.model.picture import Picture
from spritewright.core.model.sheet import Sheet

__all__ = ["Block", "Command", "Figure", "Hooks", "Inputs", "Preview", "Scene"]


class Inputs(Struct, frozen=True):
    """What the author is doing in a preview.

    `keys` holds those of `up`, `down`, `left` and `right` that are pressed, the latest last.
    `pointer` is in scene pixels, and None while it is off the preview. `controls` has a value for each
    of the preview's `controls`.
    """

    controls: Options = {}
    keys: tuple[str, ...] = ()
    pointer: Vec | None = None


class Block(Struct, frozen=True):
    """A filled rectangle, such as a floor tile or a wall."""

    x: float
    y: float
    w: float
    h: float
    colour: tuple[int, int, int, int]


class Figure(Struct, frozen=True):
    """A whole sprite stretched over a rectangle, with its markers.

    `picture` stands in for the sprite's own pixels. Hand back the same object while they stay the same.
    """

    sprite: str
    x: float
    y: float
    w: float
    h: float
    picture: Picture | None = None


class Scene(Struct, frozen=True):
    """What to draw, from back to front, and a line that says what state it is in.

    `controls` has the values of those controls that the keys can change too.
    """

    width: int
    height: int
    items: tuple[Block | Figure, ...]
    caption: str = ""
    controls: Options = {}


class Preview(ABC):
    """A state machine that moves sprites as a game would. It is made anew whenever its sheet changes."""

    hint: str = ""
    controls: tuple[Option, ...] = ()

    @abstractmethod
    def advance(self, elapsed_ms: float, inputs: Inputs) -> Scene:
        """Lets time pass, and returns what to show now."""


class Command(Struct, frozen=True):
    """An edit that only makes sense for one format, offered in the editor's Animation menu."""

    title: str
    options: tuple[Option, ...]
    run: Callable[[Sheet, Options], Annotations]


class Hooks:
    """What a game's format can add to the editor. Inherit from it beside `Format`, and override any part."""

    settings: ClassVar[tuple[Option, ...]] = ()
    """Values stored in the file that the author edits in the inspector; see `Annotations.settings`."""
    commands: ClassVar[tuple[Command, ...]] = ()

    def settings_for(self, sheet: Sheet) -> tuple[Option, ...]:
        """The settings that this sheet has. Override where a file has only some of `settings`."""
        return self.settings

    def apply_settings(self, before: Annotations, after: Annotations) -> Annotations:
        """The annotations after a setting was edited, which turned `before` into `after`.

        Override to add what follows from that edit.
        """
        return after

    def preview(self, sheet: Sheet) -> Preview | None:
        """The sheet as the game would move it, for the editor's Game view."""
        return None


def hooks_of(plugin: Format) -> Hooks:
    """The format's hooks, or ones that do nothing if it has none."""
    return plugin if isinstance(plugin, Hooks) else Hooks()
