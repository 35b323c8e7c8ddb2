"""Reading `markers.txt`."""

from collections import defaultdict
from dataclasses import dataclass, field

from spritewright.core import (
    Circle,
    Limits,
    Marker,
    Point,
    Polygon,
    Problem,
    Rectangle,
    SpritewrightError,
    map_numbers,
    numbers_of,
    quoted,
    suggestion,
)
from spritewright.plugins.sprat.legal import with_positive_size
from spritewright.plugins.sprat.raw.document import PIVOT, marked_pivot
from spritewright.plugins.sprat.raw.grammar import LIMIT
from spritewright.plugins.sprat.text.finding import Finder
from spritewright.plugins.sprat.text.layout import MARKER_KEYWORDS
from spritewright.plugins.sprat.text.lines import Statement, TextFile, skipped
from spritewright.plugins.sprat.text.scaling import Scale

_SHAPES = {"point": ["X,Y"], "circle": ["X,Y", "RADIUS"], "rectangle": ["X,Y", "W,H"], "polygon": ["X,Y"]}


@dataclass
class MarkerLine:
    """A marker with the index of its line, both as typed and in atlas pixels."""

    index: int
    typed: Marker
    scaled: Marker


@dataclass
class Markers:
    """A parsed markers file.

    `lines` and `blocks` (the `path` lines) are by sprite path. None stands for the global markers.
    """

    lines: dict[str | None, list[MarkerLine]] = field(default_factory=lambda: defaultdict(list))
    blocks: dict[str | None, list[int]] = field(default_factory=lambda: defaultdict(list))
    first_block: int | None = None
    root: str = ""
    problems: list[Problem] = field(default_factory=list)

    def of(self, path: str | None) -> tuple[Marker, ...]:
        return tuple(line.scaled for line in self.lines.get(path, ()))


def parse_markers(file: TextFile, finder: Finder, scale: Scale, *, in_layout: bool) -> Markers:
    markers = Markers()
    owner: str | None = None
    with_pivot: set[str | None] = set()
    for statement in file.statements():
        keyword, typed = statement.keyword, None
        try:
            if keyword == "root":
                markers.root = (
                    "" if statement.word(1) == '""' else statement.name(1, "a folder", needs_quotes=True)
                )
            elif keyword == "path":
                # Markers under a faulty path line go to the empty path, which no sprite has.
                owner = ""
                markers.first_block = statement.index if markers.first_block is None else markers.first_block
                owner = _owner(statement, finder, markers.root)
                markers.blocks[owner].append(statement.index)
            elif keyword == "- marker":
                typed = _marker(statement)
            elif not in_layout:
                hint = suggestion(keyword, sorted({"root", *MARKER_KEYWORDS}))
                raise statement.error(f"unknown statement {quoted(keyword)}{hint}")
        except SpritewrightError as error:
            markers.problems.append(skipped(error))
        if typed is None or owner == "":
            continue
        if typed.name == PIVOT and marked_pivot([typed]):
            if owner in with_pivot:
                message = f'a second "{PIVOT}" is an ordinary marker'
                markers.problems.append(statement.problem(message, "second-pivot", 2))
            with_pivot.add(owner)
        markers.lines[owner].append(
            MarkerLine(statement.index, typed, _scaled(typed, scale, statement, markers))
        )
    return markers


def _owner(statement: Statement, finder: Finder, root: str) -> str:
    reference = statement.name(1, "a sprite's path")
    statement.end(2)
    if (path := finder.find(reference, root)) is None:
        raise statement.error(f"no sprite matches {quoted(reference)}, so its markers are not read", 1)
    return path


def _marker(statement: Statement) -> Marker:
    name, kind = statement.name(2), statement.word(3)
    if kind not in _SHAPES:
        raise statement.expected("point, circle, rectangle or polygon", 3)
    shapes = _SHAPES[kind] * (max(len(statement.words) - 4, 1) if kind == "polygon" else 1)
    n: list[int] = []
    for at, shape in enumerate(shapes, 4):
        n += statement.numbers(at, shape)
    statement.end(4 + len(shapes))
    if kind == "polygon":
        return Polygon(name, tuple(zip(n[::2], n[1::2], strict=True)))
    if kind == "point":
        return Point(name, n[0], n[1])
    return Circle(name, n[0], n[1], n[2]) if kind == "circle" else Rectangle(name, n[0], n[1], n[2], n[3])


def _scaled(typed: Marker, scale: Scale, statement: Statement, markers: Markers) -> Marker:
    if isinstance(typed, Polygon):
        Limits.require(statement.path, vertices=len(typed.vertices))
    scaled = typed if scale.factor == 1 else map_numbers(typed, scale.to_atlas)
    positive = with_positive_size(scaled)
    if max(map(abs, numbers_of(positive))) > LIMIT:
        raise statement.error(f"a value is beyond the limit of {LIMIT} after scaling", 4)
    if positive != scaled:
        message = "the size is negative, so sprat-sdl would refuse a sheet that the sprat tools make of this"
        markers.problems.append(statement.problem(message, "negative-size", 5, "error"))
    return positive
