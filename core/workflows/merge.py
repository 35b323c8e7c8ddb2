"""Merging two versions of a project or a sheet, as git asks of a merge driver."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.editing.merge import Merge, conflict, conflict_subject
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.export import plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.project.aligning import aligned
from spritewright.core.project.file import VERSION_KEY, decode_project, encode_overrides
from spritewright.core.project.merging import StoredProject, merge_stored
from spritewright.core.storage.read_files import read_metadata
from spritewright.core.storage.write_files import write_files
from spritewright.core.workflows.open import open_project

_Merging = Callable[[Path, Path, list[Problem]], bytes]
"""Merges the first file's changes into the second, which wins each conflict, and lists those."""


def merge_files(base: Path, ours: Path, theirs: Path, path: Path | None = None) -> list[str]:
    """Replaces `ours` with the merge, and returns what both sides changed differently.

    Such lines are written in both versions, between git's conflict markers. The files may have any names.
    `path` is where the file belongs, which is where a project's sources are looked for.
    """
    own = read_metadata(ours)
    is_project = f'"{VERSION_KEY}"'.encode() in own
    merge = _project_merging(base, path or ours) if is_project else _sheet_merging(base)
    conflicts: list[Problem] = []
    merged = merge(theirs, ours, conflicts)
    if conflicts:
        merged = b"".join(_with_conflict_markers(merged, merge(ours, theirs, [])))
    if b"\r\n" in own:
        merged = merged.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    write_files({ours: merged})
    return list(dict.fromkeys(map(conflict_subject, conflicts)))


def _project_merging(base: Path, path: Path) -> _Merging:
    def read(file: Path) -> StoredProject:
        return StoredProject(*decode_project(read_metadata(file), file))

    # Git gives an empty base where both branches added the file.
    old = read(base) if read_metadata(base) else StoredProject()

    @cache
    def inherited() -> Annotations:
        return open_project(path, old.project, packed=False).inherited

    def merge(other: Path, winner: Path, conflicts: list[Problem]) -> bytes:
        merged = merge_stored(*aligned(old, read(other), read(winner)), inherited, conflicts)
        return encode_overrides(merged.project, merged.overrides)

    return merge


def _sheet_merging(base: Path) -> _Merging:
    """Only annotations are merged. The rest of the file comes whole from the side that changed it."""
    old = read_sheet(base)

    def changes_more_than_annotations(sheet: Sheet, file: Path) -> bool:
        return _saved(old, sheet.annotations) != read_metadata(file)

    def merge(other: Path, winner: Path, conflicts: list[Problem]) -> bytes:
        new, own = read_sheet(other), read_sheet(winner)
        annotations = Merge(old.annotations, new.annotations).apply(own.annotations, conflicts)
        layout = own
        if changes_more_than_annotations(new, other):
            if not changes_more_than_annotations(own, winner):
                layout = new
            elif _saved(own, new.annotations) != read_metadata(other):
                conflicts.append(conflict("the layout of the atlas"))
        if (content := _saved(layout, annotations)) is None:
            conflicts.append(conflict("the set of sprites or what is placed on them"))
        return content or read_metadata(winner)

    return merge


def _saved(sheet: Sheet, annotations: Annotations) -> bytes | None:
    """The sheet's file with these annotations. None if that file alone cannot hold them."""
    try:
        plan = plan_save(replace(sheet, annotations=annotations))
    except SpritewrightError:
        return None
    return None if plan.losses or len(plan.files) > 1 else plan.contents()[plan.path]


def _with_conflict_markers(ours: bytes, theirs: bytes) -> Iterator[bytes]:
    own, other = ([line + b"\n" for line in content.splitlines()] for content in (ours, theirs))
    for change, start, end, other_start, other_end in SequenceMatcher(None, own, other).get_opcodes():
        if change == "equal":
            yield from own[start:end]
        else:
            yield from (b"<<<<<<< ours\n", *own[start:end], b"=======\n")
            yield from (*other[other_start:other_end], b">>>>>>> theirs\n")
