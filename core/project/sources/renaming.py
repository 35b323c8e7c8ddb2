"""The names that change by themselves when the author edits a source's settings."""

import operator
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from spritewright.core.model.project import ImageSource, Source
from spritewright.core.model.sheet import Sheet


class SourceRenames:
    """What a new prefix, another image or a renamed rectangle does to names. `sheets` are as before."""

    def __init__(self, old: Sequence[Source], new: Sequence[Source], sheets: Sequence[Sheet]) -> None:
        self._edits = list(zip(old, _successors(old, new), sheets, strict=True)) if old != new else []
        self._rectangles = [_renamed_rectangles(before, after) for before, after, _ in self._edits]

    def sprite(self, present: str, path: str) -> str:
        """What becomes of `path`, which is or was the path of the sprite that is now at `present`."""
        owners = [at for at, (_, _, sheet) in enumerate(self._edits) if present in sheet.atlas.sprites]
        # A source that cannot be read gives no sprites, so its own are known by their names.
        owners += [
            at
            for at, (old, _, sheet) in enumerate(self._edits)
            if not sheet.atlas.sprites and _could_give(old, path)
        ]
        if not owners or not path.startswith((edit := self._edits[owners[0]])[0].prefix):
            return path
        old, new, _ = edit
        name = path.removeprefix(old.prefix)
        name = self._rectangles[owners[0]].get(name, name)
        if isinstance(old, ImageSource) and isinstance(new, ImageSource):
            is_named_alike = bool(old.cut) == bool(new.cut) and not new.frames and _could_give(old, path)
            name = _stem(new) + name.removeprefix(_stem(old)) if is_named_alike else name
        return new.prefix + name

    def animations(self) -> dict[str, str]:
        """The new names of the sources' own animations. A name that two sources give is the earlier one's."""
        names: dict[str, str] = {}
        for old, new, sheet in self._edits:
            for animation in sheet.annotations.animations:
                names.setdefault(animation.name, new.prefix + animation.name.removeprefix(old.prefix))
        return {old: new for old, new in names.items() if old != new}


def _successors(old: Sequence[Source], new: Sequence[Source]) -> list[Source]:
    """What each source has become. One that was removed stands for itself.

    One jump in the history can undo several edits, so a source need not have kept its place in the list.
    """
    found: dict[int, Source] = {}
    left = list(new)
    for is_same in operator.eq, lambda before, after: before.path == after.path:
        for at, source in enumerate(old):
            if at not in found and (same := [each for each in left if is_same(source, each)]):
                found[at] = same[0]
                left.remove(same[0])
    if len(old) == len(new):
        found |= {at: source for at, source in enumerate(new) if at not in found and source in left}
    return [found.get(at, source) for at, source in enumerate(old)]


def _stem(source: ImageSource) -> str:
    """The part of its sprites' names that comes from the image's."""
    image = PurePosixPath(source.path.replace("\\", "/"))
    return image.stem if source.cut else image.name


def _could_give(source: Source, path: str) -> bool:
    if not isinstance(source, ImageSource) or source.frames:
        return False
    return bool(
        re.fullmatch(re.escape(source.prefix + _stem(source)) + (r"_\d+\.png" if source.cut else ""), path)
    )


def _renamed_rectangles(old: Source, new: Source) -> dict[str, str]:
    if not (
        isinstance(old, ImageSource) and isinstance(new, ImageSource) and len(old.frames) == len(new.frames)
    ):
        return {}
    pairs = zip(old.frames, new.frames, strict=True)
    return {a.name: b.name for a, b in pairs if (a.x, a.y, a.w, a.h) == (b.x, b.y, b.w, b.h)}
