"""Opening the other sheets that a project's rules name."""

from functools import cache
from pathlib import Path

from spritewright.core.checks.verdicts import OtherSheet
from spritewright.core.storage.paths import beside
from spritewright.core.workflows.open import open_path


def sheets_beside(path: Path) -> OtherSheet:
    """Opens the sheets that the rules of the project at `path` name, each once."""
    return cache(lambda name: open_path(beside(path, name), packed=False).sheet.annotations)
