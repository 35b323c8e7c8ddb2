"""Noticing that a sprite has been renamed."""

from collections import defaultdict
from collections.abc import Iterable

from spritewright.core.assist.art_changes.fingerprint import Outline, outline_of
from spritewright.core.assist.art_changes.records import readable_sprites
from spritewright.core.model.atlas import Atlas
from spritewright.core.text import natural_order


def find_renames(old_atlas: Atlas, new_atlas: Atlas) -> dict[str, str]:
    """The new path of each sprite that vanished while one with the same pixels appeared.

    Sprites that look alike are paired in natural order if as many appeared as vanished, and else not at all.
    """
    vanished = old_atlas.sprites.keys() - new_atlas.sprites.keys()
    appeared = new_atlas.sprites.keys() - old_atlas.sprites.keys()
    if not vanished or not appeared:
        return {}
    new_paths = _by_look(new_atlas, appeared)
    renames: dict[str, str] = {}
    for look, old_paths in _by_look(old_atlas, vanished).items():
        if look.bounds and len(old_paths) == len(new_paths[look]):
            renames.update(zip(old_paths, new_paths[look], strict=True))
    return renames


def _by_look(atlas: Atlas, paths: Iterable[str]) -> defaultdict[Outline, list[str]]:
    groups = defaultdict(list)
    for path, pixels in readable_sprites(atlas, natural_order(paths)):
        groups[outline_of(pixels)].append(path)
    return groups
