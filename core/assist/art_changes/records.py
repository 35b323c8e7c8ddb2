"""The fingerprints that a project records of an atlas's sprites."""

import hashlib
from collections.abc import Iterable, Iterator

from spritewright.core.assist.art_changes.fingerprint import (
    fingerprint_each,
)
from spritewright.core.assist.follow.guesses import shapes_digest
from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.annotations import NO_NOTES, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.storage.image_codec import Pixels

_SOURCE = " @"


def fingerprints(atlas: Atlas, paths: Iterable[str]) -> dict[str, str]:
    """The fingerprints as `Project.art` stores them. Absent and unreadable sprites are left out."""
    return dict(fingerprint_each(readable_sprites(atlas, paths)))


def with_source(record: str, stated: Notes) -> str:
    """A fingerprint, followed by a hash of the annotations that the art's source gives it, if any."""
    if stated == NO_NOTES:
        return record
    numbers = (*(stated.pivot or ()), *(stated.slice.sides if stated.slice else ()))
    text = f"{[number + 0.0 for number in numbers]} {shapes_digest(stated.markers)}"
    return f"{record}{_SOURCE}{hashlib.blake2b(text.encode(), digest_size=4).hexdigest()}"


def is_restated(record: str, stated: Notes) -> bool:
    """Whether the source gave the sprite other annotations when the fingerprint was taken."""
    bare, has_source, _ = record.partition(_SOURCE)
    return bool(has_source) and with_source(bare, stated) != record


def readable_sprites(atlas: Atlas, paths: Iterable[str]) -> Iterator[tuple[str, Pixels]]:
    broken_pages: set[int] = set()
    for path in paths:
        sprite = atlas.sprites.get(path)
        if sprite is None or any(region.page in broken_pages for region in sprite.regions):
            continue
        try:
            yield path, sprite_pixels(atlas, sprite)
        except SpritewrightError:
            broken_pages.update(region.page for region in sprite.regions if is_broken(atlas, region.page))


def is_broken(atlas: Atlas, page: int) -> bool:
    try:
        atlas.pages[page].picture.pixels()
    except SpritewrightError:
        return True
    return False
