"""What each region is called: libGDX finds a sprite by its name, and an animation by a shared name."""

import re
from collections.abc import Mapping

from msgspec import Struct

from spritewright.core import Animation, Report, Sheet
from spritewright.plugins.libgdx.reader import Source, index_of
from spritewright.plugins.shared.distinct_names import spellable_names

UNSPELLABLE = re.compile(r"[:\x00-\x1f\ud800-\udfff]|\A | \Z")
_EXTENSION = re.compile(r"(?<=[^/])(\.9)?\.(a?png|webp|bmp|jpe?g|gif)\Z", re.IGNORECASE)
_INDEXED = re.compile(r"(.+)_([0-9]{1,7})", re.DOTALL)


class Label(Struct, frozen=True, gc=False):
    """The name and index of a region. The first frame of an animation carries that animation's timing."""

    name: str
    index: int = -1
    starts: Animation | None = None


class Labels(Struct, frozen=True):
    """A label for each sprite by path, and the further regions that show a sprite again as a frame."""

    sprites: Mapping[str, Label]
    repeats: list[tuple[Label, str]]


def label_regions(sheet: Sheet, source: Source | None, report: Report) -> Labels:
    """The name and index of every region to write.

    Regions that came from a libGDX `source` keep their names unless their animation has changed.
    """
    stated = {} if source is None else _stated_labels(source)
    stems = {path: path if path in stated else _EXTENSION.sub("", path) for path in sheet.atlas.sprites}
    for path, stem in stems.items():
        if stem != path:
            report.change("regions are named without the extension, as libGDX expects", path)
    labels: dict[str, Label] = {}
    repeated = []
    own_names: set[str] = set()
    for animation in sheet.annotations.animations:
        if not animation.frames:
            report.lose("animations without frames are left out", animation.name)
        elif animation.name not in own_names and (own := _own_frames(animation, stems, stated)):
            labels |= own
            own_names.add(animation.name)
        else:
            repeated.append(animation)

    animated = {
        a.name for a in (*sheet.annotations.animations, *(source.annotations.animations if source else ()))
    }
    for path, label in stated.items():
        if path in stems and path not in labels and (label.index < 0 or label.name not in animated):
            labels[path] = label
    rest = [path for path in stems if path not in labels]
    taken = {label.name for label in labels.values()}
    names = spellable_names((stems[path] for path in rest), UNSPELLABLE, "sprites", report, taken)
    for path, name in zip(rest, names, strict=True):
        labels[path] = Label(name)
        if path in stated:
            report.change("frames of an edited animation take their index into their name", path)
    titles = spellable_names((a.name for a in repeated), UNSPELLABLE, "animations", report, taken | {*names})
    repeats = [
        (Label(title, index, None if index else animation), frame.sprite)
        for title, animation in zip(titles, repeated, strict=True)
        for index, frame in enumerate(animation.frames)
    ]
    return Labels(labels, repeats)


def _stated_labels(source: Source) -> dict[str, Label]:
    return {path: Label(block.name, index_of(source.text, block)) for path, block in source.blocks.items()}


def _own_frames(
    animation: Animation, stems: Mapping[str, str], stated: Mapping[str, Label]
) -> dict[str, Label]:
    """Labels for frames that are `walk_1`, `walk_2` and so on of `walk`, which need no further regions."""
    labels: dict[str, Label] = {}
    last = 0
    for frame in animation.frames:
        label = stated.get(frame.sprite)
        if label is None and (parts := _INDEXED.fullmatch(stems[frame.sprite])):
            label = Label(parts[1], int(parts[2]))
        if label is None or label.name != animation.name or label.index < last or frame.sprite in labels:
            return {}
        last = label.index
        labels[frame.sprite] = Label(label.name, last, None if labels else animation)
    return {} if UNSPELLABLE.search(animation.name) else labels
