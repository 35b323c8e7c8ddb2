"""What an open document remembers of its pictures from one reload to the next."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import Struct, field

from spritewright.core.assist.art_changes.art_change import Originals
from spritewright.core.assist.art_changes.record import Content, Outline

if TYPE_CHECKING:
    from spritewright.core.assist.art_changes.old_art import OldArt


class Tracked(Struct, frozen=True, gc=False):
    """A picture of the art as it was opened or saved."""

    home: str
    """Its path at that time."""
    record: str
    """Its record. To save time this is only the outline, until its pixels leave the art."""


class Lineage(Struct, frozen=True):
    """What is known of a document's pictures, each by the path that its annotations are under now."""

    homes: Mapping[str, str] = {}
    """The saved paths of the pictures that have moved or gone."""
    originals: Originals = field(default_factory=Originals)
    tracked: Mapping[str, Tracked] | None = None
    """The pictures of the saved art. It is None until the art first changes, since it reads every sprite."""
    outlines: Mapping[str, Outline] | None = None
    """The outlines of the present art, so that a reload only reads the sprites that changed."""
    lost_art: Mapping[Content, OldArt] = {}
    """Copies of the pictures that are gone or unsure, to show to the author."""
