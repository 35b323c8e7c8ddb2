"""Annotations and frames whose sprite is gone."""

from collections.abc import Iterator

from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.text import quoted


def lint_orphans(sheet: Sheet) -> Iterator[Problem]:
    present = sheet.atlas.sprites
    for path in sheet.annotations.sprites:
        if path not in present:
            yield Problem(
                f"{quoted(path)} has annotations, but the sprite is gone", code="orphan", sprite=path
            )
    for animation in sheet.annotations.animations:
        for position, frame in enumerate(animation.frames if animation.alias_of is None else ()):
            if frame.sprite not in present:
                place = f"frame {position} of {quoted(animation.name)}"
                message = f"{place} shows {quoted(frame.sprite)}, which is gone"
                yield Problem(message, code="orphan", animation=animation.name, frame=position)
