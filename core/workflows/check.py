"""Every check of an open sheet, split by what can change the result."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from spritewright.core.checks.images import check_images
from spritewright.core.checks.lints import Linter
from spritewright.core.checks.verdicts import OtherSheet, check_rules
from spritewright.core.errors import SpritewrightError
from spritewright.core.formats.registry import get_format
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.problem import Problem
from spritewright.core.model.project import SheetSource
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress, no_progress
from spritewright.core.project.asset import Asset
from spritewright.core.storage.paths import beside
from spritewright.core.workflows.art_problems import match_problems, relink_notes
from spritewright.core.workflows.open import open_path

_SEVERITIES = ("error", "warning", "note")


def check_sheet(asset: Asset, progress: Progress = no_progress) -> list[Problem]:
    """Every problem that `check` reports, errors first."""
    return in_order(
        check_files(asset, progress), relink_notes(asset), match_problems(asset), check_edits(asset)
    )


def check_files(asset: Asset, progress: Progress = no_progress) -> list[Problem]:
    """What only a reload can change: the warnings from reading, the images, and a project's source."""
    sheet, project = asset.sheet, asset.project
    on_disk = asset.sources.sheet.atlas if project else sheet.atlas
    problems = [*check_images(on_disk, progress), *sheet.warnings]
    # A lone sheet that is neither repacked nor renamed is what the game loads; any other is raw material.
    if project and project.packing is None and len(project.sources) == 1:
        source = project.sources[0]
        if isinstance(source, SheetSource) and not source.prefix:
            path = beside(asset.path, source.path)
            problems += _format_problems(replace(sheet, annotations=asset.inherited, path=path))
    return problems


def check_edits(
    asset: Asset, linter: Linter | None = None, other_sheet: OtherSheet | None = None
) -> list[Problem]:
    """What an edit can change: rules, lints and the format's own checks.

    To rerun this often, keep one `Linter`, and one `sheets_beside` until other files may have changed.
    """
    sheet = asset.sheet
    if asset.project:
        other_sheet = other_sheet or sheets_beside(asset.path)
        problems = check_rules(asset.project.rules, sheet.annotations, other_sheet)
    else:
        problems = _format_problems(sheet)
    problems += (linter or Linter()).lint(sheet)
    return [problem if problem.path else replace(problem, path=sheet.path) for problem in problems]


def sheets_beside(path: Path) -> OtherSheet:
    """Opens the sheets that the rules of the project at `path` name, each once."""
    known: dict[str, Annotations] = {}

    def annotations_of(name: str) -> Annotations:
        if name not in known:
            known[name] = open_path(beside(path, name), packed=False).sheet.annotations
        return known[name]

    return annotations_of


def in_order(*parts: Iterable[Problem]) -> list[Problem]:
    """The results of several checks as one list: errors first, and nothing twice."""
    distinct: dict[tuple[object, ...], Problem] = {}
    problems = (problem for part in parts for problem in part)
    for problem in sorted(problems, key=lambda problem: _SEVERITIES.index(problem.severity)):
        distinct.setdefault((str(problem), problem.sprite, problem.animation, problem.frame), problem)
    return list(distinct.values())


def _format_problems(sheet: Sheet) -> list[Problem]:
    try:
        return list(get_format(sheet.format).check(sheet)) if sheet.format else []
    except SpritewrightError as error:
        return [Problem.from_error(error, "format")]
