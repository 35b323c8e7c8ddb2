"""Going on with a document after its folder was moved or renamed while it was open."""

import dataclasses
import os
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.errors import SpritewrightError
from spritewright.core.session.document.document import Document
from spritewright.core.storage.stamps import OUTDATED
from spritewright.core.text import quoted


def has_lost_its_folder(document: Document) -> bool:
    return not os.path.isdir(document.path.parent)  # noqa: PTH112 (never raises)


def follow_to(document: Document, folder: Path) -> None:
    """Makes the document the file of its name in `folder`. The next reload reads it, and keeps the edits."""
    # A project that was never saved has no file to look for.
    if document.expects_file and not os.path.lexists(folder / document.path.name):
        raise SpritewrightError(f"there is no {quoted(document.path.name)} in this folder", folder)
    snapshot, path = document.snapshot, folder / document.path.name
    moved = replace(
        snapshot, asset=replace(snapshot.asset, path=path), stamps={**snapshot.stamps, path: OUTDATED}
    )
    document.version = dataclasses.replace(document.version, snapshot=moved)
