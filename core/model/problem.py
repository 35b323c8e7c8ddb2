"""A finding about a sheet that does not stop it from opening."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from spritewright.core.errors import SpritewrightError, locate

Severity = Literal["error", "warning", "note"]


class Problem(Struct, frozen=True):
    """An error, a warning or a note about a sheet.

    `message` stands alone; the other fields let a tool or the editor jump to the fault.
    An error fails `check`, a warning fails `check --strict`, and a note only informs.
    """

    message: str
    severity: Severity = "warning"
    code: str = ""
    path: Path | None = None
    line: int = 0
    column: int = 0
    sprite: str | None = None
    marker: str | None = None
    animation: str | None = None
    frame: int | None = None

    def __str__(self) -> str:
        return locate(self.message, self.path, self.line, self.column)

    @classmethod
    def from_error(cls, error: SpritewrightError, code: str) -> "Problem":
        message = locate(error.message, None, field=error.field)
        return cls(message, "error", code, error.path, error.line, error.column)
