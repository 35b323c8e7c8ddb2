"""Merging two versions of a project or a sheet, as git asks of a merge driver."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.assist.art_changes.on_frames import digests_of, measured_by_picture
from spritewright.core.assist.art_changes.reading import Pictures, Reading
from spritewright.core.assist.art_changes.series import SeriesIndex
from spritewright.core.editing.merge import Merge, conflict, conflict_subject, merge_projects
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.export import plan_save
from spritewright.core.formats.read_sheet import read_sheet
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.problem import Problem
from spritewright.core.model.sheet import Sheet
from spritewright.core.project.asset import load_project
from spritewright.core.project.file import NEWEST_VERSION, VERSION_KEY, Stored, decode_project
from spritewright.core.project.file_writing import encode_project
from spritewright.core.project.merging import merge_work, merged_reading
from spritewright.core.project.migration import stored_work
from spritewright.core.project.rebasing import rebase
from spritewright.core.storage.line_ends import with_line_ends_of
from spritewright.core.storage.read_files import read_metadata
from spritewright.core.storage.write_files import write_files
from spritewright.core.text import quoted

_Merging = Callable[[Path, Path, list[Problem]], bytes]
"""Merges the first file's changes into the second, which wins each conflict, and lists those."""


def merge_files(base: Path, ours: Path, theirs: Path, path: Path | None = None) -> list[str]:
    """Replaces `ours` with the merge, and returns what both sides changed differently.

    Such lines are written in both versions, between git's conflict markers. So are all the lines that differ
    if it fails, since git would otherwise leave a file that looks resolved. The files may have any names.
    `path` is where the file belongs, which is where a project's sources are looked for.
    """
    own = read_metadata(ours)
    conflicts: list[Problem] = []
    try:
        is_project = f'"{VERSION_KEY}"'.encode() in own
        merge = (
            _project_merging(base, theirs, ours, path or ours) if is_project else _sheet_merging(base, ours)
        )
        merged = merge(theirs, ours, conflicts)
        if conflicts:
            merged = _with_conflict_markers(merged, merge(ours, theirs, []))
    except BaseException:
        merged = _with_conflict_markers(own, theirs.read_bytes() if theirs.is_file() else b"")
        raise
    finally:
        write_files({ours: with_line_ends_of(own, merged)})
    return list(dict.fromkeys(map(conflict_subject, conflicts)))


def _project_merging(base: Path, theirs: Path, ours: Path, path: Path) -> _Merging:
    """All three versions are laid over one reading of the art, so that a path means one picture in each."""
    # Git gives an empty base where both branches added the file.
    stored = {
        file: decode_project(data, file) if (data := read_metadata(file)) or file != base else Stored()
        for file in (base, theirs, ours)
    }

    @cache
    def present() -> Reading:
        return load_project(path, stored[ours].project).reading

    works = {
        file: stored_work(it, present() if it.version < NEWEST_VERSION and it.art else Reading(Pictures()))
        for file, it in stored.items()
    }
    sources = merge_projects(works[base].project, works[theirs].project, works[ours].project, []).sources
    reading = merged_reading(works[base].reading, works[theirs].reading, works[ours].reading, sources)
    rebased = {file: rebase(work, reading).work for file, work in works.items()}

    def merge(other: Path, winner: Path, conflicts: list[Problem]) -> bytes:
        sides = rebased[base], rebased[other], rebased[winner]
        return encode_project(merge_work(*sides, lambda: present().stated, conflicts))

    return merge


def _sheet_merging(base: Path, ours: Path) -> _Merging:
    """Only annotations are merged. The rest of the file comes whole from the side that changed it."""
    old = read_sheet(base) if read_metadata(base) else replace(read_sheet(ours), annotations=Annotations())

    def changes_more_than_annotations(sheet: Sheet, file: Path) -> bool:
        return _saved(old, sheet.annotations) != read_metadata(file)

    def merge(other: Path, winner: Path, conflicts: list[Problem]) -> bytes:
        new, own = read_sheet(other), read_sheet(winner)
        annotations = Merge(old.annotations, new.annotations).apply(own.annotations, conflicts)
        layout = own
        if changes_more_than_annotations(new, other):
            if not changes_more_than_annotations(own, winner):
                layout = new
                conflicts += _edits_of_other_pictures(old, own, new)
            elif _saved(own, new.annotations) != read_metadata(other):
                conflicts.append(conflict("the layout of the atlas"))
        elif changes_more_than_annotations(own, winner):
            conflicts += _edits_of_other_pictures(old, new, own)
        if (content := _saved(layout, annotations)) is None:
            conflicts.append(conflict("the set of sprites or what is placed on them"))
        return content or read_metadata(winner)

    return merge


def _edits_of_other_pictures(base: Sheet, edited: Sheet, repacked: Sheet) -> Iterator[Problem]:
    """A sheet has no records, so one side's notes cannot follow a picture that the other has replaced."""

    def shapes(sheet: Sheet) -> dict[str, object]:
        index, sprites = SeriesIndex(sheet.atlas.sprites), sheet.atlas.sprites
        return {
            path: (
                len(index.members[index.series[path]]),
                it.width,
                it.height,
                [(r.left, r.top, r.upright_size) for r in it.regions],
            )
            for path, it in sprites.items()
        }

    def work(sheet: Sheet) -> Callable[[str], object]:
        placed = measured_by_picture(sheet.annotations.animations)
        return lambda path: (sheet.annotations.notes(path), digests_of(placed.get(path, ())))

    before, after, old_work, new_work = shapes(base), shapes(repacked), work(base), work(edited)
    for path in edited.atlas.sprites:
        if before.get(path) != after.get(path) and new_work(path) != old_work(path):
            yield conflict(f"the picture of {quoted(path)} or what is placed on it")


def _saved(sheet: Sheet, annotations: Annotations) -> bytes | None:
    """The sheet's file with these annotations. None if that file alone cannot hold them."""
    try:
        plan = plan_save(replace(sheet, annotations=annotations))
    except SpritewrightError:
        return None
    return None if plan.losses or len(plan.files) > 1 else plan.contents()[plan.path]


def _with_conflict_markers(ours: bytes, theirs: bytes) -> bytes:
    """Where the two are the same, the conflict is about the file as a whole."""
    own, other = ([line + b"\n" for line in content.splitlines()] for content in (ours, theirs))
    changes = (
        SequenceMatcher(None, own, other).get_opcodes() if own != other else [("", 0, len(own), 0, len(own))]
    )
    lines: list[bytes] = []
    for change, start, end, other_start, other_end in changes:
        if change == "equal":
            lines += own[start:end]
        else:
            lines += (
                b"<<<<<<< ours\n",
                *own[start:end],
                b"=======\n",
                *other[other_start:other_end],
                b">>>>>>> theirs\n",
            )
    return b"".join(lines)
