"""Bringing `markers.txt` up to date with a sheet."""

from collections.abc import Iterable

from msgspec.structs import replace

from spritewright.core import Annotations, Marker, Notes, Region, Report, numbers_of
from spritewright.plugins.sprat.from_sheet import place_pivot
from spritewright.plugins.sprat.legal import legal_markers, legal_pivot, name_on_a_line
from spritewright.plugins.sprat.raw.document import SpriteRecord, marked_pivot
from spritewright.plugins.sprat.text.finding import Finder
from spritewright.plugins.sprat.text.lines import Edits, TextFile, quote
from spritewright.plugins.sprat.text.markers import MarkerLine, Markers
from spritewright.plugins.sprat.text.scaling import Scale


def updated_markers(
    file: TextFile, old: Markers, annotations: Annotations, finder: Finder, scale: Scale, report: Report
) -> TextFile:
    """The file with its markers changed to those given. `old` is the file as parsed."""
    edits = Edits(file)
    for path in (None, *dict.fromkeys(finder.paths)):
        wanted = _wanted(annotations, path, old, report)
        if wanted == old.of(path):
            continue
        lines = old.lines.get(path, [])
        new = [(_line(marker, lines, scale, report), marker) for marker in wanted]
        if path is None or path in old.blocks:
            top = _above_first_block(file, old) if path is None else old.blocks[path][0]
            edits.sync([(line.index, line.scaled) for line in lines], new, top)
            for index in _emptied_blocks(old, path) if not wanted else ():
                edits.replace(index, None)
        elif reference := finder.reference(path, old.root):
            edits.append("\n".join([f"path {quote(reference)}", *(text for text, _ in new)]))
        else:
            report.lose("markers are left out where a later sprite answers to the same path", path)
    return edits.applied()


def _wanted(annotations: Annotations, path: str | None, old: Markers, report: Report) -> tuple[Marker, ...]:
    if path is None:
        return _legal(annotations.global_markers, report)
    notes = annotations.notes(path)
    notes = Notes(legal_pivot(notes.pivot, path, report), _legal(notes.markers, report))
    markers = old.of(path)
    before = SpriteRecord(path, "", Region(0, 0, 0, 0, 0), 0, 0, marked_pivot(markers), markers=markers)
    return place_pivot(notes, path, before, None, report)[1]


def _legal(markers: Iterable[Marker], report: Report) -> tuple[Marker, ...]:
    named = ((marker, name_on_a_line(marker.name, report)) for marker in legal_markers(markers, report))
    return tuple(marker if name == marker.name else replace(marker, name=name) for marker, name in named)


def _above_first_block(file: TextFile, old: Markers) -> int:
    """The line that a first global marker follows. Comments stay with the block under them."""
    if old.first_block is None:
        return len(file.lines) - 1
    index = old.first_block - 1
    while index >= 0 and file.lines[index].lstrip().startswith("#"):
        index -= 1
    return index


def _emptied_blocks(old: Markers, path: str | None) -> list[int]:
    """A sprite's `path` lines, unless ignored lines would then pass to the sprite above."""
    return [] if old.problems else old.blocks.get(path, [])


def _line(marker: Marker, old_lines: list[MarkerLine], scale: Scale, report: Report) -> str:
    n = numbers_of(marker) if scale.factor == 1 else _source_numbers(marker, old_lines, scale, report)
    template = " ".join(["{},{}"] * (len(n) // 2) + ["{}"] * (len(n) % 2))
    return f"- marker {quote(marker.name)} {marker.type} {template.format(*n)}"


def _source_numbers(marker: Marker, old_lines: list[MarkerLine], scale: Scale, report: Report) -> list[float]:
    """A marker's numbers in source pixels. Those that an edit left alone stay as they were typed."""
    values = numbers_of(marker)
    typed = [numbers_of(line.typed) for line in old_lines if line.typed.type == marker.type]
    typed.sort(key=lambda old: sum(scale.to_atlas(a) != b for a, b in zip(old, values, strict=False)))
    known = typed[0] if typed else []
    numbers: list[float] = [scale.to_source(value, known[at : at + 1]) for at, value in enumerate(values)]
    if list(map(scale.to_atlas, numbers)) != values:
        report.lose("markers are rounded to whole pixels of the unscaled art", marker.name)
    return numbers
