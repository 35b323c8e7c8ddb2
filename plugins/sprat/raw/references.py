"""The rules about aliases, which can only be tested once all sprites or all animations are read."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from spritewright.core import quoted
from spritewright.plugins.sprat.raw.document import NO_ALIAS, AnimationRecord, SpriteRecord, stored_at
from spritewright.plugins.sprat.raw.scanner import ScanError


def link_sprite_aliases(
    sprites: tuple[SpriteRecord, ...], alias_paths: Sequence[str]
) -> tuple[SpriteRecord, ...]:
    """The sprites with their aliases checked and turned into indexes.

    `alias_paths` has an entry for each sprite in the versions that name the original by its path.
    """
    index_of: dict[str, int] = {}
    for index, sprite in enumerate(sprites):
        if (first := index_of.setdefault(sprite.path, index)) != index:
            message = f"{quoted(sprite.path)} is also the path of sprites[{first}]"
            raise ScanError(None, f"sprites[{index}].path", message)
    linked = list(sprites)
    for index, path in enumerate(alias_paths):
        if path:
            linked[index] = replace(sprites[index], alias=index_of.get(path, len(sprites)))
    for index, sprite in enumerate(linked):
        if sprite.alias == NO_ALIAS:
            continue
        if not 0 <= sprite.alias < len(linked):
            message = f"there is no sprite {quoted(alias_paths[index]) if alias_paths else sprite.alias}"
        elif (original := linked[sprite.alias]).alias != NO_ALIAS:
            message = f"{quoted(original.path)} is an alias itself"
        elif stored_at(original.region) != stored_at(sprite.region):
            message = f"the atlas, rect and rotation differ from those of {quoted(original.path)}"
        else:
            continue
        raise ScanError(None, f"sprites[{index}].alias_of", message)
    return tuple(linked)


def check_animation_aliases(animations: Sequence[AnimationRecord], offset_of: Callable[[int], int]) -> None:
    for index, animation in enumerate(animations):
        if not NO_ALIAS <= animation.alias < len(animations):
            message = f"there is no animation {animation.alias}; the sheet has {len(animations)}"
            raise ScanError(offset_of(index), f"animations[{index}].alias_of", message)
    if (cyclic := first_in_cycle([animation.alias for animation in animations])) is not None:
        raise ScanError(offset_of(cyclic), f"animations[{cyclic}].alias_of", "the aliases form a cycle")


def first_in_cycle(aliases: Sequence[int]) -> int | None:
    """The first index whose chain of aliases never ends."""
    ending = {NO_ALIAS}
    for index in range(len(aliases)):
        chain: set[int] = set()
        link = index
        while link not in ending:
            if link in chain:
                return index
            chain.add(link)
            link = aliases[link]
        ending |= chain
    return None
