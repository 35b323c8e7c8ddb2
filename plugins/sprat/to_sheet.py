"""Turning a `Document` into the model."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from spritewright.core import (
    Animation,
    Annotations,
    Atlas,
    FilePicture,
    Frame,
    Notes,
    Page,
    PageMap,
    Problem,
    Sprite,
    beside,
    quoted,
    tidy,
)
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.sprat.raw.document import (
    NO_ALIAS,
    AnimationRecord,
    Document,
    SpriteRecord,
    marked_pivot,
    pivot_position,
)
from spritewright.plugins.sprat.raw.grammar import FLIPS, LOOPS


def atlas_of(document: Document, path: Path) -> Atlas:
    sprites = {s.path: Sprite(s.path, s.width, s.height, s.region) for s in document.sprites}
    pages = tuple(_page(document, index, path) for index in range(len(document.atlases)))
    return Atlas(pages, sprites, tidy(float(document.scale)))


def _page(document: Document, index: int, path: Path) -> Page:
    atlas = document.atlases[index]
    names = {"normal": atlas.normal_path, "collision": atlas.collision_path}
    if index == 0:
        names = {
            "normal": atlas.normal_path or document.normal_path,
            "collision": atlas.collision_path or document.collision_path,
        }
    maps = [PageMap(kind, name, FilePicture(beside(path, name))) for kind, name in names.items() if name]
    # The writer leaves the path out when it was given none; an image named like the sheet is the best guess.
    guess = f"{path.stem}_{index}.png" if len(document.atlases) > 1 else f"{path.stem}.png"
    picture = FilePicture(beside(path, atlas.path or guess))
    return Page(atlas.path, atlas.width, atlas.height, picture, tuple(maps))


def annotations_of(document: Document) -> Annotations:
    global_pivot = marked_pivot(document.global_markers)
    sprites = {}
    for sprite in document.sprites:
        notes = notes_of(sprite, global_pivot)
        if notes.pivot or notes.markers or notes.slice:
            sprites[sprite.path] = notes
    return Annotations(sprites, animations_of(document), document.global_markers)


def notes_of(sprite: SpriteRecord, global_pivot: Vec | None) -> Notes:
    """A sprite's notes.

    The pivot is that of its fields, since games draw by them whatever the marker says.
    """
    markers = sprite.markers
    position = pivot_position(markers)
    if position is None:
        return Notes(None if sprite.pivot == global_pivot else sprite.pivot, markers, sprite.slice)
    return Notes(sprite.pivot or (0, 0), markers[:position] + markers[position + 1 :], sprite.slice)


def animations_of(document: Document) -> tuple[Animation, ...]:
    names = animation_names(document.animations)
    sprites = document.sprites
    return tuple(
        Animation(
            name,
            tuple([Frame(sprites[index].path) for index in record.frames]),
            record.fps,
            LOOPS[record.loop],
            FLIPS[record.flip],
            None if record.alias == NO_ALIAS else names[record.alias],
        )
        for name, record in zip(names, document.animations, strict=True)
    )


def animation_names(records: Sequence[AnimationRecord]) -> list[str]:
    """The name of each animation in the model.

    Aliases go by name there, so a source that an earlier namesake would hide gets a number.
    """
    names = [record.name for record in records]
    first = {name: index for index, name in reversed(list(enumerate(names)))}
    for index in sorted({record.alias for record in records} - {NO_ALIAS}):
        if first[names[index]] != index:
            number = index
            while f"{names[index]} #{number}" in first:
                number += 1
            names[index] = f"{names[index]} #{number}"
            first[names[index]] = index
    return names


def renaming_problems(document: Document, path: Path) -> Iterator[Problem]:
    for record, name in zip(document.animations, animation_names(document.animations), strict=True):
        if name != record.name:
            message = f"several animations are named {quoted(record.name)}; one is shown as {quoted(name)}"
            yield Problem(message, code="repeated-animation", path=path, animation=name)
