"""Taking the fingerprints of sprites: the part of a `record` that describes the pixels."""

from collections.abc import Iterable, Iterator, Sequence

from spritewright.core.assist.art_changes.landmarks import MARGIN, landmarks_in, patterns_of, searched_part
from spritewright.core.assist.art_changes.looks import Colours, Look, look_of, readable_looks
from spritewright.core.assist.art_changes.record import Bounds, Outline
from spritewright.core.assist.art_changes.sketch import sketch_of
from spritewright.core.imaging.frame_facts import known_facts
from spritewright.core.model.atlas import Atlas
from spritewright.core.storage.image_codec import Pixels

_BATCH_PIXELS = 2**15

_Waiting = tuple[str, Outline, str, Colours, Bounds]
"""A sprite's path, outline and sketch, and the part of it that is still to be searched for landmarks."""


def fingerprint(pixels: Pixels) -> str:
    """`pixels` is the upright, untrimmed sprite."""
    return fingerprint_of_look(look_of(pixels))


def fingerprint_of_look(look: Look) -> str:
    return next(_fingerprint_each([("", look)]))[1]


def fingerprints(atlas: Atlas, paths: Iterable[str]) -> dict[str, str]:
    """Sprites that are absent, or whose image cannot be read, are left out."""
    known = {path: facts.fingerprint if (facts := known_facts(atlas, path)) else "" for path in paths}
    unknown = [path for path, line in known.items() if not line]
    known.update(_fingerprint_each(readable_looks(atlas, unknown)))
    return {path: line for path, line in known.items() if line}


def _fingerprint_each(looks: Iterable[tuple[str, Look]]) -> Iterator[tuple[str, str]]:
    """Small sprites are searched many at a time, since calling numpy costs more than their pixels do."""
    batch: list[_Waiting] = []
    height = width = 0
    for path, (outline, colours) in looks:
        part, place = searched_part(colours)
        height, width = height + len(part) + MARGIN, max(width, part.shape[1] + MARGIN)
        if batch and height * width > _BATCH_PIXELS:
            yield from _lines(batch)
            batch, height, width = [], len(part) + MARGIN, part.shape[1] + MARGIN
        batch.append((path, outline, sketch_of(colours), part, place))
    if batch:
        yield from _lines(batch)


def _lines(batch: Sequence[_Waiting]) -> Iterator[tuple[str, str]]:
    all_patterns = patterns_of([part for *_, part, _ in batch])
    for (path, outline, sketch, _, place), patterns in zip(batch, all_patterns, strict=True):
        landmarks = landmarks_in(patterns, place, outline.bounds) if outline.bounds else []
        words = (f"{x},{y}:{pattern:x}" for x, y, pattern in landmarks)
        yield path, " ".join((str(outline), *words, f"~{sketch}"))
