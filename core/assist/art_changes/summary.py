"""Telling the author what a change of the art did to their work."""

from collections.abc import Container

from spritewright.core.assist.art_changes.art_change import referenced_sprites
from spritewright.core.assist.art_changes.series import is_set_aside, place_in_series
from spritewright.core.editing.renaming import Renames
from spritewright.core.model.annotations import Annotations
from spritewright.core.text import counted, printable

_MOST_NAMED = 3


def summary_of(renames: Renames, before: Annotations, after: Annotations, present: Container[str]) -> str:
    """A notice such as "3 frames inserted in Attack; markers kept", or "" if nothing in use has changed."""
    parts, explained = [], set[str]()
    for was in before.animations:
        if (now := after.animation(renames.animation(was.name))) is None:
            continue
        old, new = [renames.sprite(f.sprite) for f in was.frames], [f.sprite for f in now.frames]
        kept, name = set(old) & set(new), printable(now.name)
        if old == new or not kept:
            continue
        explained |= kept
        if inserted := len(set(new) - kept):
            parts.append(f"{counted(inserted, 'frame')} inserted in {name}")
        if removed := len(set(old) - kept):
            parts.append(f"{counted(removed, 'frame')} removed from {name}")
        if [path for path in old if path in kept] != [path for path in new if path in kept]:
            parts.append(f"frames reordered in {name}")
    if len(parts) > _MOST_NAMED:
        parts[_MOST_NAMED - 1 :] = [f"{len(parts) - _MOST_NAMED + 1:,} more changes to animations"]
    used = referenced_sprites(before)
    moves = [(old, new) for old, new in renames.sprites.items() if old in used and new in present]
    found = sum(is_set_aside(old) for old, _ in moves)
    shifted = [new for old, new in moves if place_in_series(old)[0] == place_in_series(new)[0]]
    counts = {
        "renumbered": sum(path not in explained for path in shifted),
        "renamed": len(moves) - len(shifted) - found,
        "found again": found,
    }
    parts += [f"{counted(count, 'sprite')} {what}" for what, count in counts.items() if count]
    has_notes = any(renames.sprite(path) in present for path in before.sprites)
    return ", ".join(parts) + ("; markers kept" if parts and has_notes else "")
