"""A layout together with its markers and animations: finding the files, and reading them as one sheet."""

from collections.abc import Iterator
from os.path import isfile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from spritewright.core import Annotations, Atlas, Options, Problem, Sheet, UsageError, beside
from spritewright.plugins.shared.paths import in_any_case
from spritewright.plugins.sprat.raw.document import AtlasRecord, Document, Original, marked_pivot
from spritewright.plugins.sprat.text.animations import parse_animations
from spritewright.plugins.sprat.text.finding import Finder
from spritewright.plugins.sprat.text.layout import ANIMATION_KEYWORDS, MARKER_KEYWORDS, Layout, parse_layout
from spritewright.plugins.sprat.text.lines import TextFile
from spritewright.plugins.sprat.text.markers import Markers, parse_markers
from spritewright.plugins.sprat.text.scaling import Scale
from spritewright.plugins.sprat.to_sheet import annotations_of, atlas_of

_LAYOUT_SUFFIX = ".layout.txt"


class Companion(Struct, frozen=True):
    """The markers file or the animations file of a layout.

    `file` is empty if there is none, and is the layout itself if the statements are appended to that.
    """

    file: TextFile
    in_layout: bool = False


class Understood(Struct, frozen=True):
    """The parsed content of the text files, kept so that a save need not parse them again."""

    atlas: Atlas
    annotations: Annotations
    finder: Finder
    markers: Markers


class TextFiles(Original, frozen=True):
    """A layout and its companion files as they were read.

    `unread` names the kinds of appended statement that are kept but not understood.
    """

    layout: TextFile
    markers: Companion
    animations: Companion
    understood: Understood
    unread: tuple[str, ...] = ()


def _stem(layout: Path) -> str:
    """The NAME of `NAME.layout.txt`."""
    return layout.name[: -len(_LAYOUT_SUFFIX)] if layout.name.lower().endswith(_LAYOUT_SUFFIX) else ""


def companion_name(layout: Path, kind: str) -> str:
    return f"{_stem(layout)}.{kind}.txt" if _stem(layout) else f"{kind}.txt"


def image_names(layout: Path, count: int, pattern: str = "") -> tuple[str, ...]:
    """The name of each image. A layout states none, so they go by a pattern with `%d` for the atlas index."""
    if not pattern:
        stem = _stem(layout) or "atlas"
        return (f"{stem}.png",) if count == 1 else tuple(f"{stem}_{index}.png" for index in range(count))
    if count > 1 and "%d" not in pattern:
        raise UsageError(f"the layout has {count} atlases, so the pattern needs a %d", layout, field="atlas")
    return tuple(pattern.replace("%d", str(index)) for index in range(count))


def read_toolchain(path: Path, options: Options) -> Sheet:
    file = TextFile.read(path)
    layout = parse_layout(file)
    marker_source, marker_paths = _companion(
        file, "markers", options, bool(layout.appended & MARKER_KEYWORDS)
    )
    animation_source, animation_paths = _companion(
        file, "animations", options, bool(layout.appended & ANIMATION_KEYWORDS)
    )
    finder, header = Finder(layout.order), layout.header
    markers = parse_markers(
        marker_source.file, finder, Scale(header.scale), in_layout=marker_source.in_layout
    )
    animations = parse_animations(animation_source.file, finder, in_layout=animation_source.in_layout)

    global_pivot = marked_pivot(markers.of(None))
    sprites = []
    for sprite in layout.records():
        own = markers.of(sprite.path)
        sprites.append(replace(sprite, markers=own, pivot=marked_pivot(own) or global_pivot))
    names = _found_images(path, len(layout.pages), str(options.get("atlas", "")))
    document = Document(
        None,
        repr(header.scale),
        header.extrude,
        header.multipack,
        atlases=tuple(
            AtlasRecord(*size, name) for size, name in zip(layout.pages.values(), names, strict=True)
        ),
        global_markers=markers.of(None),
        sprites=tuple(sprites),
        animations=animations.records({sprite.path: index for index, sprite in enumerate(sprites)}),
    )
    unread = tuple(sorted(layout.appended & {"puppet", "tile"}))
    atlas, annotations = atlas_of(document, path), annotations_of(document)
    understood = Understood(atlas, annotations, finder, markers)
    extras = TextFiles(document, file, marker_source, animation_source, understood, unread)
    problems = (*_file_problems(extras, layout), *layout.problems, *markers.problems, *animations.problems)
    return Sheet(atlas, annotations, problems, extras, marker_paths + animation_paths)


def _companion(
    layout: TextFile, kind: str, options: Options, is_appended: bool
) -> tuple[Companion, tuple[Path, ...]]:
    """The markers or animations file, and the paths that were tried, so that a new file is noticed."""
    if given := str(options.get(kind, "")):
        path = beside(layout.path, given)
        return Companion(TextFile.read(path)), (path,)
    names = dict.fromkeys([companion_name(layout.path, kind), f"{kind}.txt"])
    paths = tuple(path for name in names if (path := in_any_case(layout.path.with_name(name))) != layout.path)
    for tried, path in enumerate(paths, 1):
        if isfile(path):  # noqa: PTH113
            return Companion(TextFile.read(path)), paths[:tried]
    absent = TextFile(layout.path.with_name(companion_name(layout.path, kind)))
    return Companion(layout if is_appended else absent, is_appended), paths


def _found_images(path: Path, count: int, pattern: str) -> tuple[str, ...]:
    if pattern:
        return image_names(path, count, pattern)
    choices = [
        image_names(path, count),
        image_names(Path("layout.txt"), count),
        image_names(path, count, "atlas_%d.png"),
    ]
    return next((names for names in choices if isfile(beside(path, names[0]))), choices[0])  # noqa: PTH113


def _file_problems(files: TextFiles, layout: Layout) -> Iterator[Problem]:
    for file in dict.fromkeys([files.layout, files.markers.file, files.animations.file]):
        if file.has_bom:
            message = (
                "the sprat tools misread a first line that starts with a byte-order mark; save without one"
            )
            yield Problem(message, "error", "byte-order-mark", file.path, 1, 1)
    for kind in files.unread:
        yield Problem(
            f"{kind} statements are kept but not read", "note", "unread-statements", files.layout.path
        )
    for kind, keywords, companion in (
        ("marker", MARKER_KEYWORDS, files.markers),
        ("animation", ANIMATION_KEYWORDS, files.animations),
    ):
        if layout.appended & keywords and not companion.in_layout:
            message = f"the {kind} statements here are ignored in favour of {companion.file.path.name}"
            yield Problem(message, code="ignored-statements", path=files.layout.path)
