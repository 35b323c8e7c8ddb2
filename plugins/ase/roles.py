"""Which layers are drawn, and which stand for markers, as the read options choose."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec import Struct

from spritewright.core import Options, Problem, listed, quoted, suggestion
from spritewright.plugins.ase.document import Document, Layer

_BOX_NAME = re.compile(r"(hit|hurt|push|attack|collision)[ _-]?box", re.IGNORECASE)


class Roles(Struct, frozen=True):
    """The layers that are drawn and those that stand for markers, from the bottom up.

    No layer has two roles, and none is a group.
    """

    drawn: tuple[Layer, ...]
    boxes: tuple[Layer, ...]
    points: tuple[Layer, ...]
    problems: tuple[Problem, ...]


def choose_roles(document: Document, options: Options) -> Roles:
    problems: list[Problem] = []
    wanted, hidden, boxes, points = (
        set(_named(document, key, str(options.get(key, "")), problems))
        for key in ("layers", "hide", "boxes", "points")
    )
    is_selective = bool(_patterns(str(options.get("layers", ""))))

    def is_shown(layer: Layer) -> bool:
        """Whether a layer is visible or named.

        Naming a group does not show what is switched off inside it.
        """
        for member in reversed(layer.lineage):
            if member in wanted:
                return True
            if not member.is_visible or member.is_reference:
                return False
        return not is_selective

    def within(named: set[Layer]) -> list[Layer]:
        return [layer for layer in images if not named.isdisjoint(layer.lineage)]

    images = [layer for layer in document.layers if not layer.is_group]
    not_art = set(within(hidden | boxes | points))
    drawn = [layer for layer in images if layer not in not_art and is_shown(layer)]
    if likely := [layer.name for layer in drawn if _BOX_NAME.search(layer.name)]:
        message = f"{listed(likely)} is drawn as art; name it in the read option boxes to make it a marker"
        problems.append(Problem(message, "note", "marker-layer", document.path))
    box_layers = [layer for layer in within(boxes) if points.isdisjoint(layer.lineage)]
    return Roles(tuple(drawn), tuple(box_layers), tuple(within(points)), tuple(problems))


def _patterns(text: str) -> list[str]:
    return [pattern for part in text.split(",") if (pattern := part.strip())]


def _named(document: Document, key: str, text: str, problems: list[Problem]) -> Iterator[Layer]:
    for pattern in _patterns(text):
        found = [layer for layer in document.layers if _matches(layer, pattern.casefold())]
        if not found:
            hint = suggestion(pattern, [layer.name for layer in document.layers])
            message = f"{key}: there is no layer {quoted(pattern)}{hint}"
            problems.append(Problem(message, code="unmatched-option", path=document.path))
        yield from found


def _matches(layer: Layer, pattern: str) -> bool:
    names = layer.name.strip().casefold(), layer.path.strip().casefold()
    # Brackets are common in layers' names, so only `*` and `?` are wild.
    return any(fnmatchcase(name, pattern.replace("[", "[[]")) for name in names)
