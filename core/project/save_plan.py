"""Writing a project file."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.collector import collector_paused
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.export import ExportPlan
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.project import Project
from spritewright.core.project.file import decode_project, encode_project
from spritewright.core.project.overrides import overlay
from spritewright.core.storage.read_files import read_metadata


def plan_project_save(
    path: Path, project: Project, annotations: Annotations, inherited: Annotations
) -> ExportPlan:
    """A file that already says the same keeps its bytes, and any other keeps its line ends."""
    existing = b""
    with suppress(SpritewrightError):
        existing = read_metadata(path)
    with collector_paused():
        data = encode_project(project, annotations, inherited)
        # What could not be opened again must not replace what can.
        meaning = _meaning(data, path, inherited)
        with suppress(SpritewrightError):
            # Equal values can still differ in the file, as `true` and 1 do.
            if existing == data or (
                (old := _meaning(existing, path, inherited)) == meaning
                and encode_project(*old, inherited) == data
            ):
                data = existing
            elif b"\r\n" in existing:
                data = data.replace(b"\n", b"\r\n")
    return ExportPlan(path, {path: data})


def _meaning(data: bytes, path: Path, inherited: Annotations) -> tuple[Project, Annotations]:
    project, overrides = decode_project(data, path)
    return project, overlay(overrides, inherited)


def with_art_recorded(
    project: Project, annotations: Annotations, atlas: Atlas, inherited: Annotations
) -> Project:
    """With a fingerprint for each annotated sprite that lacks one, and for no sprite without annotations."""
    art = {path: value for path, value in project.art.items() if path in annotations.sprites}
    if lacking := [path for path in annotations.sprites if path not in art]:
        from spritewright.core.assist.art_changes.records import fingerprints, with_source

        art |= {
            path: with_source(new, inherited.notes(path))
            for path, new in fingerprints(atlas, lacking).items()
        }
    return replace(project, art=art)
