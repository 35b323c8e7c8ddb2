"""Writing a layout with its markers and animations, as edits to the files that were read."""

import os
from os.path import realpath
from pathlib import Path

from msgspec.structs import replace

from spritewright.core import Output, Report, Sheet, SpritewrightError, Target, quoted
from spritewright.plugins.sprat.from_sheet import NOTHING_READ
from spritewright.plugins.sprat.legal import one_line, require_legal_atlas
from spritewright.plugins.sprat.raw.document import Original
from spritewright.plugins.sprat.text.animations_writing import updated_animations
from spritewright.plugins.sprat.text.finding import Finder
from spritewright.plugins.sprat.text.layout import Syntax, parse_layout
from spritewright.plugins.sprat.text.layout_writing import updated_layout
from spritewright.plugins.sprat.text.lines import TextFile
from spritewright.plugins.sprat.text.markers import parse_markers
from spritewright.plugins.sprat.text.markers_writing import updated_markers
from spritewright.plugins.sprat.text.scaling import Scale
from spritewright.plugins.sprat.text.toolchain import Companion, TextFiles, Understood, companion_name

_SYNTAXES: dict[object, Syntax] = {"current": "current", "positional": "positional"}
_READERS: dict[Syntax, str] = {
    "current": "the layout is for sprat-cli after 0.12; for 0.12 and earlier, set syntax=positional",
    "positional": "the layout is for sprat-cli 0.12 and earlier; for later ones, set syntax=current",
}


def write_toolchain(sheet: Sheet, target: Target) -> Output:
    require_legal_atlas(sheet.atlas, target.path)
    report = Report()
    old = sheet.extras if isinstance(sheet.extras, TextFiles) else None
    for path in sheet.atlas.sprites:
        if one_line(path) != path:
            raise SpritewrightError(f"the sprat text files cannot hold the path {quoted(path)}", target.path)
    has_layout = bool(target.options.get("layout", True))
    layout = replace(old.layout, path=target.path) if old else TextFile(target.path)
    if has_layout and old and _has_same_layout(sheet, old.understood, target):
        finder, scale = old.understood.finder, Scale(sheet.atlas.scale)
    elif has_layout:
        layout, finder, scale = _layout(layout, sheet, target, report)
    else:
        finder, scale = Finder(list(sheet.atlas.sprites)), Scale(sheet.atlas.scale)
        for path, notes in sheet.annotations.sprites.items():
            if notes.slice and not path.endswith(".9.png"):
                report.lose("nine-slices belong to the layout and are left out", path)

    is_same_sheet = old and (finder.paths, scale.factor) == (
        old.understood.finder.paths,
        old.understood.atlas.scale,
    )
    files = {}
    for kind in ("markers", "animations"):
        start = _starting_point(getattr(old, kind, None), kind, target, has_layout)
        file = layout if start is None else start
        known = old.understood if old and is_same_sheet and file == getattr(old, kind).file else None
        if kind == "markers":
            markers = known.markers if known else parse_markers(file, finder, scale, in_layout=start is None)
            file = updated_markers(file, markers, sheet.annotations, finder, scale, report)
        elif not known or known.annotations.animations != sheet.annotations.animations:
            file = updated_animations(
                file, sheet.annotations.animations, finder, report, in_layout=start is None
            )
        if start is None:
            layout = file
        elif file != start or not target.in_place:
            # Even an empty one is written, so that an earlier export's is not read with this layout.
            files[_name_from(target.path.parent, file.path)] = file
    if has_layout:
        files[target.path.name] = layout
        if not target.in_place:
            report.change(_READERS[parse_layout(layout).syntax])
    unchanged = old.layout if old and target.in_place else None
    contents = {name: _content(file, unchanged, report) for name, file in files.items()}
    return Output(contents, report.losses, report.changes)


def _has_same_layout(sheet: Sheet, read: Understood, target: Target) -> bool:
    """Whether a save can leave the layout as it is. Nine-slices are the only annotations that it holds."""
    now, before = sheet.annotations, read.annotations
    return (
        target.in_place
        and target.options.get("syntax") not in _SYNTAXES
        and sheet.atlas.sprites == read.atlas.sprites
        and all(now.notes(path).slice == before.notes(path).slice for path in read.atlas.sprites)
    )


def _layout(file: TextFile, sheet: Sheet, target: Target, report: Report) -> tuple[TextFile, Finder, Scale]:
    document = sheet.extras.document if isinstance(sheet.extras, Original) else NOTHING_READ
    file = updated_layout(file, sheet, document, _SYNTAXES.get(target.options.get("syntax")), report)
    try:
        layout = parse_layout(file)
    except SpritewrightError as error:
        line = f" in {quoted(file.lines[error.line - 1].strip(), 100)}" if error.line else ""
        raise SpritewrightError(
            f"a layout cannot hold this sheet: {error.message}{line}", target.path
        ) from None
    return file, Finder(layout.order), Scale(layout.header.scale)


def _starting_point(source: Companion | None, kind: str, target: Target, has_layout: bool) -> TextFile | None:
    """The file to bring up to date, or None where the statements stay appended to the layout."""
    path = target.path.with_name(companion_name(target.path, kind))
    if path == target.path and has_layout:
        raise SpritewrightError(f"this is the name of the {kind} file; name the layout instead", path)
    if source is None:
        return TextFile(path)
    if source.in_layout:
        # A file of its own would hide the appended statements from every reader.
        is_hidden = not target.in_place and any(map(os.path.lexists, (path, path.with_name(f"{kind}.txt"))))
        return None if has_layout and not is_hidden else TextFile(path)
    return source.file if target.in_place else replace(source.file, path=path)


def _name_from(folder: Path, path: Path) -> str:
    """The name of a file as seen from `folder`. One outside keeps its whole path, which the core refuses."""
    folder, path = Path(realpath(folder)), Path(realpath(path.parent), path.name)
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


def _content(file: TextFile, unchanged: TextFile | None, report: Report) -> bytes:
    if file.has_bom and file != unchanged:
        report.change("the byte-order mark, which the sprat tools misread, is left out", file.path.name)
        file = replace(file, has_bom=False)
    return file.data()
