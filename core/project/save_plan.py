"""Writing a project file."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.collector import collector_paused
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.export import ExportPlan
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.project import Project
from spritewright.core.model.state import DocumentState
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


def stored_records(path: Path, state: DocumentState, inherited: Annotations) -> Mapping[str, str] | None:
    """The file's own `art`, if the file says all that `state` does apart from the records of bare sprites."""
    with suppress(SpritewrightError), collector_paused():
        project, annotations = _meaning(read_metadata(path), path, inherited)
        if DocumentState(annotations, replace(project, art=state.project.art)) == state and all(
            path in project.art and project.art[path] == state.project.art.get(path)
            for path in annotations.sprites
        ):
            return project.art
    return None
