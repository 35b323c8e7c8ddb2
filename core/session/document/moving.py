"""Finding a document again after its folder was moved or renamed while it was open."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.session.document.document import Document
from spritewright.core.storage.stamps import OUTDATED, identity_of
from spritewright.core.text import quoted


def has_lost_its_folder(document: Document) -> bool:
    return identity_of(document.path.parent) is None


def find_moved_folder(document: Document) -> Path | None:
    """Where the document's folder is now, if that is close to where it was."""
    for folder in _nearby(document.path.parent):
        if identity_of(folder) == document.folder_identity and _holds_document(folder, document):
            return folder
    return None


def follow_to(document: Document, folder: Path) -> None:
    """Makes the document the file of its name in `folder`. The next reload reads it, and keeps the edits."""
    if not _holds_document(folder, document):
        raise SpritewrightError(f"there is no {quoted(document.path.name)} in this folder", folder)
    snapshot, path = document.snapshot, folder / document.path.name
    moved = replace(
        snapshot, asset=replace(snapshot.asset, path=path), stamps={**snapshot.stamps, path: OUTDATED}
    )
    document.file = replace(document.file, snapshot=moved)


def _holds_document(folder: Path, document: Document) -> bool:
    """A project that was never saved has no file to look for."""
    return os.path.lexists(folder / document.path.name) or not document.expects_file


def _nearby(lost: Path) -> Iterator[Path]:
    """Where it would be if it or a folder above it was renamed, or moved one level up or down."""
    home = next((parent for parent in lost.parents if identity_of(parent)), lost)
    tail = lost.relative_to(home)
    yield home.parent / tail
    with suppress(OSError):
        for sibling in home.iterdir():
            yield sibling.joinpath(*tail.parts[1:])
            yield sibling / tail
