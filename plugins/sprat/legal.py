"""What the sprat readers accept. Annotations are brought within it; an atlas can only be refused."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import assert_never

from msgspec.structs import replace

from spritewright.core import (
    Atlas,
    Capsule,
    Circle,
    Limits,
    Marker,
    Point,
    Polygon,
    Rectangle,
    Report,
    SpritewrightError,
    map_numbers,
    quoted,
)
from spritewright.plugins.shared.model_terms import Vec
from spritewright.plugins.sprat.raw.document import trim_of
from spritewright.plugins.sprat.raw.grammar import LIMIT

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_NOT_ON_A_LINE = re.compile("[\0\r\n\ud800-\udfff]")
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_TOO_FAR = f"coordinates beyond ±{LIMIT:,} are moved to that limit"


def require_legal_atlas(atlas: Atlas, destination: Path) -> None:
    if fault := next(_atlas_faults(atlas), None):
        raise SpritewrightError(f"the sprat formats cannot hold this sheet: {fault}", destination)


def _atlas_faults(atlas: Atlas) -> Iterator[str]:
    Limits.require(sprites=len(atlas.sprites))
    if not atlas.pages:
        yield "it needs at least one image"
    if not 1 / LIMIT <= atlas.scale <= LIMIT:
        yield f"the scale {atlas.scale:g} is out of range"
    for page in atlas.pages:
        Limits.require(image=(page.width, page.height))
        if min(page.width, page.height) < 1:
            yield f"the image {quoted(page.name)} has no pixels"
    if len({_NOT_TEXT.sub(_REPLACEMENT, path) for path in atlas.sprites}) < len(atlas.sprites):
        yield "two sprite paths differ only in characters that it cannot store"
    for sprite in atlas.sprites.values():
        if (region := sprite.region) is None:
            continue
        page = atlas.pages[region.page]
        x, y, w, h = region.x, region.y, region.w, region.h
        if min(x, y, w, h, page.width - x - w, page.height - y - h) < 0:
            yield f"{quoted(sprite.path)}, {w}×{h} at {x},{y}, reaches outside its image"
        if min(trim_of(region, sprite.width, sprite.height)) < 0:
            yield f"{quoted(sprite.path)} has pixels outside its size of {sprite.width}×{sprite.height}"
        if max(sprite.width, sprite.height) > LIMIT:
            yield f"{quoted(sprite.path)} is above the limit of {LIMIT:,} pixels a side"


def legal_text(text: str, report: Report) -> str:
    if not _NOT_TEXT.search(text):
        return text
    report.lose("characters that a name cannot hold are replaced", text)
    return _NOT_TEXT.sub(_REPLACEMENT, text)


def one_line(text: str) -> str:
    """The closest text that a statement can hold."""
    return _NOT_ON_A_LINE.sub(_REPLACEMENT, text) or "unnamed"


def name_on_a_line(name: str, report: Report) -> str:
    if (legal := one_line(name)) != name:
        report.lose("names that are empty or that a line cannot hold are changed", name)
    return legal


def legal_pivot(pivot: Vec | None, path: str, report: Report) -> Vec | None:
    if pivot is None:
        return None
    limited = _limited(pivot[0]), _limited(pivot[1])
    if limited != pivot:
        report.lose(_TOO_FAR, path)
    return limited


def legal_markers(markers: Iterable[Marker], report: Report) -> tuple[Marker, ...]:
    legal = []
    for marker in markers:
        positive = with_positive_size(marker)
        if positive is not marker:
            report.change(
                "markers of negative size are written as the same shape with a positive one", marker.name
            )
        limited = map_numbers(positive, _limited)
        if limited != positive:
            report.lose(_TOO_FAR, marker.name)
        name = legal_text(marker.name, report)
        legal.append(limited if name == marker.name else replace(limited, name=name))
    return tuple(legal)


def _limited(number: float) -> int:
    return int(number) if -LIMIT <= number <= LIMIT else LIMIT if number > 0 else -LIMIT


def with_positive_size(marker: Marker) -> Marker:
    """The same shape without a negative length. A marker that has none is returned itself."""
    match marker:
        case Rectangle(x=x, y=y, w=w, h=h) if w < 0 or h < 0:
            return replace(marker, x=x + min(w, 0), y=y + min(h, 0), w=abs(w), h=abs(h))
        case Circle(radius=radius) | Capsule(radius=radius) if radius < 0:
            return replace(marker, radius=-radius)
        case Point() | Rectangle() | Circle() | Capsule() | Polygon():
            return marker
        case _:
            assert_never(marker)
