"""Checking one of the paths that `check` was given, so that a failure to open it hides no other."""

from pathlib import Path

from spritewright.core.errors import SpritewrightError, UsageError
from spritewright.core.formats.options import Options
from spritewright.core.model.problem import Problem
from spritewright.core.progress import Progress, no_progress
from spritewright.core.workflows.open import open_path


def problems_at(
    path: Path, options: Options | None = None, progress: Progress = no_progress
) -> list[Problem]:
    """Errors first. A file that cannot be opened is one error, with the code `unreadable`."""
    try:
        asset = open_path(path, options, progress)
        # Only now, so that a refusal does not wait for numpy and shapely to load.
        from spritewright.core.workflows.check import check_sheet

        return check_sheet(asset, progress)
    except UsageError:
        raise
    except SpritewrightError as error:
        return [Problem.from_error(error, "unreadable")]


def errors_first(problems: list[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: problem.severity != "error")
