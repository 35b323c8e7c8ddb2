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
    """While its pixels are still in the art, this is only its outline."""


class Lineage(Struct, frozen=True):
    """What is known of a document's pictures, each by the path that its annotations are under now."""

    homes: Mapping[str, str] = {}
    """The saved paths of the pictures that have moved or gone."""
    originals: Originals = field(default_factory=Originals)
    tracked: Mapping[str, Tracked] | None = None
    """None until the art first changes, since it takes a look at every sprite."""
    outlines: Mapping[str, Outline] | None = None
    lost_art: Mapping[Content, OldArt] = {}
    """Copies of the pictures that are gone or unsure, to show to the author."""
