"""Actors placed against each other, as a project stores them."""

from msgspec import Struct

from spritewright.core.model.transform import Placement


class Attachment(Struct, frozen=True, forbid_unknown_fields=True):
    """A link that makes an actor follow a marker of the actor with this name."""

    actor: str
    marker: str


class Actor(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A character or an object on the stage.

    It plays `animation`, or without one shows `sprite`. A negative speed plays in reverse.
    `sheet` is the path of another sheet, relative to the folder of the open file; empty means this one.
    An attached actor's placement is relative to the marker that it follows.
    """

    name: str
    animation: str = ""
    sprite: str = ""
    sheet: str = ""
    placement: Placement = Placement()
    speed: float = 1
    attached: Attachment | None = None


class Stage(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A scene in which actors play together. Markers whose name is in `ignored` collide with nothing."""

    actors: tuple[Actor, ...] = ()
    ignored: tuple[str, ...] = ()
